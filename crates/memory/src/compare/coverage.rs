//! How much of what some sentences say is also said by a source.
//!
//! Each sentence is set against a few neighbouring sentences of the source, not against all of it:
//! a long section holds most words of any note on its topic.

use super::{ratio, shared, similarity, terms_of};
use crate::text::Sentence;

/// A rewording may merge this many sentences of its source.
const WINDOW: usize = 3;
/// The share of a sentence's terms that the source must have, for it to count as repeated.
const REPEATED: f32 = 0.5;

#[derive(Debug, Default)]
pub(crate) struct Coverage<'a> {
    /// Each sentence that the source also has, with the source's closest sentence.
    pub(crate) repeated: Vec<(&'a Sentence, &'a Sentence)>,
    /// The sentences that say something of their own.
    pub(crate) novel: Vec<&'a Sentence>,
    /// How many terms of the repeated sentences the source has.
    pub(crate) shared_terms: usize,
    pub(crate) total_terms: usize,
}

impl<'a> Coverage<'a> {
    pub(crate) fn of(sentences: &[&'a Sentence], source: &[&'a Sentence]) -> Self {
        let windows: Vec<_> = source
            .windows(WINDOW.min(source.len()).max(1))
            .map(|window| terms_of(window.iter().copied()))
            .collect();
        let mut coverage = Self::default();
        for sentence in sentences
            .iter()
            .filter(|sentence| !sentence.terms().is_empty())
        {
            let terms = sentence.terms();
            let found = windows
                .iter()
                .map(|window| shared(terms, window))
                .max()
                .unwrap_or(0);
            coverage.total_terms += terms.len();
            let closest = (ratio(found, terms.len()) >= REPEATED).then(|| {
                let closeness = |other: &Sentence| similarity(terms, other.terms());
                source
                    .iter()
                    .rev()
                    .max_by(|a, b| closeness(a).total_cmp(&closeness(b)))
            });
            match closest.flatten() {
                Some(closest) => {
                    coverage.shared_terms += found;
                    coverage.repeated.push((sentence, closest));
                }
                None => coverage.novel.push(sentence),
            }
        }
        coverage
    }

    /// From 0 when the source says none of it to 1 when it has every term.
    pub(crate) fn share(&self) -> f32 {
        ratio(self.shared_terms, self.total_terms)
    }
}
