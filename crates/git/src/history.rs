//! Questions about what a repository holds now and once held.

use std::ops::Range;

use crate::{Git, GitError};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Commit {
    pub id: String,
    /// Seconds since 1970.
    pub time: i64,
    pub subject: String,
    /// Its part of [`History::edits`]. A merge has none.
    pub edits: Range<usize>,
}

/// What one commit did to one file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edit {
    /// A position in [`History::commits`].
    pub commit: usize,
    pub path: String,
    /// The ids of the file's content. `None` where there was, or is, no file.
    pub before: Option<String>,
    pub after: Option<String>,
}

/// The recent history of the checked-out branch, newest first. Paths are relative to the top of the work tree.
#[derive(Debug, Default)]
pub struct History {
    pub commits: Vec<Commit>,
    pub edits: Vec<Edit>,
}

impl History {
    /// The newest `limit` commits. Only trees are read, so this works in a clone without blobs.
    pub fn recent(git: &Git, limit: usize) -> Result<Self, GitError> {
        // The options after `-z` undo what a user's config may have asked of `git log`.
        let options = "--raw --format=%H/%ct/%s --ignore-missing -z --root --no-abbrev --no-renames --no-color \
            --no-show-signature --no-notes HEAD --";
        let limit = format!("--max-count={limit}");
        let args: Vec<_> = ["log", &limit]
            .into_iter()
            .chain(options.split(' '))
            .collect();
        Self::parse(&git.output(&args)?).ok_or(GitError::Unexpected("log"))
    }

    fn parse(output: &[u8]) -> Option<Self> {
        let (mut history, mut fields) = (Self::default(), fields(output));
        let blob = |id: &str| id.bytes().any(|digit| digit != b'0').then(|| id.to_owned());
        while let Some(field) = fields.next() {
            if let Some(raw) = field.trim_start().strip_prefix(':') {
                let mut ids = raw.split(' ').skip(2);
                history.commits.last_mut()?.edits.end += 1;
                history.edits.push(Edit {
                    commit: history.commits.len() - 1,
                    path: fields.next()?,
                    before: blob(ids.next()?),
                    after: blob(ids.next()?),
                });
            } else {
                let (mut parts, start) = (field.trim_start().splitn(3, '/'), history.edits.len());
                history.commits.push(Commit {
                    id: parts.next()?.to_owned(),
                    time: parts.next()?.parse().ok()?,
                    subject: parts.next()?.to_owned(),
                    edits: start..start,
                });
            }
        }
        Some(history)
    }
}

/// Every tracked file, and on request those that are neither tracked nor ignored, which takes a walk.
pub fn current_files(git: &Git, with_untracked: bool) -> Result<Vec<String>, GitError> {
    let untracked: &[&str] = if with_untracked {
        &["--others", "--exclude-standard"]
    } else {
        &[]
    };
    Ok(fields(&git.output(&[&["ls-files", "-z", "--cached"], untracked].concat())?).collect())
}

pub fn is_shallow(git: &Git) -> Result<bool, GitError> {
    Ok(git
        .output(&["rev-parse", "--is-shallow-repository"])?
        .starts_with(b"true"))
}

pub fn is_ignored(git: &Git, path: &str) -> Result<bool, GitError> {
    Ok(git
        .answer(&[
            "check-ignore",
            "-q",
            "--no-index",
            "--",
            &format!("./{path}"),
        ])?
        .is_some())
}

/// The commit of each work tree of the repository.
pub fn work_tree_heads(git: &Git) -> Result<Vec<String>, GitError> {
    let list = git.output(&["worktree", "list", "--porcelain"])?;
    let list = String::from_utf8_lossy(&list);
    let present = list
        .split("\n\n")
        .filter(|entry| !entry.contains("\nprunable"));
    Ok(present
        .filter_map(|entry| entry.lines().find_map(|line| line.strip_prefix("HEAD ")))
        .map(str::to_owned)
        .collect())
}

/// Whether the file or folder `path` is in the work tree just as `commit` has it.
pub fn is_as_in(git: &Git, commit: &str, path: &str) -> Result<bool, GitError> {
    let pathspec = format!(":(literal){path}");
    let mut untracked = vec!["ls-files", "--others"];
    untracked.extend(
        (path == ".")
            .then_some("--exclude-standard")
            .into_iter()
            .chain(["--", &pathspec]),
    );
    let is_unchanged = git
        .answer(&["diff", "--quiet", "--no-ext-diff", commit, "--", &pathspec])?
        .is_some();
    Ok(is_unchanged && git.output(&untracked)?.is_empty())
}

fn fields(output: &[u8]) -> impl Iterator<Item = String> {
    let fields = output
        .split(|byte| *byte == 0)
        .filter(|field| !field.is_empty());
    fields.map(|field| String::from_utf8_lossy(field).into_owned())
}
