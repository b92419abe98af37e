//! The space that content is read into, a window at a time.

use std::io::{self, ErrorKind, Read};
use std::ops::{Deref, DerefMut};

use crate::scanner::{OVERLAP, WINDOW};

/// Content starts this far into the allocation. On AMD's Zen 3, copying to a large allocation's very start is four
/// times as slow.
const PADDING: usize = 64;
const FIRST_CAPACITY: usize = 16 << 10;

/// Reuse one for many files. It keeps its capacity, so that most files take one read and one to see their end.
#[derive(Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    length: usize,
    /// Whether the input has ended.
    pub(super) is_whole: bool,
}

impl Buffer {
    /// Reads the first window of `input`, in place of what it held.
    pub fn start(&mut self, input: &mut impl Read) -> io::Result<()> {
        (self.length, self.is_whole) = (0, false);
        self.fill(input, WINDOW + OVERLAP)
    }

    /// Reads until it has `size` bytes, or the input ends.
    pub(super) fn fill(&mut self, input: &mut impl Read, size: usize) -> io::Result<()> {
        while self.length < size && !self.is_whole {
            if PADDING + self.length >= self.bytes.len() {
                self.bytes
                    .resize(PADDING + (2 * self.length).max(FIRST_CAPACITY).min(size), 0);
            }
            let end = self.bytes.len().min(PADDING + size);
            match input.read(&mut self.bytes[PADDING + self.length..end]) {
                Ok(0) => self.is_whole = true,
                Ok(count) => self.length += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    pub(super) fn drop_first(&mut self, count: usize) {
        if count > 0 {
            self.copy_within(count.., 0);
            self.length -= count;
        }
    }
}

impl Deref for Buffer {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.bytes
            .get(PADDING..PADDING + self.length)
            .unwrap_or_default()
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        self.bytes
            .get_mut(PADDING..PADDING + self.length)
            .unwrap_or_default()
    }
}
