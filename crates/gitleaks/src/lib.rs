//! Everything that hookward knows of gitleaks.
//!
//! `config` reads its files, and `pattern` gives their regular expressions Go's meaning. `scan` finds what
//! gitleaks would find, and `command` is its command line with its reports.

pub mod command;
mod config;
mod pattern;
mod scan;

pub use config::{CONFIG_FILE, IGNORE_FILE, IgnoreFile, RuleSet, entropy};
pub use scan::{Baseline, BaselineError, read_baseline};
