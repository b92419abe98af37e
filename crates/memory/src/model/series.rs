//! Notes whose names differ only by a date, a number or a time of day, and their order.

use std::ffi::OsString;

use foldhash::HashMap;
use jiff::Timestamp;
use jiff::civil::Date;

use crate::locate::file_stem;
use crate::model::Note;
use crate::text::{day_of, find_date, is_among};

/// Words that tell the checkpoints of one series apart.
const SERIES_WORDS: &str = "morning noon midday afternoon evening night am pm eod v part day week final current latest last \
    mon tue wed thu fri sat sun saturday sunday monday tuesday wednesday thursday friday jan feb mar apr may jun jul aug sep oct nov dec";
/// A number after one of these names the work, and does not count its checkpoints.
const TICKET_WORDS: &str = "issue pr mr ticket bug gh story task";

/// The position of the next checkpoint in each one's series, by the earlier one's path.
pub(super) fn successors(notes: &[Note]) -> HashMap<OsString, usize> {
    let mut checkpoints: Vec<_> = (0..notes.len())
        .filter(|at| notes[*at].is_checkpoint())
        .collect();
    checkpoints
        .sort_by_cached_key(|at| (&notes[*at].folder, series(&notes[*at]), order(&notes[*at])));
    let follows = |pair: &&[usize]| {
        let (earlier, later) = (&notes[pair[0]], &notes[pair[1]]);
        // Of `handoff` and `handoff_2` either may be the later one, so the files' times must agree.
        let is_numbered = |it: &Note| order(it).2.is_some();
        let is_in_order = is_numbered(earlier) == is_numbered(later)
            || order(later).0
            || later.modified > earlier.modified;
        earlier.folder == later.folder
            && series(earlier) == series(later)
            && order(later) > order(earlier)
            && is_in_order
    };
    checkpoints
        .windows(2)
        .filter(follows)
        .map(|pair| (notes[pair[0]].path.clone().into(), pair[1]))
        .collect()
}

/// A note's file name without what tells it from its neighbours.
fn series(note: &Note) -> Vec<&str> {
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
fn order(note: &Note) -> (bool, Option<Date>, Option<u64>, Option<Timestamp>) {
    let stem = file_stem(&note.path);
    let is_current = stem
        .split(['_', '-'])
        .any(|word| is_among(word, "current latest last"));
    let date = find_date(stem);
    let number = stem
        .rsplit(|c: char| !c.is_ascii_digit())
        .find_map(|digits| digits.parse().ok())
        .filter(|_| date.is_none());
    let day = || note.modified.filter(|_| number.is_none()).map(day_of);
    (is_current, date.or_else(day), number, note.modified)
}
