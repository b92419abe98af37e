//! A private key is seen in many shapes: on one line or many, with line numbers, or only in part.

use std::ops::Range;

/// A shorter run of base64 is a word of the key's heading, or a line number.
const SHORTEST_LINE: usize = 32;
/// PEM and PGP files have lines of the first width, and OpenSSH's of the second.
const LINE_WIDTHS: [usize; 2] = [64, 70];
/// This much of a body reaches past what all keys of one type share.
const DISTINCT_START: usize = 128;
/// These characters of a body are on its second line at any usual width.
const WITHIN_A_LINE: Range<usize> = 76..DISTINCT_START;

/// The base64 of a key, without line breaks.
pub(super) struct KeyBody(String);

impl KeyBody {
    /// `None` for a value that is not a long key.
    pub(super) fn of(value: &[u8]) -> Option<Self> {
        let text = str::from_utf8(value).ok()?.replace(r"\n", "\n");
        let is_base64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
        let body: String = text
            .split(|c| !is_base64(c))
            .filter(|run| run.len() >= SHORTEST_LINE)
            .collect();
        let is_key = text.contains('\n') || body == text;
        (is_key && body.len() >= DISTINCT_START).then_some(Self(body))
    }

    /// What is the same in every copy of this key, and in no other key. A diff puts a `+` before each line.
    pub(super) fn identity(&self) -> Vec<u8> {
        self.0
            .bytes()
            .filter(|byte| *byte != b'+')
            .take(DISTINCT_START)
            .collect()
    }

    /// A text to search a file's lines for.
    pub(super) fn sample(&self) -> &str {
        &self.0[WITHIN_A_LINE]
    }

    /// The lines that it may have been written in.
    pub(super) fn lines(&self) -> impl Iterator<Item = &[u8]> {
        let lines = LINE_WIDTHS
            .into_iter()
            .flat_map(|width| self.0.as_bytes().chunks(width));
        lines.filter(|line| line.len() >= SHORTEST_LINE)
    }
}
