//! What a password looks like: one that a generator made, or one that a person chose.

use std::collections::BTreeSet;

use super::value::{has_both_cases, is_location};
use crate::bytes::{Bytes, is_quote, is_word_byte, words};
use crate::named::read::literal::Tie;
use crate::randomness::{evidence, is_random};
use crate::reason::Reason;
use crate::vocabulary::List;

const MAX_CHOSEN: usize = 128;
/// A shorter value gives too little evidence of being generated.
const MIN_GENERATED: usize = 10;
/// The symbols that people put in a password.
const SYMBOLS: &[u8] = b"!@#$%^&*?+=~";

// How many bits of evidence for dice a value must give. Words give about minus two for each letter.
const IF_VARIED_AND_ASSIGNED: f32 = -9.0;
const IF_VARIED_WITH_A_SPACE: f32 = -7.0;
const IF_VARIED: f32 = 0.0;
const IF_ASSIGNED: f32 = 5.0;
const IF_ASSIGNED_AND_LONG: f32 = 0.0;
/// A word of another language gives some evidence, and so may a name full of abbreviations.
const IF_IT_COULD_BE_A_WORD: f32 = 9.0;
/// What each different symbol past the second adds. Names and words use few.
const PER_SYMBOL: f32 = 2.0;
const LONG: usize = 12;

pub(super) fn check(value: &[u8], tie: Tie) -> Result<(), Reason> {
    check_chosen(value, tie).or_else(|reason| match check_generated(value, tie) {
        Err(Reason::NotGenerated | Reason::TooShort) => Err(reason),
        verdict => verdict,
    })
}

/// It has a digit, a symbol and both cases.
pub(super) fn is_strong(value: &[u8]) -> bool {
    has_both_cases(value)
        && value.iter().any(u8::is_ascii_digit)
        && value.iter().any(|byte| SYMBOLS.contains(byte))
}

/// Whether `value` has a symbol that names, paths and encodings do without.
pub(super) fn is_punctuated(value: &[u8]) -> bool {
    value
        .iter()
        .any(|byte| byte.is_ascii_punctuation() && !b"_-./:+=|~%".contains(byte))
}

/// Drawn at random from an alphabet. The more kinds of character it mixes, the less other evidence it needs.
pub(super) fn check_generated(value: &[u8], tie: Tie) -> Result<(), Reason> {
    Reason::TooShort.when(value.len() < MIN_GENERATED)?;
    let count = |class: fn(&u8) -> bool| value.iter().filter(|byte| class(byte)).count();
    let (letters, digits, spaces) = (
        count(u8::is_ascii_alphabetic),
        count(u8::is_ascii_digit),
        count(|byte| *byte == b' '),
    );
    let is_printable = count(u8::is_ascii_graphic) + spaces == value.len();
    Reason::NotGenerated.unless(is_printable && spaces <= 1 + value.len() / 12)?;
    Reason::FewLetters.when(letters < 2 || (letters + digits) * 4 < value.len())?;
    let cases = usize::from(count(u8::is_ascii_lowercase) > 0)
        + usize::from(count(u8::is_ascii_uppercase) > 0);
    let kinds = cases + usize::from(digits > 0);
    let is_varied = (kinds >= 2 || value.len() >= 2 * LONG)
        && is_punctuated(value)
        && !starts_with_variable(value);
    let is_capitalised =
        value[0].is_ascii_uppercase() && value[1..].iter().all(u8::is_ascii_lowercase);
    let is_encoded = value
        .iter()
        .all(|byte| byte.is_ascii_alphanumeric() || b"+/=~|%".contains(byte));
    let needed = match tie {
        Tie::Firm if is_varied && spaces == 0 => IF_VARIED_AND_ASSIGNED,
        Tie::Firm if is_varied => IF_VARIED_WITH_A_SPACE,
        Tie::Firm if spaces > 0 => IF_ASSIGNED,
        Tie::Firm if letters == value.len() && (is_capitalised || letters < LONG) => {
            IF_IT_COULD_BE_A_WORD
        }
        Tie::Firm if (is_encoded || cases == 2) && value.len() >= LONG => IF_ASSIGNED_AND_LONG,
        Tie::Firm => IF_ASSIGNED,
        _ if is_varied => IF_VARIED,
        // Ids and abbreviations look like this too.
        _ => return Err(Reason::NotGenerated),
    };
    let evidence = evidence(value);
    let symbols =
        BTreeSet::from_iter(value.iter().filter(|byte| !byte.is_ascii_alphanumeric())).len();
    let variety = if tie == Tie::Firm {
        PER_SYMBOL * symbols.saturating_sub(2) as f32
    } else {
        0.0
    };
    Reason::NotGenerated.when(evidence + variety < needed)?;
    Reason::Pattern.when(is_pattern(value))?;
    let is_beyond_doubt =
        evidence >= 0.6 * value.len() as f32 && (cases == 2 || value.len() >= 2 * LONG);
    Reason::Expression.when(is_expression(value) && !is_beyond_doubt)?;
    Reason::Location.when(is_location(value) && !is_varied)?;
    let speaks_of_a_secret =
        words(value).any(|word| List::Talk.has(word) || word.is_one_of("pass"));
    Reason::SpeaksOfASecret.when(speaks_of_a_secret && evidence < IF_IT_COULD_BE_A_WORD)
}

/// `$HOME`, `@name`, `*pointer`.
fn starts_with_variable(value: &[u8]) -> bool {
    let name_end = value.skip(1, usize::MAX, |byte| is_word_byte(byte) || byte == b'.');
    match value[0] {
        b'$' => name_end > 3,
        b'@' | b'*' | b'&' | b'!' | b'#' => name_end == value.len(),
        _ => false,
    }
}

/// A regular expression, a format, or text in escapes. By chance a password has one such mark, but hardly more.
fn is_pattern(value: &[u8]) -> bool {
    const CERTAIN: [&str; 6] = ["A-Z", "a-z", "0-9", "a-f", "(?=", "(?:"];
    let marks = value.array_windows().filter(|pair| {
        matches!(
            pair,
            [
                b'\\',
                b'd' | b'w' | b's' | b'S' | b'x' | b'u' | b'n' | b'0'..=b'3'
            ] | [b'%', b's' | b'd' | b'v' | b'(']
                | [b'&', b'#']
                | [b'$', b'{' | b'(']
                | [b'{', b'}' | b'0'..=b'2']
                | [b'[', b'^']
                | [b'.' | b']', b'*' | b'+']
        )
    });
    let is_bracketed = value.contains(&b'[') || value.contains(&b'(');
    marks.count() > 1 + value.len() / 32
        || (is_bracketed && CERTAIN.iter().any(|mark| value.holds(mark)))
}

/// A call, an index, a type or a string: brackets that pair up, and one at the end or before the next operation.
fn is_expression(value: &[u8]) -> bool {
    let count = |byte: u8| memchr::memchr_iter(byte, value).count();
    let is_balanced = [b"()", b"[]", b"{}"]
        .iter()
        .all(|[open, close]| count(*open) == count(*close));
    let is_closed = match &value[..value.skip_back(value.len(), 1, |byte| b",;".contains(&byte))] {
        [.., b')' | b']' | b'}'] => true,
        [.., b'>'] => count(b'<') > 0,
        [first, .., last] => first == last && is_quote(*first),
        _ => false,
    };
    let is_chain = [").", "].", "?.", "||", "&&"]
        .iter()
        .any(|joint| value.holds(joint));
    is_balanced && (is_closed || is_chain)
}

/// A password that a person chose. Unless it is assigned, it must be one that nothing else looks like.
pub(super) fn check_chosen(value: &[u8], tie: Tie) -> Result<(), Reason> {
    Reason::TooLong.when(value.len() > MAX_CHOSEN)?;
    Reason::FewLetters.when(
        value
            .iter()
            .filter(|byte| byte.is_ascii_alphabetic())
            .count()
            < 3,
    )?;
    Reason::Location.when(is_location(value))?;
    let is_strong = is_strong(value);
    Reason::SpeaksOfASecret.when(!is_strong && words(value).any(|word| List::Talk.has(word)))?;
    if value.contains(&b' ') {
        return Reason::Sentence.unless(tie == Tie::Firm && is_passphrase(value));
    }
    let has_digit = value.iter().any(u8::is_ascii_digit);
    let has_symbol = value.iter().any(|byte| SYMBOLS.contains(byte));
    let is_plain = |byte: &u8| {
        is_word_byte(*byte) || b".-".contains(byte) || SYMBOLS.contains(byte) || !byte.is_ascii()
    };
    if !value.iter().all(is_plain) {
        let is_varied = has_digit && has_both_cases(value) && value.len() >= MIN_GENERATED;
        return Reason::Expression.unless(is_varied && !is_punctuated(value) && is_random(value));
    }
    Reason::Identifier
        .when(is_next_setting(value) || (!is_strong && is_identifier(value, has_symbol)))?;
    let has_inner_symbol = value[1..value.len() - 1]
        .iter()
        .any(|byte| b"!@#$%^&*".contains(byte))
        || (value.ends_with(b"!") && words(value).count() > 1);
    let is_decorated = has_both_cases(value) && has_inner_symbol;
    match tie {
        Tie::Firm if has_digit => {
            Reason::TooShort.unless(value.len() >= 8 || has_symbol || has_both_cases(value))
        }
        Tie::Firm => {
            Reason::PlainWords.unless(is_passphrase(value) || (is_decorated && value.len() >= 10))
        }
        _ if has_digit && has_symbol => Ok(()),
        _ if is_decorated && value.len() >= 12 => Ok(()),
        _ if value.contains(&b'-') => Reason::WeakTie.unless(is_passphrase(value)),
        _ => Reason::WeakTie.unless(has_digit && is_numbered_word(value)),
    }
}

/// `DATABASE_ADAPTER=mysql2`, which has all that a strong password has.
fn is_next_setting(value: &[u8]) -> bool {
    let name = &value[..value.skip(0, usize::MAX, |byte| {
        byte.is_ascii_alphabetic() || byte == b'_'
    })];
    let is_assigned = matches!(value[name.len()..], [b'=', next, ..] if next != b'=');
    is_assigned && name.len() >= 5 && evidence(name) < 0.0
}

/// A member, a constant, a setting or a name behind a sigil.
fn is_identifier(value: &[u8], has_symbol: bool) -> bool {
    if has_symbol {
        let unpadded = &value[..value.skip_back(value.len(), 2, |byte| byte == b'=')];
        return unpadded.contains(&b'=') || SYMBOLS.contains(&value[0]);
    }
    let is_constant = value.contains(&b'_') && !value.iter().any(u8::is_ascii_lowercase);
    is_constant || (value.contains(&b'.') && !value[0].is_ascii_digit() && !is_random(value))
}

/// One word with a number, as in `Summer2024`. Identifiers have a digit or two inside: `oas3Selectors`.
fn is_numbered_word(value: &[u8]) -> bool {
    let digits = value.iter().filter(|byte| byte.is_ascii_digit()).count();
    let is_capitalised_with_number = value[0].is_ascii_uppercase() && digits > 2;
    let is_numbered =
        value[value.len() - 1].is_ascii_digit() || is_capitalised_with_number || is_random(value);
    let is_long_enough = match has_both_cases(value) {
        true => value.len() >= 8,
        false => {
            value.len() >= 10
                && value.len() - digits >= 5
                && !value.iter().all(u8::is_ascii_hexdigit)
        }
    };
    value.iter().all(u8::is_ascii_alphanumeric) && is_numbered && is_long_enough
}

/// Unrelated words in a row, as dice or a password manager pick them.
fn is_passphrase(value: &[u8]) -> bool {
    let has_digit = value.iter().any(u8::is_ascii_digit);
    let is_sentence =
        value.contains(&b' ') && value.iter().any(u8::is_ascii_uppercase) && !has_digit;
    let is_only_words = value
        .iter()
        .all(|byte| byte.is_ascii_alphanumeric() || b" -!#".contains(byte));
    let has_enough_words = words(value).count() >= if has_digit { 3 } else { 4 };
    let has_filler = words(value).any(|word| word.len() < 3 || List::Filler.has(word));
    let is_camel_case = value[0].is_ascii_lowercase() && value.iter().all(u8::is_ascii_alphabetic);
    is_only_words && has_enough_words && !(is_sentence || is_camel_case) && !has_filler
}
