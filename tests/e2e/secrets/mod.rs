//! End-to-end tests of the secrets features.
