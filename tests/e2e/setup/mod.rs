//! End-to-end tests of the setup features.

mod harness;
