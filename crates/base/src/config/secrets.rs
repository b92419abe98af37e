//! The `[secrets]` section.

use serde::Deserialize;
use toml::Spanned;

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(default, deny_unknown_fields)]
pub struct UserSection {
    /// Secret formats of your own, beside the [built-in ones](rules.md).
    pub rules: Vec<RuleEntry>,
    /// More [secret files](secrets.md#reads), whatever they hold. Paths and globs as in `.gitignore`, or
    /// starting with `~/` or `/`.
    pub files: Vec<String>,
    /// Files whose findings are allowed. Globs start at the repository's top, as in `.gitignore`: one with no
    /// inner slash matches at any depth, and a folder covers what is in it.
    pub allow_paths: Vec<Spanned<String>>,
    /// Exact values that are allowed.
    pub allow_values: Vec<String>,
    /// Single findings that are allowed. `hookward allow` writes these.
    pub allow: Vec<Allowance>,
    /// Ids of [rules](rules.md) to switch off everywhere.
    pub disable_rules: Vec<String>,
    /// Variables that are not among [your own values](secrets.md#your-own-values), whatever their names say.
    pub ignore_names: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(default, deny_unknown_fields)]
pub struct ProjectSection {
    pub rules: Vec<RuleEntry>,
    pub files: Vec<String>,
    pub allow_paths: Vec<Spanned<String>>,
    pub allow_values: Vec<String>,
    pub allow: Vec<Allowance>,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(deny_unknown_fields)]
pub struct RuleEntry {
    /// Names the rule in refusals and reports.
    pub id: String,
    /// A regular expression in the syntax of Rust's `regex` crate, ASCII only. The first group that matches is
    /// the secret, or else the whole match. The key may also be spelled `regex`.
    #[serde(alias = "regex")]
    pub pattern: Spanned<String>,
    /// What kind of secret it is.
    pub description: Option<String>,
    /// The pattern is compiled only when the text holds one of these, in any case. Without them it is compiled
    /// on every call, which slows the hooks.
    #[serde(default)]
    pub keywords: Vec<String>,
    /// Where to revoke such a secret.
    #[serde(default)]
    pub revoke: String,
}

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(deny_unknown_fields)]
pub struct Allowance {
    /// The fingerprint that a refusal or `hookward scan` prints.
    pub fingerprint: String,
    /// The rule that found it, for whoever reviews the file.
    #[serde(rename = "rule")]
    _rule: Option<String>,
    /// The file that it is in, likewise.
    #[serde(rename = "file")]
    _file: Option<String>,
    /// Why it is allowed, for whoever reviews the file.
    #[serde(rename = "reason")]
    _reason: Option<String>,
}
