//! Reads one literal value, quoted or bare. An expression is not a literal.

use std::ops::Range;

use crate::bytes::{
    Bytes, is_blank, is_line_end, is_name_byte, is_quote, is_token_byte, is_word_byte, stretches,
};
use crate::randomness::{evidence, is_random};
use crate::vocabulary::List;

pub(super) const MAX_VALUE: usize = 4096;
const MAX_PASSWORD: usize = 128;
const MAX_OPERATORS: usize = 8;
/// What may stand right before the opening quote of a string in some language.
const STRING_PREFIXES: &str = "b r u f l n e br rb u8 @ $ r# br# ~c ~s";

/// How sure the syntax is that the value belongs to the name, from most to least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tie {
    /// An assignment, or its like.
    Firm,
    /// A neighbour in a sentence, a call or a table.
    Loose,
    /// One of several things near the name, which ids and hashes may be too.
    Remote,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Quoted,
    /// A word without quotes, up to whatever punctuation seems to end it.
    Bare,
    /// All the rest of a line of settings, quotes and blanks included. Only a generated password is written so.
    Whole,
    /// A list of numbers.
    Bytes,
}

#[derive(Debug, Clone)]
pub(crate) struct Literal {
    pub(crate) range: Range<usize>,
    pub(crate) form: Form,
    pub(crate) tie: Tie,
}

impl Literal {
    pub(super) fn new(range: Range<usize>, form: Form) -> Self {
        Self {
            range,
            form,
            tie: Tie::Firm,
        }
    }

    pub(super) fn loose(self) -> Self {
        Self {
            tie: self.tie.max(Tie::Loose),
            ..self
        }
    }

    pub(super) fn remote(self) -> Self {
        Self {
            tie: Tie::Remote,
            ..self
        }
    }

    /// Where it ends, its closing quote included.
    pub(crate) fn end(&self) -> usize {
        self.range.end + usize::from(self.form == Form::Quoted)
    }
}

/// The content of the string that starts at `start`, whole: spaces, escapes and all.
pub(crate) fn quoted(text: &[u8], start: usize) -> Option<Literal> {
    if text.tail(start).starts_with("\u{201c}".as_bytes()) {
        let end = text.skip(start + 3, MAX_VALUE, |byte| byte != 0xe2 && byte != b'\n');
        return Some(Literal::new(start + 3..end, Form::Quoted));
    }
    let opening = text.skip(start, 3, |byte| {
        is_word_byte(byte) || b"@$#~".contains(&byte)
    });
    let quote = text.at(opening);
    if !is_quote(quote) {
        return None;
    }
    if opening > start && !text[start..opening].is_one_of(STRING_PREFIXES) {
        return None;
    }
    let range = match text.skip(opening, 3, |byte| byte == quote) - opening {
        3 => {
            let content = text.skip(opening + 3, 64, |byte| byte.is_ascii_whitespace());
            content..text.skip(content, MAX_VALUE, |byte| {
                byte != quote && !is_line_end(byte)
            })
        }
        // Quotes that were doubled to stand inside another string.
        2 if text.at(opening + 2).is_ascii_alphanumeric() => {
            let end = text.skip(opening + 2, MAX_PASSWORD, |byte| {
                byte != quote && byte.is_ascii_graphic()
            });
            let is_closed = text.tail(end).starts_with(&[quote; 2]);
            if is_closed {
                opening + 2..end
            } else {
                opening + 1..opening + 1
            }
        }
        _ => opening + 1..closing_quote(text, opening)?,
    };
    Some(Literal::new(range, Form::Quoted))
}

/// A quote inside a string is escaped or doubled. In some languages, though, a backslash is just itself.
fn closing_quote(text: &[u8], opening: usize) -> Option<usize> {
    let (quote, mut end, mut escaped) = (text[opening], opening + 1, None);
    while end - opening <= MAX_VALUE && !is_line_end(text.at(end)) {
        let is_before_quote = text.at(end + 1) == quote;
        match text[end] {
            b'\\' => {
                escaped = is_before_quote.then_some(end + 1).or(escaped);
                end += 2;
            }
            byte if byte != quote => end += 1,
            _ if is_before_quote && quote == b'\'' => end += 2,
            _ => return Some(end),
        }
    }
    escaped.filter(|last| last + 2 >= end)
}

/// A string behind conversions or a dump's notes: `[]byte("...")`, `string(24) "..."`, `[]string{"..."}`.
pub(super) fn wrapped(text: &[u8], start: usize) -> Option<Literal> {
    let mut position = start;
    let mut is_argument = false;
    for _ in 0..6 {
        if let Some(string) = quoted(text, position) {
            return Some(if is_argument { string.loose() } else { string });
        }
        let end = text.skip(position, 48, |byte| {
            is_word_byte(byte) || b".:[]!-".contains(&byte)
        });
        let note_end = text.skip(end + 1, 24, |byte| {
            is_word_byte(byte) || b"=[]*@".contains(&byte)
        });
        let word = text.get(position..end)?;
        position = match text.tail(end) {
            [b'(', ..] if text.tail(note_end).starts_with(b") ") => note_end + 2,
            [b'(', ..] if word.is_empty() && text.tail(note_end).starts_with(b")(") => note_end + 1,
            [b'{', ..] if word.is_empty() && text.tail(note_end).starts_with(b"} ") => note_end + 2,
            [b'(', b'(', ..] if word.is_empty() => end + 1,
            [b'<', b'<', b'"', ..] => end + 2,
            [b' ', ..] if List::TypeWord.has(word) => end + 1,
            [b'=', ..] if word == b"default" => end + 1,
            [b'(' | b'{', ..] if !word.is_empty() => {
                is_argument = true;
                text.skip(end + 1, 64, |byte| byte.is_ascii_whitespace())
            }
            _ => return None,
        };
    }
    None
}

/// Lua's `[[...]]`, if it holds one word.
pub(super) fn long_bracket(text: &[u8], start: usize) -> Option<Literal> {
    let end = text
        .tail(start)
        .starts_with(b"[[")
        .then(|| text.skip(start + 2, MAX_VALUE, is_token_byte))?;
    text.tail(end)
        .starts_with(b"]]")
        .then(|| Literal::new(start + 2..end, Form::Quoted).loose())
}

/// The word that starts at `start`, without the punctuation of whatever surrounds it.
pub(crate) fn bare(text: &[u8], start: usize) -> Option<Literal> {
    let is_part = |byte: &&u8| byte.is_ascii_graphic() && !is_quote(**byte) && **byte != b'\\';
    // A word with many operators is a list of fields, and reading all of it for each would be quadratic.
    let mut operators = 0;
    let has_few_operators = |byte: &&u8| {
        operators += usize::from(matches!(byte, b'=' | b':' | b'>'));
        operators <= MAX_OPERATORS
    };
    let length = text
        .tail(start)
        .iter()
        .take(MAX_VALUE)
        .take_while(is_part)
        .take_while(has_few_operators)
        .count();
    let word = without_closers(first_field(text.get(start..start + length)?));
    (!word.is_empty()).then(|| Literal::new(start..start + word.len(), Form::Bare))
}

/// All of the line from `start`, if what a bare word leaves of it could be more of a generated password.
pub(super) fn whole(text: &[u8], start: usize) -> Option<Literal> {
    let line_end = text.skip(start, MAX_PASSWORD, |byte| !is_line_end(byte));
    let mut pieces = stretches(text, start..line_end.max(start), |byte| !is_blank(byte));
    let first = pieces.next()?;
    let mut end = first.end;
    // What is too short to be a password loses nothing by being read with a little more.
    let is_cut_short = first.len() < 10;
    for piece in pieces {
        match &text[piece.clone()] {
            b"#" | b"//" | b"\\" => break,
            more if is_a_word_of_its_own(more) && (!is_cut_short || more.len() > 5) => return None,
            _ => end = piece.end,
        }
    }
    let value = &text[start..end];
    let has_spaces = end > first.end;
    let ends_like_code = match value {
        [.., b')' | b']' | b'}', b',' | b';'] => true,
        [.., b',' | b';' | b'{'] => has_spaces,
        _ => false,
    };
    if ends_like_code || (has_spaces && first.len() > 3 && is_a_word_of_its_own(&text[first])) {
        return None;
    }
    let is_one_field = first_field(value).len() == value.len();
    let read = quoted_or_bare(text, start)
        .map_or(start, |literal| literal.end())
        .min(end);
    let is_punctuation = text[read..end].iter().all(|byte| b",;)]}".contains(byte));
    let is_list = matches!(
        value,
        [b'[' | b'(' | b'{', b'"' | b'\'', .., b']' | b')' | b'}']
    );
    let is_more = !is_punctuation || (read - start < 12 && !is_quote(text[start]));
    (is_one_field && is_more && !is_list && is_line_end(text.at(line_end)))
        .then(|| Literal::new(start..end, Form::Whole))
}

/// A command, a flag, a path, a setting or a remark, as opposed to a generated password's end.
fn is_a_word_of_its_own(piece: &[u8]) -> bool {
    let is_plain = piece
        .iter()
        .all(|byte| matches!(byte, b'a'..=b'z' | b'-' | b'.' | b'/' | b'|' | b'&'));
    let is_setting = matches!(piece.skip(0, 32, is_word_byte), end @ 2.. if piece.at(end) == b'=' && !is_random(piece));
    let is_operator = matches!(piece, b"=" | b"==" | b"+" | b"?" | b":" | b"=>" | b"->");
    (is_plain && piece.len() > 1) || is_operator || is_setting || evidence(piece) < -7.0
}

/// Whether `word` is `NAME=value`, rather than a value that ends in padding.
pub(super) fn is_setting(word: &[u8]) -> bool {
    word.array_windows()
        .any(|[mark, next]| *mark == b'=' && *next != b'=')
}

fn first_field(word: &[u8]) -> &[u8] {
    &word[..(0..word.len())
        .find(|index| starts_field(&word[*index..]))
        .unwrap_or(word.len())]
}

/// `&page=`, `;Encrypt=`, `;User ID=`, `,ssl:` or `</a>`: the next field of a query, connection string, dump or tag.
fn starts_field(rest: &[u8]) -> bool {
    match rest {
        [b'<', b'/', ..] => {
            rest.at(rest.skip(2, 48, |byte| is_name_byte(byte) || byte == b':')) == b'>'
        }
        [mark @ (b'&' | b';' | b','), ..] => {
            let name = &rest[1..rest.skip(1, 32, |byte| {
                byte.is_ascii_alphabetic() || b"_-.;".contains(&byte)
            })];
            let is_word = || name.len() > 2 && evidence(name) < 2.0;
            match rest.get(1 + name.len()) {
                Some(b'=') => {
                    matches!(
                        name,
                        [b'a'..=b'z'] | [b'a'..=b'z', b'a'..=b'z', ..] | b"UID" | b"DB" | b"PWD"
                    ) || is_word()
                }
                Some(b':') => *mark == b',' && is_word(),
                Some(_) => false,
                None => *mark == b';' && is_word(),
            }
        }
        _ => false,
    }
}

fn without_closers(mut word: &[u8]) -> &[u8] {
    while let [rest @ .., last] = word {
        let is_closer = match last {
            b',' | b';' | b'.' | b':' | b'|' => true,
            b')' => !rest.contains(&b'('),
            b']' => !rest.contains(&b'['),
            b'}' => !rest.contains(&b'{'),
            b'>' => !rest.contains(&b'<'),
            _ => false,
        };
        if !is_closer {
            break;
        }
        word = rest;
    }
    word
}

pub(crate) fn quoted_or_bare(text: &[u8], start: usize) -> Option<Literal> {
    quoted(text, start).or_else(|| bare(text, start))
}

/// A word of a sentence or a table, which Markdown may have put in bold or in code marks.
pub(crate) fn emphasised(text: &[u8], position: usize) -> Option<Literal> {
    let start = position
        + if text.tail(position).starts_with(b"**") {
            2
        } else {
            0
        };
    let mut value = quoted_or_bare(text, start)?;
    if value.form == Form::Bare
        && value.range.len() > 2
        && text[value.range.clone()].ends_with(b"**")
    {
        value.range.end =
            value.range.start + without_closers(&text[start..value.range.end - 2]).len();
    }
    Some(value.loose())
}

/// The text of the XML element whose opening tag ends just before `after_tag`.
pub(super) fn element_text(text: &[u8], after_tag: usize) -> Option<Literal> {
    const CDATA: &[u8] = b"<![CDATA[";
    let start = text.skip(after_tag, 64, |byte| byte.is_ascii_whitespace());
    let (start, stop) = if text.tail(start).starts_with(CDATA) {
        (start + CDATA.len(), "]]>")
    } else {
        (start, "<")
    };
    let rest = text.get(start..text.len().min(start + MAX_VALUE))?;
    let length = memchr::memmem::find(rest, stop.as_bytes()).filter(|length| *length > 0)?;
    Some(Literal::new(
        text.trimmed(start..start + length),
        Form::Quoted,
    ))
}

/// Whether the quote at `position` closes a string, as in `"password=" + x`.
pub(super) fn closes_string(text: &[u8], position: usize) -> bool {
    let quote = text.at(position);
    let is_doubled =
        text.at(position + 1) == quote && text.at(position + 2).is_ascii_alphanumeric();
    is_quote(quote) && !is_doubled && open_quote(text, position) == Some(quote)
}

/// The quote of the string that is open at `position`, as far as its line shows.
pub(crate) fn open_quote(text: &[u8], position: usize) -> Option<u8> {
    let is_apostrophe = |index: usize| {
        text.before(index).is_ascii_lowercase() && is_word_byte(text.before(index - 1))
    };
    let (mut open, mut index) = (None, text.line_around(position).start);
    while index < position {
        match (text[index], open) {
            (b'\\', _) => index += 1,
            (b'\'', None) if is_apostrophe(index) => {}
            (byte, None) if is_quote(byte) => open = Some(byte),
            (byte, Some(quote)) if byte == quote => open = None,
            _ => {}
        }
        index += 1;
    }
    open
}

/// The nearest bracket from `first` on that is still open at `position`.
pub(crate) fn open_bracket(text: &[u8], first: usize, position: usize) -> Option<usize> {
    let mut closed = 0usize;
    (first..position).rev().find(|index| match text[*index] {
        b')' | b']' | b'}' => {
            closed += 1;
            false
        }
        b'(' | b'[' | b'{' if closed > 0 => {
            closed -= 1;
            false
        }
        byte => matches!(byte, b'(' | b'[' | b'{'),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> &str {
        &text[quoted_or_bare(text.as_bytes(), 0).unwrap().range]
    }

    #[test]
    fn a_quoted_value_is_read_whole() {
        assert_eq!(read(r#""a b\"c#d" rest"#), r#"a b\"c#d"#);
        assert_eq!(read("b'bytes')"), "bytes");
        assert_eq!(read("'it''s' rest"), "it''s");
        assert_eq!(read("'''\n  long\n'''"), "long");
    }

    #[test]
    fn a_bare_value_stops_at_the_next_field() {
        for text in [
            "a&1!&page=2",
            "a&1!;Encrypt=True",
            "a&1!;User ID=x",
            "a&1!</p>",
            "a&1!).",
            "a&1! next",
        ] {
            assert_eq!(read(text), "a&1!");
        }
    }
}
