//! Calls and comparisons in which a name and a literal meet: `setPassword("...")`, `put(PASSWORD, "...")`,
//! `"...".equals(password)`, `env("TOKEN") or "..."`.

use super::literal::{Literal, open_bracket, quoted, wrapped};
use super::{Site, collection};
use crate::bytes::{Bytes, is_name_byte, is_quote, is_word_byte, last_word, words};
use crate::vocabulary::List;

const FALLBACKS: [&str; 4] = ["||", "??", "?:", "or "];
/// A string before one of these is compared with the name after it.
const COMPARISONS: [&str; 8] = [
    "===",
    "!==",
    "==",
    "!=",
    ".equals(",
    ".equalsignorecase(",
    ".compareto(",
    ".contentequals(",
];
const MAX_ARGUMENT: usize = 200;

pub(super) fn read(site: &Site, values: &mut Vec<Literal>) {
    let (text, end) = (site.text, site.end());
    let position = text.skip_blanks(end);
    let rest = text.tail(position);
    if let Some(fallback) = FALLBACKS
        .iter()
        .find(|fallback| rest.starts_with(fallback.as_bytes()))
    {
        values.extend(quoted(text, text.skip_blanks(position + fallback.len())));
    }
    match text.at(position) {
        b'(' if position == site.name.end => collection::items(site, position + 1, values),
        b'.' if end > site.name.end => values.extend(method_argument(site, position + 1)),
        // Ruby: ENV.fetch("TOKEN") { "..." }
        b'{' if text.before(end) == b')' => {
            values.extend(quoted(text, text.skip_blanks(position + 1)).map(Literal::loose))
        }
        b',' => values.extend(next_argument(site, position + 1)),
        _ => {}
    }
    values.extend(compared_before(site));
}

/// `var("TOKEN").unwrap_or("...")`, `getByLabel("Password").fill("...")`.
fn method_argument(site: &Site, method: usize) -> Option<Literal> {
    let text = site.text;
    let method_end = text.skip(method, 32, is_word_byte);
    // After a variable, as in `createHmac("sha256", secret).update(...)`, only a fallback stands for it.
    let is_fallback =
        || words(&text[method..method_end]).any(|word| word.is_one_of("or default equals"));
    let takes_the_value = text.at(method_end) == b'(' && (site.is_quoted() || is_fallback());
    let argument = text.skip(method_end + 1, 4, |byte| b"|_ ".contains(&byte));
    takes_the_value
        .then(|| quoted(text, argument))?
        .map(Literal::loose)
}

fn next_argument(site: &Site, after_comma: usize) -> Option<Literal> {
    let text = site.text;
    let start = text.skip(after_comma, 128, |byte| byte.is_ascii_whitespace());
    let value = wrapped(text, start).filter(|value| text.at(value.end()) != b':')?;
    if is_paired(text, site.name.start) || is_paired(text, after_comma) {
        return Some(value);
    }
    // A string, a symbol, or the atom that starts an Erlang tuple.
    let is_a_key = site.is_quoted() || b":{".contains(&text.before(site.name.start));
    let is_constant = || !last_word(site.word()).iter().any(u8::is_ascii_lowercase);
    if is_a_key {
        Some(value.loose())
    } else {
        is_constant().then(|| value.remote())
    }
}

/// Whether `position` is among the arguments of a function that pairs a name with a value.
pub(crate) fn is_paired(text: &[u8], position: usize) -> bool {
    let bracket = open_bracket(text, position.saturating_sub(MAX_ARGUMENT), position);
    bracket
        .filter(|bracket| text[*bracket] == b'(')
        .is_some_and(|bracket| {
            words(&text[text.skip_back(bracket, 48, is_word_byte)..bracket])
                .any(|word| List::Pairing.has(word))
        })
}

/// `"..." == password`, `"...".equals(password)`, `hash_equals("...", $password)`.
fn compared_before(site: &Site) -> Option<Literal> {
    let text = site.text;
    let operand = text.skip_back(site.name.start, 32, |byte| {
        is_name_byte(byte) || b"$@".contains(&byte)
    });
    let before = text[..operand].trim_ascii_end();
    let operator = match before.last()? {
        b',' if text.at(site.name.end) == b')' => ",",
        b'=' | b'(' => COMPARISONS
            .iter()
            .find(|operator| before.ends_with_folded(operator))?,
        _ => return None,
    };
    let closing = before[..before.len() - operator.len()]
        .trim_ascii_end()
        .len()
        .checked_sub(1)?;
    let quote = Some(text[closing]).filter(|quote| is_quote(*quote))?;
    let opening = text
        .skip_back(closing, MAX_ARGUMENT, |byte| byte != quote)
        .checked_sub(1)?;
    let callee = &text[text.skip_back(opening.saturating_sub(1), 48, is_word_byte)..opening];
    let compares = || {
        callee.ends_with(b"(")
            && ["cmp", "equal", "compare"]
                .iter()
                .any(|word| callee.holds_folded(word))
    };
    (operator != "," || compares())
        .then(|| quoted(text, opening))?
        .map(Literal::loose)
}

/// The start of the argument at `index`, in a list that starts at `start`.
pub(crate) fn argument(text: &[u8], start: usize, index: usize) -> Option<usize> {
    let start = (0..index).try_fold(start, |start, _| {
        Some(argument_end(text, start).filter(|end| text[*end] == b',')? + 1)
    })?;
    Some(text.skip(start, MAX_ARGUMENT, |byte| byte.is_ascii_whitespace()))
}

/// The comma or bracket that ends the argument at `start`.
pub(super) fn argument_end(text: &[u8], start: usize) -> Option<usize> {
    let (mut position, mut depth) = (start, 0usize);
    for _ in 0..MAX_ARGUMENT {
        match *text.get(position)? {
            b',' | b')' | b']' | b'}' if depth == 0 => return Some(position),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth -= 1,
            byte if is_quote(byte) => position = quoted(text, position)?.range.end,
            _ => {}
        }
        position += 1;
    }
    None
}
