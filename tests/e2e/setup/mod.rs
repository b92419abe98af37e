//! End-to-end tests of the setup features.
