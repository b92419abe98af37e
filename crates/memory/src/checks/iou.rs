//! A promise to write something later, such as "the decisions still need to be recorded".
//!
//! Nothing reminds anybody, and the knowledge is gone when the conversation ends. Notes that mention
//! TODO comments, and a checkpoint's list of remaining work, are not reported.

use std::ops::Range;

use super::{Check, Excuse};
use crate::finding::{Finding, Severity};
use crate::model::{Kind, Note, Workspace};
use crate::text::{Role, Sentence};

pub(super) const CHECK: Check = Check {
    id: "iou",
    severity: Severity::Minor,
    gates: true,
    excuse: Excuse::Beside,
    fix: "Write the content now, where it belongs, or open a ticket.",
    find,
};

/// Putting something in writing. A program also records and captures, so those need one of `RECORDS`.
const WRITING: &str = "document|documented|documenting|undocumented|transcribe|transcribed, \
    write|wrote|written|writing|note|noted|jot .. up|down, in writing, put|add .. here, log it|this|them, get|put|set it|this|them down, fill|filled .. in, flesh|fleshed .. out, \
    update|finish|expand|complete this note|file|memory, ^ to be completed|written|added|filled $, to be recorded $, ^ not yet? recorded|captured yet? $, \
    ^ record|explain|capture, to|and|should|will|i'll|we'll record|explain|capture why|what|how|this|these|it|them";
/// What people owe each other.
const RECORDS: &str = "notes|details|writeup|postmortem|decision|decisions|dec|rfc|adr|adrs|runbook|rationale|reasoning|findings, \
    doc|docs|documentation|spec|summary|outcome|outcomes|steps|explanation|description|learnings|lessons|reasons, write up";
const RECORDING: &str = "write|written|record|recorded|unrecorded|capture|captured|add|added|log|logged|explain|describe|summarise|summarize|owe|promised|unwritten, made it into";
const OWN_PROMISE: &str = "i'll, ^ i? will, we'll .. it|this|them, remind me, i|we still? owe|promised, meant|meaning to, someone|somebody should|must|needs|has";
const OWN_DUTY: &str = "we'll, i|we will|should|need|must|want|plan|intend|ought, ^ should|need|must|remember|flesh|fill, ^ come back, should be";
const PUT_OFF: &str = "later|eventually|someday|sometime|soon|tomorrow, at some point|stage, one|some day $, next|future|another session, \
    come back, once|when|after i|we|things|there's|time|talking";
const UNDONE: &str = "still need|needs|have|has|to|undocumented|unrecorded|unwritten, yet|waiting|remain|remains to, \
    haven't|hasn't yet? been|made, ^ haven't, i|we haven't, i|we have not, and have not, has|have not yet? been, nobody has|ever|wrote, \
    need|needs writing|documenting|recording, not .. yet|anywhere, isn't|aren't|none .. yet|anywhere, not yet, \
    remain|remains undocumented|unrecorded|unwritten, ^ to be";
/// What stands in for a record.
const AWAITED: &str = "to follow|come $, to follow|come once|after|when|later|soon, coming later|soon $, is|are? still? pending|outstanding|overdue $, on my to|todo do? list, pending write|writeup, `tbd|tbc $";
/// These promise something whatever stands around them.
const STAND_INS: &str = "this is just|only? a placeholder|stub note? $, \
    this is just|only? a placeholder|stub until|for|so, \
    ^ nothing here|recorded|written yet|so, ^ empty for now, ^ coming soon $, ^ more .. later|follow|come $, got|gotten round|around to it|this|that, will get back? to it|this, \
    待补充|待完善|稍后补|以后再写|待记录, noch dokumentiert|aufgeschrieben werden, à documenter|compléter $, pendiente de documentar";
const MARKERS: &str = "^ todo|tbd|fixme|tbc, ^ to do, ^ note|reminder to self, ^ reminder $";
/// What makes a sentence a standing rule and not one promise.
const STANDING: &str = "every|each|always|whenever|any, ^ if|when|never|don't, ^ do not";
/// A note with fewer terms than this has no content.
const STUB_TERMS: usize = 12;

fn find(note: &Note, _: &Workspace) -> Vec<Finding> {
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
        sentence.role != Role::TableRow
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
                ..Finding::new(&CHECK, &note.path, first.line, &first.text, message).quoting(first)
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
    use crate::checks::testing::assert_judges;

    #[test]
    fn promises_are_found_and_talk_of_them_is_not() {
        assert_judges(
            &CHECK,
            &[],
            &[
                "The failover steps have yet to be written down.",
                "I'll write this up properly after the launch.",
                "TBD",
                "I haven't had a chance to write them down.",
                "ADR-4 is still waiting to be written.",
                "Should probably document the shelf codes someday.",
                "Come back and fill in the fees when there's time.",
                "Will update this note once I know more.",
                "The postmortem hasn't been written.",
                "Six decisions are yet to be logged.",
                "Notes from the retro to follow.",
                "Details to follow after the board meets.",
                "I owe a description of the fee tiers.",
                "Fee tiers: placeholder.",
                "Vendor comparison: write-up pending.",
                "Long call about fines. Details to follow.",
                "I'll capture the reasoning behind the shelf layout once the move is over.",
                "To do: put the insurer's conditions here.",
                "FEE-1..5: not recorded yet.",
                "The fee decisions haven't made it into the docs yet.",
                "Notes from the vendor call: TBD.",
                "Nobody has written down the closing routine yet.",
                "The rationale should be captured in an ADR eventually.",
            ],
            &[
                "TODO comments need an owner.",
                "Every schema change still needs to be recorded in the log.",
                "The decision is pending.",
                "Nobody opens the docs, so add a hint to the form.",
                "Shelves are named (placeholder) until a clerk renames them.",
                "This is a placeholder package that reserves the name.",
                "Don't say that you will document it later.",
                "The job will write the file later.",
                "Reminder: the desk closes at six.",
                "We need to record consent before sending email.",
                "Loans that have not been written to disk yet are lost in a power cut.",
                "We will document changes in the release notes.",
                "The vendor hasn't documented the limit; we measured 50 a second.",
                "The vendor's API is undocumented.",
            ],
        );
    }
}
