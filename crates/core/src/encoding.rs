//! Tells text from binary content, and reads text as UTF-8.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

const SAMPLE: usize = 8000;

/// `input` as UTF-8, if its byte order mark names another encoding. Any other content is left as it is.
pub(super) fn as_utf8(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input)
}

/// `input` as UTF-8, and whether it is binary.
pub fn text_reader(input: impl Read) -> io::Result<(impl Read, bool)> {
    let (mut input, mut start) = (as_utf8(input), Vec::new());
    input.by_ref().take(SAMPLE as u64).read_to_end(&mut start)?;
    let is_binary = is_binary(&start);
    Ok((io::Cursor::new(start).chain(input), is_binary))
}

/// Lone NULs do not make text binary: the scanner reads past them, and one would be enough to hide a secret.
pub fn is_binary(content: &[u8]) -> bool {
    let sample = &content[..content.len().min(SAMPLE)];
    if memchr::memchr(0, sample).is_none() {
        return false;
    }
    let invalid: usize = sample
        .utf8_chunks()
        .map(|chunk| chunk.invalid().len())
        .sum();
    let is_control = |pair: &&[u8]| match pair[1] {
        0 => pair[0] == 0,
        byte => byte.is_ascii_control() && !byte.is_ascii_whitespace(),
    };
    let controls = sample.windows(2).filter(is_control).count();
    (invalid + controls) * 10 > sample.len() || invalid * 100 > sample.len()
}

/// Turns lines that all end in a lone CR, as in Excel's "CSV (Macintosh)", into ordinary ones.
pub(super) fn unify_old_mac_lines(text: &mut [u8]) {
    if memchr::memchr(b'\n', text).is_none() {
        text.iter_mut()
            .filter(|byte| **byte == b'\r')
            .for_each(|byte| *byte = b'\n');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_told_from_binary_content() {
        for text in [&b""[..], b"ordinary text with one \0 in it", b"a\0=\0b\0"] {
            assert!(!is_binary(text));
        }
        assert!(is_binary(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x10") && is_binary(&[0; 64]));
    }
}
