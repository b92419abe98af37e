//! The report formats that other programs read. In each, other people's text stays text.

pub mod csv;
pub mod junit;
pub mod sarif;

use crate::text::{inert, printable};

/// As `printable`, but line breaks and tabs stay.
fn printable_lines(text: &str) -> String {
    let part = |part: &str| match part.strip_suffix(['\n', '\t']) {
        Some(start) => format!("{}{}", printable(start), &part[start.len()..]),
        None => printable(part).into_owned(),
    };
    inert(
        &text
            .split_inclusive(['\n', '\t'])
            .map(part)
            .collect::<String>(),
    )
}

/// Reads a report. serde's own message may quote a secret, so the error gives only the place.
pub fn parse_json<T: serde::de::DeserializeOwned>(json: &str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|error| match error.is_data() {
        true => "it is JSON of another shape".into(),
        false => format!("line {} is not JSON", error.line()),
    })
}
