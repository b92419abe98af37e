//! Values in tables: below a heading that names a secret, or beside a cell that does.

use std::ops::Range;

use super::MAX_NAME;
use super::literal::{Literal, end_of, quoted};
use super::prose::emphasised;
use crate::Origin;
use crate::bytes::{Bytes, is_word_byte};
use crate::randomness::is_token_like;

const MAX_HEADING: usize = 40;
const MAX_ROW: usize = 4096;
const MAX_COLUMN_LIST: usize = 256;
/// Room for a byte-order mark, a title and blank rows above the headings of a sheet.
pub(super) const MAX_PREAMBLE: usize = 512;

/// Whether the name that covers `position` may have values far below it.
pub(crate) fn could_be_heading(text: &[u8], position: usize) -> bool {
    let cell_end = text.skip(position, MAX_NAME, |byte| byte != b'|' && byte != b'\n');
    position <= MAX_PREAMBLE + MAX_NAME || text.at(text.skip_blanks(cell_end)) == b'|'
}

/// For a name in a Markdown table whose cell ends at `cell_end`.
pub(super) fn markdown(text: &[u8], name: usize, cell_end: usize) -> Vec<Literal> {
    let line = text.line_around(name);
    if text.at(cell_end + 1) == b'|' || cell_end >= line.end {
        return Vec::new();
    }
    let rule = text.line_around((line.end + 1).min(text.len()));
    if is_rule(&text[rule.clone()]) {
        let column = count(text, line.start..name, b'|');
        return column_below(text, rule.end, b'|', column);
    }
    if text.at(text.skip_blanks(line.start)) != b'|' {
        return Vec::new();
    }
    cells(text, cell_end + 1..line.end, b'|')
        .take(4)
        .filter_map(|cell| sole_value(text, cell))
        .collect()
}

/// For a name in the first line of comma-, semicolon- or tab-separated data.
pub(super) fn delimited(text: &[u8], origin: Origin, name: usize) -> Vec<Literal> {
    if name > MAX_PREAMBLE || origin.is_continued {
        return Vec::new();
    }
    let line = text.line_around(name);
    let delimiter = b",;\t"
        .iter()
        .copied()
        .max_by_key(|delimiter| count(text, line.clone(), *delimiter))
        .unwrap_or(b',');
    let columns = count(text, line.clone(), delimiter);
    let first_row = row_from(text, line.end + 1, delimiter);
    let is_list = text[text.trimmed(line.clone())].ends_with(&[delimiter]) && columns == 1;
    if columns == 0
        || is_list
        || count(text, first_row, delimiter) != columns
        || !cells(text, line.clone(), delimiter).all(|cell| is_heading(&text[cell]))
        || is_data_row(text, line.clone(), delimiter)
    {
        return Vec::new();
    }
    column_below(
        text,
        line.end,
        delimiter,
        count(text, line.start..name, delimiter),
    )
}

/// A generated id is none, though it may spell `Pw` or `key` by chance.
fn is_heading(cell: &[u8]) -> bool {
    cell.len() <= MAX_HEADING
        && !cell.iter().any(|byte| b"(){}[]=:<>*".contains(byte))
        && !is_token_like(cell)
}

/// Whether `line` holds a number and goes on from a full row above it. A title leaves cells empty.
fn is_data_row(text: &[u8], line: Range<usize>, delimiter: u8) -> bool {
    let Some(above) = line.start.checked_sub(1).map(|end| text.line_around(end)) else {
        return false;
    };
    let contents =
        |row: Range<usize>| cells(text, row, delimiter).map(|cell| text[cell].trim_ascii());
    contents(above).filter(|cell| !cell.is_empty()).count() == contents(line.clone()).count()
        && contents(line)
            .any(|cell| cell.at(0).is_ascii_digit() && !cell.at(1).is_ascii_alphabetic())
}

fn column_below(text: &[u8], mut line_end: usize, delimiter: u8, column: usize) -> Vec<Literal> {
    let mut values = Vec::new();
    while line_end + 1 < text.len() {
        let row = row_from(text, line_end + 1, delimiter);
        // A sheet may have blank rows. A rule starts another table, whose headings are read in their turn.
        let is_blank_row = delimiter != b'|' && text[row.clone()].trim_ascii().is_empty();
        let is_row = text[row.clone()].contains(&delimiter) && !is_rule(&text[row.clone()]);
        if !(is_row || is_blank_row) || text.at(line_end) != b'\n' {
            break;
        }
        values.extend(
            cells(text, row.clone(), delimiter)
                .nth(column)
                .and_then(|cell| sole_value(text, cell)),
        );
        line_end = row.end;
    }
    values
}

fn is_rule(line: &[u8]) -> bool {
    line.contains(&b'-') && line.iter().all(|byte| b"|-:+ \r".contains(byte))
}

fn row_from(text: &[u8], start: usize, delimiter: u8) -> Range<usize> {
    let start = start.min(text.len());
    let limit = text.len().min(start + MAX_ROW);
    let mut end = cell_end(text, start..limit, delimiter);
    while end < limit && text[end] == delimiter {
        end = cell_end(text, end + 1..limit, delimiter);
    }
    start..end
}

fn cells(text: &[u8], row: Range<usize>, delimiter: u8) -> impl Iterator<Item = Range<usize>> {
    let cell_from = move |start: usize| start..cell_end(text, start..row.end, delimiter);
    std::iter::successors(Some(cell_from(row.start)), move |cell| {
        (cell.end < row.end).then(|| cell_from(cell.end + 1))
    })
}

/// In a sheet, a cell in quotes may hold delimiters and line breaks.
fn cell_end(text: &[u8], rest: Range<usize>, delimiter: u8) -> usize {
    let position = quoted_cell_end(&text[..rest.end], rest.start, delimiter).unwrap_or(rest.start);
    memchr::memchr2(delimiter, b'\n', &text[position..rest.end])
        .map_or(rest.end, |found| position + found)
}

/// `None` for a stray quote, a ditto mark, and quotes around a whole row.
fn quoted_cell_end(text: &[u8], start: usize, delimiter: u8) -> Option<usize> {
    let ends_cell = |position: usize| [delimiter, b'\r', b'\n'].contains(&text.at(position));
    if delimiter == b'|' || text.at(start) != b'"' || ends_cell(start + 1) {
        return None;
    }
    let mut end = start;
    while text.at(end) == b'"' {
        end += memchr::memchr(b'"', &text[end + 1..])? + 2;
    }
    let is_last = matches!(
        text.at(end + usize::from(text.at(end) == delimiter)),
        b'\r' | b'\n'
    );
    (ends_cell(end) && !(is_last && text.before(start) == b'\n')).then_some(end)
}

/// For a name among the columns of `INSERT INTO users (name, password) VALUES ('ann', '...')`.
pub(super) fn inserted(text: &[u8], name: usize) -> Option<Literal> {
    let is_listed =
        |byte: u8| is_word_byte(byte) || byte.is_ascii_whitespace() || b",`\"".contains(&byte);
    let close = text.skip(name, MAX_COLUMN_LIST, is_listed);
    let keyword = text.skip(close + 1, 16, |byte| byte.is_ascii_whitespace());
    if text.at(close) != b')' || !text.tail(keyword).starts_with_folded("values") {
        return None;
    }
    let earlier = &text[text.skip_back(name, MAX_COLUMN_LIST, is_listed)..name];
    let value_at =
        |after: usize| text.skip(after, 32, |byte| byte.is_ascii_whitespace() || byte == b'(');
    let mut position = value_at(keyword + "values".len());
    for _ in earlier.iter().filter(|byte| **byte == b',') {
        let end = quoted(text, position).map_or(position, |value| end_of(&value));
        position = value_at(text.skip(end, 64, |byte| byte != b',') + 1);
    }
    quoted(text, position).map(Literal::loose)
}

/// The value that a cell holds, with at most a remark in brackets after it.
fn sole_value(text: &[u8], cell: Range<usize>) -> Option<Literal> {
    let cell = text.trimmed(cell);
    let value = emphasised(&text[..cell.end], cell.start)?;
    let rest = text.get(end_of(&value)..cell.end).unwrap_or_default();
    (matches!(rest, b"" | b"**") || rest.starts_with(b" (")).then_some(value)
}

fn count(text: &[u8], range: Range<usize>, delimiter: u8) -> usize {
    cells(text, range, delimiter).count() - 1
}
