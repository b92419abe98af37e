//! A wallet's recovery phrase under the name "mnemonic": twelve to twenty-four short words.

use std::collections::BTreeSet;

use crate::bytes::{Bytes, is_quote};
use crate::reason::Reason;
use crate::tables::GENERIC_PASSWORD;
use crate::verdict::Verdict;
use crate::{Confidence, Finding, Origin};

const MAX_PHRASE: usize = 24 * 9;
/// Few sentences go without these, and the standard English word list has none.
const GRAMMAR: &str = "the and for are was with from not your here words";

/// `name_end` is the end of a name whose last word is "mnemonic".
pub(crate) fn inspect(text: &[u8], origin: Origin, name_end: usize) -> Option<Verdict> {
    let start = text.skip(name_end, 8, |byte| {
        is_quote(byte) || b" :=(*".contains(&byte)
    });
    let end = text.skip(start, MAX_PHRASE, |byte| {
        byte.is_ascii_lowercase() || byte == b' '
    });
    let phrase = text.trimmed(start..end);
    let words: Vec<&[u8]> = text[phrase.clone()].split(|byte| *byte == b' ').collect();
    // Tools publish phrases for tests that repeat one word.
    let is_phrase = matches!(words.len(), 12 | 15 | 18 | 21 | 24)
        && words
            .iter()
            .all(|word| (3..=8).contains(&word.len()) && !word.is_one_of(GRAMMAR))
        && BTreeSet::from_iter(&words).len() + 2 >= words.len();
    is_phrase.then(|| match origin.tolerates_passwords {
        true => Err(Reason::InATest.at(phrase)),
        false => Ok(Finding::builtin(
            GENERIC_PASSWORD,
            Confidence::Likely,
            text,
            phrase,
        )),
    })
}
