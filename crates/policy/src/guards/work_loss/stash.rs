//! Whether a stash holds the only copy of a change.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hookward_base::files::read_regular;
use hookward_git::GitError;
use hookward_git::uncommitted::{Stashed, WorkTree};

use super::kinds;
use super::ledger::MAX_READ_BYTES;

/// Comparing a file line by line starts git twice. Past this many, the rest count as lost.
const MAX_COMPARED: usize = 100;

/// The files whose changes in `stash` are in no commit, none of the `other` stashes, and not on disk.
pub(super) fn only_copies(
    tree: &WorkTree,
    root: &Path,
    stash: &str,
    others: &[&str],
    discarded: &BTreeSet<PathBuf>,
) -> Result<Vec<PathBuf>, GitError> {
    let mut files = tree.stashed(stash)?;
    files.retain(|file| {
        file.base.as_ref() != Some(&file.blob) && !kinds::is_build_output(&file.path)
    });
    let paths: Vec<&Path> = files.iter().map(|file| file.path.as_path()).collect();
    let copies = tree.copies(&paths, others)?;
    files.retain(|file| !copies.contains(&file.blob));
    let mut lost = Vec::new();
    for (index, file) in files.into_iter().enumerate() {
        let may_be_on_disk = index < MAX_COMPARED && !discarded.contains(&file.path);
        if !may_be_on_disk || !is_applied(tree, root, &file) {
            lost.push(file.path);
        }
    }
    Ok(lost)
}

/// Whether the file on disk has the stash's change, perhaps among others: the lines that it adds, or if it only
/// removes lines, none of those.
fn is_applied(tree: &WorkTree, root: &Path, file: &Stashed) -> bool {
    let (Ok(on_disk), Ok(stashed)) = (
        read_regular(&root.join(&file.path), MAX_READ_BYTES),
        tree.content(&file.blob),
    ) else {
        return false;
    };
    let base = file
        .base
        .as_ref()
        .and_then(|blob| tree.content(blob).ok())
        .unwrap_or_default();
    let (now, old, new) = (lines(&on_disk), lines(&base), lines(&stashed));
    let (added, removed) = (&new - &old, &old - &new);
    match (added.is_empty(), removed.is_empty()) {
        (false, _) => added.is_subset(&now),
        (true, false) => removed.is_disjoint(&now),
        // It only moves or indents lines.
        (true, true) => on_disk == stashed,
    }
}

fn lines(content: &[u8]) -> BTreeSet<&[u8]> {
    content
        .split(|byte| *byte == b'\n')
        .map(<[u8]>::trim_ascii)
        .collect()
}
