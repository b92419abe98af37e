//! Cheap tests of which names are worth reading. They may point at too much, never at too little.

use std::ops::Range;

use super::MAX_NAME;
use super::name::Head;
use super::read::table::MAX_PREAMBLE;
use crate::bytes::{
    Bytes, is_base64_byte, is_name_byte, is_quote, is_token_byte, is_word_byte, last_word,
    stretches, word_at,
};
use crate::grams::MIN_RUN;
use crate::randomness::is_jumbled;
use crate::vocabulary::List;

/// How far before its value a name can start if it holds none of the prefilter's stems.
pub(crate) const REACH: usize = 80;

/// The identifier that covers `position`, unless it is too long to be a name.
pub(crate) fn identifier_at(text: &[u8], position: usize) -> Option<Range<usize>> {
    let start = text.skip_back(position, MAX_NAME + 1, is_name_byte);
    let end = text.skip(position, MAX_NAME + 1, is_name_byte);
    as_identifier(text, start..end)
}

/// The identifiers that end in `within`, which does not itself end inside one.
pub(crate) fn identifiers_in(
    text: &[u8],
    within: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let start = text.skip_back(within.start, MAX_NAME + 1, is_name_byte);
    stretches(text, start..within.end, is_name_byte).filter_map(|name| as_identifier(text, name))
}

fn as_identifier(text: &[u8], name: Range<usize>) -> Option<Range<usize>> {
    let end = text.skip_back(name.end, name.len(), |byte| !is_word_byte(byte));
    (name.len() <= MAX_NAME && end > name.start).then_some(name.start..end)
}

/// What the word in which the prefilter saw a stem could announce.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Promise {
    Nothing,
    /// Only a long generated value: `cache_key`, `token_type`.
    Generated,
    Anything,
}

impl Promise {
    /// Looks no further than the word's neighbours.
    pub(crate) fn at(text: &[u8], stem: usize) -> Self {
        let word = word_at(text, stem + 1);
        let Some(head) = Head::of_word(&text[word.clone()]) else {
            let has_detector = match text.at(word.end) {
                b'(' => text[word].is_one_of("connect connection"),
                _ => text[word].is_one_of("identified mnemonic"),
            };
            return if has_detector {
                Self::Anything
            } else {
                Self::Nothing
            };
        };
        let is_joint = |byte: u8| is_name_byte(byte) && !byte.is_ascii_alphabetic();
        let next = text.skip(word.end, MAX_NAME, is_joint);
        let trails_off =
            text.at(next).is_ascii_alphabetic() && !List::Neutral.has(&text[word_at(text, next)]);
        let is_qualified = || {
            let end = text.skip_back(word.start, MAX_NAME, |byte| is_joint(byte) || byte == b' ');
            text.before(end).is_ascii_alphabetic()
                && List::Opening.has(&text[word_at(text, end - 1)])
        };
        let is_weak = trails_off || (head == Head::Key && !is_qualified());
        if is_weak && !literal_follows(text, text.skip(word.end, MAX_NAME, is_name_byte)) {
            Self::Generated
        } else {
            Self::Anything
        }
    }
}

/// Whether a name is straight away given something that need not hold a long run of token characters: a jumbled
/// string or a list of bytes, or any string as the next argument.
pub(super) fn literal_follows(text: &[u8], name_end: usize) -> bool {
    if matches!(text.tail(name_end), [b',', b' ', b'"' | b'\'', ..]) {
        return true;
    }
    let operator = text.skip(name_end, 2, |byte| is_quote(byte) || byte == b']');
    let value = text.skip(operator, 24, |byte| b" \t=:>,".contains(&byte));
    match text.at(value) {
        b'[' | b'{' => true,
        b'n' => text.tail(value).starts_with(b"new "),
        quote if is_quote(quote) => {
            let end = text.skip(value + 1, 2 * MIN_RUN, |byte| {
                byte != quote && byte != b'\n'
            });
            end - value > MIN_RUN && is_jumbled(&text[value..end])
        }
        _ => false,
    }
}

/// Whether the name that covers `position` may have values far below it.
pub(crate) fn could_be_heading(text: &[u8], position: usize) -> bool {
    let cell_end = text.skip(position, MAX_NAME, |byte| byte != b'|' && byte != b'\n');
    position <= MAX_PREAMBLE + MAX_NAME || text.at(text.skip_blanks(cell_end)) == b'|'
}

/// Whether a name that holds no stem is worth reading: an operator, "is" or a long value comes next.
/// This is what keeps a log with an id on every line cheap.
pub(crate) fn could_bind(text: &[u8], identifier: &Range<usize>) -> bool {
    let word = &text[identifier.clone()];
    let next = text.skip(identifier.end, 8, |byte| byte == b' ');
    let is_followed = match text.tail(next) {
        [byte, ..] if b"=:(\"'`>|,]*{".contains(byte) => true,
        _ if next == identifier.end => false,
        [b'i', b's', b' ', ..] => true,
        _ => text.skip(next, MIN_RUN, is_base64_byte) == next + MIN_RUN,
    };
    // A number or a time, unless it is a name like `802-11-wireless-security.psk`.
    let is_number = || {
        word[0].is_ascii_digit()
            && !(word.at(word.len() - 1).is_ascii_lowercase() && List::Minor.has(last_word(word)))
    };
    if !is_followed || is_number() {
        return false;
    }
    // `request_id`, `traceId`, `url`. A longer word could also be a vendor's name.
    let last = &word[word_at(word, word.len() - 1)];
    let names_other_thing =
        last.len() <= 4 && List::OtherThing.has(last) && !List::SessionCookie.has(last);
    let is_data = || word.len() >= MIN_RUN && is_jumbled(word);
    !(names_other_thing || is_data())
}

/// Whether `value` holds what the prefilter sees, within reach of a name that starts at `name`.
pub(crate) fn holds_jumbled_run(text: &[u8], value: &Range<usize>, name: usize) -> bool {
    stretches(text, value.clone(), is_token_byte)
        .filter(|run| run.len() >= MIN_RUN && (name..=name + REACH).contains(&run.start))
        .any(|run| is_jumbled(&text[run]))
}
