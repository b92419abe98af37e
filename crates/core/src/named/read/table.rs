//! Values in tables: below a heading that names a secret, or beside a cell that does.

use std::ops::Range;

use super::Site;
use super::cells::{Divider, is_rule};
use super::literal::{Form, Literal, emphasised};
use crate::bytes::{Bytes, last_word, line_after, line_before, stretches, words};
use crate::randomness::is_token_like;
use crate::vocabulary::List;

/// Room for a title and blank rows above the headings of a sheet, and for the headings themselves.
pub(crate) const MAX_PREAMBLE: usize = 4096;
const MAX_ROW_BESIDE: usize = 2048;
const MAX_TITLE: usize = 512;
const MAX_HEADING: usize = 64;
/// How many rows in a row may lack the table's shape before it is taken to have ended.
const MAX_ODD_ROWS: usize = 3;
/// How far above a row its headings are looked for.
const MAX_ROWS_ABOVE: usize = 48;

pub(super) fn read(site: &Site, values: &mut Vec<Literal>, budget: &mut usize) {
    if site.origin.is_code || site.is_amid_sentence() {
        return;
    }
    beside(site, values);
    if let Some((column, heading)) = Column::headed_by(site) {
        let first = values.len();
        column.read_below(site.text, heading.clone(), values, budget);
        // A word alone on a line, in the middle of a text, may head anything.
        let is_ruled =
            line_after(site.text, &heading).is_some_and(|line| is_rule(&site.text[line]));
        if column.cells == 1 && !is_ruled && !site.text[..heading.start].trim_ascii().is_empty() {
            values[first..]
                .iter_mut()
                .for_each(|value| *value = value.clone().remote());
        }
    }
}

/// The line that `name` heads a column in, if it does.
pub(crate) fn heading_line(
    text: &[u8],
    origin: crate::Origin,
    name: Range<usize>,
) -> Option<Range<usize>> {
    Column::headed_by(&Site { text, origin, name }).map(|(_, line)| line)
}

pub(super) struct Column {
    pub(super) divider: Divider,
    /// `None` if only `span` tells.
    pub(super) index: Option<usize>,
    /// Where its heading stands in its line, which decides in aligned rows that leave cells empty.
    pub(super) span: Range<usize>,
    /// How many headings there are.
    pub(super) cells: usize,
}

impl Column {
    /// The column whose heading holds the name, and the line of headings.
    fn headed_by(site: &Site) -> Option<(Self, Range<usize>)> {
        let (text, name) = (site.text, &site.name);
        let rest = text.skip(name.end, MAX_HEADING, |byte| !b",;\t|\r\n".contains(&byte));
        if rest == name.end + MAX_HEADING && !text[name.end..rest].holds("  ") {
            return None;
        }
        let (first, last) = (
            name.start.saturating_sub(MAX_PREAMBLE),
            text.len().min(name.end + MAX_PREAMBLE),
        );
        let line_break = memchr::memrchr2(b'\n', b'\r', &text[first..name.start]);
        let start = line_break
            .map(|found| first + found + 1)
            .or((first == 0).then_some(0))?;
        let line = start..name.end + memchr::memchr2(b'\n', b'\r', &text[name.end..last])?;
        if text[line.clone()].contains(&b'{') {
            return None;
        }
        let divider = Divider::of_line(text, &line);
        let mut cells = divider.cells(text, line.clone()).enumerate();
        let (index, own) = cells.find(|(_, cell)| cell.contains(&name.start))?;
        if !ends_heading(&text[name.end.min(own.end)..own.end])
            || words(&text[own.clone()]).count() > 6
        {
            return None;
        }
        // A rule below may mark off headings that only one space divides.
        let rule = line_after(text, &line)
            .filter(|below| divider == Divider::Gap && is_rule(&text[below.clone()]));
        let marked_off = rule.map(|rule| stretches(text, rule, |byte| byte != b' ').count());
        let cells = divider.cells(text, line.clone()).count();
        let column = Self {
            divider,
            index: marked_off
                .is_none_or(|count| count == cells)
                .then_some(index),
            span: name.start - start..name.end - start,
            cells: marked_off.unwrap_or(cells),
        };
        column.is_heading_row(site, &line).then_some((column, line))
    }

    fn is_heading_row(&self, site: &Site, line: &Range<usize>) -> bool {
        let text = site.text;
        let contents = |row: Range<usize>| {
            self.divider
                .cells(text, row)
                .map(|cell| text[cell].trim_ascii())
        };
        let Some(below) = line_after(text, line) else {
            return false;
        };
        let above = std::iter::successors(line_before(text, line), |line| line_before(text, line))
            .take(2)
            .find(|line| !is_rule(&text[line.clone()]));
        let is_full = |row: Range<usize>| {
            contents(row).filter(|cell| !cell.is_empty()).count()
                == contents(line.clone())
                    .filter(|cell| !cell.is_empty())
                    .count()
        };
        let goes_on_from_above = self.cells > 1 && above.is_some_and(is_full);
        if is_rule(&text[below.clone()]) {
            return !goes_on_from_above || text[below].contains(&b'|');
        }
        let is_list =
            self.cells == 2 && contents(line.clone()).last().is_some_and(<[u8]>::is_empty);
        // Bars at the ends of a line come with a rule below the headings, and tabs at its start are indentation.
        let is_row = matches!(text.tail(line.start), [b'|', ..] | [b'\t', b'\t', ..])
            || (text[line.start] == b'\t' && line.start > 0);
        if is_list || is_row || !contents(line.clone()).all(is_heading) {
            return false;
        }
        let is_at_top = line.start <= MAX_TITLE && !site.origin.is_continued;
        let has_number = contents(line.clone())
            .any(|cell| cell.at(0).is_ascii_digit() && !cell.at(1).is_ascii_alphabetic());
        let first_row = self
            .divider
            .cells(text, self.divider.row_from(text, below.start))
            .count();
        match self.divider {
            _ if line.start == 0 && site.origin.is_continued => false,
            _ if goes_on_from_above && (has_number || !is_at_top) => false,
            Divider::Gap if self.cells == 1 => {
                first_row == 1 && words(&text[line.clone()]).count() <= 3
            }
            Divider::Gap => first_row > 1,
            // A sheet's first row may be short, but a sentence with a comma is no sheet.
            Divider::Byte(_) => {
                first_row == self.cells || (is_at_top && !text[line.clone()].holds(", "))
            }
        }
    }

    /// Adds this column's cell of each row below `heading`.
    pub(super) fn read_below(
        &self,
        text: &[u8],
        heading: Range<usize>,
        values: &mut Vec<Literal>,
        budget: &mut usize,
    ) {
        let is_sheet = matches!(self.divider, Divider::Byte(b',' | b';' | b'\t'));
        let (mut row, mut odd_rows) = (heading.clone(), 0);
        while let Some(line) = line_after(text, &row) {
            let is_first = row == heading;
            row = self.divider.row_from(text, line.start);
            let Some(left) = budget.checked_sub(row.len() + 1) else {
                return;
            };
            *budget = left;
            let content = text[row.clone()].trim_ascii();
            if content.is_empty() && is_sheet {
                continue;
            }
            let is_border = !is_sheet && is_rule(content);
            // In Markdown, a second rule belongs to another table, whose headings are read in their turn.
            let is_next_table = is_border && !is_first && content.contains(&b'|');
            let has_shape = match self.divider {
                _ if is_border => false,
                Divider::Gap if self.index.is_none() => true,
                Divider::Gap if self.cells == 1 => !content.contains(&b' '),
                _ if odd_rows > MAX_ODD_ROWS => {
                    self.divider.cells(text, row.clone()).count() == self.cells
                }
                _ => self.divider.cells(text, row.clone()).nth(1).is_some(),
            };
            odd_rows = if has_shape { 0 } else { odd_rows + 1 };
            let most_odd_rows = match is_sheet {
                // A text that starts with headings is all one sheet, so damaged rows do not end it.
                true if heading.start == 0 => usize::MAX,
                true => MAX_ODD_ROWS,
                false => usize::from(is_border),
            };
            if odd_rows > most_odd_rows || is_next_table || matches!(content, b"" | b"\\.") {
                return;
            }
            values.extend(
                self.cell_of(text, &row)
                    .filter(|_| has_shape)
                    .and_then(|cell| sole_value(text, cell)),
            );
        }
    }

    fn cell_of(&self, text: &[u8], row: &Range<usize>) -> Option<Range<usize>> {
        let cells = || self.divider.cells(text, row.clone());
        if self.divider != Divider::Gap {
            return cells().nth(self.index?);
        }
        let is_below = |word: &Range<usize>| {
            word.end - row.start > self.span.start && word.start - row.start < self.span.end
        };
        let by_place = || stretches(text, row.clone(), |byte| byte != b' ').find(is_below);
        self.index
            .and_then(|index| cells().nth(index))
            .filter(|_| cells().count() == self.cells)
            .or_else(by_place)
    }
}

/// Whether what follows a name in its cell leaves its meaning alone: `Password [Required]`, but not `Key ID`.
fn ends_heading(rest: &[u8]) -> bool {
    let before_remark = &rest[..rest.skip(0, MAX_HEADING, |byte| !b"([".contains(&byte))];
    !words(before_remark).any(|word| List::OtherThing.has(word) && !List::Owner.has(word))
}

/// A generated id is none, though it may spell `Pw` or `key` by chance.
fn is_heading(cell: &[u8]) -> bool {
    let is_code =
        cell.iter().any(|byte| b"{}=<>".contains(byte)) || cell.holds(": ") || cell.holds("\":");
    let is_balanced = cell.contains(&b'(') == cell.contains(&b')')
        && cell.contains(&b'[') == cell.contains(&b']');
    cell.len() <= MAX_HEADING && is_balanced && !is_code && !is_token_like(cell)
}

/// The cells after one that ends with the name.
fn beside(site: &Site, values: &mut Vec<Literal>) {
    let (text, end) = (site.text, site.end());
    let Some(divider) = Divider::at(text, end) else {
        return;
    };
    let line = text.line_around(end);
    let is_in_a_list =
        matches!(divider, Divider::Byte(b',' | b';')) && text.at(end + 1).is_ascii_whitespace();
    if is_in_a_list || text.tail(text.skip_blanks(end)).starts_with(b"||") {
        return;
    }
    // In `{{ .password|b64dec }}` the bar is a template's filter.
    let before = &text[line.start.min(site.name.start)..site.name.start];
    let last = |mark: &str| memchr::memmem::rfind(before, mark.as_bytes());
    if line.len() >= MAX_ROW_BESIDE || last("{{") > last("}}") {
        return;
    }
    let cells: Vec<Range<usize>> = divider.cells(text, line.clone()).collect();
    let Some(own) = cells
        .iter()
        .position(|cell| cell.contains(&site.name.start))
    else {
        return;
    };
    let is_sheet = matches!(divider, Divider::Byte(b',' | b';'));
    if is_sheet
        && text[cells[own].clone()]
            .iter()
            .any(|byte| b"(){}[]=: ".contains(byte))
    {
        return;
    }
    let is_bordered = text[line.clone()].trim_ascii_start().starts_with(b"|");
    let mut headings = None;
    for (index, cell) in cells.iter().enumerate().skip(own + 1).take(4) {
        let is_next = index == own + 1;
        let first_word =
            || emphasised(text, text.skip_blanks(cell.start)).filter(|_| is_next && !is_sheet);
        let Some(value) = sole_value(text, cell.clone())
            .or_else(first_word)
            .filter(|value| value.range.len() > 6 && !(is_sheet && value.form == Form::Whole))
        else {
            continue;
        };
        let headings =
            headings.get_or_insert_with(|| headings_above(text, &line, divider, cells.len()));
        let heading = last_word(headings.get(index).copied().unwrap_or_default());
        if !List::OtherThing.has(heading) {
            let is_near = is_next || is_bordered || List::ValueField.has(heading);
            values.push(if is_near { value } else { value.remote() });
        }
    }
}

/// The cells of the first row of the table that `line` is a later row of, if they read as headings.
fn headings_above<'a>(
    text: &'a [u8],
    line: &Range<usize>,
    divider: Divider,
    count: usize,
) -> Vec<&'a [u8]> {
    let cells = |row: &Range<usize>| {
        divider
            .cells(text, row.clone())
            .map(|cell| text[cell].trim_ascii())
    };
    let rows = std::iter::successors(line_before(text, line), |line| line_before(text, line))
        .take(MAX_ROWS_ABOVE);
    let first = rows
        .filter(|row| !is_rule(&text[row.clone()]))
        .take_while(|row| cells(row).count() == count)
        .last();
    // In a list of settings, the first line has a name where a heading would be and then a value.
    let names_the_columns = |row: &Range<usize>| {
        cells(row)
            .any(|cell| List::NameField.has(last_word(cell)) || cell.is_one_of("secret secrets"))
    };
    first
        .filter(names_the_columns)
        .map(|row| cells(&row).collect())
        .unwrap_or_default()
}

/// The value that a cell holds, with at most a remark in brackets after it.
fn sole_value(text: &[u8], cell: Range<usize>) -> Option<Literal> {
    let cell = text.trimmed(cell);
    let value = emphasised(&text[..cell.end], cell.start);
    let is_sole = |value: &Literal| {
        let rest = text.get(value.end()..cell.end).unwrap_or_default();
        matches!(rest, b"" | b"**") || rest.starts_with(b" (")
    };
    let whole = || {
        let is_one_word = !cell.is_empty() && !text[cell.clone()].contains(&b' ');
        let quotes =
            usize::from(cell.len() > 2 && text[cell.start] == b'"' && text[cell.end - 1] == b'"');
        is_one_word
            .then(|| Literal::new(cell.start + quotes..cell.end - quotes, Form::Whole).loose())
    };
    value.filter(is_sole).or_else(whole)
}
