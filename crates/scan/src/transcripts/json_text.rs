//! The strings of a JSON document as one plain text, and the way back from a place in it to the document's bytes.
//!
//! A parser's tree would lose those positions, and building one takes longer than the scan.

use std::ops::Range;

use hookward_agents::places::transcript::GENERATED_KEYS;
use hookward_core::is_secret_name;
use serde::de::IgnoredAny;

/// Keeps one string from being read as a continuation of the one before.
const SEPARATOR: &[u8] = b"\n;\n";
const SHORTEST_SECRET: usize = 6;
/// A longer string is a text, not the value of a setting.
const LONGEST_VALUE: usize = 512;
/// How PNG, JPEG, GIF, WebP and PDF files start in base64.
const PICTURES: [&str; 5] = ["iVBORw0KGgo", "/9j/", "R0lGOD", "UklGR", "JVBERi0"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Strings {
    /// The values that may have come from the user.
    Content,
    /// Keys too.
    All,
}

/// Where one string stands in the text, and between its quotes in the document.
struct Piece {
    text: Range<usize>,
    source: Range<usize>,
}

#[derive(Default)]
pub(super) struct JsonText {
    pub(super) text: Vec<u8>,
    /// `None` for a damaged document, whose text is its bytes.
    pieces: Option<Vec<Piece>>,
}

impl JsonText {
    pub(super) fn read(&mut self, document: &[u8], strings: Strings) {
        self.text.clear();
        let unmarked = document.strip_prefix(b"\xef\xbb\xbf").unwrap_or(document);
        if serde_json::from_slice::<IgnoredAny>(unmarked).is_err() {
            self.text.extend_from_slice(document);
            self.pieces = None;
            return;
        }
        let mut pieces = self.pieces.take().unwrap_or_default();
        pieces.clear();
        let (mut position, mut key) = (0, &[][..]);
        while let Some(source) = next_string(document, position) {
            position = source.end + 1;
            let written = &document[source.clone()];
            let is_key = document[position..].trim_ascii_start().starts_with(b":");
            let owner = std::mem::replace(&mut key, if is_key { written } else { &[] });
            let is_wanted = written.len() >= SHORTEST_SECRET
                && (strings == Strings::All || !is_key && is_content(owner, written));
            if !is_wanted {
                continue;
            }
            // A value such as that of `"password": "..."` is known only by its key.
            let is_named =
                written.len() <= LONGEST_VALUE && str::from_utf8(owner).is_ok_and(is_secret_name);
            if is_named {
                self.text
                    .extend_from_slice(&[b"\"", owner, b"\": \""].concat());
            }
            let start = self.text.len();
            unescape(written, &mut self.text);
            pieces.push(Piece {
                text: start..self.text.len(),
                source,
            });
            self.text.extend(is_named.then_some(b'"'));
            self.text.extend_from_slice(SEPARATOR);
        }
        self.pieces = Some(pieces);
    }

    /// The bytes of `document` that spell each of `ranges`, which are in order and do not overlap. They are whole
    /// characters and escapes inside one string, so the document stays valid whatever plain text replaces them.
    pub(super) fn sources<T: Copy>(
        &self,
        document: &[u8],
        ranges: &[(Range<usize>, T)],
    ) -> Vec<(Range<usize>, T)> {
        let Some(pieces) = &self.pieces else {
            return ranges.to_vec();
        };
        let mut sources = Vec::new();
        for piece in pieces {
            let first = ranges.partition_point(|(range, _)| range.end <= piece.text.start);
            let (mut in_text, mut in_source) = (piece.text.start, piece.source.start);
            let mut advance_to = |target: usize| {
                while in_text < target.min(piece.text.end) {
                    let (written, plain) = first_character_lengths(&document[in_source..]);
                    (in_text, in_source) = (in_text + plain, in_source + written);
                }
                in_source
            };
            for (range, label) in ranges[first..]
                .iter()
                .take_while(|(range, _)| range.start < piece.text.end)
            {
                sources.push((advance_to(range.start)..advance_to(range.end), *label));
            }
        }
        sources
    }
}

fn is_content(key: &[u8], value: &[u8]) -> bool {
    let is_picture = value.len() > LONGEST_VALUE
        && PICTURES
            .iter()
            .any(|start| value.starts_with(start.as_bytes()));
    !is_picture
        && !GENERATED_KEYS
            .iter()
            .any(|generated| generated.as_bytes() == key)
}

/// What is between the next pair of quotes, from a position outside any string.
fn next_string(document: &[u8], from: usize) -> Option<Range<usize>> {
    let start = from + document[from..].iter().position(|byte| *byte == b'"')? + 1;
    let is_unescaped = |end: &usize| {
        document[..*end]
            .iter()
            .rev()
            .take_while(|it| **it == b'\\')
            .count()
            % 2
            == 0
    };
    let mut quotes = memchr::memchr_iter(b'"', &document[start..]).map(|offset| start + offset);
    Some(start..quotes.find(is_unescaped)?)
}

fn unescape(mut written: &[u8], text: &mut Vec<u8>) {
    while let Some(backslash) = memchr::memchr(b'\\', written) {
        let (length, character) = escape(&written[backslash..]);
        text.extend_from_slice(&written[..backslash]);
        text.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        written = &written[backslash + length..];
    }
    text.extend_from_slice(written);
}

/// How many bytes the character that starts `written` takes there, and how many unescaped.
fn first_character_lengths(written: &[u8]) -> (usize, usize) {
    if written[0] == b'\\' {
        let (length, character) = escape(written);
        return (length, character.len_utf8());
    }
    let length = 1 + written[1..]
        .iter()
        .take_while(|byte| **byte & 0xc0 == 0x80)
        .count();
    (length, length)
}

/// The length of the valid escape that starts `written`, and its character.
fn escape(written: &[u8]) -> (usize, char) {
    const UNIT: usize = r"\u0000".len();
    let unit = |at: usize| {
        let digits = written.get(at..at + UNIT)?.strip_prefix(br"\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    match written[1] {
        b'n' => (2, '\n'),
        b't' => (2, '\t'),
        b'r' => (2, '\r'),
        b'b' => (2, '\u{8}'),
        b'f' => (2, '\u{c}'),
        b'u' => match char::decode_utf16([0, UNIT].into_iter().map_while(unit)).next() {
            Some(Ok(character)) => (UNIT * character.len_utf16(), character),
            _ => (UNIT, char::REPLACEMENT_CHARACTER),
        },
        other => (2, other.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_part_of_the_text_is_replaced_the_document_stays_valid() {
        let document = r#"{"a long name":["q\"\\ é\n\u00e9\ud83d\ude00😀\/\\", 1, {"password": "\ud83d lone half"}]}"#.as_bytes();
        let mut json = JsonText::default();
        json.read(document, Strings::All);
        assert!(String::from_utf8_lossy(&json.text).contains("q\"\\ é\né😀😀/\\\n;\n"));
        for start in 0..json.text.len() {
            for end in start + 1..=json.text.len() {
                let mut changed = document.to_vec();
                for (range, ()) in json
                    .sources(document, &[(start..end, ())])
                    .into_iter()
                    .rev()
                {
                    changed.splice(range, *b"X");
                }
                assert!(
                    serde_json::from_str::<IgnoredAny>(str::from_utf8(&changed).unwrap()).is_ok(),
                    "{start}..{end}"
                );
            }
        }
    }

    #[test]
    fn a_place_in_the_text_leads_to_its_own_bytes() {
        let document = br#"{"text": "one\ttwo \"th\u0072ee\" four"}"#;
        let mut json = JsonText::default();
        json.read(document, Strings::Content);
        let (source, ()) = json.sources(document, &[(9..14, ())]).remove(0);
        assert_eq!(
            (&json.text[9..14], &document[source]),
            (&b"three"[..], &br"th\u0072ee"[..])
        );
    }
}
