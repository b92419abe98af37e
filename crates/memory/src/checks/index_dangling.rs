//! A line of `MEMORY.md` that links to a note which does not exist.
//!
//! The agent believes the line and cannot read the rest. A `[[wiki link]]` may give a note's file name or
//! its `name`. Links that leave the memory folder are not judged.

use super::{Check, Excuse};
use crate::finding::{Finding, Severity};
use crate::model::{Entry, Note, Workspace};

pub(super) const CHECK: Check = Check {
    id: "index-dangling",
    severity: Severity::Minor,
    gates: false,
    excuse: Excuse::Beside,
    fix: "Remove the line, or restore the note.",
    find,
};

fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    let (Some(index), Some(folder)) = (note.index(), &note.folder) else {
        return Vec::new();
    };
    let dangles = |entry: &&Entry| match &entry.path {
        Some(path) => {
            path.starts_with(folder)
                && !entry.target.starts_with('~')
                && !path.exists()
                && !workspace.root().join(&entry.target).exists()
        }
        None => !workspace.notes.iter().any(|other| entry.leads_to(other)),
    };
    let report = |entry: &Entry| {
        Finding::new(
            &CHECK,
            &note.path,
            entry.line,
            &entry.target,
            format!("lists {}, which does not exist", entry.target),
        )
    };
    index.entries.iter().filter(dangles).map(report).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::messages;

    #[test]
    fn every_way_of_linking_is_followed() {
        let index = "- **[A](./a%20b.md#top)**\n- [A](a b.md)\n- [[late-fees]]\n- [Out](../x.md)\n- [[gone]]\n";
        let found = messages(
            &CHECK,
            &[
                ("notes/MEMORY.md", index),
                ("notes/a b.md", "---\nname: Late fees\n---\n"),
            ],
        );
        assert_eq!(found, ["lists gone, which does not exist"]);
    }
}
