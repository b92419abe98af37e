//! Compares the index with the commit's parents through git's plumbing.

use std::collections::BTreeMap;
use std::path::PathBuf;

use hookward_base::Environment;
use hookward_base::files::read_regular;
use hookward_base::platform;

use super::{Change, Changes};
use crate::{Git, GitError};

const SYMLINK: &str = "120000";
const REGULAR: &str = "100";
const MAX_MERGE_HEAD_BYTES: u64 = 1 << 20;

pub(super) fn root(git: &Git) -> Result<PathBuf, GitError> {
    git.output(&["rev-parse", "--show-toplevel"])
        .map(|line| path_of(&line))
}

pub(super) fn changes(git: &Git, env: &Environment) -> Result<Changes, GitError> {
    let head = match git.answer(&["rev-parse", "-q", "--verify", "HEAD"])? {
        Some(head) => head,
        // The empty tree's id depends on the repository's hash.
        None => git.output(&["hash-object", "-t", "tree", "--stdin"])?,
    };
    let mut changes = against(git, String::from_utf8_lossy(&head).trim())?;
    // What a merge adds is what also differs from the other side.
    for parent in merge_heads(git, env)?.split_ascii_whitespace() {
        let theirs = against(git, parent)?;
        let mut previous: BTreeMap<_, _> = theirs
            .changed
            .into_iter()
            .map(|change| (change.path, change.previous))
            .collect();
        changes.changed.retain_mut(|change| {
            previous
                .remove(&change.path)
                .map(|blobs| change.previous.extend(blobs))
                .is_some()
        });
        changes.deleted.extend(theirs.deleted);
    }
    Ok(changes)
}

/// `rev-parse MERGE_HEAD` would give only the first head of an octopus merge.
fn merge_heads(git: &Git, env: &Environment) -> Result<String, GitError> {
    let path = path_of(&git.output(&["rev-parse", "--git-path", "MERGE_HEAD"])?);
    let heads = read_regular(&env.cwd().join(path), MAX_MERGE_HEAD_BYTES).unwrap_or_default();
    Ok(String::from_utf8_lossy(&heads).into_owned())
}

fn against(git: &Git, parent: &str) -> Result<Changes, GitError> {
    let raw = git.output(&[
        "diff-index",
        "--cached",
        "--raw",
        "-z",
        "--no-abbrev",
        "--no-renames",
        "--ita-invisible-in-index",
        parent,
        "--",
    ])?;
    let (mut fields, mut changes) = (raw.split(|byte| *byte == 0), Changes::default());
    while let (Some(record), Some(path)) = (fields.next(), fields.next()) {
        let (record, path) = (
            String::from_utf8_lossy(record),
            platform::path_from_bytes(path).to_owned(),
        );
        let [old_mode, new_mode, old, new, status] = record
            .trim_start_matches(':')
            .split(' ')
            .collect::<Vec<_>>()[..]
        else {
            return Err(GitError::Unexpected("diff-index"));
        };
        let (was_regular, is_symlink) = (old_mode.starts_with(REGULAR), new_mode == SYMLINK);
        match status {
            "D" if was_regular || old_mode == SYMLINK => {
                changes.deleted.push((path, old.to_owned()))
            }
            "M" if old == new => {}
            // A submodule's commit is not in this repository, and git commits nothing that is unmerged.
            "A" | "M" | "T" if new_mode.starts_with(REGULAR) || is_symlink => {
                let previous = was_regular.then(|| old.to_owned()).into_iter().collect();
                changes.changed.push(Change {
                    path,
                    blob: new.to_owned(),
                    is_symlink,
                    previous,
                });
            }
            _ => {}
        }
    }
    Ok(changes)
}

fn path_of(line: &[u8]) -> PathBuf {
    platform::path_from_bytes(line.strip_suffix(b"\n").unwrap_or(line)).into()
}
