//! The word lists of `vocabulary/*.toml`, as the build script compiled them.

mod list;
pub(crate) mod stem;

use std::ops::Range;

pub(crate) use self::list::{List, Lists};
use self::list::{SLOTS, first_slot};
use self::stem::Stem;
use crate::bytes::Bytes;

/// A range in [`TEXT`], [`ENTRIES`] or [`PHRASES`].
#[derive(Clone, Copy)]
struct Span(u16, u16);

impl Span {
    fn range(self) -> Range<usize> {
        self.0.into()..self.1.into()
    }

    fn text(self) -> &'static str {
        &TEXT[self.range()]
    }
}

/// A phrase that the prefilter finds by the stem at `offset` in it.
struct Phrase {
    text: Span,
    list: List,
    offset: u8,
}

include!(concat!(env!("OUT_DIR"), "/vocabulary.rs"));

fn lists_of(word: &[u8]) -> u64 {
    let mut slot = first_slot(word);
    while let Some((known, lists)) = WORDS.get(usize::from(WORD_SLOTS[slot])) {
        if TEXT.as_bytes()[known.range()].eq_ignore_ascii_case(word) {
            return *lists;
        }
        slot = (slot + 1) % SLOTS;
    }
    0
}

fn entries_of(list: List) -> impl Iterator<Item = &'static str> {
    ENTRIES[LISTS[list as usize].range()]
        .iter()
        .map(|entry| entry.text())
}

/// The entries of `list` whose last two bytes are `tail`.
fn ending_in(list: List, tail: u16) -> impl Iterator<Item = &'static str> {
    let range = LISTS[list as usize].range();
    let with_tails = TAILS[range.clone()].iter().zip(&ENTRIES[range]);
    with_tails
        .filter(move |(known, _)| **known == tail)
        .map(|(_, entry)| entry.text())
}

/// The index of the stem that starts at `position`. The prefilter only knows that one may.
pub(crate) fn stem_at(text: &[u8], position: usize) -> Option<usize> {
    let padded = || [0, 1, 2, 3].map(|ahead| text.at(position + ahead));
    let bytes = text[position..]
        .first_chunk()
        .copied()
        .unwrap_or_else(padded);
    STEMS.iter().position(|stem| stem.matches(bytes))
}

/// The phrase around the `stem` at `position`, and its list.
pub(crate) fn phrase_at(text: &[u8], position: usize, stem: usize) -> Option<(Range<usize>, List)> {
    let mut phrases = PHRASES[PHRASES_OF_STEMS[stem].range()].iter();
    phrases.find_map(|phrase| {
        let start = position.checked_sub(phrase.offset.into())?;
        let words = phrase.text.text();
        text[start..]
            .starts_with_folded(words)
            .then_some((start..start + words.len(), phrase.list))
    })
}
