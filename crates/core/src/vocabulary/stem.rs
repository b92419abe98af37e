//! The few bytes by which the prefilter finds a word. The build script compiles this file too.

pub(crate) const STEM: usize = 4;
/// A filter holds eight stems. This many are for those that start with an ASCII letter, and one more for the rest.
pub(crate) const ASCII_FILTERS: usize = 3;
const FOLD_CASE: u32 = 0x2020_2020;

/// For each place in a stem and each value of a byte's low four bits, the stems that allow it.
pub(crate) type Filter = [[u8; 16]; STEM];

#[derive(Debug, Clone, Copy)]
pub(crate) struct Stem {
    /// Its bytes, padded with zeros.
    pub(crate) bytes: u32,
    /// Ones for the bytes that it has.
    pub(crate) mask: u32,
}

impl Stem {
    pub(crate) fn matches(self, bytes: [u8; STEM]) -> bool {
        (u32::from_le_bytes(bytes) ^ self.bytes) & self.mask & !FOLD_CASE == 0
    }
}
