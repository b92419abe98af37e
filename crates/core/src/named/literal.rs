//! Reads one literal value, quoted or bare. An expression is not a literal.

use std::ops::Range;

use crate::bytes::{Bytes, is_quote, is_token_byte, is_word_byte};

pub(super) const MAX_VALUE: usize = 4096;
const MAX_OPERATORS: usize = 8;
/// What may stand right before the opening quote of a string in some language.
const STRING_PREFIXES: &str = "b r u f l n e br rb u8 @ $ r# br# ~c ~s";

/// How sure the syntax is that the value belongs to the name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tie {
    /// An assignment, or its like.
    Firm,
    /// A neighbour in a sentence, a call or a table.
    Loose,
}

#[derive(Debug, Clone)]
pub(crate) struct Literal {
    pub(crate) range: Range<usize>,
    pub(crate) is_quoted: bool,
    pub(crate) tie: Tie,
}

impl Literal {
    pub(super) fn loose(self) -> Self {
        Self {
            tie: Tie::Loose,
            ..self
        }
    }
}

/// The content of the string that starts at `start`, whole: spaces, escapes and all.
pub(crate) fn quoted(text: &[u8], start: usize) -> Option<Literal> {
    if text.tail(start).starts_with("\u{201c}".as_bytes()) {
        let end = text.skip(start + 3, MAX_VALUE, |byte| byte != 0xe2 && byte != b'\n');
        return Some(Literal {
            range: start + 3..end,
            is_quoted: true,
            tie: Tie::Firm,
        });
    }
    let opening = text.skip(start, 3, |byte| {
        is_word_byte(byte) || b"@$#~".contains(&byte)
    });
    let quote = text.at(opening);
    if !is_quote(quote) || (opening > start && !text[start..opening].is_one_of(STRING_PREFIXES)) {
        return None;
    }
    let content = match text.tail(opening).starts_with(&[quote; 3]) {
        true => text.skip(opening + 3, 64, |byte| byte.is_ascii_whitespace()),
        false => opening + 1,
    };
    let mut end = content;
    while end - content < MAX_VALUE {
        match text.at(end) {
            b'\\' => end += 2,
            b'\r' | b'\n' if content == opening + 1 => return None,
            byte if byte == quote || byte == b'\r' || byte == b'\n' => {
                return Some(Literal {
                    range: content..end.min(text.len()),
                    is_quoted: true,
                    tie: Tie::Firm,
                });
            }
            _ => end += 1,
        }
    }
    None
}

/// Lua's `[[...]]`, if it holds one word.
pub(super) fn long_bracket(text: &[u8], start: usize) -> Option<Literal> {
    let end = text
        .tail(start)
        .starts_with(b"[[")
        .then(|| text.skip(start + 2, MAX_VALUE, is_token_byte))?;
    text.tail(end).starts_with(b"]]").then_some(Literal {
        range: start + 2..end,
        is_quoted: true,
        tie: Tie::Loose,
    })
}

/// The word that starts at `start`, without the punctuation of whatever surrounds it.
pub(crate) fn bare(text: &[u8], start: usize) -> Option<Literal> {
    let is_part = |byte: u8| byte.is_ascii_graphic() && !is_quote(byte) && byte != b'\\';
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
        .take_while(|byte| is_part(**byte))
        .take_while(has_few_operators)
        .count();
    let mut word = text.get(start..start + length)?;
    if let Some(next_field) = (0..word.len()).find(|index| starts_field(&word[*index..])) {
        word = &word[..next_field];
    }
    while let [rest @ .., last] = word {
        let is_unopened = |open: u8| !rest.contains(&open);
        match last {
            b',' | b';' | b'.' | b':' | b'|' => word = rest,
            b')' if is_unopened(b'(') => word = rest,
            b']' if is_unopened(b'[') => word = rest,
            b'}' if is_unopened(b'{') => word = rest,
            b'>' if is_unopened(b'<') => word = rest,
            _ => break,
        }
    }
    (!word.is_empty()).then(|| Literal {
        range: start..start + word.len(),
        is_quoted: false,
        tie: Tie::Firm,
    })
}

/// `&page=`, `;Encrypt=`, `;User ID=`, `,ssl=` or `</`: the next field of a query, connection string or tag.
fn starts_field(rest: &[u8]) -> bool {
    match rest[0] {
        b'&' | b';' | b',' => {
            let name_end = rest.skip(1, 32, |byte| {
                byte.is_ascii_alphabetic() || b"_-.;".contains(&byte)
            });
            name_end > 1
                && (rest.at(name_end) == b'=' || (rest[0] == b';' && name_end == rest.len()))
        }
        b'<' => rest.at(1) == b'/',
        _ => false,
    }
}

pub(crate) fn quoted_or_bare(text: &[u8], start: usize) -> Option<Literal> {
    quoted(text, start).or_else(|| bare(text, start))
}

/// Where `literal` ends, its closing quote included.
pub(crate) fn end_of(literal: &Literal) -> usize {
    literal.range.end + usize::from(literal.is_quoted)
}

/// The quote of the string that is open at `position`, as far as its line shows.
pub(super) fn open_quote(text: &[u8], position: usize) -> Option<u8> {
    let (mut open, mut index) = (None, text.line_around(position).start);
    while index < position {
        match text[index] {
            b'\\' => index += 1,
            b'\''
                if open.is_none()
                    && text.before(index).is_ascii_lowercase()
                    && is_word_byte(text.before(index - 1)) => {}
            byte if is_quote(byte) && open.is_none() => open = Some(byte),
            byte if open == Some(byte) => open = None,
            _ => {}
        }
        index += 1;
    }
    open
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
