//! Work that is in no commit yet, and whether git has a copy of it after all. Nothing here writes to the repository.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use hookward_base::{Environment, platform};

use crate::{Git, GitError};

/// How many of the latest commits, on any branch, are searched for a copy.
const RECENT_COMMITS: &str = "--max-count=200";
/// With more paths than this, the search is not narrowed to them.
const MAX_PATHSPECS: usize = 200;

pub struct WorkTree {
    git: Git,
}

/// A file that differs from HEAD, on disk or in the index.
#[derive(Debug, Clone)]
pub struct Changed {
    /// Relative to the top of the work tree.
    pub path: PathBuf,
    pub is_tracked: bool,
    pub differs_from_index: bool,
    /// The blob in the index, if that differs from HEAD's.
    pub staged: Option<String>,
    /// The blobs that commits are known to hold for it.
    pub committed: Vec<String>,
    pub is_unmerged: bool,
}

/// A file as a stash holds it.
pub struct Stashed {
    pub path: PathBuf,
    /// The blob that it was changed from. `None` for a new file.
    pub base: Option<String>,
    pub blob: String,
}

impl WorkTree {
    pub fn at(env: &Environment, root: &Path) -> Self {
        Self {
            git: Git::in_folder(env, root),
        }
    }

    /// Submodules and ignored files are left out.
    pub fn changes(&self, with_untracked: bool) -> Result<Vec<Changed>, GitError> {
        let untracked = if with_untracked {
            "--untracked-files=all"
        } else {
            "--untracked-files=no"
        };
        let question = [
            "-c",
            "core.fsmonitor=false",
            "status",
            "--porcelain=v2",
            "-z",
            "--no-renames",
            "--ignore-submodules=all",
            untracked,
        ];
        Ok(self
            .git
            .output(&question)?
            .split(|byte| *byte == 0)
            .filter_map(changed)
            .collect())
    }

    /// The blob id that each of the regular files at `paths` would get.
    pub fn hashes(&self, paths: &[&Path]) -> Result<Vec<String>, GitError> {
        let mut hashes = Vec::new();
        for some in paths.chunks(MAX_PATHSPECS) {
            let question = ["hash-object", "--"]
                .map(OsStr::new)
                .into_iter()
                .chain(some.iter().map(|path| path.as_os_str()));
            hashes.extend(lines(&self.git.output(&Vec::from_iter(question))?));
        }
        Ok(hashes)
    }

    /// The commit of each stash, the latest first.
    pub fn stashes(&self) -> Result<Vec<String>, GitError> {
        Ok(lines(&self.git.output(&[
            "stash",
            "list",
            "--format=%H",
        ])?))
    }

    /// The blobs that `stashes` and the recent commits of every branch hold at `paths`.
    pub fn copies(&self, paths: &[&Path], stashes: &[&str]) -> Result<BTreeSet<String>, GitError> {
        let mut commits =
            self.git
                .output(&["rev-list", RECENT_COMMITS, "--exclude=refs/stash", "--all"])?;
        let mut question = Vec::from_iter(
            "--literal-pathspecs diff-tree --stdin -r -m --root --no-renames --no-commit-id -z --"
                .split(' ')
                .map(OsStr::new),
        );
        if paths.len() <= MAX_PATHSPECS {
            question.extend(paths.iter().map(|path| path.as_os_str()));
        }
        // A stash keeps the index and the untracked files in its parents.
        for stash in stashes {
            commits.extend(
                self.git
                    .output(&["rev-list", stash, "--not", &format!("{stash}^")])?,
            );
        }
        let differences = self.git.output_with_input(&question, &commits)?;
        Ok(versions(&differences)
            .flat_map(|file| file.base.into_iter().chain([file.blob]))
            .collect())
    }

    /// What `stash` changes or adds, untracked files included.
    pub fn stashed(&self, stash: &str) -> Result<Vec<Stashed>, GitError> {
        let diff = |ends: &[&str]| {
            self.git.output(
                &[
                    &[
                        "diff-tree",
                        "-r",
                        "--root",
                        "--no-renames",
                        "--no-commit-id",
                        "--diff-filter=d",
                        "-z",
                    ],
                    ends,
                ]
                .concat(),
            )
        };
        let tracked = diff(&[&format!("{stash}^"), stash])?;
        // Most stashes have no third parent.
        let untracked = diff(&[&format!("{stash}^3")]).unwrap_or_default();
        Ok(versions(&tracked).chain(versions(&untracked)).collect())
    }

    pub fn content(&self, blob: &str) -> Result<Vec<u8>, GitError> {
        self.git.output(&["cat-file", "blob", blob])
    }

    /// Whether the repository holds a stash, or a commit that no remote is known to have.
    pub fn has_unpushed(&self) -> Result<bool, GitError> {
        let question = [
            "rev-list",
            "--max-count=1",
            "--branches",
            "--glob=refs/stash*",
            "--not",
            "--remotes",
        ];
        Ok(!self.git.output(&question)?.is_empty())
    }
}

/// One entry of `git status --porcelain=v2`.
fn changed(entry: &[u8]) -> Option<Changed> {
    let fields_before_path = match entry.first()? {
        b'1' => 8,
        b'u' => 10,
        b'?' => 1,
        _ => return None,
    };
    let mut fields: Vec<&[u8]> = entry
        .splitn(fields_before_path + 1, |byte| *byte == b' ')
        .collect();
    let path = platform::path_from_bytes(fields.pop()?).to_owned();
    let id = |field: &&[u8]| String::from_utf8_lossy(field).into_owned();
    let (differs_from_index, staged, committed) = match &fields[..] {
        [b"1", [in_index, on_disk], .., head, index] => (
            *on_disk != b'.',
            b"AMT".contains(in_index).then(|| id(index)),
            vec![id(head)],
        ),
        [b"u", .., base, ours, theirs] => (true, None, [base, ours, theirs].map(id).into()),
        _ => (true, None, Vec::new()),
    };
    Some(Changed {
        path,
        is_tracked: entry[0] != b'?',
        differs_from_index,
        staged,
        committed,
        is_unmerged: entry[0] == b'u',
    })
}

/// The files in the output of `git diff-tree -z`: `:MODE MODE OLD NEW STATUS`, then the path.
fn versions(differences: &[u8]) -> impl Iterator<Item = Stashed> {
    let mut fields = differences.split(|byte| *byte == 0);
    std::iter::from_fn(move || {
        let (header, path) = (str::from_utf8(fields.next()?).ok()?, fields.next()?);
        let mut ids = header.split(' ').skip(2).map(str::to_owned);
        let base = Some(ids.next()?).filter(|id| id.bytes().any(|digit| digit != b'0'));
        Some(Stashed {
            path: platform::path_from_bytes(path).to_owned(),
            base,
            blob: ids.next()?,
        })
    })
}

fn lines(output: &[u8]) -> Vec<String> {
    String::from_utf8_lossy(output)
        .lines()
        .map(str::to_owned)
        .collect()
}
