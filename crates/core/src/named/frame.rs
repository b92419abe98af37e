//! Stage one: takes off what a tool put around each line, so that the readers see the text as it was written.
//!
//! A frame is not looked up by tool. It is whatever a line and its neighbour start with alike, numbers aside:
//! line numbers, `grep`'s paths, `api-1 |`, timestamps, comment marks. Blame, diff signs, colours and
//! box-drawing borders go too. The result is a layer of its own, which maps back to the text.

use std::ops::Range;

use crate::bytes::{Bytes, is_blank, line_after, line_before};
use crate::decode::Decoded;

const LINES_ABOVE: usize = 32;
const LINES_BELOW: usize = 64;
const MAX_FRAME: usize = 256;
const ESCAPE: u8 = 0x1b;

/// What starts each line of a block.
#[derive(Clone, Copy)]
enum Frame<'a> {
    None,
    /// Something of the same shape as this.
    Like(&'a [u8]),
    Blame,
}

impl<'a> Frame<'a> {
    /// The frame of `line`, which ends before the name in it does.
    fn of(text: &'a [u8], line: &Range<usize>, name_end: usize) -> Self {
        let start = &text[line.start..name_end.min(line.start + MAX_FRAME)];
        if blame_length(start).is_some() {
            return Self::Blame;
        }
        // A table's own border is no frame.
        if start.trim_ascii_start().starts_with(b"|") {
            return Self::None;
        }
        let neighbours = [line_after, line_before]
            .into_iter()
            .filter_map(|step| step(text, line));
        let mut shared = neighbours.map(|other| &start[..shared_start(start, &text[other]).0]);
        shared
            .find(|frame| !frame.trim_ascii().is_empty())
            .map_or(Self::None, Self::Like)
    }

    /// `line` without its frame, or `None` if it has another.
    fn inside(self, text: &[u8], line: &Range<usize>) -> Option<Range<usize>> {
        let length = match self {
            Self::None => 0,
            Self::Blame => blame_length(&text[line.clone()])?,
            Self::Like(frame) => {
                let (matched, length) = shared_start(frame, &text[line.clone()]);
                (matched == frame.len()).then_some(length)?
            }
        };
        Some(line.start + length..line.end)
    }
}

/// Adds the lines around each of `names` to `layer`, if they have a frame to take off.
pub(crate) fn unframe(text: &[u8], names: &[Range<usize>], layer: &mut Decoded) {
    let mut done = 0;
    let mut names = names.iter().peekable();
    while let Some(mut name) = names.next() {
        if name.start < done {
            continue;
        }
        let line = text.line_around(name.start);
        let mut heads_a_column = could_head_a_column(text, name.end);
        // An earlier name on the line may be part of the frame.
        while let Some(later) = names.next_if(|later| later.start < line.end) {
            heads_a_column |= could_head_a_column(text, later.end);
            name = later;
        }
        let frame = Frame::of(text, &line, name.end);
        let neighbours = [
            line_before(text, &line),
            Some(line.clone()),
            line_after(text, &line),
        ];
        let mut nearby = neighbours
            .iter()
            .flatten()
            .filter_map(|line| frame.inside(text, line));
        let is_diff = nearby.any(|line| has_diff_sign(&text[line]));
        let is_plain = matches!(frame, Frame::None) && next_ornament(text, line.clone()).is_none();
        if is_plain && !is_diff {
            continue;
        }
        let block = |step: fn(&[u8], &Range<usize>) -> Option<Range<usize>>| {
            std::iter::successors(Some(line.clone()), move |line| step(text, line))
                .map_while(move |line| frame.inside(text, &line))
        };
        let above: Vec<_> = block(line_before).skip(1).take(LINES_ABOVE).collect();
        let below = if heads_a_column {
            usize::MAX
        } else {
            LINES_BELOW
        };
        layer.start_part();
        for mut line in above.into_iter().rev().chain(block(line_after).take(below)) {
            done = done.max(line.end);
            line.start +=
                usize::from(is_diff && !line.is_empty() && b"+- ".contains(&text[line.start]));
            copy_plain(text, line, layer);
        }
    }
}

fn could_head_a_column(text: &[u8], name_end: usize) -> bool {
    let next = text.skip(name_end, 2, |byte| byte == b' ' || byte == b'"');
    let byte = text.at(next);
    b"|,;\t\r\n \x1b".contains(&byte) || !byte.is_ascii()
}

/// The lengths of the longest frame that both lines start with. Numbers and runs of blanks may differ.
fn shared_start(one: &[u8], other: &[u8]) -> (usize, usize) {
    let indent = |line: &[u8]| line.skip(0, MAX_FRAME, |byte| byte == b' ');
    let (mut left, mut right, mut frame) = (indent(one), indent(other), (0, 0));
    while let (Some(&ours), Some(&theirs)) = (one.get(left), other.get(right)) {
        let past = |class: fn(u8) -> bool| {
            (
                one.skip(left, MAX_FRAME, class),
                other.skip(right, MAX_FRAME, class),
            )
        };
        let ends_frame = match (ours, theirs) {
            // `grep` puts a colon after a match's place, and a dash after its neighbours'.
            (b':', b'-') | (b'-', b':') => true,
            (b'0'..=b'9', b'0'..=b'9') => {
                (left, right) = past(|byte| byte.is_ascii_digit());
                continue;
            }
            _ if ours != theirs => break,
            (b' ', _) => {
                let is_after_number = matches!(one.before(left), b'0'..=b'9' | b'Z');
                frame = if is_after_number {
                    (left + 1, right + 1)
                } else {
                    frame
                };
                (left, right) = past(|byte| byte == b' ');
                continue;
            }
            (b'-', _) => one.before(left).is_ascii_digit() || is_after_word_before_blank(one, left),
            (b'/', _) => one.before(left) == b'/' && one.before(left.wrapping_sub(1)) != b':',
            (b'>', _) => !one[..left].contains(&b'<'),
            (b':' | b'|' | b']' | b'#' | b'\t', _) => true,
            _ => {
                one[..=left].ends_with("\u{2192}".as_bytes())
                    || one[..=left].ends_with("\u{2502}".as_bytes())
            }
        };
        // A quote starts the content, however alike the lines go on.
        if matches!(ours, b'"' | b'\'' | b'{' | b'=') {
            break;
        }
        (left, right) = (left + 1, right + 1);
        frame = if ends_frame { (left, right) } else { frame };
    }
    frame
}

fn is_after_word_before_blank(line: &[u8], position: usize) -> bool {
    line.before(position).is_ascii_alphabetic()
        && (is_blank(line.at(position + 1)) || position + 1 == line.len())
}

/// `1f2e3d4c (Ann Doe 2026-01-02 10:00:00 +0000 12) `
fn blame_length(line: &[u8]) -> Option<usize> {
    let commit_end = line.skip(usize::from(line.at(0) == b'^'), 64, |byte| {
        byte.is_ascii_hexdigit()
    });
    if commit_end < 7 || line.at(commit_end) != b' ' {
        return None;
    }
    let close = (commit_end..line.len().min(MAX_FRAME))
        .find(|at| line[*at] == b')' && line[at - 1].is_ascii_digit())?;
    Some(line.len().min(close + 2))
}

/// A list's dash, a flag and a table's rule are none.
fn has_diff_sign(line: &[u8]) -> bool {
    match line {
        [_, b'-', b'-', ..] => false,
        [b'+', ..] | [b'-', b' ', b' ', ..] | [b'-', b'-', b' ', ..] => true,
        [b'-', next, ..] => !b" -".contains(next),
        _ => false,
    }
}

/// The first colour code or box-drawing character in `within`, and what it stands for.
fn next_ornament(text: &[u8], within: Range<usize>) -> Option<(Range<usize>, &'static [u8])> {
    memchr::memchr2_iter(ESCAPE, 0xe2, &text[within.clone()]).find_map(|found| {
        let start = within.start + found;
        let (length, plain): (usize, &[u8]) = match &text[start..within.end] {
            rest @ [ESCAPE, b'[', ..] => {
                let end = rest.skip(2, 24, |byte| byte.is_ascii_digit() || byte == b';');
                matches!(rest.at(end), b'm' | b'K').then_some((end + 1, b"".as_slice()))?
            }
            [0xe2, 0x94, 0x82 | 0x83 | 0x86 | 0x87 | 0x8a | 0x8b, ..] | [0xe2, 0x95, 0x91, ..] => {
                (3, b"|")
            }
            [0xe2, 0x94 | 0x95, _, ..] => (3, b"-"),
            _ => return None,
        };
        Some((start..start + length, plain))
    })
}

fn copy_plain(text: &[u8], mut line: Range<usize>, layer: &mut Decoded) {
    while let Some((ornament, plain)) = next_ornament(text, line.clone()) {
        layer.push(line.start, &text[line.start..ornament.start]);
        layer.push(ornament.start, plain);
        line.start = ornament.end;
    }
    layer.push(line.start, &text[line]);
    layer.text.push(b'\n');
}
