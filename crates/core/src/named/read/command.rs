//! A command that is handed a secret to store: `echo ... | gh secret set NAME`, `echo ... > .vault_pass`.

use std::ops::Range;

use super::Site;
use super::literal::{Form, Literal, quoted_or_bare};
use super::record::{command_end, fields_between};
use crate::bytes::{Bytes, is_blank, is_name_byte, is_quote, stretches};
use crate::vocabulary::List;

/// How much of a command is read before the name.
const REACH: usize = 200;

pub(super) fn read(site: &Site, values: &mut Vec<Literal>) {
    let text = site.text;
    let next = text.at(site.name.end + usize::from(site.is_quoted()));
    if site.origin.is_code || !(next.is_ascii_whitespace() || next == b';') {
        return;
    }
    let path = text.skip_back(site.name.start, 96, |byte| {
        is_name_byte(byte) || b"/~$\"".contains(&byte)
    });
    let redirect = text.skip_back(path, 2, is_blank);
    if text.before(redirect) == b'>' {
        values.extend(echoed(
            text,
            text.skip_back(redirect, 2, |byte| byte == b'>'),
        ));
    }
    let line = text.line_around(site.name.start);
    let first = line.start.max(site.name.start.saturating_sub(REACH));
    let start = memchr::memrchr3(b'|', b';', b'&', &text[first..site.name.start])
        .map_or(first, |found| first + found + 1);
    let rest = &text[site.name.end..command_end(text, line).max(site.name.end)];
    let rest = &rest[..memchr::memchr3(b'|', b';', b'&', rest).unwrap_or(rest.len())];
    let end = site.name.end + rest.len();
    let is_piped = text.before(start) == b'|';
    let has_input =
        is_piped || memchr::memchr2_iter(b'-', b'<', rest).any(|found| rest.before(found) == b' ');
    if !has_input || !shell_words(text, start..end).any(|word| List::Storing.has(&text[word.range]))
    {
        return;
    }
    if is_piped {
        values.extend(echoed(text, start - 1));
    }
    let flags = fields_between(text, site.name.end + usize::from(site.is_quoted()), end)
        .filter(|field| text[field.label.start] == b'-');
    let given = flags
        .filter(|field| field.holds_the_value(text) || &text[field.label.clone()] == b"-b")
        .map(|field| field.value);
    let here_string = memchr::memmem::find(&text[site.name.end..end], b"<<<")
        .map(|found| site.name.end + found + 3);
    let starts = given
        .chain(here_string)
        .map(|start| text.skip_blanks(start));
    values.extend(
        starts
            .filter_map(|start| quoted_or_bare(text, start))
            .map(Literal::loose),
    );
}

/// The last word that `echo` or `printf` prints before the pipe or redirection at `end`.
pub(crate) fn echoed(text: &[u8], end: usize) -> Option<Literal> {
    let start = text.skip_back(end, REACH, |byte| byte != b'\n');
    let program = ["echo ", "printf "]
        .iter()
        .filter_map(|program| memchr::memmem::rfind(&text[start..end], program.as_bytes()))
        .max()?;
    let words: Vec<Literal> = shell_words(text, start + program..end).collect();
    let is_one_command = words.len() <= 4
        && !words
            .iter()
            .any(|word| matches!(&text[word.range.clone()], b"|" | b"&&"));
    let mut last = words
        .into_iter()
        .skip(1)
        .last()
        .filter(|_| is_one_command)?;
    // A password may be typed twice, with a line break after each.
    let line_break = memchr::memmem::find(&text[last.range.clone()], b"\\n");
    last.range.end = line_break.map_or(last.range.end, |found| last.range.start + found);
    Some(last.loose())
}

/// The words of a command, each without its quotes.
pub(crate) fn shell_words(text: &[u8], within: Range<usize>) -> impl Iterator<Item = Literal> {
    let mut position = within.start;
    std::iter::from_fn(move || {
        let word = stretches(text, position.min(within.end)..within.end, |byte| {
            !byte.is_ascii_whitespace()
        })
        .next()?;
        let string = is_quote(text[word.start])
            .then(|| quoted_or_bare(&text[..within.end], word.start))
            .flatten();
        let word = string.unwrap_or(Literal::new(word, Form::Bare));
        position = word.end();
        Some(word)
    })
}
