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
    /// Whether the gate archives the notes that a newly written spec repeats word for word.
    pub auto_promote: bool,
    /// Ids of checks that neither the gate nor the audit runs.
    pub disable: Vec<Spanned<String>>,
    /// More files, folders or globs that count as memory.
    pub paths: Vec<String>,
    /// More files, folders or globs that hold specs, standards and decisions.
    pub canon: Vec<String>,
    pub llm: Llm,
    pub probe: Probe,
}

/// `[memory.llm]`: the model that `--llm` asks.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Llm {
    /// A program and its arguments, to run in place of `claude`.
    pub command: Vec<String>,
    /// Seconds to wait for each answer.
    pub timeout: Option<std::num::NonZeroU16>,
    /// Whether the schedule asks the model too.
    pub weekly: bool,
}

/// `[memory.probe]`: what `--probe` may do.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Probe {
    /// The hosts that may be contacted, besides loopback.
    pub hosts: Vec<String>,
    /// Seconds to wait for each probe.
    pub timeout: Option<std::num::NonZeroU16>,
}

/// Both lists add to the built-in places, so a clone cannot take anything away from the gate.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProjectSection {
    pub paths: Vec<String>,
    pub canon: Vec<String>,
}
