//! The report formats that other programs read. In each, other people's text stays text.

pub(crate) mod csv;
pub(crate) mod junit;
pub(crate) mod sarif;

use hookward_base::text::printable;

/// As `printable`, but line breaks and tabs stay.
fn printable_lines(text: &str) -> String {
    let part = |part: &str| match part.strip_suffix(['\n', '\t']) {
        Some(start) => format!("{}{}", printable(start), &part[start.len()..]),
        None => printable(part).into_owned(),
    };
    text.split_inclusive(['\n', '\t']).map(part).collect()
}
