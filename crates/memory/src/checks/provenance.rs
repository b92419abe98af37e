//! A note that was written or changed without passing memory-gate: by a shell command, another program or
//! an editor.
//!
//! Nobody was shown that text, and the agent trusts it. Notes older than the install are not reported.

use crate::finding::Finding;
use crate::lifecycle::provenance::{Provenance, Standing, UNRECORDED};
use crate::model::{Kind, Note, Workspace};
use crate::rules::PROVENANCE;

pub(super) fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    if !matches!(note.kind, Kind::Note | Kind::Journal) {
        return Vec::new();
    }
    let (subject, message) =
        match Provenance::new(workspace.env).standing(&note.path, workspace.config) {
            Standing::Changed => ("changed", "has changed since it passed the gate"),
            Standing::Unrecorded => (UNRECORDED, "was written without passing the gate"),
            Standing::Recorded | Standing::Unknown => return Vec::new(),
        };
    vec![PROVENANCE.at(&note.path, 1, subject, message)]
}
