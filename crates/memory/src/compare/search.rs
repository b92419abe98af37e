//! Finds the few texts worth comparing with a given one, so that nothing is compared with everything.

use std::cmp::Reverse;

use crate::text::lexicon::Term;

pub(crate) struct TermIndex {
    /// A term and an entry that holds it, sorted.
    postings: Vec<(Term, u32)>,
    sizes: Vec<u32>,
}

impl TermIndex {
    /// Entries are numbered in the order given.
    pub(crate) fn new<T: AsRef<[Term]>>(entries: impl IntoIterator<Item = T>) -> Self {
        let (mut postings, mut sizes) = (Vec::new(), Vec::new());
        for (terms, entry) in entries.into_iter().zip(0..) {
            postings.extend(terms.as_ref().iter().map(|term| (*term, entry)));
            sizes.push(terms.as_ref().len() as u32);
        }
        postings.sort_unstable_by_key(|(term, entry)| u64::from(*term) << 32 | u64::from(*entry));
        Self { postings, sizes }
    }

    /// At most `limit` entries that share at least `least` of `terms`: those that share most first,
    /// and among equals the shortest.
    pub(crate) fn closest(&self, terms: &[Term], least: usize, limit: usize) -> Vec<usize> {
        let (mut counts, mut found) = (vec![0u32; self.sizes.len()], Vec::new());
        for term in terms {
            let start = self.postings.partition_point(|(listed, _)| listed < term);
            for (_, entry) in self.postings[start..]
                .iter()
                .take_while(|(listed, _)| listed == term)
            {
                let entry = *entry as usize;
                counts[entry] += 1;
                if counts[entry] as usize == least.max(1) {
                    found.push(entry);
                }
            }
        }
        let rank = |entry: &usize| (Reverse(counts[*entry]), self.sizes[*entry], *entry);
        if found.len() > limit {
            found.select_nth_unstable_by_key(limit, rank);
            found.truncate(limit);
        }
        found.sort_unstable_by_key(rank);
        found
    }
}
