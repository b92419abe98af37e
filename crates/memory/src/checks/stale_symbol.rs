//! A function, type, constant or config key that the project once defined and that no file mentions now, with
//! the commit, and the new name if the definition changed in nothing else.
//!
//! The agent will use it. A name that this project never defined may belong to a library, and one in a "Why"
//! story is history, so neither is reported. In a large repository only the audit runs this check.

use crate::finding::Finding;
use crate::model::{Note, Workspace};
use crate::rules::STALE_SYMBOL;
use crate::text::claim::is_taken_for_granted;
use crate::text::words::Setting;
use crate::text::{Label, Role, Sentence};

pub(super) fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    let (project, mentioned) = (&workspace.project, mentions(note, workspace));
    project.trace_symbols(mentioned.iter().map(|(name, _)| *name));
    let report = |(name, sentence): (&str, &Sentence)| {
        let removal = project
            .removed_symbol(name)
            .filter(|_| is_taken_for_granted(&note.document, sentence, name))?;
        // A note that also gives the new name knows of the change.
        if removal
            .replacement
            .as_ref()
            .is_some_and(|new| note.text.contains(new))
        {
            return None;
        }
        let file = &removal.path;
        let message = match &removal.replacement {
            Some(new) => format!("{name} became {new} in {file}, in {removal}"),
            None => format!("{name} was removed from {file} in {removal}"),
        };
        Some(
            STALE_SYMBOL
                .at(&note.path, sentence.line, name, message)
                .quoting(sentence)
                .proved_by(removal),
        )
    };
    mentioned.into_iter().filter_map(report).collect()
}

/// Looks up the symbols of all notes at once, so that the project's files are read once.
pub(crate) fn trace_all(workspace: &Workspace) {
    workspace.project.trace_symbols(
        workspace
            .notes
            .iter()
            .flat_map(|note| mentions(note, workspace))
            .map(|(name, _)| name),
    );
}

fn mentions<'a>(note: &'a Note, workspace: &Workspace) -> Vec<(&'a str, &'a Sentence)> {
    if !workspace.is_about_project(note) {
        return Vec::new();
    }
    let mut found = Vec::new();
    let is_story = |it: &Sentence| {
        note.document
            .paragraph_of(it)
            .iter()
            .take_while(|above| above.line <= it.line)
            .filter_map(Sentence::label)
            .last()
            == Some(Label::Why)
    };
    for sentence in note
        .prose()
        .filter(|it| it.is_new && !(it.role == Role::Rationale && is_story(it)))
    {
        for (literal, setting) in sentence
            .literals()
            .filter(|(literal, _)| !literal.contains('/') && !crate::project::is_source(literal))
        {
            let is_call = literal.contains('(');
            // A name like "GitHub" is seldom a type, and only the audit has the time to find out.
            let is_possible_type = |part: &str| {
                workspace.project.is_thorough()
                    && is_symbol(part, true)
                    && part[1..].contains(char::is_uppercase)
            };
            let parts = literal
                .split(|c: char| ".:#()*&<>[]@!?$".contains(c))
                .filter(|part| {
                    is_symbol(part, setting == Setting::Code || is_call) || is_possible_type(part)
                });
            found.extend(parts.map(|part| (part, sentence)));
        }
    }
    found
}

/// Whether `name` has two or more parts, as plain words and most product names do not, or is a type set as code.
fn is_symbol(name: &str, is_code: bool) -> bool {
    let has_hump = name
        .as_bytes()
        .windows(2)
        .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    name.len() >= 6
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && (name.trim_matches('_').contains('_')
            || (has_hump && (is_code || name.starts_with(char::is_lowercase)))
            || (is_code
                && name.starts_with(char::is_uppercase)
                && name.contains(char::is_lowercase)))
}
