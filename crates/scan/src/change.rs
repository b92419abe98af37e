//! Judges a change to one file: what it adds to the versions before it.

use std::path::Path;

use hookward_core::secret_files::{is_env_file, is_private_key_file};
use hookward_core::{Located, Rule, Scanned};

use crate::Policy;
use crate::added::Known;

/// The rules that go by a newly added file's name.
pub fn file_name_rules() -> [Rule; 2] {
    [
        Rule::custom("env-file", "Environment file", ""),
        Rule::custom("private-key-file", "Private key or key store file", ""),
    ]
}

/// Adds the finding that a new regular file at `path` is, if its name alone refuses it.
pub(crate) fn judge_name(policy: &Policy, path: &Path, scanned: &mut Scanned) {
    let rule = match path {
        _ if is_env_file(path) => 0,
        _ if is_private_key_file(path) => 1,
        _ => return,
    };
    let refusal = Located::by_name(file_name_rules()[rule].clone());
    if policy.scanner().is_enabled(&refusal.finding.rule) {
        let is_allowed = policy.allows(path, &refusal.finding);
        if is_allowed {
            &mut scanned.allowed
        } else {
            &mut scanned.findings
        }
        .insert(0, refusal);
    }
}

/// Every secret in an older version. One that was allowed there is still not new.
pub(crate) fn known(before: Scanned) -> impl Iterator<Item = Located> {
    before.findings.into_iter().chain(before.allowed)
}

/// Takes out of `after` what `known` accounts for. Allowed copies go first, so that they vouch for no other.
pub(crate) fn keep_added(after: &mut Scanned, known: &mut Known) {
    known.remove_from(&mut after.allowed);
    known.remove_from(&mut after.findings);
}
