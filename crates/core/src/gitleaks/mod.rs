//! gitleaks' files: the rules and allow lists of `.gitleaks.toml`, and the fingerprints of `.gitleaksignore`.
//!
//! `Policy` adds them to the built-in rules. `Detector` gives them the meaning that they have in gitleaks.

mod allowlist;
mod detector;
mod ids;
mod ignore_file;
mod inherited;
mod load;
mod pattern;
mod rule;
mod rule_set;
mod table;
#[cfg(test)]
mod tests;
mod text;

pub use detector::{Detector, Leak, Settings, UnknownRule};
pub use ids::is_reported_as;
pub use ignore_file::IgnoreFile;
pub use rule::entropy;
pub use rule_set::RuleSet;
pub use text::text_reader;

pub const CONFIG_FILE: &str = ".gitleaks.toml";
pub const IGNORE_FILE: &str = ".gitleaksignore";
