//! Which notes have been replaced: by their own word, by another note's, or by a later one of their series.

mod announcement;
mod mark;
mod series;

pub(crate) use announcement::{Replacing, announcement, are_successive, is_replaced_by_name};
pub(crate) use mark::Mark;
pub(crate) use series::last_of_series;

use crate::model::index::name_key;

/// What a note calls itself or another note.
const NOTE_WORDS: &str = "note notes memory file entry plan plans design approach proposal draft checkpoint checkpoints \
    handoff handoffs snapshot status update version writeup";

/// The words of `text` that could name a note, as [`name_key`] spells them.
fn names_in(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c));
    let names = words
        .map(|name| name.trim_end_matches('.'))
        .filter(|name| name.contains(['_', '-', '.']));
    names.map(name_key).filter(|key| !key.is_empty())
}

/// Whether `text` has a file name or a wiki link.
fn refers_to_note(text: &str) -> bool {
    [".md", "_", "[["].iter().any(|sign| text.contains(sign))
}
