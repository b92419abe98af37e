//! Whether a value is good enough to be the secret that its name announces.

use super::literal::Tie;
use super::name::Demand;
use crate::Origin;
use crate::bytes::{Bytes, is_base64_byte, is_word_byte, words};
use crate::decode::base64;
use crate::placeholder::is_placeholder;
use crate::randomness::{is_jumbled, is_random, is_uuid};

const MIN_LENGTH: usize = 7;
/// From this length on, a generated value is a secret in a test too.
const LONG: usize = 16;
const MAX_PASSWORD: usize = 128;
const PASSWORD_SYMBOLS: &[u8] = b"!@#$%^&*?+=~";
/// A value with one of these words is about a password, or is the name of a stored one.
const TALK: &str = "password passwords passwd passphrase pwd secret secrets token key credential credentials creds \
    auth login field input label form vault tls ssl argon bcrypt scrypt pbkdf oauth";
const FILLER: &str = "the a an is are be to of in on for and or not no must your you with please that this it at by \
    as from can will use see has was wird ist die der das und nicht le la les de des du un une est et el los es que por";

/// A cheap test that every secret passes, and most words and expressions do not.
pub(super) fn is_plausible(value: &[u8]) -> bool {
    let is_unusual = |byte: &u8| byte.is_ascii_digit() || b"!@#$%^&*".contains(byte);
    value.len() >= MIN_LENGTH
        && (value.iter().any(is_unusual)
            || (value.len() >= 12
                && (!value.iter().any(|byte| b"._(".contains(byte)) || is_jumbled(value))))
}

pub(super) fn meets(demand: Demand, value: &[u8], tie: Tie, origin: Origin) -> bool {
    let is_token = || {
        value
            .iter()
            .all(|byte| is_base64_byte(*byte) || b"=.:~|%".contains(byte))
    };
    let is_long_generated = || value.len() >= LONG && is_generated(value);
    let is_long = value.iter().filter(|byte| **byte != b'-').count()
        >= LONG + if value.contains(&b'-') { 4 } else { 0 };
    let is_enough = match demand {
        _ if origin.tolerates_passwords && (!is_long || is_uuid(value) || !is_jumbled(value)) => {
            false
        }
        Demand::Password | Demand::Secret if origin.tolerates_passwords => is_long_generated(),
        Demand::Password => is_password(value, tie) || is_long_generated(),
        Demand::Secret => is_password(value, Tie::Loose) || is_long_generated(),
        Demand::Token => {
            is_long_generated()
                || (tie == Tie::Firm
                    && value.len() >= 12
                    && is_jumbled(value)
                    && is_generated(value))
                || (tie == Tie::Firm
                    && !origin.tolerates_passwords
                    && value.contains(&b'!')
                    && is_password(value, Tie::Loose))
        }
        Demand::Generated => {
            is_long_generated() && is_token() && is_jumbled(value) && !is_uuid(value)
        }
        Demand::NotHash => {
            // A cache key has its capitals in the words before its hash.
            let longest = value
                .split(|byte| b"-_".contains(byte))
                .max_by_key(|piece| piece.len())
                .unwrap_or(value);
            let has_both_cases = longest.iter().any(u8::is_ascii_lowercase)
                && longest.iter().any(u8::is_ascii_uppercase);
            value.len() >= 24
                && has_both_cases
                && is_token()
                && is_jumbled(value)
                && is_generated(value)
        }
    };
    is_enough
        && !is_version(value)
        && !is_placeholder(value)
        && !decoded_text(value).is_some_and(|decoded| is_placeholder(&decoded))
}

/// A package's, such as `1:4.13+dfsg1-1` beside the package `passwd`.
fn is_version(value: &[u8]) -> bool {
    let is_number =
        |piece: &[u8]| (1..=4).contains(&piece.len()) && piece.iter().all(u8::is_ascii_digit);
    let is_short_tag = |piece: &[u8]| {
        piece.len() <= 10
            && piece
                .iter()
                .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    let mut pieces = value.split(|byte| b".:+~-".contains(byte));
    value.contains(&b'.')
        && (0..2).all(|_| pieces.next().is_some_and(is_number))
        && pieces.all(is_short_tag)
}

/// The text that `value` encodes, if it is base64.
pub(super) fn decoded_text(value: &[u8]) -> Option<Vec<u8>> {
    let is_encoded = value.len().is_multiple_of(4)
        && value
            .iter()
            .all(|byte| is_base64_byte(*byte) || *byte == b'=');
    let decoded = is_encoded.then(|| base64::decode(value))?;
    let text = decoded.trim_ascii_end();
    (!text.is_empty() && text.iter().all(|byte| (b' '..=b'~').contains(byte)))
        .then(|| text.to_vec())
}

fn is_generated(value: &[u8]) -> bool {
    let alphanumerics = value
        .iter()
        .filter(|byte| byte.is_ascii_alphanumeric())
        .count();
    let is_pattern = || {
        ["A-Z", "a-z", "0-9]", "\\d", "\\w", "\\x", "\\u", "\\n"]
            .iter()
            .any(|mark| value.holds(mark))
    };
    let has_punctuation = value.iter().any(|byte| b"[]{}\\".contains(byte));
    alphanumerics * 10 >= value.len() * 6
        && is_random(value)
        && !(has_punctuation && is_pattern())
        && !is_location(value)
}

pub(super) fn has_file_suffix(value: &[u8]) -> bool {
    let last_piece = value
        .rsplit(|byte| *byte == b'.')
        .next()
        .unwrap_or_default();
    last_piece.len() < value.len()
        && last_piece.is_one_of(
            "com net org io dev internal local pem key crt json txt yml yaml toml env md html js ts py sh php png jpg \
             svg pdf csv gz zip p12 p8 pfx jks gpg enc age conf cfg ini xml kdbx",
        )
}

/// A path, a file or an address, which may well have a generated part.
pub(super) fn is_location(value: &[u8]) -> bool {
    let is_folder = |piece: &&[u8]| {
        piece.len() >= 3
            && piece
                .iter()
                .all(|byte| byte.is_ascii_lowercase() || b"-_".contains(byte))
    };
    let mut pieces = value
        .split(|byte| *byte == b'/')
        .filter(|piece| !piece.is_empty());
    has_file_suffix(value)
        || ["./", "../", "~/"]
            .iter()
            .any(|start| value.starts_with_folded(start))
        || (value.contains(&b'/')
            && pieces
                .next()
                .is_some_and(|first| is_folder(&first) && !value.contains(&b'+')))
}

/// A password that a person chose. In a loose place it must be one that nothing else looks like.
fn is_password(value: &[u8], tie: Tie) -> bool {
    if !(MIN_LENGTH..=MAX_PASSWORD).contains(&value.len()) || is_location(value) {
        return false;
    }
    let has = |test: fn(&u8) -> bool| value.iter().any(test);
    let (has_digit, has_symbol) = (
        has(u8::is_ascii_digit),
        has(|byte| PASSWORD_SYMBOLS.contains(byte)),
    );
    let has_both_cases = has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase);
    let letters = value
        .iter()
        .filter(|byte| byte.is_ascii_alphabetic())
        .count();
    let is_plain = |byte: &u8| {
        is_word_byte(*byte)
            || b".-".contains(byte)
            || PASSWORD_SYMBOLS.contains(byte)
            || !byte.is_ascii()
    };
    let is_strong = has_digit && has_symbol && has_both_cases;
    if letters < 3 || (words(value).any(|word| word.is_one_of(TALK)) && !is_strong) {
        return false;
    }
    if value.contains(&b' ') {
        return tie == Tie::Firm && is_passphrase(value);
    }
    if !value.iter().all(is_plain) {
        return has_digit && has_both_cases && value.len() >= 10 && is_generated(value);
    }
    let is_member_path = value.contains(&b'.') && !has_symbol && !is_random(value);
    let is_constant = value.contains(&b'_') && !has_symbol && !has(u8::is_ascii_lowercase);
    let is_setting =
        value[..value.skip_back(value.len(), 2, |byte| byte == b'=')].contains(&b'=') && !is_strong;
    let is_sigil = b"#!*&@$%^~+=?".contains(&value[0]) && !is_strong;
    match tie {
        _ if is_member_path || is_constant || is_setting || is_sigil => false,
        Tie::Firm if has_digit => value.len() > MIN_LENGTH || has_symbol || has_both_cases,
        Tie::Firm => {
            is_passphrase(value) || (has_both_cases && value.len() >= 10 && has_inner_symbol(value))
        }
        Tie::Loose => {
            let is_one_word = value.iter().all(u8::is_ascii_alphanumeric);
            let is_hash = value.iter().all(u8::is_ascii_hexdigit);
            // Identifiers have a digit or two inside: `oas3Selectors`.
            let is_numbered = value[value.len() - 1].is_ascii_digit()
                || (has_digit
                    && (is_random(value)
                        || value[0].is_ascii_uppercase()
                            && value.iter().filter(|byte| byte.is_ascii_digit()).count() > 2));
            let is_compound = is_one_word && !is_hash && value.len() >= 10 && letters >= 5;
            (has_digit && has_symbol)
                || (is_numbered
                    && (is_compound || (has_both_cases && is_one_word && value.len() > MIN_LENGTH)))
                || (has_both_cases && value.len() >= 12 && has_inner_symbol(value))
                || (is_passphrase(value) && value.contains(&b'-'))
        }
    }
}

fn has_inner_symbol(value: &[u8]) -> bool {
    value[1..value.len() - 1]
        .iter()
        .any(|byte| b"!@#$%^&*".contains(byte))
        || (value.ends_with(b"!") && words(value).count() > 1)
}

/// Unrelated words in a row, as dice or a password manager pick them.
fn is_passphrase(value: &[u8]) -> bool {
    let is_sentence = value.contains(&b' ')
        && value.iter().any(u8::is_ascii_uppercase)
        && !value.iter().any(u8::is_ascii_digit);
    let fewest = if value.iter().any(u8::is_ascii_digit) {
        3
    } else {
        4
    };
    !is_sentence
        && value
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b" -!#".contains(byte))
        && words(value).count() >= fewest
        && words(value).all(|word| word.len() >= 3 && !word.is_one_of(FILLER))
}
