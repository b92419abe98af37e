//! A promise to write something later, such as "the decisions still need to be recorded".
//!
//! Nothing reminds anybody, and the knowledge is gone when the conversation ends. Notes that mention
//! TODO comments, and a checkpoint's list of remaining work, are not reported.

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

const PROMISES: &str = "still|yet need|needs|has|have? to be recorded|documented|captured|written|filled|transcribed, \
    still need|needs|have to document|record|capture, still need|needs|have to write .. up|down|adr|docs|spec|notes, \
    still needs|need documenting|recording|writing, ^ to be documented|written|filled|completed, \
    still|remain|remains unrecorded|undocumented|unwritten, i|we owe|promised .. adr|doc|docs|write|writeup|note|notes|spec|runbook|postmortem|summary|explanation, \
    someone|somebody should|must|needs to? .. document|record|write, \
    i'll|we'll document|record|write|fill|flesh|capture|expand|add .. later|eventually|sometime|someday|soon|tomorrow, \
    i'll|we'll document|write|fill|flesh .. up|down|out|in|this|it|them, \
    ^ i|we? will document|record|write|fill|flesh|capture|expand|add .. later|eventually|sometime|someday|soon|once|when|after, \
    ^ i|we? need|remember|meant|plan|intend|promised to document|write .. later|eventually|sometime|someday|up|point, \
    still need|have to note down, haven't had|found .. chance|time to write|document|record, \
    waiting to be written|documented|recorded, ^ nothing here yet, \
    will|i'll|we'll circle|come back and|to document|record|write|fill, \
    remind me to document|record|write|add|fill, \
    not captured|recorded|documented|written anywhere yet, writeup|adr|postmortem is? still? pending|outstanding $, \
    write up is? still? pending|outstanding $, haven't|hasn't yet? written|documented|recorded .. yet, \
    not|isn't|aren't|haven't|hasn't been? written up|down yet, not|haven't|hasn't yet been? written up|down, \
    ^ will document|flesh, ^ will write|fill .. up|down|in, haven't got|gotten round|around to, details|notes|writeup|more to follow|come $, \
    ^ placeholder|stub $, ^ placeholder|stub until|note, ^ fill .. in later, ^ coming soon $, \
    待补充|待完善|稍后补|以后再写|待记录, noch dokumentiert|aufgeschrieben werden, à documenter|compléter $, pendiente de documentar";
const MARKERS: &str = "^ todo|tbd|fixme|tbc, ^ note|reminder to self, ^ reminder $";
const WRITING: &str = "document|record|describe|explain|capture|summarise|summarize, fill .. in, flesh .. out, \
    write .. up|down|adr|doc|docs|notes|spec|runbook, add .. details|notes|steps, \
    update|finish|expand|complete this note|file|memory";
const OWN_INTENT: &str = "i'll|we'll|i'd|someone|somebody, i|we will|should|need|must|want|plan|intend|ought|still, \
    ^ will|should|need|must|remember|flesh, ^ come back";
const PUT_OFF: &str =
    "later|eventually|someday|sometime, at some point, one day $, once|when i|we|things|there's|time";
/// What people owe each other, and how they say that it is missing.
const RECORDS: &str =
    "notes|details|writeup|postmortem|decisions|adr|adrs|runbook|rationale|reasoning|findings, write up";
const UNWRITTEN: &str = "hasn't|haven't yet? been? written|documented|recorded, not yet written|documented|recorded|captured, \
    not|isn't|aren't written|documented|recorded|captured|logged yet, yet|remain|remains to be written|documented|recorded|logged|added, \
    notes|details|writeup|up .. to follow|come $, coming later|soon $, \
    will be added|written|documented|filled .. later|eventually|soon, i|we have not yet? written|documented|recorded";
/// What makes a sentence a standing rule and not one promise.
const HABITUAL: &str = "every|each|always|whenever|any|must, ^ if|when";
const STANDING: &str = "every|each|always|whenever|never|not|don't, ^ if|when";
/// A note with fewer terms than this, besides its marker, has no content.
const STUB_TERMS: usize = 12;

fn find(note: &Note, _: &Workspace) -> Vec<Finding> {
    if note.kind == Kind::Journal || note.is_checkpoint() {
        return Vec::new();
    }
    let is_stub =
        note.kind == Kind::Note && note.claims().map(|claim| claim.terms().len()).sum::<usize>() < STUB_TERMS;
    let is_promise = |sentence: &&Sentence| {
        let is_marked = sentence.tokens().find(MARKERS).any(|marker| {
            let next = sentence.tokens().get(marker.end);
            marker.start <= 2
                && next.is_none_or(|next| next.pause.is_some() || next.is_among("document write fill record"))
        });
        (is_marked && ((is_stub && sentence.says("todo|tbd|fixme|tbc")) || sentence.says(WRITING)))
            || (sentence.says(OWN_INTENT)
                && sentence.says(WRITING)
                && sentence.says(PUT_OFF)
                && !sentence.says(STANDING))
            || ((sentence.says(PROMISES) || (sentence.says(RECORDS) && sentence.says(UNWRITTEN)))
                && !sentence.says(HABITUAL))
    };
    let promises: Vec<_> =
        note.prose().filter(|sentence| sentence.role != Role::TableRow).filter(is_promise).collect();
    let first_of_each = promises.chunk_by(|a, b| a.paragraph == b.paragraph).map(|paragraph| {
        let (first, message) = (paragraph[0], "promises to write something later");
        Finding {
            extent: paragraph.len(),
            ..Finding::new(&CHECK, &note.path, first.line, &first.text, message).quoting(first)
        }
    });
    first_of_each.collect()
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
                "Vendor comparison: write-up pending.",
                "Long call about fines. Details to follow.",
            ],
            &[
                "TODO comments need an owner.",
                "Every schema change still needs to be recorded in the log.",
                "The decision is pending.",
                "Don't say that you will document it later.",
                "The job will write the file later.",
                "Reminder: the desk closes at six.",
            ],
        );
    }
}
