//! The vendors that a name can mention.

use super::name::Name;
use crate::bytes::{numbered_words, words};
use crate::tables::{VENDOR_STARTS, VENDORS};

/// A cheap test that passes if any word of `identifier` starts a vendor's name.
pub(super) fn mentions_vendor(identifier: &[u8]) -> bool {
    // For each first two letters, the third letters that some vendor has.
    let could_start = |word: &&[u8]| match word {
        [first, second, rest @ ..] => {
            let thirds = VENDOR_STARTS[usize::from(first & 31) * 32 + usize::from(second & 31)];
            rest.first()
                .map_or(thirds, |third| thirds & 1 << (third & 31))
                != 0
        }
        _ => false,
    };
    words(identifier).filter(could_start).any(|word| {
        let lower = || word.iter().map(u8::to_ascii_lowercase);
        let first = VENDORS.partition_point(|(name, _)| name.text().bytes().lt(lower()));
        VENDORS
            .get(first)
            .is_some_and(|(name, _)| name.text().bytes().take(word.len()).eq(lower()))
    })
}

/// The rules of the vendors that `name` mentions, in up to three words each.
pub(super) fn rules_named_by(name: &Name) -> Vec<u16> {
    // Without a telling word, a short name is too likely to be an abbreviation of something else.
    let shortest = if name.head().is_some() { 2 } else { 5 };
    let words: Vec<&[u8]> = numbered_words(name.lead)
        .chain(numbered_words(name.identifier))
        .collect();
    let (mut rules, mut joined) = (Vec::new(), Vec::new());
    for first in 0..words.len() {
        joined.clear();
        for (last, word) in words.iter().enumerate().skip(first).take(3) {
            joined.extend(word.iter().map(u8::to_ascii_lowercase));
            if joined.len() >= shortest {
                rules.extend(vendor_rules(&joined).filter(|_| name.may_name_key_of(last)));
            }
        }
    }
    rules
}

/// The rules that list the lower-case `word` among their names.
pub(super) fn vendor_rules(word: &[u8]) -> impl Iterator<Item = u16> {
    let first = VENDORS.partition_point(|(name, _)| name.text().as_bytes() < word);
    VENDORS[first..]
        .iter()
        .take_while(move |(name, _)| name.text().as_bytes() == word)
        .map(|(_, rule)| *rule)
}
