//! Finds and decodes base64 that holds text or a private key.

use std::ops::Range;

use base64::Engine;
use base64::alphabet::{STANDARD, URL_SAFE};
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::Decoded;
use crate::bytes::{Bytes, is_base64_byte, stretches};

/// Shorter text cannot hold a secret and its name or prefix.
const MIN_ENCODED: usize = 24;
/// Tools wrap at 60 columns or more.
const MIN_WRAPPED_LINE: usize = 60;
const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new()
    .with_decode_allow_trailing_bits(true)
    .with_decode_padding_mode(DecodePaddingMode::Indifferent);
static ENGINES: [GeneralPurpose; 2] = [
    GeneralPurpose::new(&STANDARD, LENIENT),
    GeneralPurpose::new(&URL_SAFE, LENIENT),
];

/// Either alphabet, padded or not. Empty if it is neither.
pub(crate) fn decode(encoded: &[u8]) -> Vec<u8> {
    let whole = &encoded[..encoded.len() - usize::from(encoded.len() % 4 == 1)];
    ENGINES
        .iter()
        .find_map(|engine| engine.decode(whole).ok())
        .unwrap_or_default()
}

/// Adds the text encoded in `runs` to `decoded`, and shows `on_each` every run with its bytes.
pub(crate) fn decode_runs(
    text: &[u8],
    runs: &[Range<usize>],
    decoded: &mut Decoded,
    mut on_each: impl FnMut(&Range<usize>, &[u8]),
) {
    let mut done = 0;
    for stretch in runs
        .iter()
        .flat_map(|run| stretches(text, run.clone(), is_base64_byte))
    {
        if stretch.len() < MIN_ENCODED || stretch.start < done {
            continue;
        }
        let start = &text[stretch.start..stretch.start + MIN_ENCODED];
        let mut bytes = [0; MIN_ENCODED / 4 * 3];
        let is_text = ENGINES
            .iter()
            .any(|engine| engine.decode_slice(start, &mut bytes).is_ok())
            && is_text(&bytes);
        // DER starts with the byte 0x30, which is an "M".
        if !is_text && start[0] != b'M' && !start.starts_with(b"b3BlbnNzaC1") {
            continue;
        }
        let lines = wrapped_lines(text, stretch);
        let whole = lines[0].start..lines[lines.len() - 1].end;
        let pieces: Vec<Vec<u8>> = lines
            .iter()
            .map(|line| decode(&text[line.clone()]))
            .collect();
        if is_text {
            decoded.start_part();
            for (line, piece) in lines.iter().zip(&pieces) {
                decoded.anchor(line.start, true);
                decoded.text.extend_from_slice(piece);
            }
        }
        let bytes = pieces.concat();
        on_each(&whole, &bytes);
        done = whole.end;
    }
}

/// ASCII or UTF-8 text, or the UTF-16 that PowerShell encodes.
fn is_text(start: &[u8]) -> bool {
    let is_plain = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let is_utf16 = start
        .chunks_exact(2)
        .all(|unit| is_plain(&unit[0]) && unit[1] == 0);
    let valid = start.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    !start.is_empty()
        && (is_utf16
            || (valid.len() + 3 > start.len()
                && valid
                    .bytes()
                    .all(|byte| is_plain(&byte) || !byte.is_ascii())))
}

/// `first` and the lines that continue it.
fn wrapped_lines(text: &[u8], first: Range<usize>) -> Vec<Range<usize>> {
    let width = first.len();
    let mut lines = vec![first];
    while let Some(last) = lines
        .last()
        .filter(|last| last.len() == width && width >= MIN_WRAPPED_LINE && width.is_multiple_of(4))
    {
        let start = text.skip(last.end, 64, |byte| byte.is_ascii_whitespace());
        let end = text.skip(start, width + 1, is_base64_byte);
        let is_continued =
            text[last.end..start].contains(&b'\n') && (1..=width).contains(&(end - start));
        if !is_continued || text.at(end) == b':' {
            break;
        }
        lines.push(start..end);
    }
    lines
}
