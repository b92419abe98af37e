//! An entry in `MEMORY.md` of more than 200 characters.
//!
//! The index is loaded into every conversation and has a fixed budget, so a long entry pushes others out.

use super::{Check, Excuse};
use crate::finding::{Finding, Severity};
use crate::model::{Note, Workspace};

pub(super) const CHECK: Check = Check {
    id: "index-line-length",
    severity: Severity::Minor,
    gates: true,
    excuse: Excuse::Beside,
    fix: "Keep the line to a title and a short hook, and move the detail into the note.",
    find,
};

const MAX_CHARACTERS: usize = 200;

fn find(note: &Note, _: &Workspace) -> Vec<Finding> {
    let Some(index) = note.index() else {
        return Vec::new();
    };
    let judge = |(line, number): (&str, usize)| {
        let length = line.split("<!--").next()?.trim_end().chars().count();
        if length <= MAX_CHARACTERS {
            return None;
        }
        let entry = match index.entries.iter().find(|entry| entry.line == number) {
            Some(entry) => entry.target.clone(),
            None => format!(
                "\"{}\"",
                crate::text::shorten(line.strip_prefix(['-', '*'])?.trim(), 30)
            ),
        };
        let message = format!(
            "the entry for {entry} has {length} characters, and the limit is {MAX_CHARACTERS}"
        );
        Some(Finding {
            extent: length,
            ..Finding::new(&CHECK, &note.path, number, entry, message)
        })
    };
    note.text.lines().zip(1..).filter_map(judge).collect()
}
