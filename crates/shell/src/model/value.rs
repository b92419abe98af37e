//! Words and streams are plain strings, in which reserved characters stand for what is not known.
//!
//! Each secret has a character of its own, so it is followed through joining, splitting and `eval` for free.

/// Text that cannot be known without running the command.
pub const UNKNOWN: char = '\u{fffc}';
/// The gap between the items of an array, which splits a word even inside quotes.
pub(crate) const ITEM_GAP: char = '\u{1f}';

/// Stands in what `git diff` prints, so that `git apply` can tell where its patch comes from.
pub(crate) const GIT_DIFF: char = '\u{fffb}';
/// A private-use plane, whose characters all start with the same byte in UTF-8.
const FIRST_MARK: u32 = 0xf_0000;
const MARK_LEAD_BYTE: u8 = 0xf3;
pub(super) const MAX_MARKS: usize = 0xfffe;

pub(crate) fn unknown() -> String {
    UNKNOWN.to_string()
}

pub(super) fn mark(index: usize) -> char {
    char::from_u32(FIRST_MARK + index as u32).unwrap_or(UNKNOWN)
}

pub(super) fn mark_index(character: char) -> Option<usize> {
    (character as u32)
        .checked_sub(FIRST_MARK)
        .map(|index| index as usize)
        .filter(|index| *index < MAX_MARKS)
}

/// The secrets in `text`.
pub(crate) fn marks(text: &str) -> impl Iterator<Item = char> {
    let leads = text
        .bytes()
        .enumerate()
        .filter(|(_, byte)| *byte == MARK_LEAD_BYTE);
    leads
        .filter_map(|(at, _)| text[at..].chars().next())
        .filter(|character| mark_index(*character).is_some())
}

pub(crate) fn has_secret(text: &str) -> bool {
    text.as_bytes().contains(&MARK_LEAD_BYTE) && marks(text).next().is_some()
}

/// What is left of `text` after a change that we cannot follow: its secrets.
pub(crate) fn scrambled(text: &str) -> String {
    marks(text).chain([UNKNOWN]).collect()
}

pub fn is_known(text: &str) -> bool {
    !text.contains(UNKNOWN) && !has_secret(text)
}

pub fn base_name(path: &str) -> &str {
    path.trim_end_matches('/')
        .rsplit('/')
        .next()
        .unwrap_or_default()
}

/// At most the first `length` bytes.
pub fn start_of(text: &str, length: usize) -> &str {
    &text[..text.floor_char_boundary(length)]
}
