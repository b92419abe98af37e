//! End-to-end tests of the memory features.
