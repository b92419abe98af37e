//! The `[memory]` section.

use serde::Deserialize;
use toml::Spanned;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Ask,
    Lint,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(default, deny_unknown_fields)]
pub struct UserSection {
    /// What memory-gate does with a write that it does not deny: `ask` asks you, and `lint` lets it
    /// pass. `HOOKWARD_MEMORY_MODE` overrides it.
    pub mode: Mode,
    /// Whether the gate [archives](recovery.md#promote) the notes that a newly written spec repeats word for word.
    pub auto_promote: bool,
    /// Ids of [checks](checks.md) that neither the gate nor the audit runs.
    pub disable: Vec<Spanned<String>>,
    /// More files, folders or globs that count as memory, relative to the project.
    pub paths: Vec<String>,
    /// More files, folders or globs that hold specs, standards and decisions, relative to the project.
    pub canon: Vec<String>,
    /// The model that [`--llm`](deep-audit.md#the-models-cross-check) asks.
    pub llm: Llm,
    /// What [`--probe`](deep-audit.md#probes) may do.
    pub probe: Probe,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(default, deny_unknown_fields)]
pub struct Llm {
    /// A program and its arguments, to run in place of `claude`. It gets the prompt on standard input.
    pub command: Vec<String>,
    /// Seconds to wait for each answer, 300 when unset.
    pub timeout: Option<std::num::NonZeroU16>,
    /// Whether the schedule asks the model too.
    pub weekly: bool,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(default, deny_unknown_fields)]
pub struct Probe {
    /// The hosts that may be contacted, besides loopback. `*.` stands for any subdomain.
    pub hosts: Vec<String>,
    /// Seconds to wait for each probe, 5 when unset.
    pub timeout: Option<std::num::NonZeroU16>,
}

/// Both lists add to the built-in places, so a clone cannot take anything away from the gate.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(default, deny_unknown_fields)]
pub struct ProjectSection {
    pub paths: Vec<String>,
    pub canon: Vec<String>,
}
