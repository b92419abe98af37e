//! A path that git once tracked and that is now gone, with the commit and where the file went.
//!
//! The agent goes looking for it, or makes it again. Only what history proves is reported: a path that
//! was never tracked may be on another machine, generated or planned. Ignored paths, and sentences that
//! say the file is gone, forbidden or an example, are left alone.

use std::path::Path;

use super::{Check, Excuse};
use crate::compare::tense;
use crate::finding::{Finding, Severity};
use crate::model::{Kind, Note, Workspace};
use crate::project::is_source;
use crate::text::Role;
use crate::text::words::Setting;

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
    let project = &workspace.project;
    let beside_note = note.path.parent().filter(|_| note.kind == Kind::Instructions);
    let mut findings = Vec::new();
    for sentence in note.visible() {
        for (literal, setting) in sentence.literals() {
            let Some(path) = project_path(literal, setting, workspace.root()) else { continue };
            // A bare name in a code block is usually a line of a tree or of somebody's output.
            let is_present = || {
                [Some(workspace.root()), beside_note]
                    .into_iter()
                    .flatten()
                    .any(|base| base.join(path).exists())
            };
            if (sentence.role == Role::Code && !path.contains('/'))
                || is_present()
                || !tense::is_about_today(&note.document, sentence, literal)
            {
                continue;
            }
            let Some(removal) = project.removed_path(path) else { continue };
            // A paragraph that also gives the new path knows of the move.
            let gives =
                |new: &String| note.document.paragraph_of(sentence).iter().any(|it| it.text.contains(new));
            if removal
                .replacement
                .as_ref()
                .is_some_and(|new| new.contains('/') && !path.contains(new) && gives(new))
            {
                continue;
            }
            let commit = project.describe_commit(&removal.commit);
            let finding =
                |message| Finding::new(&CHECK, &note.path, sentence.line, path, message).quoting(sentence);
            let finding = match &removal.replacement {
                Some(new) => finding(format!("{path} was moved to {new} in {commit}"))
                    .with_fix(format!("Write {new}.")),
                None => finding(format!("{path} was deleted in {commit}")),
            };
            findings.push(finding.proved_by(removal));
        }
    }
    findings
}

/// The relative path that `literal` could be, without a line number, an anchor or a final slash.
fn project_path<'a>(literal: &'a str, setting: Setting, root: &Path) -> Option<&'a str> {
    let relative = Path::new(literal).strip_prefix(root).ok().and_then(Path::to_str).unwrap_or(literal);
    let written = relative.trim_start_matches("./").trim_start_matches('@').split([':', '#']).next()?;
    let path = written.trim_end_matches('/');
    let (name, has_folder) = path.rsplit_once('/').map_or((path, false), |(_, name)| (name, true));
    let has_extension = name
        .rsplit_once('.')
        .is_some_and(|(stem, extension)| !stem.is_empty() && extension.starts_with(char::is_alphabetic));
    let is_specific = match (has_folder, has_extension) {
        (true, true) => true,
        // "Client/server" is prose unless it is set as code or ends in a slash.
        (true, false) => {
            setting == Setting::Code
                || written.ends_with('/')
                || crate::text::is_among(path.split('/').next()?, CODE_FOLDERS)
        }
        (false, _) => {
            let is_common = crate::text::is_among(name.split('.').next()?, COMMON_STEMS);
            is_source(name) && !is_common && (setting == Setting::Code || literal.starts_with("./"))
        }
    };
    let is_plain = !literal.contains("://")
        && !path.starts_with(['/', '~', '-'])
        && !path.contains(['*', '{', '<', '$', '='])
        && !path.contains("..");
    (is_specific && is_plain).then_some(path)
}
