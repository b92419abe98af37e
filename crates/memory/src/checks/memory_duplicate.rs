//! A note whose opening repeats another note, or one with a paragraph that repeats an instruction file.
//!
//! Each copy costs context, and when one is corrected the other stays wrong. Notes of the same shape
//! about different people, customers or values are not reported.

use super::contradiction::are_twins;
use super::copies::{Copy, copies, names_more};
use super::superseded::mark_on;
use crate::compare::{ratio, shared, terms_of};
use crate::finding::Finding;
use crate::model::{Among, Kind, Note, Workspace};
use crate::rules::MEMORY_DUPLICATE;
use crate::text::Sentence;

/// The share of all its terms that a note must have in common with another note.
const MOST_OF_THE_NOTE: f32 = 0.55;
const ALIKE: f32 = 0.5;

pub(super) fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    if note.kind != Kind::Note || note.is_checkpoint() {
        return Vec::new();
    }
    let mut copies = copies(note, Among::Memory, workspace);
    copies.retain(|copy| {
        copy.source
            .note
            .is_some_and(|other| repeats(note, copy, other))
            && copy.is_faithful(note)
    });
    copies.dedup_by_key(|copy| (copy.source.path, copy.source.sentences[0].heading));
    let report = |copy: &Copy| {
        let (place, line) = (
            workspace.show(copy.source.path),
            copy.source.sentences[0].line,
        );
        let message = match copy.is_opening && copy.ours.len() * 2 >= note.claims().count() {
            true => format!("says the same as {place}"),
            false => format!("repeats {place} from line {line}"),
        };
        copy.support(
            MEMORY_DUPLICATE.at(&note.path, copy.ours[0].line, place, message),
            note,
        )
    };
    copies.iter().map(report).collect()
}

fn repeats(note: &Note, copy: &Copy, other: &Note) -> bool {
    if other.kind != Kind::Note {
        return other.kind == Kind::Instructions;
    }
    let is_mostly_there = || {
        let ours = terms_of(note.claims());
        ratio(shared(&ours, &terms_of(other.prose())), ours.len()) >= MOST_OF_THE_NOTE
    };
    let has_other_subject = || {
        let names_ours = copy.ours.iter().any(|it| names_more(it, &other.document));
        are_twins(note, other)
            || (names_ours
                && copy
                    .source
                    .sentences
                    .iter()
                    .any(|it| names_more(it, &note.document)))
    };
    let other_stands = !other.is_checkpoint() && mark_on(other).is_none();
    let forbids = |passage: &[Sentence]| passage.iter().any(Sentence::has_negator);
    let is_alike = copy.is_opening
        && copy.source.likeness >= ALIKE
        && forbids(copy.ours) == forbids(copy.source.sentences);
    is_alike && other_stands && is_mostly_there() && !has_other_subject()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::assert_judges;

    #[test]
    fn a_rewording_is_a_duplicate_and_a_twin_about_somebody_else_is_not() {
        let text = "Send the weekly circulation report to Mia as a spreadsheet attachment.";
        let reworded = "Mia gets the circulation report weekly, sent as a spreadsheet.";
        assert_judges(
            &MEMORY_DUPLICATE,
            &[("notes/other.md", text)],
            &[reworded],
            &[
                &text.replace("Mia", "Omar"),
                &text.replace("Send", "Never send"),
            ],
        );
        let longer = format!(
            "{reworded}\n\nOmar reads it on the train, and prints the overdue loans for the annex."
        );
        assert_judges(&MEMORY_DUPLICATE, &[("CLAUDE.md", text)], &[&longer], &[]);
    }
}
