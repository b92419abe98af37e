//! Judges a change to one file: what it adds to the versions before it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hookward_core::{Located, Rule, Scanned};

use crate::Policy;
use crate::added::Known;
use crate::file_names::rule_for_name;

/// Adds the finding that a new regular file at `path` is, if its name alone refuses it.
pub(crate) fn judge_name(policy: &Policy, path: &Path, scanned: &mut Scanned) {
    let listed = || {
        policy
            .lists_as_secret(path)
            .then(|| Rule::custom("secret-file", "File listed under secrets.files", ""))
    };
    let Some(refusal) = rule_for_name(path).or_else(listed).map(Located::by_name) else {
        return;
    };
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
pub fn known(before: Scanned) -> impl Iterator<Item = Located> {
    before.findings.into_iter().chain(before.allowed)
}

/// Takes out of `after` what `known` accounts for. Allowed copies are matched first, so that an old allowed
/// secret does not excuse a new copy of it.
pub fn keep_added(after: &mut Scanned, known: &mut Known) {
    known.remove_from(&mut after.allowed);
    known.remove_from(&mut after.findings);
}

/// Each folder that holds one of `files`, once.
pub(crate) fn folders_of(files: &[PathBuf]) -> Vec<&Path> {
    let folders: BTreeSet<&Path> = files.iter().filter_map(|file| file.parent()).collect();
    folders.into_iter().collect()
}
