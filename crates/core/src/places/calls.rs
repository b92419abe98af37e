//! Secrets that a function takes by position: `connect(host, user, "X")`, `jwt.sign(claims, "X")`.

use std::ops::Range;

use crate::Origin;
use crate::bytes::{Bytes, is_word_byte, last_word};
use crate::named::leads::holds_jumbled_run;
use crate::named::read::call::argument;
use crate::named::read::literal::{Tie, quoted};
use crate::named::{judge_password, judge_secret};
use crate::tables::{GENERIC_API_KEY, GENERIC_PASSWORD};
use crate::verdict::Verdict;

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
) -> Option<Verdict> {
    let (name, arguments) = (&text[callee.clone()], callee.end + 1);
    if let Some((_, index)) = KEYED
        .iter()
        .find(|(ending, _)| near_run && name.ends_with_folded(ending))
    {
        let key = whole_string(text, argument(text, arguments, *index)?)?;
        return holds_jumbled_run(text, &key, callee.start)
            .then(|| judge_secret(GENERIC_API_KEY, text, key, origin));
    }
    let index = match last_word(name) {
        _ if !text[callee.end - 1].is_ascii_alphabetic() => return None,
        word if word.is_one_of("login") => 1,
        // After the host and the user, and perhaps a port between them.
        word if word.is_one_of("connect connection") => {
            2 + usize::from(text.at(argument(text, arguments, 1)?).is_ascii_digit())
        }
        _ => return None,
    };
    let password = whole_string(text, argument(text, arguments, index)?)?;
    Some(judge_password(
        GENERIC_PASSWORD,
        text,
        password,
        Tie::Loose,
        origin,
    ))
}

/// For a function that is known to take a password at `index`, in the list that starts at `arguments`.
pub(crate) fn inspect_argument(
    text: &[u8],
    origin: Origin,
    arguments: usize,
    index: usize,
) -> Option<Verdict> {
    let password = whole_string(text, argument(text, arguments, index)?)?;
    Some(judge_password(
        GENERIC_PASSWORD,
        text,
        password,
        Tie::Firm,
        origin,
    ))
}

/// A string that is all of its argument, but for a conversion such as `[]byte(...)`.
fn whole_string(text: &[u8], start: usize) -> Option<Range<usize>> {
    let bracket = text.skip(start, 8, |byte| is_word_byte(byte) || b"[]".contains(&byte));
    let is_converted = text.at(bracket) == b'(' && text[start..bracket].is_one_of("[]byte bytes");
    let string = quoted(text, if is_converted { bracket + 1 } else { start })?;
    let next = text.skip(string.end(), 200, |byte| byte.is_ascii_whitespace());
    b",)".contains(&text.at(next)).then_some(string.range)
}
