//! Records in which one field holds a name and another its value, in any order and with others between.
//!
//! The fields stand on one line or in brackets, on lines of equal indentation, or in neighbouring elements.
//! A name may also open the record: `password: { value: "..." }`, `<Password value="..."/>`.

use std::ops::Range;

use super::literal::{Literal, element_text, open_bracket, quoted};
use super::{Site, assignment};
use crate::bytes::{
    Bytes, is_blank, is_line_end, is_name_byte, is_quote, last_word, line_after, line_before,
};
use crate::vocabulary::List;

const MAX_RECORD: usize = 1024;
const MAX_LINES: usize = 24;

#[derive(Clone)]
pub(super) struct Field {
    pub(super) label: Range<usize>,
    /// Just past its operator.
    pub(super) value: usize,
}

impl Field {
    /// `label: `, `"label" = ` or `--label `, if it starts at `start`.
    fn at(text: &[u8], start: usize) -> Option<Self> {
        let word = text.skip(start, 1, is_quote);
        let label = word..text.skip(word, 48, is_name_byte);
        let operator = text.skip_blanks(text.skip(label.end, word - start, is_quote));
        let value = match text.tail(operator) {
            _ if label.is_empty() => return None,
            [b'=', b'>', ..] => operator + 2,
            [b':' | b'=', ..] | [b'|', b' ', ..] => operator + 1,
            _ if text[word] == b'-' && operator > label.end => operator,
            _ => return None,
        };
        Some(Self { label, value })
    }

    pub(super) fn holds_the_value(&self, text: &[u8]) -> bool {
        let label = &text[self.label.clone()];
        let word = &label[label.skip(0, 2, |byte| byte == b'-')..];
        // As flags, single letters mean other things.
        List::ValueField.has(word) && (word.len() > 1 || label.len() == 1)
    }

    /// `OutputValue` goes with `OutputKey`, and `tag_value` with `tag_name`.
    fn pairs_with(&self, text: &[u8], name_label: &[u8]) -> bool {
        const ENDING: &str = "value";
        let label = &text[self.label.clone()];
        label.ends_with_folded(ENDING)
            && name_label
                .strip_prefix(&label[..label.len() - ENDING.len()])
                .is_some_and(|rest| List::NameField.has(rest))
    }
}

pub(super) fn read(site: &Site, is_assigned: bool, values: &mut Vec<Literal>) {
    let text = site.text;
    let own_label = label_of(site);
    let fields = match own_label.clone() {
        _ if is_tag_name(text, site.name.start) => in_tag(site, site.name.end, values),
        Some(label) if text.before(label.start) == b'<' => {
            return values.extend(in_sibling(site, label));
        }
        Some(label) if !is_assigned => beside(site, label, values),
        _ => in_block(site),
    };
    let own_label = own_label.map_or(&text[..0], |label| &text[label]);
    let is_wanted =
        |field: &&Field| field.holds_the_value(text) || field.pairs_with(text, own_label);
    for field in fields.iter().filter(is_wanted) {
        assignment::value_at(site, field.value, values);
    }
}

/// The label of the field whose value ends with the name: the `Name` of `"Name": "/prod/db/password"`.
fn label_of(site: &Site) -> Option<Range<usize>> {
    let text = site.text;
    let start = match text.at(site.name.end) {
        quote if is_quote(quote) => text
            .skip_back(site.name.start, 96, |byte| byte != quote && byte != b'\n')
            .checked_sub(1)?,
        b'<' => text.skip_back(site.name.start, 96, |byte| byte != b'>' && byte != b'\n'),
        b',' | b' ' | b';' | b'\r' | b'\n' => text.skip_back(site.name.start, 96, |byte| {
            is_name_byte(byte) || byte == b'/'
        }),
        _ => return None,
    };
    let operator_end = text.skip_back(start, 48, is_blank);
    let operator = text.skip_back(operator_end, 2, |byte| b":=>|".contains(&byte));
    let end = text.skip_back(text.skip_back(operator, 48, is_blank), 1, is_quote);
    let label = text.skip_back(end, 48, is_name_byte)..end;
    let is_field = operator < operator_end || text.at(label.start) == b'-';
    (is_field && !label.is_empty()).then_some(label)
}

fn is_tag_name(text: &[u8], name: usize) -> bool {
    let prefix = match text.before(name) {
        b':' => text.skip_back(name - 1, 16, is_name_byte),
        _ => name,
    };
    text.before(prefix) == b'<'
}

/// The fields of the record that the name's own field, at `label`, belongs to.
fn beside(site: &Site, label: Range<usize>, values: &mut Vec<Literal>) -> Vec<Field> {
    let text = site.text;
    let holds_a_name = List::NameField.has(last_word(&text[label.clone()]));
    let line = text.line_around(label.start);
    let tag = memchr::memrchr2(b'<', b'>', &text[line.start..label.start])
        .map(|found| line.start + found);
    if let Some(tag) = tag.filter(|tag| text[*tag] == b'<') {
        let mut inside = Vec::new();
        let attributes = in_tag(site, tag + 1, &mut inside);
        values.extend(inside.into_iter().filter(|_| holds_a_name));
        return attributes;
    }
    let own = text.skip_back(label.start, 1, is_quote);
    let fields: Vec<Field> = match open_bracket(text, line.start, own) {
        Some(bracket) => fields_within(text, bracket + 1).collect(),
        None if content_start(text, &line) == own => {
            let on_its_line = fields_between(text, own, line.end);
            let (above, below) = siblings(text, line);
            above
                .into_iter()
                .rev()
                .chain(on_its_line)
                .chain(below)
                .collect()
        }
        None => fields_between(text, line.start, command_end(text, line)).collect(),
    };
    // Where records run together, the next name starts the next one.
    let is_a_name = |field: &Field| text[field.label.clone()] == text[label.clone()];
    let (before, rest) =
        fields.split_at(fields.partition_point(|field| field.label.start < label.start));
    let after = rest
        .iter()
        .skip_while(|field| field.label == label)
        .take_while(|field| !is_a_name(field));
    let is_first_record = holds_a_name && !before.iter().any(is_a_name);
    before
        .iter()
        .filter(|_| is_first_record)
        .chain(after)
        .cloned()
        .collect()
}

/// The end of `line`, or of the lines that backslashes join to it.
pub(super) fn command_end(text: &[u8], line: Range<usize>) -> usize {
    let continued =
        |line: &Range<usize>| line_after(text, line).filter(|_| text.before(line.end) == b'\\');
    std::iter::successors(Some(line), continued)
        .take(MAX_LINES)
        .last()
        .map_or(0, |line| line.end)
}

/// The fields of the block that the name opens.
fn in_block(site: &Site) -> Vec<Field> {
    let text = site.text;
    let operator = text.skip_blanks(site.end());
    let next = text.skip_blanks(text.skip(operator, 2, |byte| b":=>".contains(&byte)));
    match text.at(next) {
        b'{' => fields_within(text, next + 1).collect(),
        byte if is_line_end(byte) && text.at(operator) == b':' => {
            fields_below(text, site.name.start)
        }
        _ => Vec::new(),
    }
}

/// The attributes of a tag from `start` on. Its text, or that of its `<value>`, goes to `values`.
fn in_tag(site: &Site, start: usize, values: &mut Vec<Literal>) -> Vec<Field> {
    let text = site.text;
    let mut end = start;
    while end < start + MAX_RECORD.min(text.len() - start) && !b"<>".contains(&text[end]) {
        end = quoted(text, end).map_or(end + 1, |string| string.end());
    }
    if text.at(end) != b'>' {
        return Vec::new();
    }
    if text[end - 1] != b'/' {
        let child = || {
            value_element(
                text,
                text.skip(end + 1, 96, |byte| byte.is_ascii_whitespace()),
            )
        };
        let is_closed = |value: &Literal| {
            text.tail(text.skip(value.range.end, 96, |byte| byte != b'<'))
                .starts_with(b"</")
        };
        values.extend(element_text(text, end + 1).filter(is_closed).or_else(child));
    }
    fields_between(text, start, end).collect()
}

/// The text of the element at `start`, if it is one that holds a value.
fn value_element(text: &[u8], start: usize) -> Option<Literal> {
    let name = text
        .tail(start)
        .starts_with(b"<")
        .then(|| start + 1..text.skip(start + 1, 32, is_name_byte))?;
    let tag_end = text.skip(name.end, 96, |byte| byte != b'>');
    let holds_a_value = List::ValueField.has(&text[name]) && text.before(tag_end) != b'/';
    holds_a_value.then(|| element_text(text, tag_end + 1))?
}

/// `<name>password</name> <description/> <value>...</value>`, or the other way round.
fn in_sibling(site: &Site, label: Range<usize>) -> Option<Literal> {
    let text = site.text;
    let own_tag = &text[label.start - 1..=label.end];
    // A property list has no element around each record, so only the next one belongs to the key.
    let most = if own_tag == b"<key>" { 1 } else { 8 };
    let mut tags = memchr::memchr_iter(
        b'<',
        &text[site.name.end..text.len().min(site.name.end + MAX_RECORD)],
    )
    .map(|found| site.name.end + found)
    .skip(1);
    for _ in 0..most {
        let tag = tags.next()?;
        if let Some(value) = value_element(text, tag) {
            return Some(value);
        }
        if text.at(tag + 1) == b'/' || text[tag..].starts_with(own_tag) {
            break;
        }
        let is_empty = text.before(text.skip(tag, 96, |byte| byte != b'>')) == b'/';
        if !is_empty {
            tags.next();
        }
    }
    let first = label.start.saturating_sub(MAX_RECORD);
    let mut earlier =
        memchr::memrchr_iter(b'<', &text[first..label.start - 1]).map(|found| first + found);
    let (_closing, opening, parent) = (earlier.next()?, earlier.next()?, earlier.next()?);
    (text[parent + 1] != b'/').then(|| value_element(text, opening))?
}

/// The fields from `start` to the bracket that closes around it.
pub(super) fn fields_within(text: &[u8], start: usize) -> impl Iterator<Item = Field> {
    fields_between(text, start, start + MAX_RECORD)
}

/// The fields that start in a stretch of text, but for those in brackets of their own.
pub(super) fn fields_between(text: &[u8], start: usize, end: usize) -> impl Iterator<Item = Field> {
    let (mut position, mut depth) = (start, 0usize);
    std::iter::from_fn(move || {
        while position < end.min(text.len()) {
            if let Some(field) = Field::at(text, position).filter(|_| depth == 0) {
                position = field.value;
                return Some(field);
            }
            match text[position] {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
                byte if is_quote(byte) => {
                    position = quoted(text, position).map_or(position, |string| string.range.end)
                }
                byte if is_name_byte(byte) => {
                    position = text.skip(position, MAX_RECORD, is_name_byte) - 1
                }
                _ => {}
            }
            position += 1;
        }
        None
    })
}

/// Past a line's indentation, and a list's dash or a plan's sign.
fn content_start(text: &[u8], line: &Range<usize>) -> usize {
    let indented = text.skip(line.start, line.len(), is_blank);
    match text.tail(indented) {
        [b'-' | b'+' | b'~', b' ', ..] => text.skip(
            indented + 1,
            line.end.saturating_sub(indented + 1),
            is_blank,
        ),
        _ => indented,
    }
}

/// The fields on the lines above and below `line` that are indented like it and belong to the same item of a list.
fn siblings(text: &[u8], line: Range<usize>) -> (Vec<Field>, Vec<Field>) {
    let column_of = |line: &Range<usize>| content_start(text, line) - line.start;
    let column = column_of(&line);
    // A Terraform plan puts a dash before each line that it removes.
    let opens_item = |line: &Range<usize>| {
        text[line.start..line.start + column_of(line)].contains(&b'-')
            && !text[line.clone()].holds(" = ")
    };
    let field = |line: Range<usize>| Field::at(text, line.start + column_of(&line));
    // MySQL lines its labels up at their ends.
    let colon_of = |line: &Range<usize>| field(line.clone()).map(|field| field.value - line.start);
    let own_colon = colon_of(&line);
    let is_level = |line: &Range<usize>| {
        column_of(line) == column || (own_colon.is_some() && colon_of(line) == own_colon)
    };
    let is_divider = |line: &Range<usize>| {
        matches!(
            text[line.clone()].trim_ascii(),
            [] | [b'-', b'-' | b'[', ..]
        )
    };
    let aligned = |step: fn(&[u8], &Range<usize>) -> Option<Range<usize>>| {
        std::iter::successors(step(text, &line), move |line| step(text, line))
            .take(MAX_LINES)
            .take_while(|line| !is_divider(line) && (column_of(line) > column || is_level(line)))
            .filter(is_level)
    };
    let mut is_in_item = !opens_item(&line);
    let above = aligned(line_before)
        .take_while(|line| std::mem::replace(&mut is_in_item, !opens_item(line)));
    let below = aligned(line_after).take_while(|line| !opens_item(line));
    (
        above.filter_map(field).collect(),
        below.filter_map(field).collect(),
    )
}

/// The fields on the lines that are indented one step further than the name at `name`.
pub(super) fn fields_below(text: &[u8], name: usize) -> Vec<Field> {
    let line = text.line_around(name);
    let Some(first) = line_after(text, &line) else {
        return Vec::new();
    };
    let start = content_start(text, &first);
    if start - first.start <= content_start(text, &line) - line.start {
        return Vec::new();
    }
    Field::at(text, start)
        .into_iter()
        .chain(siblings(text, first).1)
        .collect()
}
