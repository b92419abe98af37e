//! Comparing texts without a language model: how far one covers another, and where they disagree.

mod alternatives;
pub(crate) mod claim;
mod clauses;
mod conflict;
mod coverage;
pub(crate) mod deployment;
mod negation;
pub(crate) mod orders;
mod quantity;
mod search;
mod statement;
mod subject;
pub(crate) mod tense;
mod values;

pub(crate) use alternatives::swaps_one_word;
pub(crate) use conflict::{Conflict, Strictness, conflict};
pub(crate) use coverage::Coverage;
pub(crate) use quantity::{Quantity, Value};
pub(crate) use search::TermIndex;
pub(crate) use statement::{Polarity, Statement};
pub(crate) use subject::differ_in_subject;
pub(crate) use values::other_value_in_place;

use crate::text::Sentence;
use crate::text::lexicon::Term;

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

pub(crate) fn sorted(mut terms: Vec<Term>) -> Vec<Term> {
    terms.sort_unstable();
    terms.dedup();
    terms
}

pub(crate) fn ratio(part: usize, whole: usize) -> f32 {
    part as f32 / whole.max(1) as f32
}

/// From 0 for no term in common to 1 for the same terms.
pub(crate) fn similarity(ours: &[Term], theirs: &[Term]) -> f32 {
    ratio(2 * shared(ours, theirs), ours.len() + theirs.len())
}
