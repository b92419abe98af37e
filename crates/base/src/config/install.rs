//! The `[install]` section.

use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(default, deny_unknown_fields)]
pub struct UserSection {
    /// Where you keep secrets, in words for the agent. They go into [the doctrine](install.md#doctrine).
    pub secret_stores: Vec<String>,
}
