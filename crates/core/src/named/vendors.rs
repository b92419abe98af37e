//! The vendors that a name can mention.

use crate::bytes::words;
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

/// The rules that list the lower-case `word` among their names.
pub(super) fn vendor_rules(word: &[u8]) -> impl Iterator<Item = u16> {
    let first = VENDORS.partition_point(|(name, _)| name.text().as_bytes() < word);
    VENDORS[first..]
        .iter()
        .take_while(move |(name, _)| name.text().as_bytes() == word)
        .map(|(_, rule)| *rule)
}
