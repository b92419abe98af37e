//! A note that has been replaced: it says so itself, another note says so, or it is a checkpoint with a
//! later one in the same series.
//!
//! An old checkpoint reads like the present state of the work.

use jiff::Timestamp;
use jiff::civil::Date;

use super::{Check, Excuse};
use crate::compare::{shared, sorted};
use crate::finding::{Finding, Severity};
use crate::model::index::name_key;
use crate::model::locate::file_stem;
use crate::model::{Kind, Note, Workspace};
use crate::text::lexicon::{Class, Term, push_terms};
use crate::text::{Role, Sentence, find_date, is_among};

pub(super) const CHECK: Check = Check {
    id: "superseded",
    severity: Severity::Minor,
    gates: false,
    excuse: Excuse::InFile,
    fix: "Move anything that still holds into the newer note, and remove this one.",
    find,
};

const MARKS: &str =
    "superseded|obsolete|outdated|deprecated|stale|retired|replaced|veraltet|überholt|obsolète|obsoleto";
const SELF_MARKS: &str = "^ superseded|obsolete|outdated|deprecated|veraltet|überholt|obsolète|obsoleto $, \
    ^ superseded|obsoleted by|on|as|in|since, ^ obsolete|outdated since|as|now, ^ abandoned|dropped in favour|favor, \
    ^ ignore|disregard this note|file|plan $, ^ replaced by, ^ no longer current|valid|applies|accurate|relevant|true $, ^ out of date $, \
    this note|memory|file|plan|checkpoint|handoff? is|was|has been|now? superseded|obsolete|outdated|replaced, \
    kept|left .. for history|historical|posterity, kept|left .. for the record, ^ 已废弃|已过时|已被取代|已作废";
const REPLACES: &str = "supersedes|replaces|obsoletes|superseding|replacing|ersetzt|remplace|reemplaza|取代";
/// All that stands before a verb whose subject is the note itself.
const ITSELF: &str =
    "this it it's note memory file plan checkpoint handoff version one is only just now also fully and which";
const PARTS: &str = "part parts paragraph section line bullet item half bit some";
const IS_REPLACED: &str = "is|are now? obsolete|superseded|outdated";
/// Words that tell the checkpoints of one series apart.
const SERIES_WORDS: &str = "morning noon midday afternoon evening night am pm eod v part day week final current latest last \
    mon tue wed thu fri sat sun saturday sunday monday tuesday wednesday thursday friday jan feb mar apr may jun jul aug sep oct nov dec";
/// A number after one of these names the work, and does not count its checkpoints.
const TICKET_WORDS: &str = "issue pr mr ticket bug gh story task";

fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    if note.kind != Kind::Note {
        return Vec::new();
    }
    if let Some(mark) = own_mark(note) {
        return vec![
            Finding::new(&CHECK, &note.path, mark.line, "marked", "says that it has been replaced")
                .quoting(mark),
        ];
    }
    let is_checkpoint = note.is_checkpoint();
    let others =
        || workspace.notes.iter().filter(|other| other.kind == Kind::Note && note.is_read_with(other));
    let announced = workspace
        .notes
        .iter()
        .filter(|other| {
            !other.replacing().announcements.is_empty()
                && other.kind == Kind::Note
                && note.is_read_with(other)
        })
        .find_map(|other| Some((other, Some(announcement(other, note, is_checkpoint)?))));
    let later = || {
        let ours = series(note);
        let same_series = others().filter(|other| series(other) == ours && other.is_checkpoint());
        same_series
            .max_by_key(|other| order(other))
            .filter(|last| order(last) > order(note))
            .map(|last| (last, None))
    };
    let report = |(other, sentence): (&Note, Option<&Sentence>)| {
        let name = workspace.show(&other.path);
        Finding::new(&CHECK, &note.path, 1, &name, format!("was replaced by {name}")).related_to(
            &other.path,
            sentence.map_or(1, |it| it.line),
            sentence,
        )
    };
    announced.or_else(|| is_checkpoint.then(later)?).map(report).into_iter().collect()
}

/// The sentence at the top of `note` that says it has been replaced.
pub(super) fn own_mark(note: &Note) -> Option<&Sentence> {
    let sentences = &note.document.sentences;
    let field = |key: &str| {
        let line = note.document.frontmatter.as_ref()?.field(key)?.line;
        sentences.iter().find(|sentence| sentence.line == line)
    };
    let is_mark = |sentence: &&Sentence| {
        let opens_in_capitals = sentence.tokens().first().is_some_and(|first| {
            !sentence.text[first.span.clone()].contains(char::is_lowercase)
                && MARKS.split('|').any(|mark| mark == first.word)
        });
        // "STALE reads happen on the replica" stresses a word, and marks nothing.
        let stands_alone = sentence.tokens().get(1).is_none_or(|next| {
            next.pause.is_some()
                || next.is_among("by since as on in now after see do don't note plan")
                || !next.word.starts_with(char::is_alphabetic)
        });
        // A mark further into a sentence is about something else: "the v1 API (deprecated)".
        let is_about_note = |words: std::ops::Range<usize>| {
            let (before, first) = (&sentence.tokens()[..words.start], &sentence.tokens()[words.start]);
            let mut subject =
                before.iter().skip(before.iter().rposition(|it| it.pause.is_some()).unwrap_or(0));
            before
                .iter()
                .all(|token| token.is_among("status update note") || find_date(&token.word).is_some())
                || (first.is_among("this ignore disregard")
                    && !sentence.tokens().follows(words.start, "of in if when"))
                || (first.is_among("kept left")
                    && (first.pause.is_some() || subject.all(|it| it.is_among(ITSELF))))
        };
        (opens_in_capitals && stands_alone) || sentence.tokens().find(SELF_MARKS).any(is_about_note)
    };
    let opening =
        sentences.iter().filter(|it| !matches!(it.role, Role::Metadata | Role::Code | Role::Comment)).take(3);
    let marked = || ["status", "description"].into_iter().filter_map(field).chain(opening).find(is_mark);
    (note.kind == Kind::Note)
        .then(|| field("superseded_by").or_else(|| field("superseded-by")).or_else(marked))?
}

/// Whether one of two notes says that it replaces the other. They are then meant to overlap and to differ.
pub(super) fn are_successive(one: &Note, other: &Note) -> bool {
    announcement(one, other, false).or_else(|| announcement(other, one, false)).is_some()
}

/// The sentence of `newer` that says it replaces `note`.
fn announcement<'a>(newer: &'a Note, note: &Note, is_checkpoint: bool) -> Option<&'a Sentence> {
    let own = note.replacing();
    let is_about_note = |it: &&Announcement| {
        // "Supersedes the morning checkpoint": each word must be in the older note's names.
        let describes = || it.terms.len() >= 2 && shared(&it.terms, &own.name_terms) == it.terms.len();
        it.names.iter().any(|name| own.names.contains(name))
            || (is_checkpoint && describes() && order(note) < order(newer))
    };
    newer.replacing().announcements.iter().find(is_about_note).map(|it| &newer.document.sentences[it.at])
}

/// What a note goes by and what it says it replaces, read once because every pair of notes is compared.
#[derive(Debug)]
pub(crate) struct Replacing {
    names: Vec<String>,
    name_terms: Vec<Term>,
    announcements: Vec<Announcement>,
}

#[derive(Debug)]
struct Announcement {
    /// The position of the sentence.
    at: usize,
    /// What is replaced: the notes that it may name, and the words that describe it.
    names: Vec<String>,
    terms: Vec<Term>,
}

impl Announcement {
    fn read((at, sentence): (usize, &Sentence)) -> Option<Self> {
        let tokens = sentence.tokens();
        let Some(verb) = tokens.find(REPLACES).next() else {
            let subjects =
                tokens.find(IS_REPLACED).map(|verb| tokens.clause_at(verb.start).start..verb.start);
            let names: Vec<_> = subjects.flat_map(|subject| names_in(sentence.text_of(subject))).collect();
            return (!names.is_empty()).then_some(Self { at, names, terms: Vec::new() });
        };
        let clause = tokens.clause_at(verb.start);
        let (subject, rest) =
            (&tokens[clause.start..verb.start], &tokens[verb.end..clause.end.max(verb.end)]);
        if subject.iter().any(|it| it.class == Class::Negator || it.is_among("nothing partly partially"))
            || rest.windows(2).any(|pair| pair[0].is_among(PARTS) && pair[1].is_among("of in on about"))
        {
            return None;
        }
        let object = sentence.text[tokens[verb.start].span.end..].split([';', '；']).next()?;
        // "Envoy replaces the rate-limiter" is about the product, whatever a note is called.
        let is_about_notes = tokens[verb.start].pause.is_some()
            || subject.iter().all(|it| it.is_among(ITSELF))
            || [".md", "_", "[["].iter().any(|sign| object.contains(sign));
        if !is_about_notes && !sentence.says("note|checkpoint|handoff|memory|plan") {
            return None;
        }
        let terms = terms_in(object.split([',', ':', '(']).next()?);
        Some(Self { at, names: names_in(object).collect(), terms })
    }
}

fn names_in(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c));
    let names = words.map(|name| name.trim_end_matches('.')).filter(|name| name.contains(['_', '-', '.']));
    names.map(name_key).filter(|key| !key.is_empty())
}

fn terms_in(text: &str) -> Vec<Term> {
    let mut terms = Vec::new();
    let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.for_each(|word| push_terms(word, &mut terms));
    sorted(terms)
}

/// A checkpoint's file name without what tells it from its neighbours.
fn series(note: &Note) -> Vec<&str> {
    let stem = file_stem(&note.path);
    let parts: Vec<_> = stem.split(['_', '-']).collect();
    let tickets = parts.windows(2).filter(|pair| is_among(pair[0], TICKET_WORDS)).map(|pair| pair[1]);
    stem.split(|c: char| !c.is_alphabetic())
        .filter(|word| !word.is_empty() && !is_among(word, SERIES_WORDS))
        .chain(tickets.filter(|number| number.parse::<u32>().is_ok() && find_date(stem).is_none()))
        .collect()
}

/// Later checkpoints sort higher. A name outranks the file's time, which a checkout or a copy resets.
fn order(note: &Note) -> (bool, Option<Date>, Option<u64>, Option<Timestamp>) {
    let stem = file_stem(&note.path);
    let is_current = stem.split(['_', '-']).any(|word| is_among(word, "current latest last"));
    let date = find_date(stem);
    let number = stem
        .rsplit(|c: char| !c.is_ascii_digit())
        .find_map(|digits| digits.parse().ok())
        .filter(|_| date.is_none());
    let day = || {
        note.modified.filter(|_| number.is_none()).map(|time| jiff::tz::Offset::UTC.to_datetime(time).date())
    };
    (is_current, date.or_else(day), number, note.modified)
}

impl Note {
    fn replacing(&self) -> &Replacing {
        self.replacing.get_or_init(|| {
            let name = self.document.field("name").unwrap_or_default();
            let sentences = self.document.sentences.iter().enumerate();
            Replacing {
                names: self.name_keys().collect(),
                name_terms: terms_in(&format!("{} {name}", file_stem(&self.path))),
                announcements: sentences.filter_map(Announcement::read).collect(),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::{assert_judges, messages};

    #[test]
    fn a_note_can_mark_itself() {
        assert_judges(
            &CHECK,
            &[],
            &["> OBSOLETE since the move to queues.\n\nPoll the table.", "This plan was replaced in May."],
            &[
                "The v1 client (deprecated) still runs at two branches.",
                "Deprecated endpoints get a Sunset header.",
            ],
        );
    }

    #[test]
    fn another_note_can_retire_it() {
        for text in ["This replaces fee_draft.md.", "The earlier fee_draft.md is now obsolete."] {
            let files = [("notes/fee_draft.md", "Fees are flat."), ("notes/fees.md", text)];
            assert_eq!(messages(&CHECK, &files), ["was replaced by fees.md"]);
        }
    }

    #[test]
    fn only_the_last_checkpoint_of_a_series_stands() {
        let [old, new, other] = [
            "notes/handoff_2031-01-02.md",
            "notes/handoff_2031-01-09.md",
            "notes/search_handoff_2031-02-01.md",
        ]
        .map(|path| (path, "Tests are red."));
        assert_eq!(messages(&CHECK, &[old, new, other]), ["was replaced by handoff_2031-01-09.md"]);
        assert!(messages(&CHECK, &[new, old, other]).is_empty());
    }
}
