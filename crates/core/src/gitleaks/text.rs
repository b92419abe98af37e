//! A text that rules are matched against: its lower case and its lines, worked out once.

use std::cell::OnceCell;
use std::io::{self, Read};
use std::ops::Range;

use super::allowlist::LineAnswers;
use crate::Finding;
use crate::bytes::{Bytes, is_quote, is_word_byte};
use crate::encoding::{Encoding, Utf16Reader};

/// More than it takes to tell an encoding.
const SAMPLE_BYTES: u64 = 8 << 10;

/// `input` with UTF-16 turned into UTF-8, and whether it is binary.
pub fn text_reader<'a>(mut input: impl Read + 'a) -> io::Result<(Box<dyn Read + 'a>, bool)> {
    let mut start = Vec::new();
    input.by_ref().take(SAMPLE_BYTES).read_to_end(&mut start)?;
    let encoding = Encoding::of(&start);
    let whole = io::Cursor::new(start).chain(input);
    Ok(match encoding {
        Encoding::Utf16(order) => (Box::new(Utf16Reader::new(whole, order)), false),
        other => (Box::new(whole), other == Encoding::Binary),
    })
}

pub(super) struct Text<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) lower_case: Vec<u8>,
    pub(super) answers: LineAnswers,
    line_breaks: OnceCell<Vec<usize>>,
}

impl<'a> Text<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            lower_case: bytes.to_ascii_lowercase(),
            answers: LineAnswers::default(),
            line_breaks: OnceCell::new(),
        }
    }

    /// The line and the column in bytes, both from 0.
    pub(super) fn position(&self, offset: usize) -> (usize, usize) {
        let breaks = self.line_breaks();
        let line = breaks.partition_point(|at| *at < offset);
        (
            line,
            offset
                - line
                    .checked_sub(1)
                    .map_or(0, |previous| breaks[previous] + 1),
        )
    }

    /// The whole lines that `range` touches.
    pub(super) fn lines(&self, range: &Range<usize>) -> &'a [u8] {
        let end = self
            .line_breaks()
            .get(self.position(range.end).0)
            .map_or(self.bytes.len(), |at| *at);
        &self.bytes[range.start - self.position(range.start).1..end]
    }

    /// A built-in rule has no match but the secret, so the name before it counts as part of one.
    pub(super) fn with_name(&self, finding: &Finding) -> Range<usize> {
        if finding.public_prefix > 0 {
            return finding.range.clone();
        }
        let is_link = |byte: u8| is_quote(byte) || b" \t=:>,(".contains(&byte);
        let name_end = self.bytes.skip_back(finding.range.start, 24, is_link);
        let start = self.bytes.skip_back(name_end, 64, |byte| {
            is_word_byte(byte) || b".-".contains(&byte)
        });
        let start = if start < name_end {
            start
        } else {
            finding.range.start
        };
        start
            ..self
                .bytes
                .skip(finding.range.end, usize::from(start < name_end), is_quote)
    }

    fn line_breaks(&self) -> &[usize] {
        self.line_breaks
            .get_or_init(|| memchr::memchr_iter(b'\n', self.bytes).collect())
    }
}
