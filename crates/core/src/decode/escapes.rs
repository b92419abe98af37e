//! Decodes backslash escapes, percent-encoding and HTML quotes, and drops colour codes and the NULs of
//! UTF-16 read as bytes.

use super::Decoded;
use crate::bytes::{Bytes, is_token_byte};

/// How much of the line on either side of an escape is decoded with it, for a name or the rest of a value.
const CONTEXT: usize = 160;
const MAX_TOKEN: usize = 4096;
const HTML_QUOTE: &[u8] = b"&quot;";

/// The length of the escape that `rest` starts with, and the ASCII byte that it stands for, if any.
fn escape(rest: &[u8]) -> Option<(usize, Option<u8>)> {
    let coded = |skip: usize, digits: usize| {
        let hex = rest.get(skip..skip + digits)?;
        let code = hex.iter().try_fold(0, |code, digit| {
            Some(code * 16 + char::from(*digit).to_digit(16)?)
        })?;
        let byte = u8::try_from(code)
            .ok()
            .filter(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\r' | b'\t' | 0x1b))?;
        Some((skip + digits, Some(byte)))
    };
    match rest {
        [0, ..] => Some((1, None)),
        [0x1b, b'[', ..] => {
            let end = rest.skip(2, 24, |byte| byte.is_ascii_digit() || byte == b';');
            matches!(rest.at(end), b'm' | b'K').then_some((end + 1, None))
        }
        [b'%', ..] => coded(1, 2),
        [b'&', ..] if rest.starts_with(HTML_QUOTE) => Some((HTML_QUOTE.len(), Some(b'"'))),
        [b'\\', b'u', ..] => coded(2, 4),
        [b'\\', b'x', ..] => coded(2, 2),
        [b'\\', b'n', ..] => Some((2, Some(b'\n'))),
        [b'\\', b'r', ..] => Some((2, Some(b'\r'))),
        [b'\\', b't', ..] => Some((2, Some(b'\t'))),
        [b'\\', byte @ (b'"' | b'\'' | b'/' | b'\\'), ..] => Some((2, Some(*byte))),
        _ => None,
    }
}

/// A cheap test that every escape passes, and most of the `&` and `%` in source code do not.
pub(crate) fn starts_at(text: &[u8], position: usize) -> bool {
    let next = text.at(position + 1);
    (text[position] != b'&' || next == HTML_QUOTE[1])
        && (text[position] != b'%' || next.is_ascii_digit())
}

/// Adds the surroundings of every escape that starts at one of `positions` to `decoded`.
pub(crate) fn decode(text: &[u8], positions: &[usize], decoded: &mut Decoded) {
    decoded.anchors.reserve(2 * positions.len());
    decoded
        .text
        .reserve(text.len().min(CONTEXT * positions.len()));
    // One kind at a time, so that a `%41` in a password is still itself between colour codes.
    for [first, second] in [[b'\\', b'%'], [0, 0x1b], [b'&'; 2]] {
        let is_of_kind = |position: &usize| text[*position] == first || text[*position] == second;
        decode_at(text, positions.iter().copied().filter(is_of_kind), decoded);
    }
}

fn decode_at(text: &[u8], positions: impl Iterator<Item = usize>, decoded: &mut Decoded) {
    // The end of the last escape, and of the part that it belongs to.
    let (mut copied, mut part_end) = (0, 0);
    // The end of the line that the last escape is on.
    let mut line_end = 0;
    for position in positions {
        let Some((length, byte)) = escape(&text[position..]).filter(|_| position >= copied) else {
            continue;
        };
        // Working out where a part ends is left until an escape is far enough away to need it.
        if part_end == 0 || position - copied > CONTEXT || position > line_end {
            if position >= line_end {
                line_end = memchr::memchr(b'\n', &text[position..])
                    .map_or(text.len(), |found| position + found);
            }
            part_end = if part_end == 0 {
                0
            } else {
                context_end(text, copied)
            };
            let start = context_start(text, position);
            if part_end == 0 || start > part_end {
                decoded
                    .text
                    .extend_from_slice(&text[copied..part_end.max(copied)]);
                decoded.start_part();
                decoded.anchor(start, false);
                copied = start;
            }
        }
        decoded.text.extend_from_slice(&text[copied..position]);
        if let Some(byte) = byte {
            decoded.anchor(position, false);
            decoded.text.push(byte);
        }
        copied = position + length;
        part_end = copied;
        decoded.anchor(copied, false);
    }
    if part_end > 0 {
        decoded
            .text
            .extend_from_slice(&text[copied..context_end(text, copied)]);
    }
}

/// Never in the middle of a token, whose tail could be taken for another.
fn context_start(text: &[u8], position: usize) -> usize {
    let first = position.saturating_sub(CONTEXT);
    match memchr::memrchr(b'\n', &text[first..position]) {
        Some(line_break) => first + line_break + 1,
        None => text.skip_back(first, MAX_TOKEN, is_token_byte),
    }
}

fn context_end(text: &[u8], position: usize) -> usize {
    let last = text.len().min(position + CONTEXT);
    match memchr::memchr(b'\n', &text[position..last]) {
        Some(line_break) => position + line_break + 1,
        None => text.skip(last, MAX_TOKEN, is_token_byte),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lines_with_escapes_are_decoded_and_positions_map_back() {
        let text = b"plain\nx=a%2Fb\\u0021 c\nplain\n\\\"q\\\"";
        let mut decoded = Decoded::default();
        decode(text, &Vec::from_iter(0..text.len()), &mut decoded);
        assert_eq!(decoded.text, b"\n;\nx=a/b! c\n\n;\n\"q\"");
        assert_eq!(&text[decoded.source_of(&(5..9), text)], b"a%2Fb\\u0021");
    }
}
