//! Values in sentences: "the admin password for staging is ...", "use ... as the token".

use super::literal::{Literal, bare, end_of, quoted, quoted_or_bare};
use super::name::is_other_thing;
use crate::bytes::{Bytes, is_blank, is_quote};
use crate::word_list::WordList;

const MAX_WORDS: usize = 9;
/// The value comes straight after one of these.
static LINKS: WordList = WordList::new(
    "is was are be to as now currently still just remains becomes stays reads ist est es \
    - = -> => \u{2014} \u{2013} \u{2192}",
);
/// Any other word after the name makes it the name of something else: "password reset", "token bucket".
static OPENERS: WordList = WordList::new(
    "for of on in at from has have had got should must will set changed rotated updated used that \
    which we i you they he she here there below value",
);
static SCHEMES: WordList = WordList::new(
    "bearer basic token apikey api-key key bot oauth ssws splunk geniekey klaviyo-api-key \
    deepl-auth-key zoho-oauthtoken sharedkey jwt",
);

/// The word before the credentials in an Authorization header.
pub(super) fn is_scheme(word: &[u8]) -> bool {
    SCHEMES.has(word)
}

/// What follows each linking word in the rest of the sentence that continues at `position`.
pub(super) fn value_in_sentence(text: &[u8], mut position: usize) -> Vec<Literal> {
    let mut values = Vec::new();
    for count in 0..MAX_WORDS {
        let end = text.skip(position, 64, |byte| !byte.is_ascii_whitespace());
        let Some(word) = text.get(position..end).filter(|word| !word.is_empty()) else {
            break;
        };
        let unmarked = word.strip_suffix(b"**").unwrap_or(word);
        let label = unmarked.strip_suffix(b":");
        let core = label.unwrap_or(unmarked);
        if count == 0 && !LINKS.has(core) && !OPENERS.has(core) && word[0] != b'(' {
            break;
        }
        position = text.skip_blanks(end);
        // "The token for commit X: ..." and "The key is in file: ..." give something else.
        if label.is_some_and(|label| {
            !is_other_thing(label) || label.is_one_of("user account database site app")
        }) || LINKS.has(core)
        {
            values.extend(emphasised(text, position));
        } else if core.ends_with(b".")
            || core.ends_with(b";")
            || core.is_one_of("commit hash id sha fingerprint")
        {
            break;
        }
    }
    values
}

/// The value in "use VALUE as the admin password", for the name at `name`.
pub(super) fn value_before(text: &[u8], name: usize) -> Option<Literal> {
    let word_before = |position: usize| {
        let end = text.skip_back(position, 1, is_blank);
        (end < position).then(|| text.skip_back(end, 256, |byte| !byte.is_ascii_whitespace())..end)
    };
    let mut word = word_before(name)?;
    for _ in 0..4 {
        let earlier = word_before(word.start)?;
        if matches!(&text[word.clone()], b"the" | b"our" | b"its")
            && matches!(&text[earlier.clone()], b"as" | b"is")
        {
            return emphasised(text, word_before(earlier.start)?.start);
        }
        if &text[word.clone()] == b"as" && word.end + 1 == name {
            return emphasised(text, earlier.start);
        }
        word = earlier;
    }
    None
}

/// The password in "admin / PASSWORD".
pub(super) fn second_of_pair(text: &[u8], first: &Literal) -> Option<Literal> {
    let after = end_of(first);
    text.tail(after)
        .starts_with(b" / ")
        .then(|| emphasised(text, after + 3))
        .flatten()
}

/// A word of a sentence or a table, which Markdown may have put in bold or in code marks.
pub(super) fn emphasised(text: &[u8], position: usize) -> Option<Literal> {
    if !text.tail(position).starts_with(b"**") {
        return quoted_or_bare(text, position).map(Literal::loose);
    }
    if is_quote(text.at(position + 2)) {
        return quoted(text, position + 2).map(Literal::loose);
    }
    let mut value = bare(text, position + 2)?;
    value.range.end -= if text[value.range.clone()].ends_with(b"**") {
        2
    } else {
        0
    };
    Some(value.loose())
}
