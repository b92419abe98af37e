//! The built-in rules, as the build script compiled them from `rules/*.toml`.

use std::ops::Range;

/// A range in one of the tables.
#[derive(Clone, Copy)]
pub(crate) struct Span(u32, u32);

impl Span {
    pub(crate) fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }

    pub(crate) fn text(self) -> &'static str {
        &STRINGS[self.range()]
    }
}

pub(crate) struct RuleRow {
    pub(crate) id: Span,
    pub(crate) description: Span,
    pub(crate) revoke: Span,
    pub(crate) shapes: Span,
    pub(crate) checksum: Option<Checksum>,
}

#[derive(Clone, Copy)]
pub(crate) enum Checksum {
    /// The last six characters are the CRC-32 of those between them and the prefix.
    Crc32Base62,
}

/// One alternative of a rule's pattern.
pub(crate) struct Shape {
    pub(crate) rule: u16,
    pub(crate) steps: Span,
    /// Which of this shape's steps match the secret itself.
    pub(crate) secret: Span,
    /// How far its anchor can be from the start of a match.
    pub(crate) min_offset: u16,
    pub(crate) max_offset: u16,
}

pub(crate) struct Step {
    pub(crate) class: u16,
    pub(crate) min: u16,
    pub(crate) max: u16,
    /// Whether taking fewer characters could ever let the rest match.
    pub(crate) gives_back: bool,
}

impl Step {
    pub(crate) fn accepts(&self, byte: u8) -> bool {
        byte < 128 && CLASSES[usize::from(self.class)] >> byte & 1 == 1
    }

    pub(crate) fn is_literal(&self) -> bool {
        CLASSES[usize::from(self.class)].is_power_of_two()
    }
}

include!(concat!(env!("OUT_DIR"), "/tables.rs"));
