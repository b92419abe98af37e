//! Private keys: armoured (PEM, OpenSSH, PGP, SSH2, OpenVPN), PuTTY, JWK, XML and bare DER.

use std::ops::Range;

use crate::bytes::{Bytes, stretches};
use crate::named::read::literal::quoted_or_bare;
use crate::randomness::{is_random, is_token_like};
use crate::reason::Reason;
use crate::tables::PRIVATE_KEY;
use crate::verdict::Verdict;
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

/// What `tail` shows of a key may be one short line.
const MIN_TAIL: usize = 20;

/// `word` is an identifier that may belong to a key's first or last line.
pub(crate) fn inspect_armour(text: &[u8], word: Range<usize>) -> Option<Verdict> {
    if text[word.clone()].starts_with(b"PuTTY-User-Key-File") {
        let block = &text[word.start..text.len().min(word.start + 4096)];
        let lines = word.start + memchr::memmem::find(block, b"Private-Lines:")?;
        return with_body(text, word.start, lines + 14, "Private-MAC");
    }
    if &text[word.clone()] == b"Private-MAC" {
        return by_its_end(text, word.start, "Private-Lines:");
    }
    let before = &text[word.start.saturating_sub(48)..word.start];
    if !(before.ends_with(b"PRIVATE ") || before.ends_with(b"Static ")) {
        return None;
    }
    let label_from = |mark: &str| {
        let start = word.start - before.len() + memchr::memmem::rfind(before, mark.as_bytes())?;
        let is_label = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b' ';
        let dashes = text.skip_back(start, 6, |byte| byte == b'-');
        text[start..word.start]
            .iter()
            .all(is_label)
            .then_some(dashes)
    };
    match label_from("BEGIN ") {
        Some(begin) => with_body(text, begin, word.end, "-END "),
        None => by_its_end(text, label_from("END ")?, "BEGIN "),
    }
}

fn is_encoded(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/=".contains(&byte)
}

fn has_ellipsis(text: &[u8]) -> bool {
    text.holds("...") || text.holds("\u{2026}")
}

/// The lines above a key's last one, which starts at `closing`, when its first is not shown.
fn by_its_end(text: &[u8], closing: usize, begin_mark: &str) -> Option<Verdict> {
    let (mut lines, mut start) = (Vec::new(), closing);
    while closing - start < MAX_BLOCK
        && let Some(line) = line_above(text, start, lines.is_empty())
    {
        start = line.start;
        lines.push(&text[line]);
    }
    let above = &text[start.saturating_sub(FIRST_GAP)..start];
    let since_last_block = above.tail(memchr::memmem::rfind(above, b"END ").unwrap_or(0));
    lines.reverse();
    let body = lines.concat();
    let is_sample = has_ellipsis(&text[start.saturating_sub(8)..closing]);
    let is_key = body.len() >= if is_sample { MIN_ELIDED_BODY } else { MIN_TAIL }
        && is_token_like(&body[body.len().saturating_sub(256)..]);
    // A key whose first line is there is judged from that line.
    (!since_last_block.holds(begin_mark))
        .then(|| verdict(is_key, start..closing_end(text, closing), &body))
}

/// The encoded line that ends shortly before `position`. A key's last line and a text's first may be short.
fn line_above(text: &[u8], position: usize, is_last: bool) -> Option<Range<usize>> {
    let mut end = position;
    while position - end <= LATER_GAP && end > 0 {
        end = text.skip_back(end, LATER_GAP, |byte| !is_encoded(byte));
        let start = text.skip_back(end, MAX_BLOCK, is_encoded);
        let passed = &text[end..position];
        if passed.holds("END ") || passed.holds("BEGIN ") {
            return None;
        }
        let ends_line = matches!(text.at(end), b'\r' | b'\n' | b'\\');
        let is_short_line = start == 0 || (is_last && end - start >= MIN_TAIL);
        if end - start >= MIN_LINE || (ends_line && is_short_line && start < end) {
            // The "n" of an escaped line break is not part of the key.
            return Some(start + usize::from(text.before(start) == b'\\')..end);
        }
        end = start;
    }
    None
}

fn closing_end(text: &[u8], closing: usize) -> usize {
    text.skip(closing, 96, |byte| {
        byte.is_ascii_alphanumeric() || b"-: ".contains(&byte)
    })
}

fn with_body(text: &[u8], start: usize, after_header: usize, end_mark: &str) -> Option<Verdict> {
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
    let is_elided = has_ellipsis(&rest[..closing.unwrap_or(rest.len().min(8))]);
    // The first characters are structure, the same in every key of a kind.
    let is_key = body.len() >= if is_elided { MIN_ELIDED_BODY } else { MIN_BODY }
        && is_random(&body[body.len().saturating_sub(256).max(20)..]);
    if let Some(closing) = closing {
        end = closing_end(text, end + closing);
    }
    Some(verdict(is_key, start..end, &body))
}

/// `name` is an identifier of one letter: the private part of a JSON Web Key, or of .NET's XML form.
pub(crate) fn inspect_field(text: &[u8], name: usize) -> Option<Verdict> {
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
        .then(|| Ok(finding(range.clone(), &text[range])))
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

fn verdict(is_key: bool, range: Range<usize>, body: &[u8]) -> Verdict {
    if is_key {
        Ok(finding(range, body))
    } else {
        Err(Reason::NoKeyBody.at(range))
    }
}
