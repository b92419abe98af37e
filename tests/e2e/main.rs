//! End-to-end tests: the built binaries, real git and the real client, each test in a temporary home.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::disallowed_methods)]

mod agents;
mod gitleaks;
mod hardship;
mod history;
mod leaks;
mod memory;
mod reports;
mod secrets;
mod setup;
mod shell;
mod support;
