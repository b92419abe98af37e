//! The forms in which a value may turn up, besides the one in which it was written.

use percent_encoding::percent_decode;

use crate::named::variable::mentions_secret;

/// A value as written, and as the programs that load it may read it.
pub(super) fn readings(assigned: &str) -> Vec<String> {
    let mut values = vec![assigned.to_owned()];
    // Some loaders take any "#" for the start of a comment.
    values.extend(
        assigned
            .split_once('#')
            .map(|(before, _)| before.to_owned()),
    );
    if assigned.contains('\\') {
        values.push(
            assigned
                .replace("\\n", "\n")
                .replace("\\\"", "\"")
                .replace("\\$", "$")
                .replace("\\\\", "\\"),
        );
    }
    values
}

/// What may be the password inside a URL or connection string, as written and as the server gets it.
pub(super) fn inner_values(assigned: &str) -> Vec<String> {
    if memchr::memchr2(b'@', b'=', assigned.as_bytes()).is_none() {
        return Vec::new();
    }
    let user_info = assigned
        .rsplit_once('@')
        .map(|(before, _)| before.split_once("://").map_or(before, |(_, rest)| rest));
    let fields = assigned
        .split([';', '&', '?'])
        .filter_map(|field| field.split_once('='));
    let named = fields
        .filter(|(name, _)| mentions_secret(name))
        .map(|(_, value)| value);
    let written = user_info
        .and_then(|info| Some(info.split_once(':')?.1))
        .into_iter()
        .chain(named);
    let mut values: Vec<String> = written
        .flat_map(|value| [value.to_owned(), percent_decoded(value.as_bytes())])
        .collect();
    values.dedup();
    values
}

pub(super) fn percent_decoded(encoded: &[u8]) -> String {
    percent_decode(encoded).decode_utf8_lossy().into_owned()
}
