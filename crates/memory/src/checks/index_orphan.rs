//! A note that `MEMORY.md` does not list.
//!
//! Only the index is loaded, so the agent does not know that the note exists. A note that a listed page of
//! links leads to, or whose folder the index names, counts as listed. Journals need no entry.

use super::{Check, Excuse};
use crate::finding::{Finding, Severity};
use crate::model::{Kind, Note, Workspace};
use crate::text::is_among;

pub(super) const CHECK: Check = Check {
    id: "index-orphan",
    severity: Severity::Minor,
    gates: false,
    excuse: Excuse::InFile,
    fix: "Add a line for it to MEMORY.md, or remove the note.",
    find,
};

fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    let Some(inside) = note
        .folder
        .as_ref()
        .and_then(|folder| note.path.strip_prefix(folder).ok())
    else {
        return Vec::new();
    };
    let is_archived = inside.iter().any(|name| {
        is_among(
            &name.to_string_lossy(),
            "archive archived _archive README.md",
        )
    });
    if note.kind != Kind::Note || is_archived {
        return Vec::new();
    }
    let index = workspace.index_of(note);
    let lists = |index: &Note, note: &Note| {
        index
            .index()
            .is_some_and(|listing| listing.entries.iter().any(|entry| entry.leads_to(note)))
    };
    let is_listed = index.is_some_and(|index| {
        let subfolder = inside
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .map(|folder| format!("{}/", folder.display()));
        let names = |word: &str| {
            word.rsplit('/').next() == Some(note.file_name()) || subfolder.as_deref() == Some(word)
        };
        let is_sub_index = |other: &&Note| {
            other.document.links.iter().any(|(_, target)| names(target)) && lists(index, other)
        };
        lists(index, note)
            || index
                .text
                .split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c))
                .any(|word| names(word.trim_end_matches('.')))
            || workspace
                .notes
                .iter()
                .filter(|other| other.document.links.len() > 2)
                .any(|other| is_sub_index(&other))
    });
    let message = if index.is_some() {
        "is not listed in MEMORY.md"
    } else {
        "is not listed: its folder has no MEMORY.md"
    };
    (!is_listed)
        .then(|| Finding::new(&CHECK, &note.path, 1, note.file_name(), message))
        .into_iter()
        .collect()
}
