//! A promise to write something later, such as "the decisions still need to be recorded".
//!
//! Nothing reminds anybody, and the knowledge is gone when the conversation ends. Notes that mention
//! TODO comments, and a checkpoint's list of remaining work, are not reported.

use std::ops::Range;

use crate::finding::Finding;
use crate::model::{Kind, Note, Workspace};
use crate::rules::IOU;
use crate::text::wording::list;
use crate::text::{Role, Sentence};

const WORDING: &str = include_str!("../../data/wording/iou.txt");
const WRITING: &str = list(WORDING, "writing");
const RECORDS: &str = list(WORDING, "records");
const RECORDING: &str = list(WORDING, "recording");
const OWN_PROMISE: &str = list(WORDING, "own-promise");
const OWN_DUTY: &str = list(WORDING, "own-duty");
const PUT_OFF: &str = list(WORDING, "put-off");
const UNDONE: &str = list(WORDING, "undone");
const AWAITED: &str = list(WORDING, "awaited");
const STAND_INS: &str = list(WORDING, "stand-ins");
const MARKERS: &str = list(WORDING, "markers");
const STANDING: &str = list(WORDING, "standing");
/// A longer sentence has content of its own, and the words of a promise meet in it by chance.
const PROMISE_TERMS: usize = 10;
/// A note with fewer terms than this has no content.
const STUB_TERMS: usize = 12;

pub(super) fn find(note: &Note, _: &Workspace) -> Vec<Finding> {
    if note.kind == Kind::Journal || note.is_checkpoint() {
        return Vec::new();
    }
    let is_stub = note.kind == Kind::Note
        && note
            .claims()
            .map(|claim| claim.terms().len())
            .sum::<usize>()
            < STUB_TERMS;
    let is_promise = |sentence: &&Sentence| {
        let is_bare = is_stub && sentence.role == Role::Prose;
        sentence.is_new
            && sentence.role != Role::TableRow
            && sentence.terms().len() <= PROMISE_TERMS
            && (is_marked(sentence, is_bare)
                || (promises_writing(sentence, is_bare) && !sentence.says(STANDING)))
    };
    let promises: Vec<_> = note.prose().filter(is_promise).collect();
    let first_of_each = promises
        .chunk_by(|a, b| a.paragraph == b.paragraph)
        .map(|paragraph| {
            let (first, message) = (paragraph[0], "promises to write something later");
            Finding {
                extent: paragraph.len(),
                ..IOU
                    .at(&note.path, first.line, &first.text, message)
                    .quoting(first)
            }
        });
    first_of_each.collect()
}

/// "TODO: document the fees". In a note that `is_bare` of anything else, the marker is enough.
fn is_marked(sentence: &Sentence, is_bare: bool) -> bool {
    let tokens = sentence.tokens();
    let is_label = tokens.find(MARKERS).any(|marker| {
        marker.start <= 2
            && (tokens.pauses_at(marker.end)
                || tokens.precedes(marker.end - 1, "document write fill record after until"))
    });
    is_label
        && ((is_bare && sentence.says("todo|tbd|fixme|tbc, ^ to do")) || is_about_writing(sentence))
}

fn is_about_writing(sentence: &Sentence) -> bool {
    sentence.says(WRITING) || (sentence.says(RECORDS) && sentence.says(RECORDING))
}

/// It takes writing and a debt. A duty is a debt only if it is put off, or is all that the note has to say.
fn promises_writing(sentence: &Sentence, is_bare: bool) -> bool {
    let is_owed = || {
        let is_put_off = sentence.says(PUT_OFF);
        // Under "How to apply", "I'll document ..." is a habit.
        (sentence.says(OWN_PROMISE) && (is_put_off || sentence.role != Role::Rationale))
            || (sentence.says(UNDONE)
                && (is_bare
                    || sentence.says(RECORDS)
                    || sentence.says("i|we|still, yet $, yet to")))
            || (is_put_off && (sentence.says(OWN_DUTY) || sentence.says("will be")))
            || (is_bare && sentence.says("^ i|we? need to"))
    };
    // In the middle of a sentence, "(placeholder)" describes something else.
    let tokens = sentence.tokens();
    let is_label = |words: Range<usize>| {
        tokens.precedes(words.start, "until note for")
            || (tokens.pauses_at(words.end)
                && (words.start == 0 || (is_bare && words.end == tokens.len())))
    };
    sentence.says(STAND_INS)
        || tokens.find("^ placeholder|stub").any(is_label)
        || (is_about_writing(sentence) && is_owed())
        || (sentence.says(AWAITED) && is_record_awaited(sentence, is_bare))
}

/// "The decision is pending" waits for a decision, and "the write-up is pending" for its text.
fn is_record_awaited(sentence: &Sentence, is_bare: bool) -> bool {
    let mut records = sentence.tokens().find(RECORDS);
    records
        .any(|words| !sentence.tokens()[words.start].is_among("decision decisions outcome steps"))
        && (is_bare || sentence.terms().len() <= 4)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::assert_examples;

    #[test]
    fn promises_are_found_and_talk_of_them_is_not() {
        assert_examples(&IOU, WORDING, &[]);
    }
}
