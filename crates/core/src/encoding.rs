//! Tells text from UTF-16 from binary content, and reads UTF-16 as UTF-8.

use std::io::{self, Read};

const SAMPLE: usize = 8000;
const CHUNK: u64 = 64 << 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum ByteOrder {
    Little,
    Big,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    Text,
    Utf16(ByteOrder),
    Binary,
}

impl Encoding {
    /// A stray NUL does not make text binary, or one would be enough to hide a secret.
    pub(super) fn of(content: &[u8]) -> Self {
        let sample = &content[..content.len().min(SAMPLE)];
        match sample {
            [0xff, 0xfe, ..] => return Self::Utf16(ByteOrder::Little),
            [0xfe, 0xff, ..] => return Self::Utf16(ByteOrder::Big),
            _ if memchr::memchr(0, sample).is_none() => return Self::Text,
            _ => {}
        }
        let is_plain = |byte: u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
        let is_mostly = |test: &dyn Fn(&[u8]) -> bool| {
            sample.chunks_exact(2).filter(|unit| test(unit)).count() * 10 >= sample.len() / 2 * 7
                && sample.len() > 1
        };
        let invalid: usize = sample
            .utf8_chunks()
            .map(|chunk| chunk.invalid().len())
            .sum();
        let controls = sample
            .iter()
            .filter(|byte| byte.is_ascii() && !is_plain(**byte))
            .count();
        if is_mostly(&|unit| is_plain(unit[0]) && unit[1] == 0) {
            Self::Utf16(ByteOrder::Little)
        } else if is_mostly(&|unit| unit[0] == 0 && is_plain(unit[1])) {
            Self::Utf16(ByteOrder::Big)
        } else if (invalid + controls) * 10 > sample.len() || invalid * 100 > sample.len() {
            Self::Binary
        } else {
            Self::Text
        }
    }
}

/// A file's content as text, whether it is UTF-8, UTF-16 or neither.
pub fn decode_text(mut content: Vec<u8>) -> String {
    if let Encoding::Utf16(order) = Encoding::of(&content) {
        let mut text = Vec::new();
        if Utf16Reader::new(content.as_slice(), order)
            .read_to_end(&mut text)
            .is_ok()
        {
            content = text;
        }
    }
    String::from_utf8(content)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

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

pub fn is_binary(content: &[u8]) -> bool {
    Encoding::of(content) == Encoding::Binary
}

/// The length of UTF-8's byte-order mark, if `text` starts with one.
pub(super) fn byte_order_mark(text: &[u8]) -> usize {
    if text.starts_with("\u{feff}".as_bytes()) {
        3
    } else {
        0
    }
}

/// Turns lines that all end in a lone CR, as in Excel's "CSV (Macintosh)", into ordinary ones.
pub(super) fn unify_old_mac_lines(text: &mut [u8]) {
    if memchr::memchr(b'\n', text).is_none() {
        text.iter_mut()
            .for_each(|byte| *byte = if *byte == b'\r' { b'\n' } else { *byte });
    }
}

pub(super) struct Utf16Reader<R> {
    input: R,
    order: ByteOrder,
    pending: io::Cursor<Vec<u8>>,
}

impl<R: Read> Utf16Reader<R> {
    pub(super) fn new(input: R, order: ByteOrder) -> Self {
        Self {
            input,
            order,
            pending: io::Cursor::default(),
        }
    }
}

impl<R: Read> Read for Utf16Reader<R> {
    fn read(&mut self, output: &mut [u8]) -> io::Result<usize> {
        if self.pending.position() == self.pending.get_ref().len() as u64 {
            let mut raw = Vec::new();
            self.input.by_ref().take(CHUNK).read_to_end(&mut raw)?;
            let unit = if self.order == ByteOrder::Little {
                u16::from_le_bytes
            } else {
                u16::from_be_bytes
            };
            // A pair of surrogates cut in two becomes two replacement characters, which no secret holds.
            let text: String = char::decode_utf16(raw.as_chunks().0.iter().map(|pair| unit(*pair)))
                .map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER))
                .filter(|character| *character != '\u{feff}')
                .collect();
            self.pending = io::Cursor::new(text.into_bytes());
        }
        self.pending.read(output)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn encodings_are_told_apart() {
        assert_eq!(Encoding::of(b""), Encoding::Text);
        assert_eq!(
            Encoding::of(b"ordinary text with one \0 in it"),
            Encoding::Text
        );
        assert_eq!(
            Encoding::of(b"a\0=\0b\0"),
            Encoding::Utf16(ByteOrder::Little)
        );
        assert_eq!(
            Encoding::of(b"\xfe\xff\0a"),
            Encoding::Utf16(ByteOrder::Big)
        );
        assert_eq!(
            Encoding::of(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x10"),
            Encoding::Binary
        );
    }
}
