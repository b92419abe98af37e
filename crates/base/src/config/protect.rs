//! The `[protect]` section.

use serde::Deserialize;

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(default, deny_unknown_fields)]
pub struct UserSection {
    /// Match [your own values](secrets.md#your-own-values): those in `.env` files, credential files
    /// and the environment.
    pub own_values: bool,
    /// Deny Read and Grep of secret files.
    pub reads: bool,
    /// Replace secrets in tools' results.
    pub output: bool,
    /// Stop a write that would lose a secret's value.
    pub overwrites: bool,
    /// Deny secrets in the arguments of web and MCP tools.
    pub outbound: bool,
    /// Hold prompts that contain a secret.
    pub prompts: bool,
    /// Ask before a file tool changes settings, allow lists or git hooks.
    pub settings: bool,
    /// Record each deny, ask and redaction in [the log](secrets.md#the-log).
    pub log: bool,
}

impl Default for UserSection {
    fn default() -> Self {
        Self {
            own_values: true,
            reads: true,
            output: true,
            overwrites: true,
            outbound: true,
            prompts: true,
            settings: true,
            log: true,
        }
    }
}
