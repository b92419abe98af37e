//! A note that was written or changed without passing memory-gate: by a shell command, another program or
//! an editor.
//!
//! Nobody was shown that text, and the agent trusts it. Notes older than the install are not reported.

use super::{Check, Excuse};
use crate::finding::{Finding, Severity};
use crate::model::{Kind, Note, Workspace};
use crate::provenance::{Provenance, Standing, UNRECORDED};

pub(super) const CHECK: Check = Check {
    id: "provenance",
    severity: Severity::Warning,
    gates: false,
    excuse: Excuse::Never,
    fix: "Read it with `hookward memory review`, and accept or reject it.",
    find,
};

fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    if !matches!(note.kind, Kind::Note | Kind::Journal) {
        return Vec::new();
    }
    let (subject, message) =
        match Provenance::new(workspace.env).standing(&note.path, workspace.config) {
            Standing::Changed => ("changed", "has changed since it passed the gate"),
            Standing::Unrecorded => (UNRECORDED, "was written without passing the gate"),
            Standing::Recorded | Standing::Unknown => return Vec::new(),
        };
    vec![Finding::new(&CHECK, &note.path, 1, subject, message)]
}
