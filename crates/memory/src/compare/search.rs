//! Finds the few texts worth comparing with a given one, so that nothing is compared with everything.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::text::lexicon::Term;

/// A search reads no more postings than this, so it costs the same however much is indexed.
const MAX_POSTINGS: usize = 400;

#[derive(Default)]
pub(crate) struct TermIndex {
    /// The entries that hold each term.
    postings: HashMap<Term, Vec<u32>>,
    sizes: Vec<usize>,
}

impl TermIndex {
    /// Entries are numbered in the order given.
    pub(crate) fn new<T: AsRef<[Term]>>(entries: impl IntoIterator<Item = T>) -> Self {
        let mut index = Self::default();
        for (terms, entry) in entries.into_iter().zip(0..) {
            for term in terms.as_ref() {
                index.postings.entry(*term).or_default().push(entry);
            }
            index.sizes.push(terms.as_ref().len());
        }
        index
    }

    /// At most `limit` entries that may have `share` of `terms`, the likeliest first.
    ///
    /// Such an entry lacks only so many terms, so it has at least two among that many of the rarest, plus two.
    pub(crate) fn candidates(&self, terms: &[Term], share: f32, limit: usize) -> Vec<usize> {
        let holders = |term| self.postings.get(term).map_or(&[][..], Vec::as_slice);
        let mut lists: Vec<_> = terms.iter().map(holders).collect();
        lists.sort_by_key(|list| list.len());
        let may_lack = (terms.len() as f32 * (1.0 - share)) as usize;
        let mut hits: Vec<u32> = lists
            .into_iter()
            .take(may_lack + 2)
            .flatten()
            .take(MAX_POSTINGS)
            .copied()
            .collect();
        hits.sort_unstable();
        let runs = hits.chunk_by(|a, b| a == b).filter(|run| run.len() >= 2);
        let mut found: Vec<_> = runs
            .map(|run| {
                (
                    Reverse(run.len()),
                    self.sizes[run[0] as usize],
                    run[0] as usize,
                )
            })
            .collect();
        found.sort_unstable();
        found
            .into_iter()
            .take(limit)
            .map(|(.., entry)| entry)
            .collect()
    }
}
