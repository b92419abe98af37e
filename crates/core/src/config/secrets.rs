//! The `[secrets]` section.

use serde::Deserialize;
use toml::Spanned;

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(default, deny_unknown_fields)]
pub struct UserSection {
    /// Secret formats of your own, beside the [built-in ones](rules.md).
    pub(crate) rules: Vec<RuleEntry>,
    /// Files whose findings are allowed. Globs start at the repository's top, as in `.gitignore`: one with no
    /// inner slash matches at any depth, and a folder covers what is in it.
    pub(crate) allow_paths: Vec<Spanned<String>>,
    /// Exact values that are allowed.
    pub(crate) allow_values: Vec<String>,
    /// Single findings that are allowed. `hookward allow` writes these.
    pub(crate) allow: Vec<Allowance>,
    /// Ids of [rules](rules.md) to switch off everywhere.
    pub(crate) disable_rules: Vec<String>,
    /// Variables that are not among [your own values](secret-scan.md#your-own-values), whatever their names say.
    pub(crate) ignore_names: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(default, deny_unknown_fields)]
pub struct ProjectSection {
    pub(crate) rules: Vec<RuleEntry>,
    pub(crate) allow_paths: Vec<Spanned<String>>,
    pub(crate) allow_values: Vec<String>,
    pub(crate) allow: Vec<Allowance>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(deny_unknown_fields)]
pub(crate) struct RuleEntry {
    /// Names the rule in refusals and reports.
    pub(crate) id: String,
    /// A regular expression in the syntax of Rust's `regex` crate, ASCII only. The first group that matches is
    /// the secret, or else the whole match. The key may also be spelled `regex`.
    #[serde(alias = "regex")]
    pub(crate) pattern: Spanned<String>,
    /// What kind of secret it is.
    pub(crate) description: Option<String>,
    /// The pattern is compiled only when the text holds one of these, in any case. Without them it is compiled
    /// on every call, which slows the hooks.
    #[serde(default)]
    pub(crate) keywords: Vec<String>,
    /// Where to revoke such a secret.
    #[serde(default)]
    pub(crate) revoke: String,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(deny_unknown_fields)]
pub(crate) struct Allowance {
    /// The fingerprint that a refusal or `hookward scan` prints.
    pub(crate) fingerprint: String,
    /// Why it is allowed, for whoever reviews the file.
    #[serde(rename = "reason")]
    _reason: Option<String>,
}
