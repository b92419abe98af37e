//! Whether a value is good enough to be the secret that its name announces.

use super::password;
use crate::Origin;
use crate::bytes::{Bytes, is_base64_byte, is_word_byte, words};
use crate::decode::base64;
use crate::named::name::Kind;
use crate::named::read::literal::Tie;
use crate::placeholder;
use crate::randomness::{is_jumbled, is_random, is_uuid};
use crate::reason::Reason;
use crate::structure::is_harmless_jwt;
use crate::vocabulary::List;

pub(super) const MIN_LENGTH: usize = 7;
/// Keys and tokens are no shorter, and `"key": "user:42"` is on every line of some logs.
const MIN_TOKEN: usize = 12;
/// From this length on, a generated value is a secret in a test too.
const LONG: usize = 16;
/// Under the weakest names, a key is at least this long.
const VERY_LONG: usize = 24;

/// Whether `value` is no secret whatever it is called.
pub fn is_placeholder(value: &[u8]) -> bool {
    excuse(value).is_some()
}

/// Why `value` is no secret whatever it is called.
pub(crate) fn excuse(value: &[u8]) -> Option<Reason> {
    placeholder::excuse(value).or_else(|| is_harmless_jwt(value).then_some(Reason::HarmlessJwt))
}

pub(crate) fn check(kind: Kind, value: &[u8], tie: Tie, origin: Origin) -> Result<(), Reason> {
    Reason::TooShort.when(value.len() < MIN_LENGTH)?;
    if origin.tolerates_passwords {
        let dashes = memchr::memchr_iter(b'-', value).count();
        let is_long = value.len() - dashes >= if dashes == 0 { LONG } else { LONG + 4 };
        Reason::InATest.unless(is_long && is_jumbled(value) && !is_uuid(value))?;
        check_long_generated(value).map_err(|_| Reason::InATest)?;
    }
    if tie == Tie::Remote {
        Reason::CouldBeAnId.when(
            value
                .iter()
                .all(|byte| byte.is_ascii_hexdigit() || *byte == b'-'),
        )?;
        Reason::WeakTie.unless(has_both_cases(value) && value.len() >= MIN_TOKEN)?;
        Reason::WeakTie.unless(password::is_strong(value) || is_random(value))?;
    }
    check_strength(kind, value, tie)?;
    Reason::Version.when(is_version(value))?;
    let decoded = decoded_text(value);
    let in_encoded_pair = decoded.as_deref().and_then(|pair| {
        let colon = memchr::memchr(b':', pair).filter(|colon| !is_random(&pair[..*colon]))?;
        Some(&pair[colon + 1..])
    });
    [Some(value), decoded.as_deref(), in_encoded_pair]
        .into_iter()
        .flatten()
        .find_map(excuse)
        .map_or(Ok(()), Err)
}

fn check_strength(kind: Kind, value: &[u8], tie: Tie) -> Result<(), Reason> {
    let or_generated = |reason| check_long_generated(value).map_err(|_| reason);
    match kind {
        Kind::Password => password::check(value, tie).or_else(or_generated),
        Kind::Secret
            if value.len() >= MIN_TOKEN && password::check_generated(value, tie).is_ok() =>
        {
            Ok(())
        }
        Kind::Secret => password::check_chosen(value, Tie::Loose).or_else(or_generated),
        Kind::Token if tie == Tie::Firm && value.contains(&b'!') => {
            password::check_chosen(value, Tie::Loose).or_else(or_generated)
        }
        Kind::Token if tie == Tie::Firm && (MIN_TOKEN..LONG).contains(&value.len()) => {
            Reason::NotGenerated.unless(is_jumbled(value))?;
            check_generated(value)
        }
        Kind::Token => check_long_generated(value),
        Kind::Generated | Kind::NotHash => {
            check_long_generated(value)?;
            Reason::NotGenerated.unless(is_jumbled(value))?;
            Reason::CouldBeAnId.when(is_uuid(value))?;
            let is_token = value
                .iter()
                .all(|byte| is_base64_byte(*byte) || b"=.:~|%".contains(byte));
            if kind == Kind::Generated {
                return Reason::NotGenerated
                    .unless(is_token || (value.len() >= VERY_LONG && password::is_strong(value)));
            }
            // A cache key has its capitals in the words before its hash.
            let longest = value
                .split(|byte| b"-_".contains(byte))
                .max_by_key(|piece| piece.len());
            Reason::NotGenerated.unless(is_token && value.len() >= VERY_LONG)?;
            let is_longer_than_ids = |piece: &[u8]| {
                piece.len() >= 36
                    && !piece.iter().all(u8::is_ascii_hexdigit)
                    && piece
                        .iter()
                        .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
            };
            Reason::CouldBeAnId
                .unless(longest.is_some_and(has_both_cases) || is_longer_than_ids(value))
        }
    }
}

fn check_long_generated(value: &[u8]) -> Result<(), Reason> {
    Reason::TooShort.when(value.len() < LONG)?;
    check_generated(value)
}

fn check_generated(value: &[u8]) -> Result<(), Reason> {
    if password::is_punctuated(value) {
        return password::check_generated(value, Tie::Loose);
    }
    let alphanumerics = value
        .iter()
        .filter(|byte| byte.is_ascii_alphanumeric())
        .count();
    Reason::NotGenerated.unless(alphanumerics * 10 >= value.len() * 6 && is_random(value))?;
    let is_a_name = !has_both_cases(value) && !value.iter().any(u8::is_ascii_digit);
    Reason::SpeaksOfASecret.when(is_a_name && words(value).any(|word| List::Talk.has(word)))?;
    Reason::Location.when(is_location(value))
}

/// A list of numbers as long as a key, and spread as dice would spread them.
pub(super) fn check_bytes(list: &[u8], origin: Origin) -> Result<(), Reason> {
    Reason::InATest.when(origin.tolerates_passwords)?;
    let number = |item: &[u8]| {
        // Past a cast, as in `(byte) 0x9f`.
        let item = str::from_utf8(item.rsplit(|byte| *byte == b')').next()?.trim_ascii())
            .ok()?
            .to_ascii_lowercase();
        let (digits, radix) = item
            .strip_prefix("0x")
            .map_or((item.as_str(), 10), |hex| (hex, 16));
        let number = i16::from_str_radix(digits.trim_end_matches("u8"), radix).ok()?;
        (-128..=255).contains(&number).then_some(number as u8)
    };
    let items = list
        .strip_suffix(b",")
        .unwrap_or(list)
        .split(|byte| *byte == b',');
    let bytes: Vec<u8> = items
        .map(number)
        .collect::<Option<_>>()
        .ok_or(Reason::Expression)?;
    Reason::NotGenerated.unless([16, 20, 24, 32, 48, 64].contains(&bytes.len()))?;
    let steps = || {
        bytes
            .array_windows()
            .map(|[earlier, later]| later.wrapping_sub(*earlier))
    };
    let large_steps = steps().filter(|step| (24..=232).contains(step)).count();
    let distinct = std::collections::BTreeSet::from_iter(steps()).len();
    Reason::MadeUp.unless(large_steps * 2 >= bytes.len() && distinct * 3 >= bytes.len() * 2)
}

/// Commit ids and checksums have these lengths too.
pub(super) fn could_be_hash(value: &[u8]) -> bool {
    value.len() >= 40 && value.iter().all(u8::is_ascii_hexdigit)
}

pub(super) fn has_both_cases(value: &[u8]) -> bool {
    value.iter().any(u8::is_ascii_lowercase) && value.iter().any(u8::is_ascii_uppercase)
}

/// A package's, such as `1:4.13+dfsg1-1` beside the package `passwd`.
fn is_version(value: &[u8]) -> bool {
    let is_number =
        |piece: &[u8]| (1..=4).contains(&piece.len()) && piece.iter().all(u8::is_ascii_digit);
    let is_short = |piece: &[u8]| piece.len() <= 14 && piece.iter().all(|byte| is_word_byte(*byte));
    let is_tag = |word: &[u8]| word.len() <= 2 || List::VersionTag.has(word);
    let mut pieces = value.split(|byte| b".:+~-".contains(byte));
    let starts_with_numbers = (0..2).all(|_| pieces.next().is_some_and(is_number));
    starts_with_numbers && value.contains(&b'.') && pieces.all(is_short) && words(value).all(is_tag)
}

/// The text that `value` encodes, if it is base64.
pub(crate) fn decoded_text(value: &[u8]) -> Option<Vec<u8>> {
    let is_encoded = value.len().is_multiple_of(4)
        && value
            .iter()
            .all(|byte| is_base64_byte(*byte) || *byte == b'=');
    let decoded = is_encoded.then(|| base64::decode(value))?;
    let text = decoded.trim_ascii_end();
    (!text.is_empty() && text.iter().all(|byte| (b' '..=b'~').contains(byte)))
        .then(|| text.to_vec())
}

/// A file's name or a host's.
pub(crate) fn has_file_suffix(value: &[u8]) -> bool {
    let suffix = memchr::memrchr(b'.', value).map(|dot| &value[dot + 1..]);
    suffix.is_some_and(|suffix| {
        List::FileSuffix.has(suffix) || suffix.is_one_of("com net org io dev internal local")
    })
}

/// A path, a file or an address, which may well have a generated part.
pub(crate) fn is_location(value: &[u8]) -> bool {
    let is_folder = |piece: &[u8]| {
        piece.len() >= 3
            && piece
                .iter()
                .all(|byte| matches!(byte, b'a'..=b'z' | b'-' | b'_'))
    };
    let first_piece = value
        .split(|byte| *byte == b'/')
        .find(|piece| !piece.is_empty());
    let is_path =
        value.contains(&b'/') && !value.contains(&b'+') && first_piece.is_some_and(is_folder);
    is_path
        || has_file_suffix(value)
        || ["./", "../", "~/"]
            .iter()
            .any(|start| value.starts_with_folded(start))
}
