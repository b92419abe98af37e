//! Keys that are public by design, in the settings that show them to be.

use std::ops::Range;

use super::evidence::block_name;
use crate::bytes::{Bytes, is_name_byte, is_word_byte, line_before, words};
use crate::named::MAX_NAME;
use crate::named::read::literal::open_bracket;
use crate::vocabulary::List;

/// How far from a key its setting is read.
const REACH: usize = 600;
/// A point on the P-256 curve in base64, which is what a VAPID public key is.
const CURVE_POINT: usize = 87;

/// Whether the key at `value` is one that every visitor of a site, or user of an app, is given.
pub(crate) fn is_by_design(text: &[u8], value: &Range<usize>) -> bool {
    let (key, name) = (&text[value.clone()], name_before(text, value.start));
    let says = |list: &str| words(name).any(|word| word.is_one_of(list));
    if key.starts_with(b"B") && key.strip_suffix(b"=").unwrap_or(key).len() == CURVE_POINT {
        return !says("private secret");
    }
    if says("admin write secret private server master") && !name.is_one_of("writekey") {
        return false;
    }
    let setting = &text[setting_around(text, value)].to_ascii_lowercase();
    let has = |list: List| list.entries().any(|mark| setting.holds(mark));
    if key.starts_with(b"AIza") {
        let is_plain_name = name.is_one_of("apikey api_key string google_api_key");
        let is_firebase = says("firebase")
            || name == b"current_key"
            || (is_plain_name && has(List::FirebaseMark));
        return is_firebase || (name == b"key" && has(List::BrowserMark));
    }
    let is_algolia = says("algolia") || block_name(text, value.start).holds_folded("algolia");
    let is_for_search =
        says("search") || (setting.holds("indexname") && name.is_one_of("apikey api_key"));
    let is_search_key = (is_algolia && is_for_search) || (says("search") && says("only"));
    is_search_key || has(List::BrowserMark) || is_remarked_public(text, value)
}

/// The last identifier before `position`, on its line.
fn name_before(text: &[u8], position: usize) -> &[u8] {
    let end = text.skip_back(position, 32, |byte| !is_word_byte(byte) && byte != b'\n');
    &text[text.skip_back(end, MAX_NAME, is_name_byte)..end]
}

/// The brackets around `value` with what leads up to them, or else its line and those that give it meaning.
fn setting_around(text: &[u8], value: &Range<usize>) -> Range<usize> {
    let line = text.line_around(value.start);
    let (first, last) = (
        value.start.saturating_sub(REACH),
        text.len().min(value.end + REACH),
    );
    match open_bracket(text, first, value.start) {
        Some(bracket) => {
            let start = text.skip_back(bracket, 96, |byte| !b"\n;}".contains(&byte));
            start..text.skip(value.end, REACH, |byte| !b"})".contains(&byte))
        }
        // A property list and YAML have no brackets.
        None if text[line.clone()].holds("<string") || text.at(line.start) == b' ' => first..last,
        None => line,
    }
}

/// A comment on the key's line, or on the line above.
fn is_remarked_public(text: &[u8], value: &Range<usize>) -> bool {
    let line = text.line_around(value.start);
    let is_comment = |line: &&[u8]| line.starts_with(b"#") || line.starts_with(b"//");
    let above = line_before(text, &line)
        .map(|above| text[above].trim_ascii())
        .filter(is_comment);
    [above, text.get(value.end..line.end)]
        .into_iter()
        .flatten()
        .any(|remark| {
            let is_denied = words(remark).any(|word| word.is_one_of("not never unsafe isn"));
            !is_denied
                && List::PublicRemark
                    .entries()
                    .any(|phrase| remark.holds_folded(phrase))
        })
}
