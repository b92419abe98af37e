//! The rules behind the verdicts. Removal needs proof that nothing of use goes; any doubt is REVIEW.

use std::ops::Range;
use std::path::PathBuf;

use foldhash::HashMap;

use super::{Row, Verdict};
use crate::cleanup::copy::{Likeness, SpecCopy, addition, is_negative};
use crate::cleanup::{is_pinned, is_shared};
use crate::finding::{Finding, Severity};
use crate::model::locate::file_stem;
use crate::model::{Kind, Note, Workspace};
use crate::provenance;
use crate::succession::{Mark, is_replaced_by_name};
use crate::text::{Role, Sentence, is_among};

const SCRATCH_NAMES: &str = "scratch scratchpad tmp temp untitled throwaway";
/// Wording that is meant to hold beyond one sitting.
const STANDING: &str = "never|always|must|don't";
/// What a promise is padded with.
const EXCUSES: &str = "placeholder|todo|tbd|eventually|someday|sometime, later $, remind me, i said|promised i'd, \
    will|i'll|we'll write|document|fill|record, \
    got|gotten round|around to, have|find time";
/// A promise that spells out what is to be written holds that fact.
const SPELLED_OUT: &str = "document|record|note|explain|mention|down|up that, tell|warn .. that";
/// Verbs that state a fact, unless their clause has a word of `OWING`.
const STATING: &str = "is|are|was|were|has|needs|uses|requires|takes|runs|goes|costs|means|lives";
const OWING: &str = "document*|undocumented|writ*|unwritten|record*|unrecorded|captur*|fill*|flesh*|explain*|describ*|add|added, \
    note|noted|notes|details|pending|outstanding|overdue|coming|follow|yet|placeholder|stub, ^ once|when|after|until|if";
/// A longer heading says something.
const TITLE_TERMS: usize = 4;
/// A sentence with no more terms than this holds no fact.
const FILLER_TERMS: usize = 1;
/// A longer promise may hold the very thing that it promises to write up.
const PROMISE_TERMS: usize = 10;

/// Takes each note's findings out of `findings`.
pub(super) fn judge<'a>(
    notes: &[&'a Note],
    findings: &mut HashMap<PathBuf, Vec<Finding>>,
    workspace: &Workspace,
) -> Vec<Row<'a>> {
    let row = |note: &&'a Note| {
        let evidence = findings.remove(&note.path).unwrap_or_default();
        let mut row = Row {
            file: note.path.clone(),
            verdict: Verdict::Keep,
            reason: String::new(),
            evidence,
            note,
            canon: None,
        };
        (row.verdict, row.reason) = row.decide(workspace);
        if row.verdict.removes() && is_pinned(note) {
            (row.verdict, row.reason) = (Verdict::Review, format!("{}, but is pinned", row.reason));
        }
        row
    };
    let mut rows: Vec<_> = notes.iter().map(row).collect();
    reconcile(&mut rows, workspace);
    rows
}

impl Row<'_> {
    fn decide(&mut self, workspace: &Workspace) -> (Verdict, String) {
        if let Some(message) = self.cite(|finding| finding.severity == Severity::Critical) {
            return (Verdict::Review, message);
        }
        if let Some(message) = self.cite(|finding| finding.check == "superseded") {
            return (
                if self.is_surely_replaced(workspace) {
                    Verdict::Delete
                } else {
                    Verdict::Review
                },
                message,
            );
        }
        if let Some(copy) = SpecCopy::of(self.note, &self.evidence, workspace) {
            self.cite(|finding| finding.check.starts_with("canon-"));
            return match copy.likeness {
                Likeness::Drifted(why) | Likeness::Needed(why) => (Verdict::Review, why),
                Likeness::Exact | Likeness::Reworded => (
                    Verdict::Dup,
                    format!("repeats {}", self.canon.insert(copy.section)),
                ),
            };
        }
        if let Some(message) = self.cite(|finding| finding.check == "memory-duplicate") {
            return self.as_twin(message, workspace);
        }
        if let Some(message) = self
            .cite(|finding| finding.check == "iou")
            .filter(|_| self.is_only_a_promise())
        {
            return (Verdict::Delete, format!("{message}, and says nothing else"));
        }
        if self.note.kind == Kind::Note
            && self.note.document.sentences.is_empty()
            && self.note.text.trim().is_empty()
        {
            return (Verdict::Delete, "is empty".to_owned());
        }
        if self.note.kind == Kind::Note && self.note.body().trim().is_empty() {
            return (Verdict::Review, "has nothing but frontmatter".to_owned());
        }
        if self.is_scratch() {
            return (
                Verdict::Delete,
                "is scratch: named so, without frontmatter, and not in the index".to_owned(),
            );
        }
        // `--apply` lists an orphan, and a note from outside the gate is for `review` to settle.
        let needs_a_person =
            |it: &Finding| it.check != "index-orphan" && it.subject != provenance::UNRECORDED;
        match self.cite(needs_a_person) {
            Some(message) => (Verdict::Review, message),
            None if self.has("index-orphan") => (
                Verdict::Keep,
                "is sound, but missing from the index".to_owned(),
            ),
            None => (Verdict::Keep, "no check finds anything wrong".to_owned()),
        }
    }

    /// Moves the first such finding to the front, and gives its message.
    fn cite(&mut self, is_wanted: impl Fn(&Finding) -> bool) -> Option<String> {
        let at = self.evidence.iter().position(is_wanted)?;
        self.evidence[..=at].rotate_right(1);
        Some(self.evidence[0].message.clone())
    }

    /// The file that the finding behind the verdict points to.
    fn leans_on(&self) -> Option<&std::path::Path> {
        self.evidence.first()?.related_file()
    }

    fn related_note<'a>(&self, workspace: &'a Workspace) -> Option<&'a Note> {
        workspace
            .notes
            .iter()
            .find(|other| Some(other.path.as_path()) == self.leans_on())
    }

    fn is_surely_replaced(&self, workspace: &Workspace) -> bool {
        match self.related_note(workspace) {
            Some(newer) => self.note.is_checkpoint() || is_replaced_by_name(self.note, newer),
            None => Mark::on(self.note).is_some_and(|mark| mark.is_certain),
        }
    }

    fn as_twin(&self, message: String, workspace: &Workspace) -> (Verdict, String) {
        let twin = self.related_note(workspace);
        // An instruction file for one subfolder, or for one project, is not read wherever the note is.
        let is_always_there = |twin: &&Note| {
            twin.kind == Kind::Note || (twin.always_loaded && !is_shared(self.note, workspace))
        };
        let Some(twin) = twin.filter(is_always_there) else {
            return (Verdict::Review, message);
        };
        // "Never do it without asking" says the same as "ask first".
        let forbids = |note: &Note| {
            note.claims()
                .any(|it| is_negative(it) && !it.says("without|unless|until"))
        };
        if twin.kind == Kind::Note && forbids(self.note) != forbids(twin) {
            return (
                Verdict::Review,
                format!("{message}, but only one of them rules something out"),
            );
        }
        match addition(
            self.note,
            &twin.prose().collect::<Vec<_>>(),
            &twin.document.sentences,
        ) {
            Some(own) => (
                Verdict::Review,
                format!("{message}, but also \"{}\"", own.excerpt()),
            ),
            None => (Verdict::Dup, message),
        }
    }

    fn is_only_a_promise(&self) -> bool {
        let promises: Vec<_> = self
            .evidence
            .iter()
            .filter(|it| it.check == "iou")
            .map(|it| &it.subject)
            .collect();
        let is_empty = |sentence: &Sentence| {
            let is_promise = promises.contains(&&sentence.text) || sentence.says(EXCUSES);
            let limit = match sentence.role {
                _ if is_promise && !holds_a_fact(sentence) => PROMISE_TERMS,
                Role::Heading(_) if !sentence.says(STANDING) => TITLE_TERMS,
                _ => FILLER_TERMS,
            };
            sentence.terms().len() <= limit
        };
        self.note
            .visible()
            .all(|sentence| sentence.role != Role::Code && is_empty(sentence))
    }

    fn is_scratch(&self) -> bool {
        let mut words = file_stem(&self.file).split(|c: char| !c.is_alphabetic());
        let is_named_so = words
            .next()
            .is_some_and(|first| is_among(first, SCRATCH_NAMES))
            || words
                .next_back()
                .is_some_and(|last| last != "temp" && is_among(last, SCRATCH_NAMES));
        is_named_so
            && self.note.document.frontmatter.is_none()
            && self.has("index-orphan")
            && !self.note.prose().any(|it| it.says(STANDING))
    }
}

/// "The limit is 50 a second; I'll document it later" is the only record of the limit.
fn holds_a_fact(promise: &Sentence) -> bool {
    let tokens = promise.tokens();
    let stands_apart = |verb: Range<usize>| {
        let start = (0..=verb.start)
            .rfind(|at| tokens.pauses_at(*at))
            .unwrap_or(0);
        let end = (verb.end..tokens.len())
            .find(|at| tokens.pauses_at(*at))
            .unwrap_or(tokens.len());
        !tokens
            .find(OWING)
            .any(|words| (start..end).contains(&words.start))
    };
    promise.says(SPELLED_OUT) || tokens.find(STATING).any(stands_apart)
}

/// Verdicts that depend on another note's.
fn reconcile(rows: &mut [Row], workspace: &Workspace) {
    let positions: HashMap<_, _> = rows
        .iter()
        .enumerate()
        .map(|(at, row)| (row.file.clone(), at))
        .collect();
    for at in 0..rows.len() {
        // Of notes that repeat or replace each other, one must stay.
        let heir = |at: &usize| {
            positions
                .get(
                    rows[*at]
                        .leans_on()
                        .filter(|_| rows[*at].verdict.removes())?,
                )
                .copied()
        };
        let is_circular = std::iter::successors(heir(&at), heir)
            .take(rows.len())
            .any(|other| other == at);
        let twin_is_dropped = rows[at].verdict == Verdict::Dup
            && heir(&at).is_some_and(|twin| rows[twin].verdict == Verdict::Delete);
        if is_circular || twin_is_dropped {
            rows[at].verdict = Verdict::Review;
        }
        // A contradiction is reported on one side, and either may be the wrong one.
        let contradictions = rows[at]
            .evidence
            .iter()
            .filter(|it| it.check == "contradiction" && !rows[at].verdict.removes());
        let others: Vec<_> = contradictions
            .filter_map(|it| positions.get(it.related_file()?).copied())
            .collect();
        for other in others {
            if rows[other].verdict == Verdict::Keep {
                rows[other].reason =
                    format!("is contradicted by {}", workspace.show(&rows[at].file));
                rows[other].verdict = Verdict::Review;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_promise_may_carry_the_fact_that_it_promises() {
        for (text, expected) in [
            ("TODO: the annex kiosk needs a 12V supply.", true),
            ("The limit is 50 a second; I'll document it later.", true),
            (
                "Will document later: the restart order is queue, then kiosks.",
                true,
            ),
            ("The fee decisions are yet to be recorded.", false),
            ("Once the vendor has replied, fill this in.", false),
        ] {
            assert_eq!(
                holds_a_fact(&Sentence::new(text, 1, Role::Prose)),
                expected,
                "{text}"
            );
        }
    }
}
