//! Comparing texts by their words: which are near copies, and where those differ.

mod difference;
mod passage;
mod search;
mod stated;
mod topic;
mod value;
mod wording;

pub(crate) use difference::{Difference, Side, difference, other_setting};
pub(crate) use passage::{Library, Passage, passages};
pub(crate) use search::TermIndex;
pub(crate) use stated::Stated;
pub(crate) use topic::Topic;
pub(crate) use value::Assignment;

use crate::text::Sentence;
use crate::text::lexicon::{Term, sorted};

/// How many terms two sorted lists share.
pub(crate) fn shared(ours: &[Term], theirs: &[Term]) -> usize {
    ours.iter()
        .filter(|term| theirs.binary_search(term).is_ok())
        .count()
}

/// The terms of all the sentences, sorted, each once.
pub(crate) fn terms_of<'a>(sentences: impl IntoIterator<Item = &'a Sentence>) -> Vec<Term> {
    sorted(
        sentences
            .into_iter()
            .flat_map(|sentence| sentence.terms())
            .copied()
            .collect(),
    )
}

pub(crate) fn ratio(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

/// From 0 for no term in common to 1 for the same terms.
pub(crate) fn similarity(ours: &[Term], theirs: &[Term]) -> f32 {
    ratio(2 * shared(ours, theirs), ours.len() + theirs.len())
}
