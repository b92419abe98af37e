//! A name, an operator or a blank, and a value: `password = "..."`, `--token ...`, `key: old -> new`.

use super::literal::{
    self, Literal, bare, closes_string, emphasised, quoted, quoted_or_bare, wrapped,
};
use super::{Site, collection};
use crate::bytes::{Bytes, is_blank, is_line_end, is_word_byte};
use crate::vocabulary::List;

/// Longest first, so that `:=` is not taken for `:`. The last are Chinese, Japanese and Korean.
const OPERATORS: [&str; 24] = [
    "===", "!==", "||=", "::=", "==", "!=", "=>", ":=", "?=", "+=", "<-", "->", ":-", "=", ":",
    "：", "是：", "为：", "是:", "为:", "是", "为", "は", "는",
];
/// A string after one of these stands in for what comes before it, or replaces it.
const ALTERNATIVES: [&str; 11] = [
    "|", "??", " or", "?:", " ?", " else", "default(", "default=", "default:", "_or(", "orelse(",
];
const ARROWS: [&str; 3] = [" ->", " =>", " \u{2192}"];
const MAX_EXPRESSION: usize = 200;

/// Returns whether an operator follows the name.
pub(super) fn read(site: &Site, values: &mut Vec<Literal>) -> bool {
    let Some(after_operator) = operator_end(site) else {
        values.extend(after_blank(site));
        return false;
    };
    let text = site.text;
    let position = text.skip_blanks(after_operator);
    if site.is_quoted() || !closes_string(text, position) {
        value_at(site, after_operator, values);
        collection::read(site, position, values);
    }
    true
}

/// Past the operator, and past any type or note that stands before it.
pub(super) fn operator_end(site: &Site) -> Option<usize> {
    let (text, end) = (site.text, site.end());
    let position = text.skip_blanks(end);
    let rest = text.tail(position);
    match rest {
        [b':', b':', next, ..] if *next != b'=' => return None,
        // Markdown: **Password:** value
        [b':', b'*', b'*', b' ', ..] => return Some(position + 3),
        [b'.', b'.', b'.', b'.', ..] => return Some(text.skip(position, 200, |byte| byte == b'.')),
        // PHP's serialised strings.
        [b';', b's', b':', ..] => return Some(text.skip(position + 3, 5, |byte| byte != b'"')),
        [b'{', b' ', b'g', b'e', b't', b';', ..] => {
            return after_type(text, text.skip(position, 40, |byte| byte != b'}') + 1);
        }
        _ => {}
    }
    if b",)(".contains(&rest.at(0)) && position == end {
        return None;
    }
    let is_next = |operator: &&&str| {
        operator.as_bytes()[0] == rest.at(0) && rest.starts_with(operator.as_bytes())
    };
    match OPERATORS.iter().find(is_next) {
        Some(&":") => Some(after_type(text, position + 1).unwrap_or(position + 1)),
        Some(operator) => Some(position + operator.len()),
        None if position > end => after_type(text, position).or_else(|| after_note(text, position)),
        None => None,
    }
}

/// Past the `=` of `key: &'static str =`, or Go's `key string =`.
fn after_type(text: &[u8], start: usize) -> Option<usize> {
    const LIFETIME: &[u8] = b" &'static";
    let is_type = |byte: u8| is_word_byte(byte) || b" &<>[]|?.;".contains(&byte);
    let lifetime = if text.tail(start).starts_with(LIFETIME) {
        LIFETIME.len()
    } else {
        0
    };
    let end = text.skip(start + lifetime, 48, is_type);
    let value = text.skip_blanks(end + 1);
    let is_declaration = text.at(end) == b'=' && is_blank(text.before(end));
    let has_literal = || b"[{&".contains(&text.at(value)) || wrapped(text, value).is_some();
    (is_declaration && has_literal()).then_some(end + 1)
}

/// Past the colon of `Unseal Key 1:` or `Password (staging):`.
fn after_note(text: &[u8], start: usize) -> Option<usize> {
    let end = match text.at(start) {
        b'(' => text.skip(start, 40, |byte| byte != b')' && !is_line_end(byte)) + 1,
        _ => text.skip(start, 3, |byte| byte.is_ascii_digit() || byte == b'#'),
    };
    text.tail(end).starts_with(b": ").then_some(end + 1)
}

/// What is written after an operator.
pub(super) fn value_at(site: &Site, after_operator: usize, values: &mut Vec<Literal>) {
    let text = site.text;
    let position = text.skip_blanks(after_operator);
    let marker_end = text.skip(position, 2, |byte| b"|>-+\\".contains(&byte));
    if is_line_end(text.at(marker_end)) {
        return values.extend(on_next_line(
            text,
            marker_end,
            text.before(after_operator) == b':',
        ));
    }
    match wrapped(text, position).or_else(|| literal::long_bracket(text, position)) {
        Some(string) => values.push(string),
        None => bare_words(text, position, values),
    }
    if !site.origin.is_code {
        values.extend(
            setting_value(text, after_operator).and_then(|start| literal::whole(text, start)),
        );
    }
    alternatives(text, position, values);
}

/// Where the value starts if only a name stands before the operator, as in a `.properties` or `.env` file.
fn setting_value(text: &[u8], after_operator: usize) -> Option<usize> {
    // In `password==x` and `password=>x`, the second sign starts the value.
    let is_glued = text.before(after_operator - 1) == b'=' && !is_blank(text.at(after_operator));
    let operator = after_operator - 1 - usize::from(is_glued);
    let start = text.skip_back(operator, MAX_EXPRESSION, |byte| {
        !matches!(
            byte,
            b'\r' | b'\n' | b'"' | b'\'' | b'`' | b'(' | b'{' | b',' | b';' | b'='
        )
    });
    let is_alone = is_line_end(text.before(start));
    is_alone.then(|| text.skip_blanks(operator + 1))
}

/// A bare value, and what may follow it: `Bearer TOKEN`, `admin / PASSWORD`.
fn bare_words(text: &[u8], position: usize, values: &mut Vec<Literal>) {
    let is_bold = text.tail(position).starts_with(b"**");
    let Some(first) = (if is_bold {
        emphasised(text, position)
    } else {
        bare(text, position)
    }) else {
        return;
    };
    let next = text.skip_blanks(first.range.end);
    if List::Scheme.has(&text[first.range.clone()]) {
        return values.extend(bare(text, next));
    }
    if text.tail(first.end()).starts_with(b" / ") {
        values.extend(emphasised(text, first.end() + 3));
    }
    let has_more_words = next > first.range.end && text.at(next).is_ascii_lowercase();
    let is_sentence = has_more_words && is_blank(text.before(position));
    values.push(if is_sentence { first.loose() } else { first });
}

/// The fallbacks, branches and new values in the expression at `start`.
fn alternatives(text: &[u8], start: usize, values: &mut Vec<Literal>) {
    let (mut position, mut depth) = (start, 0usize);
    while position < start + MAX_EXPRESSION {
        let before = || text[start..position].trim_ascii_end();
        let follows = |marks: &[&str]| marks.iter().any(|mark| before().ends_with_folded(mark));
        match text.at(position) {
            b'\r' | b'\n' => return,
            b',' | b';' | b')' | b']' | b'}' if depth == 0 => return,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            b' ' if depth == 0
                && matches!(text.before(position), b'>' | 0x92)
                && follows(&ARROWS) =>
            {
                values.extend(quoted_or_bare(text, position + 1).map(Literal::loose))
            }
            b'"' | b'\'' | b'`' => {
                let Some(string) = quoted(text, position) else {
                    return;
                };
                let is_other_branch = follows(&[" :"]) && before().holds(" ? ");
                let is_default =
                    depth == 1 && follows(&["\",", "',"]) && before().holds_folded("env");
                let is_alternative = is_other_branch || is_default || follows(&ALTERNATIVES);
                position = string.range.end;
                values.extend(is_alternative.then(|| string.loose()));
            }
            _ => {}
        }
        position += 1;
    }
}

/// A wrapped declaration, a YAML block scalar, or a fenced block in a note.
fn on_next_line(text: &[u8], line_end: usize, is_after_colon: bool) -> Option<Literal> {
    let skip_space = |from| text.skip(from, 128, |byte| byte.is_ascii_whitespace());
    let mut position = skip_space(line_end);
    if text.tail(position).starts_with(b"```") {
        position = skip_space(text.line_around(position).end);
    }
    let string = wrapped(text, position);
    let is_string = string.is_some();
    let value = string.or_else(|| bare(text, position).filter(|_| is_after_colon))?;
    let after = text.skip(value.end(), if is_string { 3 } else { 0 }, |byte| {
        b"),;".contains(&byte)
    });
    let is_alone = is_line_end(text.at(text.skip_blanks(after)));
    let is_next_setting = !is_string && literal::is_setting(&text[value.range.clone()]);
    (is_alone && !is_next_setting).then(|| value.loose())
}

/// `--password VALUE`, `ENV TOKEN VALUE`, `PASSWORD 'VALUE'`.
fn after_blank(site: &Site) -> Option<Literal> {
    let (text, end) = (site.text, site.end());
    let mut position = text.skip_blanks(end);
    if position == end || text.at(position) == b'-' || closes_string(text, position) {
        return None;
    }
    if text[site.name.start] == b'-' {
        return quoted_or_bare(text, position);
    }
    // Cisco's way of saying that what follows is not encrypted.
    if text.tail(position).starts_with(b"0 ") {
        position += 2;
    } else if super::cells::is_gap(text, end) && !site.origin.is_code {
        // What a wide gap leads to depends on its column's heading.
        return quoted(text, position).map(Literal::loose);
    }
    if let Some(value) = directives_value(site, position) {
        return Some(value);
    }
    // A folder may be called `auth` or `token`.
    let ends_a_path =
        text.before(site.name.start) == b'/' && !site.word().ends_with_folded("password");
    emphasised(text, position).map(|value| if ends_a_path { value.remote() } else { value })
}

/// The value in a line such as nginx's `fastcgi_param DB_PASSWORD VALUE;`.
fn directives_value(site: &Site, position: usize) -> Option<Literal> {
    let text = site.text;
    if site.origin.is_code || site.word().iter().any(u8::is_ascii_lowercase) {
        return None;
    }
    let value = quoted_or_bare(text, position)?;
    let ends_directive = text.at(value.end()) == b';' && is_line_end(text.at(value.end() + 1));
    let before =
        text[text.line_around(position).start.min(site.name.start)..site.name.start].trim_ascii();
    let is_one_word =
        !before.is_empty() && before.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'_'));
    (ends_directive && is_one_word).then_some(value)
}
