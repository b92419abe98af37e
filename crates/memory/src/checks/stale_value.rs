//! A constant that the note gives one value and the code another: `MAX_ATTEMPTS = 5`.
//!
//! The agent reasons from the old number. Only numbers and truth values are compared, and only if no
//! definition in the code has the note's value.

use crate::compare::Assignment;
use crate::finding::Finding;
use crate::model::{Note, Workspace};
use crate::rules::STALE_VALUE;
use crate::text::Sentence;
use crate::text::claim::is_taken_for_granted;

pub(super) fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    if !workspace.is_about_project(note) {
        return Vec::new();
    }
    let judge = |(sentence, claim): &(&Sentence, Assignment)| {
        let lines = workspace.project.lines_that_set(claim.name);
        let now: Vec<_> = lines
            .iter()
            .flat_map(|(path, line)| definitions(line).map(move |it| (path, it)))
            .collect();
        let (path, actual) = now.iter().min_by_key(|(path, _)| path.contains("test"))?;
        let is_known = Assignment::all_in(&note.text)
            .iter()
            .any(|it| it.name == claim.name && it.has_value_of(actual));
        if is_known || now.iter().any(|(_, it)| it.has_value_of(claim)) {
            return None;
        }
        let had_it = |text: &str| {
            definitions(text).any(|it| it.name == claim.name && it.has_value_of(claim))
        };
        let change = workspace.project.ended(path, had_it);
        // Without history, `PORT=3001` may be an override on a command line, and "is 5 minutes" another unit.
        let is_quoted_code = sentence
            .text
            .contains(&format!("{} = {}`", claim.name, claim.value));
        let since = match &change {
            Some(change) => format!(" since {change}"),
            None if is_quoted_code && !path.contains("test") => String::new(),
            None => return None,
        };
        let message = format!(
            "the note says {} is {}, {path} says {}{since}",
            claim.name, claim.value, actual.value
        );
        let finding = STALE_VALUE
            .at(&note.path, sentence.line, claim.name, message)
            .quoting(sentence);
        Some(change.into_iter().fold(finding, Finding::proved_by))
    };
    claims(note).iter().filter_map(judge).collect()
}

fn claims(note: &Note) -> Vec<(&Sentence, Assignment<'_>)> {
    let mut found = Vec::new();
    for sentence in note.visible() {
        let constants = Assignment::all_in(&sentence.text)
            .into_iter()
            .filter(|it| !it.name.contains(char::is_lowercase));
        let meant = constants.filter(|it| is_taken_for_granted(&note.document, sentence, it.name));
        found.extend(meant.map(|claim| (sentence, claim)));
    }
    found
}

fn definitions(code: &str) -> impl Iterator<Item = Assignment<'_>> {
    code.lines().filter_map(Assignment::of_constant)
}
