//! The `[memory]` section.

use serde::Deserialize;
use toml::Spanned;

/// What memory-gate does with a write that adds no problem.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Show the person the diff.
    #[default]
    Ask,
    /// Let it pass.
    Lint,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UserSection {
    pub mode: Mode,
    /// Ids of checks that neither the gate nor the audit runs.
    pub disable: Vec<Spanned<String>>,
    /// More files, folders or globs that count as memory.
    pub paths: Vec<String>,
    /// More files, folders or globs that hold specs, standards and decisions.
    pub canon: Vec<String>,
}

/// Both lists add to the built-in places, so a clone cannot take anything away from the gate.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProjectSection {
    pub paths: Vec<String>,
    pub canon: Vec<String>,
}
