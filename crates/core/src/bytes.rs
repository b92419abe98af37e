//! Small questions about byte strings. Every search is bounded, so that one long line costs linear time.

use std::ops::Range;

use super::grams::TOKEN_SYMBOLS;

/// The most that is looked at on either side of a place when "its line" is wanted.
const LINE_REACH: usize = 1024;
/// A longer line has no neighbour on its far side.
const LONGEST_LINE: usize = 8192;
/// A shorter list is read faster than a vectorised search starts.
const SHORT_LIST: usize = 24;
const LONGEST_WORD: usize = 96;

pub trait Bytes {
    fn starts_with_folded(&self, prefix: &str) -> bool;
    fn ends_with_folded(&self, suffix: &str) -> bool;
    fn holds(&self, needle: &str) -> bool;
    fn holds_folded(&self, needle: &str) -> bool;
    /// Whether it equals, ignoring case, one of the space-separated words of `list`.
    fn is_one_of(&self, list: &str) -> bool;
    /// The first position from `from`, within `limit` bytes, whose byte fails `keep`.
    fn skip(&self, from: usize, limit: usize, keep: impl Fn(u8) -> bool) -> usize;
    /// The start of the bytes just before `from`, at most `limit` of them, that all satisfy `keep`.
    fn skip_back(&self, from: usize, limit: usize, keep: impl Fn(u8) -> bool) -> usize;
    /// The byte at `position`, or a line break outside the text.
    fn at(&self, position: usize) -> u8;
    /// The byte before `position`, or a line break outside the text.
    fn before(&self, position: usize) -> u8;
    fn tail(&self, from: usize) -> &[u8];
    fn line_around(&self, position: usize) -> Range<usize>;
    fn skip_blanks(&self, from: usize) -> usize;
    /// `range` without white space at either end.
    fn trimmed(&self, range: Range<usize>) -> Range<usize>;
}

impl Bytes for [u8] {
    fn starts_with_folded(&self, prefix: &str) -> bool {
        self.get(..prefix.len())
            .is_some_and(|head| head.eq_ignore_ascii_case(prefix.as_bytes()))
    }

    fn ends_with_folded(&self, suffix: &str) -> bool {
        self.len() >= suffix.len()
            && self[self.len() - suffix.len()..].eq_ignore_ascii_case(suffix.as_bytes())
    }

    fn holds(&self, needle: &str) -> bool {
        memchr::memmem::find(self, needle.as_bytes()).is_some()
    }

    fn holds_folded(&self, needle: &str) -> bool {
        self.windows(needle.len())
            .any(|window| window.eq_ignore_ascii_case(needle.as_bytes()))
    }

    #[inline]
    fn is_one_of(&self, list: &str) -> bool {
        let (Some(first), list) = (self.first().map(u8::to_ascii_lowercase), list.as_bytes())
        else {
            return false;
        };
        let is_word_at = |start: usize| {
            let end = start + self.len();
            list.before(start) <= b' '
                && list.at(end) <= b' '
                && list
                    .get(start..end)
                    .is_some_and(|word| word.eq_ignore_ascii_case(self) && !word.contains(&b' '))
        };
        match list.len() {
            ..SHORT_LIST => (0..list.len()).any(|start| list[start] == first && is_word_at(start)),
            _ => memchr::memchr_iter(first, list).any(is_word_at),
        }
    }

    #[inline]
    fn skip(&self, from: usize, limit: usize, keep: impl Fn(u8) -> bool) -> usize {
        let (mut position, end) = (from, self.len().min(from.saturating_add(limit)));
        while position < end && keep(self[position]) {
            position += 1;
        }
        position
    }

    #[inline]
    fn skip_back(&self, from: usize, limit: usize, keep: impl Fn(u8) -> bool) -> usize {
        let first = from.saturating_sub(limit);
        self[first..from]
            .iter()
            .rposition(|byte| !keep(*byte))
            .map_or(first, |stop| first + stop + 1)
    }

    fn at(&self, position: usize) -> u8 {
        self.get(position).copied().unwrap_or(b'\n')
    }

    fn before(&self, position: usize) -> u8 {
        self.at(position.wrapping_sub(1))
    }

    fn tail(&self, from: usize) -> &[u8] {
        self.get(from..).unwrap_or_default()
    }

    fn line_around(&self, position: usize) -> Range<usize> {
        let (first, last) = (
            position.saturating_sub(LINE_REACH),
            self.len().min(position + LINE_REACH),
        );
        let start = memchr::memrchr2(b'\n', b'\r', &self[first..position]);
        let end = memchr::memchr2(b'\n', b'\r', &self[position..last]);
        start.map_or(first, |found| first + found + 1)..end.map_or(last, |found| position + found)
    }

    fn skip_blanks(&self, from: usize) -> usize {
        self.skip(from, 256, is_blank)
    }

    fn trimmed(&self, range: Range<usize>) -> Range<usize> {
        let start = self.skip(range.start, range.len(), |byte| byte.is_ascii_whitespace());
        start..self.skip_back(range.end, range.end - start, |byte| {
            byte.is_ascii_whitespace()
        })
    }
}

/// The line below `line`, whichever of LF, CRLF and CR ends that.
pub(super) fn line_after(text: &[u8], line: &Range<usize>) -> Option<Range<usize>> {
    let start = match text.tail(line.end) {
        [b'\r', b'\n', _, ..] => line.end + 2,
        [b'\r', b'\n'] => return None,
        [b'\r' | b'\n', _, ..] => line.end + 1,
        _ => return None,
    };
    let rest = &text[start..text.len().min(start + LONGEST_LINE)];
    Some(start..start + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()))
}

pub(super) fn line_before(text: &[u8], line: &Range<usize>) -> Option<Range<usize>> {
    let end = match &text[..line.start] {
        [.., b'\r', b'\n'] => line.start - 2,
        [.., b'\r' | b'\n'] => line.start - 1,
        _ => return None,
    };
    let first = end.saturating_sub(LONGEST_LINE);
    Some(
        memchr::memrchr2(b'\n', b'\r', &text[first..end]).map_or(first, |found| first + found + 1)
            ..end,
    )
}

pub(super) fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

pub(super) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

pub fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}

pub fn is_word_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = alphanumeric_or(b"_");
    TABLE[usize::from(byte)]
}

/// A character of either base64 alphabet, padding aside.
pub(super) fn is_base64_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = alphanumeric_or(b"+/-_");
    TABLE[usize::from(byte)]
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = alphanumeric_or(b"_-.");
    TABLE[usize::from(byte)]
}

pub(super) fn is_token_byte(byte: u8) -> bool {
    static TABLE: [bool; 256] = alphanumeric_or(TOKEN_SYMBOLS);
    TABLE[usize::from(byte)]
}

/// A table costs one look where comparisons cost a branch each, and on generated text half are mispredicted.
const fn alphanumeric_or(symbols: &[u8]) -> [bool; 256] {
    let (mut table, mut index) = ([false; 256], 0);
    while index < 128 {
        table[index] |= (index as u8).is_ascii_alphanumeric();
        if index < symbols.len() {
            table[symbols[index] as usize] = true;
        }
        index += 1;
    }
    table
}

/// The longest ranges within `within` whose bytes all satisfy `keep`.
pub(super) fn stretches(
    text: &[u8],
    within: Range<usize>,
    keep: impl Fn(u8) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut position = within.start;
    std::iter::from_fn(move || {
        let start = text.skip(position, within.end - position, |byte| !keep(byte));
        position = text.skip(start, within.end - start, &keep);
        (start < position).then_some(start..position)
    })
}

/// The words of an identifier: `oauth2APIKey_v2` gives `oauth`, `API`, `Key` and `v`. Digits only divide.
pub fn words(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    word_ranges(name).map(|range| &name[range])
}

/// The same words, each with the digits that follow it: `oauth2`.
pub(super) fn numbered_words(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    word_ranges(name)
        .map(|range| &name[range.start..name.skip(range.end, 4, |byte| byte.is_ascii_digit())])
}

/// The one of the [`words`] that covers `position`.
pub(super) fn word_at(text: &[u8], position: usize) -> Range<usize> {
    let (is_lower, is_upper) = (
        |byte: u8| byte.is_ascii_lowercase(),
        |byte: u8| byte.is_ascii_uppercase(),
    );
    if is_lower(text.at(position)) {
        let after_initial = text.skip_back(position, LONGEST_WORD, is_lower);
        after_initial - usize::from(has_initial(text, after_initial))
            ..text.skip(position, LONGEST_WORD, is_lower)
    } else if has_initial(text, position + 1) {
        position..text.skip(position + 1, LONGEST_WORD, is_lower)
    } else {
        let end = text.skip(position, LONGEST_WORD, is_upper);
        text.skip_back(position, LONGEST_WORD, is_upper)..end - usize::from(has_initial(text, end))
    }
}

/// Whether the small letters from `start` belong with a capital before them. In `APIkey` they do not.
#[inline]
fn has_initial(text: &[u8], start: usize) -> bool {
    let is_glued = || {
        text.before(start - 1).is_ascii_uppercase()
            && text[start..text.skip(start, LONGEST_WORD, |byte| byte.is_ascii_lowercase())]
                .is_one_of("key keys pass password passwd pwd secret token")
    };
    text.at(start).is_ascii_lowercase() && text.before(start).is_ascii_uppercase() && !is_glued()
}

/// Empty if `name` has no letter.
pub(super) fn last_word(name: &[u8]) -> &[u8] {
    name.iter()
        .rposition(u8::is_ascii_alphabetic)
        .map_or(&[], |letter| &name[word_at(name, letter)])
}

fn word_ranges(name: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let start = name.skip(position, usize::MAX, |byte| !byte.is_ascii_alphabetic());
        let capitals_end = name.skip(start, usize::MAX, |byte| byte.is_ascii_uppercase());
        position = match capitals_end - start {
            0 | 1 => name.skip(capitals_end, usize::MAX, |byte| byte.is_ascii_lowercase()),
            _ if has_initial(name, capitals_end) => capitals_end - 1,
            _ => capitals_end,
        };
        (start < position).then_some(start..position)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_split_into_words() {
        let split: Vec<&[u8]> = words(b"oauth2APIKey_v2.DB-userName").collect();
        assert_eq!(
            split,
            ["oauth", "API", "Key", "v", "DB", "user", "Name"].map(str::as_bytes)
        );
    }

    #[test]
    fn a_telling_word_comes_off_an_abbreviation_whole() {
        let name = b"APIkey_URLMonkey";
        let split: Vec<&[u8]> = words(name).collect();
        assert_eq!(split, ["API", "key", "URL", "Monkey"].map(str::as_bytes));
        for range in word_ranges(name) {
            assert!(
                range
                    .clone()
                    .all(|position| word_at(name, position) == range)
            );
        }
    }

    #[test]
    fn a_word_list_matches_whole_words_only() {
        let is_listed = |word: &str| word.as_bytes().is_one_of("key token secret");
        assert!(is_listed("Key") && is_listed("TOKEN") && is_listed("secret"));
        assert!(
            !is_listed("ken") && !is_listed("tok") && !is_listed("key token") && !is_listed("")
        );
    }
}
