//! Secrets that a function takes by position: `connect(host, user, "X")`, `jwt.sign(claims, "X")`.

use std::ops::Range;

use crate::bytes::{Bytes, is_quote, is_word_byte, last_word};
use crate::named::literal::{Literal, Tie, end_of, quoted};
use crate::named::{holds_jumbled_run, is_password, is_secret_value};
use crate::tables::{GENERIC_API_KEY, GENERIC_PASSWORD};
use crate::{Confidence, Finding, Origin};

const MAX_ARGUMENT: usize = 200;
/// How the name of a function that takes a key ends, and the key's place among its arguments.
const KEYED: [(&str, usize); 7] = [
    ("jwt.sign", 1),
    ("jwt.verify", 1),
    ("jwt.encode", 1),
    ("jwt.decode", 1),
    ("fernet", 0),
    ("cookieparser", 0),
    ("cookiestore", 0),
];

/// `callee` is followed by a bracket. A key is looked for only `near_run`, as the prefilter sees no other.
pub(crate) fn inspect(
    text: &[u8],
    origin: Origin,
    callee: Range<usize>,
    near_run: bool,
) -> Option<Finding> {
    let argument = |place: usize| {
        let start = (0..place).try_fold(callee.end + 1, |start, _| next_argument(text, start))?;
        Some(text.skip(start, MAX_ARGUMENT, |byte| byte.is_ascii_whitespace()))
    };
    let name = &text[callee.clone()];
    if let Some((_, place)) = KEYED
        .iter()
        .find(|(ending, _)| near_run && name.ends_with_folded(ending))
    {
        let key = whole_string(text, argument(*place)?)?.range;
        return (holds_jumbled_run(text, &key, callee.start)
            && is_secret_value(&text[key.clone()], origin))
        .then(|| Finding::builtin(GENERIC_API_KEY, Confidence::Likely, text, key));
    }
    let place = match last_word(name) {
        _ if !text[callee.end - 1].is_ascii_alphabetic() => return None,
        word if word.is_one_of("login") => 1,
        // After the host and the user, and perhaps a port between them.
        word if word.is_one_of("connect connection") => {
            2 + usize::from(text.at(argument(1)?).is_ascii_digit())
        }
        _ => return None,
    };
    let password = whole_string(text, argument(place)?)?.range;
    is_password(&text[password.clone()], Tie::Loose, origin)
        .then(|| Finding::builtin(GENERIC_PASSWORD, Confidence::Likely, text, password))
}

/// Just past the comma that ends the argument at `start`.
fn next_argument(text: &[u8], start: usize) -> Option<usize> {
    let (mut position, mut depth) = (start, 0usize);
    while position < text.len().min(start + MAX_ARGUMENT) {
        match text[position] {
            b',' if depth == 0 => return Some(position + 1),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            byte if is_quote(byte) => position = end_of(&quoted(text, position)?) - 1,
            _ => {}
        }
        position += 1;
    }
    None
}

/// A string that is all of its argument, but for a conversion such as `[]byte(...)`.
fn whole_string(text: &[u8], start: usize) -> Option<Literal> {
    let bracket = text.skip(start, 8, |byte| is_word_byte(byte) || b"[]".contains(&byte));
    let is_converted = text.at(bracket) == b'(' && text[start..bracket].is_one_of("[]byte bytes");
    let string = quoted(text, if is_converted { bracket + 1 } else { start })?;
    let next = text.skip(end_of(&string), MAX_ARGUMENT, |byte| {
        byte.is_ascii_whitespace()
    });
    b",)".contains(&text.at(next)).then_some(string)
}
