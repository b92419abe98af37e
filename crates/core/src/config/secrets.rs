//! The `[secrets]` section.

use serde::Deserialize;
use toml::Spanned;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UserSection {
    pub(crate) rules: Vec<RuleEntry>,
    pub(crate) allow_paths: Vec<Spanned<String>>,
    pub(crate) allow_values: Vec<String>,
    pub(crate) allow: Vec<Allowance>,
    pub(crate) disable_rules: Vec<String>,
    /// Variables whose values are not the user's secrets, whatever their names say.
    pub(crate) ignore_names: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProjectSection {
    pub(crate) rules: Vec<RuleEntry>,
    pub(crate) allow_paths: Vec<Spanned<String>>,
    pub(crate) allow_values: Vec<String>,
    pub(crate) allow: Vec<Allowance>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RuleEntry {
    pub(crate) id: String,
    #[serde(alias = "regex")]
    pub(crate) pattern: Spanned<String>,
    pub(crate) description: Option<String>,
    #[serde(default)]
    pub(crate) keywords: Vec<String>,
    #[serde(default)]
    pub(crate) revoke: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Allowance {
    pub(crate) fingerprint: String,
    /// For whoever reviews the file.
    #[serde(rename = "reason")]
    _reason: Option<String>,
}
