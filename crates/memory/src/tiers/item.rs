//! The separate axioms or lessons in a file, and whether other text speaks of the same thing.

use crate::compare::{ratio, shared, terms_of};
use crate::model::Note;
use crate::text::lexicon::Term;
use crate::text::{Role, Sentence};

pub(super) struct Item<'a> {
    /// Its heading, or the start of its list entry.
    pub(super) title: &'a Sentence,
    pub(super) sentences: &'a [Sentence],
}

/// Numbered headings if there are any, else the outermost list entries, else the lowest headings.
pub(super) fn items(note: &Note) -> Vec<Item<'_>> {
    let numbered = note.document.headings().filter(|it| {
        it.role != Role::Heading(1)
            && it
                .tokens()
                .iter()
                .take(2)
                .any(|token| token.word.parse::<u16>().is_ok())
    });
    let mut starts: Vec<_> = numbered.map(|heading| heading.line).collect();
    if starts.is_empty() {
        let is_entry = |line: &str| {
            let rest = line
                .trim_start_matches("**")
                .trim_start_matches(|c: char| c.is_ascii_digit());
            ["- ", "* ", "+ ", ". ", ") "]
                .iter()
                .any(|mark| rest.starts_with(mark))
        };
        starts = note
            .text
            .lines()
            .zip(1..)
            .filter(|(line, _)| is_entry(line))
            .map(|(_, at)| at)
            .collect();
    }
    if starts.is_empty() {
        let lowest = (2..=6)
            .rev()
            .map(Role::Heading)
            .find(|role| note.document.headings().any(|it| it.role == *role));
        starts = note
            .document
            .headings()
            .filter(|it| Some(it.role) == lowest)
            .map(|it| it.line)
            .collect();
    }
    let opens = |it: &Sentence| {
        starts.binary_search(&it.line).is_ok() && !matches!(it.role, Role::Code | Role::Metadata)
    };
    let runs = note
        .document
        .sentences
        .chunk_by(|last, next| last.line == next.line || !opens(next));
    runs.filter(|run| opens(&run[0]))
        .map(|run| Item {
            title: &run[0],
            sentences: run,
        })
        .collect()
}

impl Item<'_> {
    /// What it is about: the terms of its opening, since the rest is the story behind it.
    pub(super) fn gist(&self) -> Vec<Term> {
        terms_of(
            self.sentences
                .iter()
                .take(if self.title.terms().len() < 4 { 2 } else { 1 }),
        )
    }

    pub(super) fn terms(&self) -> Vec<Term> {
        terms_of(self.sentences)
    }
}

/// Whether `text` has most of the terms of `gist`.
pub(super) fn covers(text: &[Term], gist: &[Term]) -> bool {
    let common = shared(text, gist);
    common >= 3 && ratio(common, gist.len()) >= 0.6
}
