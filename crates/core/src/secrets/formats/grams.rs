//! What the build script and the prefilter must agree on. Both compile this file.

/// The length of the literal by which a format is found.
pub(crate) const GRAM: usize = 4;
/// Every format holds at least this many token characters in a row.
pub(crate) const MIN_RUN: usize = 16;
pub(crate) const FILTER_BITS_LOG2: u32 = 17;

pub(crate) const fn is_token_byte(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'@'..=b'Z' | b'-'..=b':' | b'_' | b'+' | b'=' | b'|' | b'~')
}

/// The word and the bit that stand for `gram` in the filter.
#[inline]
pub(crate) fn filter_slot(gram: u32) -> (usize, u64) {
    let hash = gram.wrapping_mul(0x9e37_79b1) >> (32 - FILTER_BITS_LOG2);
    (hash as usize >> 6, 1 << (hash & 63))
}
