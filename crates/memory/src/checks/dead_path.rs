//! A path that git once tracked and that is now gone, with the commit and where the file went.
//!
//! The agent goes looking for it, or makes it again. Only what history proves is reported: a path that
//! was never tracked may be on another machine, generated or planned. Ignored paths, and sentences that
//! say the file is gone, forbidden or an example, are left alone.

use std::path::Path;

use super::{Check, Excuse};
use crate::compare::claim::is_taken_for_granted;
use crate::finding::{Finding, Severity};
use crate::model::{Kind, Note, Workspace};
use crate::project::{Removal, is_source};
use crate::text::words::Setting;
use crate::text::{Role, Sentence, is_among};

pub(super) const CHECK: Check = Check {
    id: "dead-path",
    severity: Severity::Warning,
    gates: true,
    excuse: Excuse::Beside,
    fix: "Correct the path, or remove what the note says about it.",
    find,
};

/// Names that many projects and tools have, so that one alone does not point into this project.
const COMMON_STEMS: &str =
    "index main app mod lib utils util config setup types test page layout route __init__ server";
const CODE_FOLDERS: &str = "bin script scripts src lib cmd pkg";

fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    if !workspace.is_about_project(note) {
        return Vec::new();
    }
    let mut findings = Vec::new();
    // An index entry's hook is loaded into every conversation, and may name a path that its note does not.
    for sentence in note
        .document
        .sentences
        .iter()
        .filter(|it| !matches!(it.role, Role::Comment | Role::Metadata))
    {
        for (literal, setting) in sentence.literals() {
            let Some(path) = project_path(literal, setting, workspace.root()) else {
                continue;
            };
            // A bare name in a code block is usually a line of a tree or of somebody's output.
            let is_claimed = (sentence.role != Role::Code || path.contains('/'))
                && !is_present(path, note, workspace)
                && !is_left_to_its_note(path, (note, sentence), workspace)
                && is_taken_for_granted(&note.document, sentence, literal);
            let removal = is_claimed
                .then(|| workspace.project.removed_path(path))
                .flatten();
            let Some(removal) = removal.filter(|it| {
                is_meant(path, setting, it) && !knows_of_move(path, it, (note, sentence))
            }) else {
                continue;
            };
            let commit = workspace.project.describe_commit(&removal.commit);
            let message = match &removal.replacement {
                Some(new) => format!("{path} was moved to {new} in {commit}"),
                None => format!("{path} was deleted in {commit}"),
            };
            findings.push(
                Finding::new(&CHECK, &note.path, sentence.line, path, message)
                    .quoting(sentence)
                    .proved_by(removal),
            );
        }
    }
    findings
}

fn is_present(path: &str, note: &Note, workspace: &Workspace) -> bool {
    let beside_note = note.path.parent().filter(|_| note.kind != Kind::Note);
    [Some(workspace.root()), beside_note]
        .into_iter()
        .flatten()
        .any(|base| base.join(path).exists())
}

/// Whether `sentence` is an index entry that links to `path`, or whose note names it too.
fn is_left_to_its_note(
    path: &str,
    (note, sentence): (&Note, &Sentence),
    workspace: &Workspace,
) -> bool {
    let entries = note.index().into_iter().flat_map(|index| &index.entries);
    entries
        .filter(|entry| entry.line == sentence.line)
        .any(|entry| {
            entry.target.ends_with(path)
                || workspace
                    .notes
                    .iter()
                    .any(|it| entry.leads_to(it) && it.body().contains(path))
        })
}

/// A bare name that is not plainly source code must have been at the top of the project.
fn is_meant(path: &str, setting: Setting, removal: &Removal) -> bool {
    path.contains('/') || (is_source(path) && setting == Setting::Code) || removal.path == path
}

/// Whether the paragraph also gives the new path.
fn knows_of_move(path: &str, removal: &Removal, (note, sentence): (&Note, &Sentence)) -> bool {
    removal.replacement.as_ref().is_some_and(|new| {
        new.contains('/')
            && !path.contains(new)
            && note
                .document
                .paragraph_of(sentence)
                .iter()
                .any(|it| it.text.contains(new))
    })
}

/// The relative path that `literal` could be, without a line number, an anchor or a final slash.
fn project_path<'a>(literal: &'a str, setting: Setting, root: &Path) -> Option<&'a str> {
    let relative = Path::new(literal)
        .strip_prefix(root)
        .ok()
        .and_then(Path::to_str)
        .unwrap_or(literal);
    let written = relative
        .trim_start_matches("./")
        .trim_start_matches('@')
        .split([':', '#'])
        .next()?;
    let path = written.trim_end_matches('/');
    let (name, has_folder) = path
        .rsplit_once('/')
        .map_or((path, false), |(_, name)| (name, true));
    let has_extension = name.rsplit_once('.').is_some_and(|(stem, extension)| {
        !stem.is_empty() && extension.starts_with(char::is_alphabetic)
    });
    let is_specific = match (has_folder, has_extension) {
        (true, true) => true,
        // "Client/server" is prose unless it is set as code or ends in a slash.
        (true, false) => {
            setting == Setting::Code
                || written.ends_with('/')
                || is_among(path.split('/').next()?, CODE_FOLDERS)
        }
        (false, _) => {
            let is_common = is_among(name.split('.').next()?, COMMON_STEMS);
            // `requirements-dev.txt` is this project's, and `settings.json` may be any tool's.
            let is_distinctive = has_extension
                && name.contains(['-', '_'])
                && !name.ends_with(".md")
                && !name.contains("lock");
            (is_source(name)
                && !is_common
                && (setting == Setting::Code || literal.starts_with("./")))
                || (is_distinctive && !is_common)
        }
    };
    let is_plain = !literal.contains("://")
        && !path.starts_with(['/', '~', '-'])
        && !path.contains(['*', '{', '<', '$', '='])
        && !path.contains("..");
    (is_specific && is_plain).then_some(path)
}
