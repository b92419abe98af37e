//! A note that `MEMORY.md` does not list.
//!
//! Only the index is loaded, so the agent does not know that the note exists. A note that a listed page of
//! links leads to, or whose folder the index names, counts as listed. Journals need no entry.
//! A folder with no index at all is one finding.

use crate::finding::Finding;
use crate::model::{Kind, Note, Workspace};
use crate::rules::INDEX_ORPHAN;
use crate::text::{Sentence, is_among};
use hookward_base::text::count;

const NO_INDEX: &str = "no index";

pub(super) fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    let Some(inside) = note.path_in_folder() else {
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
    let finding = |subject, message| vec![INDEX_ORPHAN.at(&note.path, 1, subject, message)];
    let Some(index) = workspace.index_of(note) else {
        return finding(NO_INDEX, "is not listed: its folder has no MEMORY.md");
    };
    let is_listed = |it: &Note| !workspace.index_lines_of(it).is_empty();
    let leads_here = |(other, sentence): &(&Note, &Sentence)| {
        let is_page_of_links = other.document.links.len() > 2 && is_listed(other);
        sentence.text.contains(note.file_name()) && (other.kind == Kind::Index || is_page_of_links)
    };
    let subfolder = inside
        .parent()
        .filter(|it| !it.as_os_str().is_empty())
        .map(|it| format!("{}/", it.display()));
    let is_named = |folder: String| {
        index
            .text
            .split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c))
            .any(|word| word.trim_end_matches('.') == folder)
    };
    if is_listed(note)
        || workspace.mentions_of(note).iter().any(leads_here)
        || subfolder.is_some_and(is_named)
    {
        return Vec::new();
    }
    finding(note.file_name(), "is not listed in MEMORY.md")
}

/// Leaves one finding for each folder that has no index. The repairs need them all, and a reader does not.
pub(super) fn merge_by_folder(findings: &mut Vec<Finding>, workspace: &Workspace) {
    let folder_of = |it: &Finding| {
        let is_concerned = it.check == INDEX_ORPHAN.id && it.subject == NO_INDEX;
        is_concerned.then(|| workspace.note_at(&it.file)?.folder.as_ref())?
    };
    let mut counts = foldhash::HashMap::<_, usize>::default();
    findings
        .iter()
        .filter_map(folder_of)
        .for_each(|folder| *counts.entry(folder).or_default() += 1);
    findings.retain_mut(|finding| {
        let Some(folder) = folder_of(finding) else {
            return true;
        };
        let notes = counts.remove(folder);
        finding.message = format!(
            "its folder has no MEMORY.md, so the agent does not know of {}",
            count(notes.unwrap_or(0), "note")
        );
        finding.fix = "Run `hookward memory audit --fix` to write the index.".to_owned();
        notes.is_some()
    });
}
