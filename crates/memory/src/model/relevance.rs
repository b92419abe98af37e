//! Picks the files worth comparing with one write, since the gate has no time to parse them all.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

/// How much of the notes, and how much of the specs, one write is compared with.
const MAX_BYTES: usize = 200 << 10;
/// Words are known by this many of their first letters, which also joins most of their forms.
const LETTERS: usize = 5;

/// The words that a write adds.
pub(crate) struct Relevance(HashSet<u64>);

impl Relevance {
    pub(crate) fn of(before: &str, after: &str) -> Self {
        let old: HashSet<_> = before.lines().collect();
        Self(
            after
                .lines()
                .filter(|line| !old.contains(line))
                .flat_map(words)
                .collect(),
        )
    }

    /// The positions of the texts to compare, in order: all if they are small, or else those that have most
    /// of the words in one stretch.
    pub(super) fn choose(&self, texts: &[&str]) -> Vec<usize> {
        let mut chosen = Vec::from_iter(0..texts.len());
        if texts.iter().map(|it| it.len()).sum::<usize>() > MAX_BYTES {
            chosen.sort_by_cached_key(|at| Reverse(self.score(texts[*at])));
            let mut room = MAX_BYTES;
            chosen.retain(|at| {
                room.checked_sub(texts[*at].len())
                    .inspect(|left| room = *left)
                    .is_some()
            });
            chosen.sort_unstable();
        }
        chosen
    }

    fn score(&self, text: &str) -> usize {
        const STRETCH: usize = 60;
        let mut last_seen = HashMap::default();
        let (mut stretch, mut count, mut best) = (0, 0, 0);
        for (at, word) in words(text)
            .enumerate()
            .filter(|(_, word)| self.0.contains(word))
        {
            if at / STRETCH != stretch {
                (stretch, count) = (at / STRETCH, 0);
            }
            count += usize::from(last_seen.insert(word, stretch) != Some(stretch));
            best = best.max(count);
        }
        best
    }
}

fn words(text: &str) -> impl Iterator<Item = u64> {
    let words = text
        .as_bytes()
        .split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let opening = |word: &[u8]| {
        word[..LETTERS].iter().fold(0, |key, byte| {
            key << 8 | u64::from(byte.to_ascii_lowercase())
        })
    };
    words.filter(|word| word.len() >= LETTERS).map(opening)
}
