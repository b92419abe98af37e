//! The `[install]` section.

use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UserSection {
    /// Where the user keeps secrets, in words for the agent: "1Password", "AWS Secrets Manager".
    pub secret_stores: Vec<String>,
}
