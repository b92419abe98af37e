//! gitleaks' files: the rules and allow lists of `.gitleaks.toml`, and the fingerprints of `.gitleaksignore`.

mod allowlist;
pub(crate) mod ids;
mod ignore_file;
pub(crate) mod inherited;
mod load;
pub(crate) mod rule;
mod rule_set;
mod table;
pub(crate) mod text;

pub use ignore_file::IgnoreFile;
pub use rule::entropy;
pub use rule_set::RuleSet;

pub const CONFIG_FILE: &str = ".gitleaks.toml";
pub const IGNORE_FILE: &str = ".gitleaksignore";
pub(crate) const ALLOW_MARKER: &str = "gitleaks:allow";
