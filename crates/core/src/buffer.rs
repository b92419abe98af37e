//! The space that content is read into, a window at a time.

use std::io::{self, ErrorKind, Read};
use std::ops::{Deref, DerefMut};

use crate::scanner::{OVERLAP, WINDOW};

/// A large allocation starts 16 bytes into a page, and AMD's Zen 3 copies four times as slowly to just there.
const LEAD: usize = 64;
const FIRST_ROOM: usize = 16 << 10;

/// Reuse one for many files. It keeps its room, so that most files take one read and one to see their end.
#[derive(Default)]
pub struct Buffer {
    room: Vec<u8>,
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
            if LEAD + self.length >= self.room.len() {
                self.room
                    .resize(LEAD + (2 * self.length).max(FIRST_ROOM).min(size), 0);
            }
            let end = self.room.len().min(LEAD + size);
            match input.read(&mut self.room[LEAD + self.length..end]) {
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
        self.room.get(LEAD..LEAD + self.length).unwrap_or_default()
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u8] {
        self.room
            .get_mut(LEAD..LEAD + self.length)
            .unwrap_or_default()
    }
}
