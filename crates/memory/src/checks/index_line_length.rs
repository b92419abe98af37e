//! An entry in `MEMORY.md` of more than 200 characters.
//!
//! The index is loaded into every conversation and has a fixed budget, so a long entry pushes others out.

use crate::finding::Finding;
use crate::model::{Note, Workspace};
use crate::rules::INDEX_LINE_LENGTH;

const MAX_CHARACTERS: usize = 200;

pub(super) fn find(note: &Note, _: &Workspace) -> Vec<Finding> {
    let Some(index) = note.index() else {
        return Vec::new();
    };
    let judge = |(line, number): (&str, usize)| {
        let length = line.split("<!--").next()?.trim_end().chars().count();
        if length <= MAX_CHARACTERS {
            return None;
        }
        let entry = match index.entries_on(number).first() {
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
            ..INDEX_LINE_LENGTH.at(&note.path, number, entry, message)
        })
    };
    note.text.lines().zip(1..).filter_map(judge).collect()
}
