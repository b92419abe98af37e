//! Stage two: finds the values that a name is given. Each reader knows one shape, in whichever language.

mod assignment;
mod below;
pub(crate) mod call;
mod cells;
mod collection;
pub(crate) mod command;
pub(crate) mod literal;
mod prompt;
mod record;
mod sentence;
mod sql;
pub(crate) mod table;

use std::ops::Range;

use self::literal::Literal;
use crate::Origin;
use crate::bytes::{Bytes, is_quote};

/// A name in its text.
pub(super) struct Site<'a> {
    pub(super) text: &'a [u8],
    pub(super) origin: Origin,
    pub(super) name: Range<usize>,
}

impl Site<'_> {
    /// `table_budget` is how many more bytes of this text may be read as the rows of tables.
    pub(super) fn values(&self, table_budget: &mut usize) -> Vec<Literal> {
        let mut values = Vec::new();
        let is_assigned = assignment::read(self, &mut values);
        record::read(self, is_assigned, &mut values);
        if !is_assigned {
            call::read(self, &mut values);
            sql::read(self, &mut values, table_budget);
            sentence::read(self, &mut values);
            values.extend(below::read(self));
            table::read(self, &mut values, table_budget);
        }
        command::read(self, &mut values);
        values.extend(prompt::read(self));
        values
    }

    /// Whether a value on another line could belong to the name: it is neither given one here, nor amid a sentence.
    pub(super) fn may_go_on_elsewhere(&self) -> bool {
        let text = self.text;
        match assignment::operator_end(self).map(|end| text.tail(text.skip_blanks(end))) {
            Some([b'"' | b'\'', ..]) => false,
            Some(value) => {
                !value.at(0).is_ascii_alphanumeric()
                    || b"({".contains(&text.before(text.line_around(self.name.end).end))
            }
            None if self.is_amid_sentence() => {
                b":.!".contains(&text.before(text.line_around(self.name.end).end))
            }
            None => true,
        }
    }

    /// Whether two plain words follow the name.
    fn is_amid_sentence(&self) -> bool {
        let next_word = |end: usize| {
            let word_end = self
                .text
                .skip(end + 1, 24, |byte| byte.is_ascii_lowercase());
            (self.text.at(end) == b' ' && word_end > end + 1).then_some(word_end)
        };
        next_word(self.name.end).and_then(next_word).is_some()
    }

    pub(super) fn word(&self) -> &[u8] {
        &self.text[self.name.clone()]
    }

    fn is_quoted(&self) -> bool {
        is_quote(self.text.at(self.name.end))
    }

    /// Past the name's closing quote, brackets and emphasis, and a C array's size.
    fn end(&self) -> usize {
        let text = self.text;
        let unquoted = self.name.end + usize::from(self.is_quoted());
        let end = text.skip(unquoted, 3, |byte| b"])*}".contains(&byte));
        match text.tail(end) {
            [b'[', ..] => {
                let size_end = text.skip(
                    end + 1,
                    24,
                    |byte| matches!(byte, b'0'..=b'9' | b'A'..=b'Z' | b'_'),
                );
                if text.at(size_end) == b']' {
                    size_end + 1
                } else {
                    end
                }
            }
            // Erlang's binaries.
            [b'>', b'>', ..] if self.is_quoted() => end + 2,
            // PHP's dumps: `["password":protected]`.
            [b':', b'p' | b'"', ..] if self.is_quoted() => {
                let close = text.skip(end, 64, |byte| !b"] ,\n".contains(&byte));
                if text.tail(close).starts_with(b"]=>") {
                    close + 1
                } else {
                    end
                }
            }
            _ => end,
        }
    }
}
