//! Reading what people and agents write: frontmatter, Markdown, sentences, words and phrases.

pub(crate) mod claim;
mod document;
mod frontmatter;
pub(crate) mod hidden;
pub(crate) mod lexicon;
mod phrase;
mod quotation;
mod sentence;
pub(crate) mod tense;
pub(crate) mod wording;
pub(crate) mod words;

use jiff::civil::Date;

pub use document::Document;
pub use frontmatter::Frontmatter;
pub(crate) use hidden::visible;
pub(crate) use phrase::{Token, terms_among};
pub use sentence::Sentence;
pub(crate) use sentence::{Label, Role};

/// A file of memory, a spec or a manifest, as [`decode`] gives it.
pub(crate) fn read(path: &std::path::Path) -> std::io::Result<String> {
    const MAX_BYTES: u64 = 8 << 20;
    hookward_base::files::read_regular(path, MAX_BYTES).map(|bytes| decode(&bytes))
}

/// `path` as it must be written in a Markdown link.
pub(crate) fn link_destination(path: &str) -> String {
    let escape = |c: char| match " %#?\"()<>:".contains(c) || c.is_ascii_control() {
        true => format!("%{:02X}", c as u8),
        false => c.to_string(),
    };
    path.chars().map(escape).collect()
}

/// A file's bytes as text with `\n` line ends and no byte order mark. Invalid bytes become U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> String {
    normalise(&hookward_base::text::decode(bytes))
}

pub(crate) fn normalise(text: &str) -> String {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.to_owned()
    }
}

/// `text` cut to `limit` characters, with an ellipsis if it was longer.
pub(crate) fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

/// Whether `word` is one of the space-separated words of `list`, whatever its ASCII case.
///
/// Word lists are single strings because a table of pointers must be relocated each time a hook starts.
pub(crate) fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace()
        .any(|listed| listed.eq_ignore_ascii_case(word))
}

/// The first date of the form `2026-01-31` in `text`.
pub(crate) fn find_date(text: &str) -> Option<Date> {
    text.match_indices('-').find_map(|(dash, _)| {
        let candidate = text.get(dash.checked_sub(4)?..dash + 6)?;
        (candidate.as_bytes()[7] == b'-').then(|| candidate.parse().ok())?
    })
}

/// The day, in UTC, of a time in seconds since 1970.
pub(crate) fn day_at(seconds: i64) -> Date {
    day_of(jiff::Timestamp::from_second(seconds).unwrap_or_default())
}

/// In UTC.
pub(crate) fn day_of(time: jiff::Timestamp) -> Date {
    jiff::tz::Offset::UTC.to_datetime(time).date()
}

pub(crate) fn days_between(earlier: Date, later: Date) -> i64 {
    earlier.duration_until(later).as_hours() / 24
}

/// Turns byte offsets into line numbers, which start at 1.
pub(crate) struct Lines(Vec<usize>);

impl Lines {
    pub(crate) fn of(text: &str) -> Self {
        Self(text.match_indices('\n').map(|(offset, _)| offset).collect())
    }

    pub(crate) fn at(&self, offset: usize) -> usize {
        self.0.partition_point(|end| *end < offset) + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_reads_the_same() {
        let wide: Vec<u8> = "\u{feff}é\r\nb"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for bytes in [
            "é\nb".as_bytes(),
            "\u{feff}é\r\nb".as_bytes(),
            "é\rb".as_bytes(),
            &wide,
        ] {
            assert_eq!(decode(bytes), "é\nb");
        }
    }

    #[test]
    fn only_real_dates_are_found() {
        assert_eq!(
            find_date("plan_2026-02-03_b").unwrap().to_string(),
            "2026-02-03"
        );
        assert_eq!(find_date("é-é 2026-13-40 a-b"), None);
    }
}
