//! Private keys: armoured (PEM, OpenSSH, PGP, SSH2, OpenVPN), PuTTY, JWK, XML and bare DER.

use std::ops::Range;

use crate::bytes::{Bytes, stretches};
use crate::named::literal::quoted_or_bare;
use crate::randomness::is_random;
use crate::tables::PRIVATE_KEY;
use crate::{Confidence, Finding, Rule};

/// More than a 16,384-bit RSA key with its armour, indented.
const MAX_BLOCK: usize = 20_000;
/// Room for armour headers before the body; and for indentation, quotes and line numbers within it.
const FIRST_GAP: usize = 300;
const LATER_GAP: usize = 80;
const MIN_LINE: usize = 32;
/// The smallest key there is: 32 bytes and a few of structure.
const MIN_BODY: usize = 43;
/// A body that trails off in "..." gives nothing away until it is about this long.
const MIN_ELIDED_BODY: usize = 400;

/// `word` is an identifier in which the prefilter saw "key".
pub(crate) fn inspect_header(text: &[u8], word: Range<usize>) -> Option<Finding> {
    if text[word.clone()].starts_with(b"PuTTY-User-Key-File") {
        let block = &text[word.start..text.len().min(word.start + 4096)];
        let lines = word.start + memchr::memmem::find(block, b"Private-Lines:")?;
        return with_body(text, word.start, lines + 14, "Private-MAC");
    }
    let before = &text[word.start.saturating_sub(48)..word.start];
    if !(before.ends_with(b"PRIVATE ") || before.ends_with(b"Static ")) {
        return None;
    }
    let begin = word.start - before.len() + memchr::memmem::rfind(before, b"BEGIN ")?;
    let label = &text[begin..word.start];
    label
        .iter()
        .all(|byte| byte.is_ascii_alphanumeric() || *byte == b' ')
        .then_some(())?;
    with_body(
        text,
        text.skip_back(begin, 6, |byte| byte == b'-'),
        word.end,
        "-END ",
    )
}

fn with_body(text: &[u8], start: usize, after_header: usize, end_mark: &str) -> Option<Finding> {
    let is_encoded = |byte: u8| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte);
    let (mut body, mut end, mut gap) = (Vec::new(), after_header, FIRST_GAP);
    let limit = text.len().min(after_header + MAX_BLOCK);
    while let Some(mut piece) =
        stretches(text, end..limit.min(end + gap), is_encoded).find_map(|piece| {
            let whole = piece.start..text.skip(piece.start, limit - piece.start, is_encoded);
            (whole.len() >= MIN_LINE).then_some(whole)
        })
    {
        if text[end..piece.start].holds(end_mark) || text[end..piece.start].holds("BEGIN ") {
            break;
        }
        // The "n" of an escaped line break is not part of the key.
        piece.start += usize::from(text.before(piece.start) == b'\\');
        body.extend_from_slice(&text[piece.clone()]);
        (end, gap) = (piece.end, LATER_GAP);
    }
    let rest = &text[end..limit.min(end + 2 * LATER_GAP)];
    let closing = memchr::memmem::find(rest, end_mark.as_bytes());
    let is_elided = ["...", "\u{2026}"]
        .iter()
        .any(|gap| rest[..closing.unwrap_or(rest.len().min(8))].holds(gap));
    // The first characters are structure, the same in every key of a kind.
    let is_key = body.len() >= if is_elided { MIN_ELIDED_BODY } else { MIN_BODY }
        && is_random(&body[body.len().saturating_sub(256).max(20)..]);
    if let Some(closing) = closing {
        end = text.skip(end + closing, 96, |byte| {
            byte.is_ascii_alphanumeric() || b"-: ".contains(&byte)
        });
    }
    is_key.then(|| finding(start..end, &body))
}

/// `name` is an identifier of one letter: the private part of a JSON Web Key, or of .NET's XML form.
pub(crate) fn inspect_field(text: &[u8], name: usize) -> Option<Finding> {
    let (sibling, value) = match (text.before(name), text[name], text.at(name + 1)) {
        (b'<', b'D', b'>') => ("<Modulus>", name + 2),
        (_, b'd' | b'k', b'"' | b'\'' | b':') => {
            ("kty", text.skip(name + 1, 4, |byte| byte != b':') + 1)
        }
        _ => return None,
    };
    let range = quoted_or_bare(text, text.skip(value, 2, |byte| byte == b' '))?.range;
    let nearby = &text[name.saturating_sub(2048)..text.len().min(range.end + 4096)];
    let is_key = range.len() >= 22 && is_random(&text[range.clone()]) && nearby.holds(sibling);
    let is_whole = !text.tail(range.end).starts_with(b"...") && !text[range.clone()].holds("...");
    (is_key && is_whole && crate::randomness::is_jumbled(&text[range.start..range.start + 22]))
        .then(|| finding(range.clone(), &text[range]))
}

/// Whether `bytes` start like a whole private key in DER, or in OpenSSH's binary form.
pub(crate) fn is_binary_key(bytes: &[u8]) -> bool {
    let (length, content) = match bytes {
        [0x30, 0x82, high, low, content @ ..] => {
            (usize::from(u16::from_be_bytes([*high, *low])), content)
        }
        [0x30, 0x81, length, content @ ..] | [0x30, length @ 0x20..=0x7f, content @ ..] => {
            (usize::from(*length), content)
        }
        _ => return bytes.starts_with(b"openssh-key-v1\0") && bytes.len() > 200,
    };
    content.len() >= length
        && matches!(
            content,
            [2, 1, 0, 2, 0x41 | 0x81 | 0x82, ..] // PKCS #1
                | [2, 1, 0 | 1, 0x30, _, 6, ..] // PKCS #8
                | [2, 1, 1, 4, 0x20 | 0x30 | 0x42, ..] // SEC 1
                | [2, 1, 3, 0x30, 0x80..=0x82, ..] // PKCS #12
        )
}

pub(crate) fn finding(range: Range<usize>, key: &[u8]) -> Finding {
    Finding::new(Rule::builtin(PRIVATE_KEY), Confidence::Certain, range, key)
}
