//! The space that content is read into, a window at a time.

use std::io::{self, Read};
use std::ops::{Deref, DerefMut};

/// A large allocation starts 16 bytes into a page, and AMD's Zen 3 copies four times as slowly to just there.
const LEAD: usize = 64;

/// Reuse one for many files.
pub struct Buffer(Vec<u8>);

impl Default for Buffer {
    fn default() -> Self {
        Self(vec![0; LEAD])
    }
}

impl Buffer {
    pub(super) fn clear(&mut self) {
        self.0.truncate(LEAD);
    }

    /// Reads until it has `size` bytes, and says whether the input ended first.
    pub(super) fn fill(&mut self, input: &mut impl Read, size: usize) -> io::Result<bool> {
        input.take(size.saturating_sub(self.len()) as u64).read_to_end(&mut self.0)?;
        Ok(self.len() < size)
    }

    pub(super) fn drop_first(&mut self, count: usize) {
        self.0.drain(LEAD..LEAD + count);
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0[LEAD..]
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0[LEAD..]
    }
}
