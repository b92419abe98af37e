//! Cuts documents into passages of a size at which shared words mean a shared statement.

use std::ops::Range;

use super::{TermIndex, terms_of};
use crate::text::lexicon::Term;
use crate::text::{Document, Role, Sentence};

/// A longer text holds most words of any note on its topic.
const MAX_TERMS: usize = 70;
const CANDIDATES: usize = 10;

/// Some neighbouring sentences under one heading.
pub(crate) struct Passage {
    /// Which of a library's documents it is in.
    pub(crate) document: usize,
    pub(crate) sentences: Range<usize>,
    /// With those of its heading.
    pub(crate) terms: Vec<Term>,
}

/// Each paragraph, list item and table row that makes a claim, and each short run of them.
pub(crate) fn passages(document: &Document) -> Vec<Range<usize>> {
    let mut found = runs(document, |a, b| a.paragraph == b.paragraph);
    found.extend(runs(document, |a, b| {
        a.heading == b.heading && a.role == Role::Prose && b.role == Role::Prose
    }));
    found.sort_by_key(|range| (range.start, range.end));
    found.dedup();
    found
}

fn runs(document: &Document, go_together: fn(&Sentence, &Sentence) -> bool) -> Vec<Range<usize>> {
    let (mut runs, mut size) = (Vec::<Range<usize>>::new(), 0);
    let all = &document.sentences;
    for (at, sentence) in all.iter().enumerate().filter(|(_, it)| it.is_claim()) {
        size += sentence.terms().len();
        match runs.last_mut() {
            Some(run)
                if run.end == at && size <= MAX_TERMS && go_together(&all[at - 1], sentence) =>
            {
                run.end += 1
            }
            _ => {
                runs.push(at..at + 1);
                size = sentence.terms().len();
            }
        }
    }
    runs
}

/// The passages of many documents, ready to be searched.
pub(crate) struct Library {
    passages: Vec<Passage>,
    index: TermIndex,
}

impl Library {
    pub(crate) fn new<'a>(documents: impl Iterator<Item = (usize, &'a Document)>) -> Self {
        let mut all = Vec::new();
        for (number, document) in documents {
            for range in passages(document) {
                let sentences = &document.sentences[range.clone()];
                let heading = sentences[0].heading.map(|at| &document.sentences[at]);
                let terms = terms_of(sentences.iter().chain(heading));
                all.push(Passage {
                    document: number,
                    sentences: range,
                    terms,
                });
            }
        }
        Self {
            index: TermIndex::new(all.iter().map(|it| &it.terms)),
            passages: all,
        }
    }

    /// The passages that may have `share` of `terms`.
    pub(crate) fn candidates(
        &self,
        terms: &[Term],
        share: f32,
    ) -> impl Iterator<Item = &Passage> + use<'_> {
        let found = self.index.candidates(terms, share, CANDIDATES);
        found.into_iter().map(|at| &self.passages[at])
    }
}
