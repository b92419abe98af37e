//! Two files that the agent reads together, with sentences that are near copies or name the same setting,
//! and that differ in a value or a negation.
//!
//! The agent follows whichever it read last. A disagreement in other words is for your reading and for
//! `--llm`. Counts from different moments, events, plans, checkpoints and rules for one folder are left out.

use super::copies::{Conflict, beside, conflicts};
use super::superseded::mark_on;
use crate::compare::{Difference, similarity};
use crate::finding::Finding;
use crate::locate::file_stem;
use crate::model::{Among, Kind, Note, Reach, Workspace};
use crate::rules::CONTRADICTION;
use crate::text::{Sentence, is_among};

pub(super) fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    if !holds_general_claims(note) {
        return Vec::new();
    }
    let report = |Conflict {
                      ours,
                      theirs,
                      difference,
                      source,
                  }| {
        let other = source.note.filter(|it| holds_general_claims(it))?;
        let has_other_subject = are_twins(note, other)
            || (difference != Difference::Negation
                && stand_under_other_headings((note, ours), (other, theirs)));
        if has_other_subject {
            return None;
        }
        let place = workspace.show(&other.path);
        let message = format!(
            "says \"{}\", but {place} line {} says \"{}\"",
            ours.excerpt(),
            theirs.line,
            theirs.excerpt()
        );
        Some(beside(
            CONTRADICTION.at(&note.path, ours.line, place, message),
            ours,
            theirs,
            &source,
        ))
    };
    conflicts(note, Among::Memory, workspace)
        .into_iter()
        .filter_map(report)
        .collect()
}

/// A rule for one part of a project is meant to differ from the general one, and each plan has its own numbers.
fn holds_general_claims(note: &Note) -> bool {
    let is_plan =
        name_words(note).any(|word| is_among(word, "plan backlog results eval bench benchmark"));
    let is_of_its_time =
        note.kind == Kind::Journal || is_plan || note.is_checkpoint() || mark_on(note).is_some();
    note.reach != Reach::Part && !is_of_its_time
}

fn name_words(note: &Note) -> impl Iterator<Item = &str> {
    file_stem(&note.path).split(['_', '-'])
}

/// `prod-db.md` and `staging-db.md` have one form and two subjects.
pub(super) fn are_twins(one: &Note, other: &Note) -> bool {
    let has_own_subject = |note: &Note, other: &Note| {
        let opening = note
            .prose()
            .take(3)
            .map(|it| it.text.as_str())
            .collect::<Vec<_>>()
            .join(" ")
            .to_lowercase();
        let theirs = format!("{} {}", other.file_name(), other.body()).to_lowercase();
        let is_subject = |word: &str| {
            opening.contains(word) || is_among(word, "prod production staging dev test local")
        };
        name_words(note).any(|word| word.len() > 1 && is_subject(word) && !theirs.contains(word))
    };
    one.kind == Kind::Note
        && other.kind == Kind::Note
        && has_own_subject(one, other)
        && has_own_subject(other, one)
}

/// Under "Staging" and under "Production", "it listens on port 80" is about two things.
fn stand_under_other_headings(ours: (&Note, &Sentence), theirs: (&Note, &Sentence)) -> bool {
    let heading = |(note, sentence): (&Note, &Sentence)| {
        Some(note.document.sentences[sentence.heading?].terms().to_vec())
    };
    heading(ours)
        .zip(heading(theirs))
        .is_some_and(|(ours, theirs)| similarity(&ours, &theirs) < 0.7)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::{assert_judges, messages};

    #[test]
    fn near_copies_conflict_by_a_value_or_a_negation() {
        let rules = "Always rebase topic branches on main.\n\nIdle sessions expire after 120 minutes.\n\n\
            Mock the database in unit tests.\n\nThe default branch is `main`.\n\nThe whole suite has 120 tests now.\n\n\
            The Oslo rollout starts on 2031-04-02.\n\nNever:\n\n- Use global mutable state.";
        assert_judges(
            &CONTRADICTION,
            &[("CLAUDE.md", rules)],
            &[
                "Don't rebase topic branches on main; merge them.",
                "Idle sessions expire after three hours.",
                "The default branch is `develop`.",
                "The Oslo rollout starts on 2031-05-14.",
            ],
            &[
                "Idle sessions expire after two hours.",
                "Never mock the database in integration tests.",
                "Don't use global mutable state.",
                "The whole suite has 135 tests now.",
                "I did not rebase topic branches on main.",
                "Never rebase topic branches on main without a backup.",
                "The Bergen rollout starts on 2031-05-14.",
            ],
        );
    }

    #[test]
    fn notes_of_one_form_about_two_things_agree() {
        let files = [
            ("notes/prod-db.md", "The database listens on port 5432."),
            ("notes/staging-db.md", "The database listens on port 5433."),
        ];
        assert!(messages(&CONTRADICTION, &files).is_empty());
    }
}
