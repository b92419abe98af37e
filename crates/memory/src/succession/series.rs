//! Notes whose names differ only by a date, a number or a time of day, and their order.

use jiff::Timestamp;
use jiff::civil::Date;

use crate::model::Note;
use crate::model::locate::file_stem;
use crate::text::{find_date, is_among};

/// Words that tell the checkpoints of one series apart.
const SERIES_WORDS: &str = "morning noon midday afternoon evening night am pm eod v part day week final current latest last \
    mon tue wed thu fri sat sun saturday sunday monday tuesday wednesday thursday friday jan feb mar apr may jun jul aug sep oct nov dec";
/// A number after one of these names the work, and does not count its checkpoints.
const TICKET_WORDS: &str = "issue pr mr ticket bug gh story task";

/// The last of `others` in the series of the checkpoint `note`, if it is later than `note`.
pub(crate) fn last_of_series<'a>(
    note: &Note,
    others: impl Iterator<Item = &'a Note>,
) -> Option<&'a Note> {
    let ours = note.is_checkpoint().then(|| series(note))?;
    let same_series = others.filter(|other| series(other) == ours && other.is_checkpoint());
    // Of `handoff` and `handoff_2` either may be the later one, so the files' times must agree.
    let is_numbered = |it: &Note| order(it).2.is_some();
    let is_later = |other: &&Note| {
        order(other) > order(note)
            && (is_numbered(other) == is_numbered(note)
                || order(other).0
                || other.modified > note.modified)
    };
    same_series
        .filter(is_later)
        .max_by_key(|other| order(other))
}

/// A note's file name without what tells it from its neighbours.
pub(super) fn series(note: &Note) -> Vec<&str> {
    let stem = file_stem(&note.path);
    let parts: Vec<_> = stem.split(['_', '-']).collect();
    let tickets = parts
        .windows(2)
        .filter(|pair| is_among(pair[0], TICKET_WORDS))
        .map(|pair| pair[1]);
    stem.split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty() && !is_among(word, SERIES_WORDS))
        .chain(tickets.filter(|number| number.parse::<u32>().is_ok() && find_date(stem).is_none()))
        .collect()
}

/// Later checkpoints sort higher. A name outranks the file's time, which a checkout or a copy resets.
pub(super) fn order(note: &Note) -> (bool, Option<Date>, Option<u64>, Option<Timestamp>) {
    let stem = file_stem(&note.path);
    let is_current = stem
        .split(['_', '-'])
        .any(|word| is_among(word, "current latest last"));
    let date = find_date(stem);
    let number = stem
        .rsplit(|c: char| !c.is_ascii_digit())
        .find_map(|digits| digits.parse().ok())
        .filter(|_| date.is_none());
    let day = || {
        note.modified
            .filter(|_| number.is_none())
            .map(|time| jiff::tz::Offset::UTC.to_datetime(time).date())
    };
    (is_current, date.or_else(day), number, note.modified)
}
