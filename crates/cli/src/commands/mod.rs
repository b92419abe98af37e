//! The subcommands, grouped by the library that does their work.

pub(crate) mod docs;
pub(crate) mod gitleaks;
pub(crate) mod leaks;
pub(crate) mod log;
pub(crate) mod memory;
pub(crate) mod pause;
pub(crate) mod secrets;
pub(crate) mod setup;
pub(crate) mod shell;
