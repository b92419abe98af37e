//! A text that rules are matched against: its lower case and its lines, worked out once.

use std::cell::OnceCell;
use std::ops::Range;

use super::allowlist::LineAnswers;
use hookward_core::Finding;
use hookward_core::bytes::{Bytes, is_quote, is_word_byte};

pub(crate) struct Text<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) lower_case: Vec<u8>,
    pub(crate) answers: LineAnswers,
    line_breaks: OnceCell<Vec<usize>>,
}

impl<'a> Text<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            lower_case: bytes.to_ascii_lowercase(),
            answers: LineAnswers::default(),
            line_breaks: OnceCell::new(),
        }
    }

    /// The line and the column in bytes, both from 0.
    pub(crate) fn position(&self, offset: usize) -> (usize, usize) {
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
    pub(crate) fn lines(&self, range: &Range<usize>) -> &'a [u8] {
        let end = self
            .line_breaks()
            .get(self.position(range.end).0)
            .map_or(self.bytes.len(), |at| *at);
        &self.bytes[range.start - self.position(range.start).1..end]
    }

    /// What allow lists take as the "match" of a built-in rule: the secret with the name before it.
    pub(crate) fn with_name(&self, finding: &Finding) -> Range<usize> {
        if finding.has_known_prefix() {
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
