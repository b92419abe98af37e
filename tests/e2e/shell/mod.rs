//! End-to-end tests of the shell features.
