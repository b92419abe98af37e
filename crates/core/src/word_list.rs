//! A list of words that says at once, of most other words, that they are not on it.

use super::bytes::Bytes;

const SLOTS: usize = 2048;

pub(super) struct WordList {
    words: &'static str,
    filter: [u64; SLOTS / 64],
}

impl WordList {
    /// `words` are in lower case, with single spaces between them.
    pub(super) const fn new(words: &'static str) -> Self {
        let (bytes, mut filter) = (words.as_bytes(), [0; SLOTS / 64]);
        let (mut start, mut end) = (0, 1);
        while end <= bytes.len() {
            if end == bytes.len() || bytes[end] == b' ' {
                let slot = slot(bytes.split_at(end).0.split_at(start).1);
                filter[slot / 64] |= 1 << (slot % 64);
                start = end + 1;
            }
            end += 1;
        }
        Self { words, filter }
    }

    /// Whether `word` is on the list, ignoring case.
    pub(super) fn has(&self, word: &[u8]) -> bool {
        let slot = slot(word);
        self.filter[slot / 64] >> (slot % 64) & 1 == 1 && word.is_one_of(self.words)
    }
}

const fn slot(word: &[u8]) -> usize {
    let [first, ..] = word else { return 0 };
    let sample = u32::from_le_bytes([
        *first,
        word[word.len() / 2],
        word[word.len() - 1],
        word.len() as u8,
    ]);
    ((sample | 0x2020_2020).wrapping_mul(0x9e37_79b1) >> (32 - SLOTS.ilog2())) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_words_are_found_in_any_case() {
        let list = WordList::new("a key default_value \u{2014} token");
        assert!(
            ["A", "Key", "DEFAULT_VALUE", "\u{2014}", "token"]
                .iter()
                .all(|word| list.has(word.as_bytes()))
        );
        assert!(
            !["", "ke", "kay", "key token"]
                .iter()
                .any(|word| list.has(word.as_bytes()))
        );
    }
}
