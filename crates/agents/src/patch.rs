//! Reads the `apply_patch` format, in which OpenAI's models edit files under several agents.
//!
//! The reading is lenient: whatever any client might write counts as written.

use crate::change::{Action, Change, NewText, text_of};
use crate::hunks::{END_OF_FILE, Hunks};
use crate::payload::PayloadError;
use crate::tools::Resolve;

const ADD: &str = "*** Add File:";
const UPDATE: &str = "*** Update File:";
const DELETE: &str = "*** Delete File:";
const MOVE: &str = "*** Move to:";
const END: &str = "*** End Patch";

/// What a patch says about one file.
struct Section<'a> {
    marker: &'static str,
    path: &'a str,
    lines: Vec<&'a str>,
}

pub(crate) fn changes(patch: &str, resolve: Resolve) -> Result<Vec<Change>, PayloadError> {
    let mut changes = Vec::new();
    let nothing = || NewText::Unknown(String::new());
    for Section {
        marker,
        path,
        lines,
    } in sections(patch)
    {
        let path = resolve(path);
        let moved_to = lines.first().and_then(|line| line.strip_prefix(MOVE));
        match (marker, moved_to) {
            // This overwrites a file that exists.
            (ADD, _) => {
                let content = lines
                    .iter()
                    .flat_map(|line| [line.strip_prefix('+').unwrap_or(line), "\n"]);
                let text = NewText::Known(String::from_iter(content).into());
                changes.push(Change::new(path, Action::Replace, text));
            }
            (UPDATE, None) => changes.push(Change::new(
                path,
                Action::Edit,
                NewText::Hunks(Hunks::read(&lines)),
            )),
            (UPDATE, Some(target)) => {
                let (target, hunks, old) = (
                    resolve(target.trim()),
                    Hunks::read(&lines[1..]),
                    text_of(&path),
                );
                let new = hunks.apply(&old).unwrap_or(hunks.added);
                changes.push(Change::new(
                    path.clone(),
                    Action::MoveTo(target.clone()),
                    nothing(),
                ));
                // What the file already held under its old name is not new.
                changes.push(Change::new(
                    target,
                    Action::MoveFrom(path),
                    NewText::Part { old, new },
                ));
            }
            (DELETE, _) => changes.push(Change::new(path, Action::Remove, nothing())),
            _ => {}
        }
    }
    if changes.is_empty() {
        return Err(PayloadError::EmptyPatch);
    }
    Ok(changes)
}

/// The patch that creates `file`.
pub(crate) fn adding(file: &str, text: &str) -> String {
    let lines: String = text.lines().flat_map(|line| ["+", line, "\n"]).collect();
    format!("*** Begin Patch\n{ADD} {file}\n{lines}{END}\n")
}

fn sections(patch: &str) -> Vec<Section<'_>> {
    let mut sections: Vec<Section> = Vec::new();
    for line in patch.lines() {
        // In an update, a line that starts with one space is the file's own, even if it quotes a patch.
        let is_in_update = sections.last().is_some_and(|last| {
            last.marker == UPDATE
                && last.lines.last().map(|line| line.trim_end()) != Some(END_OF_FILE)
        });
        let heading = if is_in_update {
            line
        } else {
            line.trim_start()
        };
        let mut markers = [ADD, UPDATE, DELETE, END].into_iter();
        match markers.find_map(|marker| Some((marker, heading.strip_prefix(marker)?))) {
            Some((marker, path)) => sections.push(Section {
                marker,
                path: path.trim(),
                lines: Vec::new(),
            }),
            None => sections
                .last_mut()
                .into_iter()
                .for_each(|section| section.lines.push(line)),
        }
    }
    sections
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_patch_changes_each_file_that_it_names() {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        for name in ["old", "kept", "from"] {
            fs::write(path(name), "*** Delete File: quoted\none\n").unwrap();
        }
        let patch = "<<'EOF'\r\n  *** Begin Patch\r\n  *** Add File: old \r\n+new\r\n+*** Delete File: text\r\n\
            *** Update File: kept\n@@\n *** Delete File: quoted\n-one\n+two\n\
            *** Update File: from\n*** Move to: to\n@@\n-one\n+three\n\
            *** Delete File: gone\n*** End Patch\nEOF\n";
        let changes = changes(patch, &path).unwrap();
        let seen: Vec<_> = changes
            .iter()
            .map(|it| (it.path.clone(), it.action.clone(), it.after()))
            .collect();
        assert_eq!(
            seen,
            [
                (
                    path("old"),
                    Action::Replace,
                    Some("new\n*** Delete File: text\n")
                ),
                (
                    path("kept"),
                    Action::Edit,
                    Some("*** Delete File: quoted\ntwo\n")
                ),
                (path("from"), Action::MoveTo(path("to")), None),
                (
                    path("to"),
                    Action::MoveFrom(path("from")),
                    Some("*** Delete File: quoted\nthree\n")
                ),
                (path("gone"), Action::Remove, None),
            ]
        );
        assert_eq!(changes[3].before(), "*** Delete File: quoted\none\n");
    }

    #[test]
    fn a_patch_that_names_no_file_is_an_error() {
        for patch in [
            "",
            "*** Begin Patch\n*** End Patch\n",
            "--- a/x\n+++ b/x\n@@\n+y\n",
        ] {
            assert!(matches!(
                changes(patch, &|path| path.into()),
                Err(PayloadError::EmptyPatch)
            ));
        }
    }
}
