//! A line of `MEMORY.md` that links to a note which does not exist.
//!
//! The agent believes the line and cannot read the rest. A `[[wiki link]]` may give a note's file name or
//! its `name`. Links that leave the memory folder are not judged.

use crate::finding::Finding;
use crate::model::{Entry, Note, Workspace};
use crate::rules::INDEX_DANGLING;

pub(super) fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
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
        None => workspace.target_of(entry).is_none(),
    };
    let report = |entry: &Entry| {
        INDEX_DANGLING.at(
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
            &INDEX_DANGLING,
            &[
                ("notes/MEMORY.md", index),
                ("notes/a b.md", "---\nname: Late fees\n---\n"),
            ],
        );
        assert_eq!(found, ["lists gone, which does not exist"]);
    }
}
