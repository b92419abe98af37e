//! Records in which one field holds a name and another its value.

use super::literal::{Literal, end_of, quoted, quoted_or_bare};
use crate::bytes::{Bytes, is_quote, is_word_byte};
use crate::word_list::WordList;

static VALUE_FIELDS: WordList = WordList::new(
    "value val default defaultvalue default_value parametervalue currentvalue body string \
    secret-string secretstring plaintext_value secret_data secret_string td",
);
/// Fields that may stand between the two.
static ASIDE_FIELDS: WordList =
    WordList::new("type description sensitive noecho required id class");
/// How far before its name field an object may open.
const MAX_OBJECT: usize = 256;

/// `name: TOKEN` then `value: ...`; `key="token" value="..."`; `--name token --value ...`.
pub(super) fn value_after(text: &[u8], mut position: usize) -> Option<Literal> {
    for _ in 0..4 {
        let is_filler =
            |byte: u8| byte.is_ascii_whitespace() || is_quote(byte) || b",{<>-\\".contains(&byte);
        let field = without_namespace(text, text.skip(position, 96, is_filler));
        let field_end = text.skip(field, 24, |byte| is_word_byte(byte) || byte == b'-');
        let word = text.get(field..field_end)?;
        let is_value = VALUE_FIELDS.has(word);
        if !is_value && !ASIDE_FIELDS.has(word) {
            return None;
        }
        let operator = text.skip_blanks(text.skip(field_end, 1, is_quote));
        let value = text.skip_blanks(text.skip(operator, 2, |byte| b":=>".contains(&byte)));
        if value == operator && text.before(field) != b'-' {
            return None;
        }
        if is_value {
            return quoted_or_bare(text, value);
        }
        position =
            quoted(text, value).map_or_else(|| text.line_around(field).end, |aside| end_of(&aside));
    }
    None
}

fn without_namespace(text: &[u8], field: usize) -> usize {
    const ANDROID: &[u8] = b"android:";
    field
        + if text.tail(field).starts_with(ANDROID) {
            ANDROID.len()
        } else {
            0
        }
}

/// The end of the tag whose remaining attributes, at most three, start at `position`.
pub(super) fn tag_end(text: &[u8], mut position: usize) -> Option<usize> {
    for _ in 0..3 {
        let operator = text.skip(position, 32, |byte| {
            is_word_byte(byte) || b":-".contains(&byte)
        });
        let value = (text.at(operator) == b'=').then(|| quoted(text, operator + 1))??;
        position = text.skip_blanks(end_of(&value));
        if text.at(position) == b'>' {
            return Some(position + 1);
        }
    }
    None
}

/// `{"value": "...", "name": "TOKEN"}`, for the quoted name at `name`.
pub(super) fn value_before(text: &[u8], name: usize) -> Option<Literal> {
    let field = text[..text.skip_back(name.checked_sub(1)?, 4, |byte| byte == b' ')]
        .strip_suffix(b"\":")?;
    if !field.ends_with_folded("name") && !field.ends_with_folded("key") {
        return None;
    }
    let object = text.skip_back(field.len(), MAX_OBJECT, |byte| byte != b'{' && byte != b'}');
    (text.before(object) == b'{').then(|| value_after(field, object))?
}
