//! A path or a glob that git once tracked and that is now gone, with the commit and where the file went.
//!
//! The agent goes looking for it, or makes it again. Only what history proves is reported: a path that
//! was never tracked may be on another machine, generated or planned. Ignored paths, and sentences that
//! say the file is gone, forbidden or an example, are left alone.

use std::path::Path;

use crate::finding::Finding;
use crate::model::{Kind, Note, Workspace};
use crate::project::{Removal, is_source};
use crate::rules::DEAD_PATH;
use crate::text::claim::is_taken_for_granted;
use crate::text::words::Setting;
use crate::text::{Role, Sentence, is_among};

/// Names that many projects and tools have, so that one alone does not point into this project.
const COMMON_STEMS: &str =
    "index main app mod lib utils util config setup types test page layout route __init__ server";
const CODE_FOLDERS: &str = "bin script scripts src lib cmd pkg";

pub(super) fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    if !workspace.is_about_project(note) {
        return Vec::new();
    }
    let judge = |sentence: &Sentence, (literal, setting): (&str, Setting)| {
        let place = (note, sentence);
        let (subject, removal, message) =
            match as_glob(literal).filter(|_| setting == Setting::Code) {
                Some(glob) if !is_present(literal, note, workspace) => {
                    let removal = is_claimed(literal, literal, place)
                        .then(|| workspace.project.emptied_glob(&glob))??;
                    let message = format!("{literal} matches nothing since {removal}");
                    (literal, removal, message)
                }
                _ => {
                    let path = project_path(literal, setting, workspace.root())?;
                    let removal = removal_of(path, (literal, setting), place, workspace)?;
                    let message = match &removal.replacement {
                        Some(new) => format!("{path} was moved to {new} in {removal}"),
                        None => format!("{path} was deleted in {removal}"),
                    };
                    (path, removal, message)
                }
            };
        let finding = DEAD_PATH.at(&note.path, sentence.line, subject, message);
        Some(finding.quoting(sentence).proved_by(removal))
    };
    // An index entry's hook is loaded into every conversation, so it counts too.
    let sentences = note
        .document
        .sentences
        .iter()
        .filter(|it| it.is_new && !matches!(it.role, Role::Comment | Role::Metadata));
    sentences
        .flat_map(|it| it.literals().filter_map(move |literal| judge(it, literal)))
        .collect()
}

/// Whether the sentence takes `path`, written as `literal`, to exist. This costs far less than asking git.
fn is_claimed(path: &str, literal: &str, (note, sentence): (&Note, &Sentence)) -> bool {
    !is_link_to_a_note(path, (note, sentence))
        && is_taken_for_granted(&note.document, sentence, literal)
}

fn removal_of(
    path: &str,
    (literal, setting): (&str, Setting),
    (note, sentence): (&Note, &Sentence),
    workspace: &Workspace,
) -> Option<Removal> {
    // A bare name in a code block is usually a line of a tree or of somebody's output.
    if (sentence.role == Role::Code && !path.contains('/'))
        || is_present(path, note, workspace)
        || !is_claimed(path, literal, (note, sentence))
    {
        return None;
    }
    let removal = workspace.project.removed_path(path)?;
    (is_meant(path, setting, &removal) && !knows_of_move(path, &removal, (note, sentence)))
        .then_some(removal)
}

/// `literal` as a glob, if it has a wildcard or a placeholder such as `<name>`, and says more than `*.js`.
fn as_glob(literal: &str) -> Option<String> {
    let mut glob = literal
        .trim_start_matches("./")
        .trim_end_matches('/')
        .to_owned();
    for (open, close) in [('<', '>'), ('[', ']')] {
        while let Some((start, end)) = glob
            .find(open)
            .zip(glob.find(close))
            .filter(|(start, end)| start < end)
        {
            glob.replace_range(start..=end, "*");
        }
    }
    let (stem, has_extension) = glob
        .rsplit_once('.')
        .map_or((glob.as_str(), false), |(stem, extension)| {
            (stem, extension.starts_with(char::is_alphabetic))
        });
    let is_specific = stem.chars().filter(|c| c.is_alphabetic()).count() >= 5
        && (has_extension || glob.contains('/'));
    let is_path = !glob.starts_with(['/', '~', '-', '@'])
        && !glob.contains("..")
        && glob
            .chars()
            .all(|c| c.is_alphanumeric() || "*/._-".contains(c));
    (glob.contains('*') && is_specific && is_path).then_some(glob)
}

fn is_present(path: &str, note: &Note, workspace: &Workspace) -> bool {
    let beside_note = note.path.parent().filter(|_| note.kind != Kind::Note);
    [Some(workspace.root()), beside_note]
        .into_iter()
        .flatten()
        .any(|base| base.join(path).exists())
}

/// Whether `sentence` is an index entry that links to `path`, which is for `index-dangling` to judge.
fn is_link_to_a_note(path: &str, (note, sentence): (&Note, &Sentence)) -> bool {
    let mut entries = note
        .index()
        .into_iter()
        .flat_map(|index| index.entries_on(sentence.line));
    entries.any(|entry| entry.target.ends_with(path))
}

/// A bare name that is not plainly source code must have been at the top of the project.
fn is_meant(path: &str, setting: Setting, removal: &Removal) -> bool {
    path.contains('/') || (is_source(path) && setting == Setting::Code) || removal.path == path
}

/// Whether the paragraph also gives the new path, or the note knows the folder that the old one is now under.
fn knows_of_move(path: &str, removal: &Removal, (note, sentence): (&Note, &Sentence)) -> bool {
    let Some(new) = &removal.replacement else {
        return false;
    };
    if let Some(folder) = new.strip_suffix(path).filter(|it| it.ends_with('/')) {
        let is_named = |it: &Sentence| {
            it.literals()
                .any(|(word, _)| word == &folder[..folder.len() - 1])
        };
        return note.text.contains(folder)
            || note.visible().any(is_named)
            || note.path.to_string_lossy().contains(&format!("/{folder}"));
    }
    let mut literals = note
        .document
        .paragraph_of(sentence)
        .iter()
        .flat_map(Sentence::literals);
    new.contains('/') && literals.any(|(other, _)| other.contains(new) && !other.contains(path))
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
