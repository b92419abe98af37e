//! Spares the passwords that everybody with a clone has already.
//!
//! The agent cannot edit a line that it cannot see, and a guess about a shared file is not worth that. Only
//! the last commit counts, since a real password may have been typed over a committed one.

use std::collections::BTreeSet;
use std::path::PathBuf;

use hookward_core::Finding;
use hookward_git::tracked::held_by_head;

use crate::project::Project;

/// Takes out of `found` each value that a person seems to have made up and that HEAD holds in one of `files`.
pub(super) fn spare(found: &mut [Vec<Finding>], files: &[PathBuf], project: &Project) {
    let guesses = found
        .iter()
        .flatten()
        .filter(|finding| finding.looks_human_made());
    let values: BTreeSet<Vec<u8>> = guesses.map(|finding| finding.value().to_vec()).collect();
    let held = held_by_head(project.env, &project.config.root, files, values);
    for findings in found {
        findings.retain(|finding| !(finding.looks_human_made() && held.contains(finding.value())));
    }
}
