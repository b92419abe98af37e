//! The rules that go by a file's name.

use std::path::Path;

use hookward_core::Rule;
use hookward_core::secret_files::{is_env_file, is_private_key_file};

pub fn file_name_rules() -> [Rule; 2] {
    [
        Rule::custom("env-file", "Environment file", ""),
        Rule::custom("private-key-file", "Private key or key store file", ""),
    ]
}

pub(crate) fn rule_for_name(path: &Path) -> Option<Rule> {
    let index = [is_env_file, is_private_key_file]
        .iter()
        .position(|is_kind| is_kind(path))?;
    file_name_rules().into_iter().nth(index)
}
