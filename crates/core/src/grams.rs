//! What the build script and the prefilter must agree on. Both compile this file.

/// The length of the literal by which a format is found.
pub(crate) const GRAM: usize = 4;
/// Every format holds at least this many token characters in a row.
pub(crate) const MIN_RUN: usize = 16;
pub(crate) const FILTER_BITS_LOG2: u32 = 17;

/// With letters and digits, these are the token characters.
pub(crate) const TOKEN_SYMBOLS: &[u8] = b"-./:@+|=~_";

/// The word, and the two bits in it, that stand for `gram` in a filter of `2^bits_log2` bits.
#[inline]
pub(crate) fn filter_slot(gram: [u8; GRAM], bits_log2: u32) -> (usize, u64) {
    let hash = u64::from(u32::from_le_bytes(gram)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (
        (hash >> (70 - bits_log2)) as usize,
        1 << (hash >> 40 & 63) | 1 << (hash >> 46 & 63),
    )
}
