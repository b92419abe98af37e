//! Cuts a table into rows and cells.

use std::ops::Range;

use crate::bytes::{Bytes, is_blank, is_line_end};

const MAX_ROW: usize = 8192;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Divider {
    /// A comma, semicolon, tab or bar.
    Byte(u8),
    /// Two spaces or more.
    Gap,
}

impl Divider {
    /// The commonest in `line`.
    pub(super) fn of_line(text: &[u8], line: &Range<usize>) -> Self {
        let count = |byte: &u8| memchr::memchr_iter(*byte, &text[line.clone()]).count();
        if text[line.clone()].trim_ascii_start().starts_with(b"|") {
            return Self::Byte(b'|');
        }
        let commonest = b",;\t|".iter().map(|byte| (count(byte), *byte)).max();
        commonest
            .filter(|(count, _)| *count > 0)
            .map_or(Self::Gap, |(_, byte)| Self::Byte(byte))
    }

    /// The one that comes next after `position`, if only spaces come before it.
    pub(super) fn at(text: &[u8], position: usize) -> Option<Self> {
        match text.at(text.skip(position, 256, |byte| byte == b' ')) {
            byte @ (b',' | b';' | b'\t' | b'|') => Some(Self::Byte(byte)),
            byte if is_line_end(byte) => None,
            _ => is_gap(text, position).then_some(Self::Gap),
        }
    }

    /// The row that starts at `start`. In a sheet, a cell in quotes may hold line breaks.
    pub(super) fn row_from(self, text: &[u8], start: usize) -> Range<usize> {
        let limit = text.len().min(start + MAX_ROW);
        let line_end =
            memchr::memchr2(b'\n', b'\r', &text[start..limit]).map_or(limit, |found| start + found);
        match self {
            Self::Byte(_) if text[start..line_end].contains(&b'"') => {
                start
                    ..self
                        .cells(text, start..limit)
                        .last()
                        .map_or(start, |cell| cell.end)
            }
            _ => start..line_end,
        }
    }

    /// The cells of the row that starts `row`, with the blanks around them.
    pub(super) fn cells(
        self,
        text: &[u8],
        row: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> {
        let cell_from = move |start: usize| match self {
            Self::Byte(divider) => start..cell_end(text, start..row.end, divider),
            Self::Gap => {
                let start = text.skip(start, row.end - start, is_blank);
                start
                    ..(start..row.end)
                        .find(|position| is_gap(text, *position))
                        .unwrap_or(row.end)
            }
        };
        std::iter::successors(Some(cell_from(row.start)), move |cell| {
            (cell.end < row.end && !is_line_end(text[cell.end])).then(|| cell_from(cell.end + 1))
        })
    }
}

pub(super) fn is_gap(text: &[u8], position: usize) -> bool {
    matches!(text.tail(position), [b' ', b' ', ..] | [b'\t', ..])
}

/// A line that only draws a border.
pub(super) fn is_rule(line: &[u8]) -> bool {
    line.iter().all(|byte| b"|-=:+ ".contains(byte)) && line.iter().any(|byte| b"-=".contains(byte))
}

fn cell_end(text: &[u8], rest: Range<usize>, divider: u8) -> usize {
    let position = quoted_cell_end(&text[..rest.end], rest.start, divider).unwrap_or(rest.start);
    memchr::memchr3(divider, b'\n', b'\r', &text[position..rest.end])
        .map_or(rest.end, |found| position + found)
}

/// `None` for a stray quote, a ditto mark, and quotes around a whole row.
fn quoted_cell_end(text: &[u8], start: usize, divider: u8) -> Option<usize> {
    let ends_cell =
        |position: usize| text.at(position) == divider || is_line_end(text.at(position));
    if divider == b'|' || text.at(start) != b'"' || ends_cell(start + 1) {
        return None;
    }
    let mut end = start;
    while text.at(end) == b'"' {
        end += memchr::memchr(b'"', &text[end + 1..])? + 2;
    }
    let is_last = is_line_end(text.at(end + usize::from(text.at(end) == divider)));
    let is_whole_row = is_last && is_line_end(text.before(start));
    (ends_cell(end) && !is_whole_row).then_some(end)
}
