//! Questions about what a repository holds now and once held.
//!
//! Only plumbing is asked, so a user's diff drivers, colours and pagers change nothing.

mod hunks;

use std::io::Write;
use std::process::{Command, Stdio};

use crate::command::checked;
use crate::{Git, GitError};

pub use hunks::{Hunk, Walk};

/// A file that a commit removed, or moved elsewhere.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Deletion {
    pub path: String,
    pub commit: String,
}

/// The recent history of the checked-out branch. Paths are relative to the top of the work tree.
pub struct History {
    git: Git,
    /// Newest first, one id a line.
    commits: Vec<u8>,
}

impl History {
    /// The newest `limit` commits that are not merges. A branch with no commit has an empty history.
    pub fn recent(git: Git, limit: usize) -> Result<Self, GitError> {
        let limit = format!("--max-count={limit}");
        let commits = git.output(&[
            "rev-list",
            "--no-merges",
            "--ignore-missing",
            &limit,
            "HEAD",
            "--",
        ])?;
        Ok(Self { git, commits })
    }

    pub fn commit_count(&self) -> usize {
        self.commits.iter().filter(|byte| **byte == b'\n').count()
    }

    /// Newest first. Only trees are read, so this works in a clone without blobs.
    pub fn deletions(&self) -> Result<Vec<Deletion>, GitError> {
        let mut command = self.diff_tree(&[
            "--stdin",
            "-z",
            "--no-renames",
            "--diff-filter=D",
            "--name-status",
        ]);
        let mut child = command
            .stdin(Stdio::piped())
            .spawn()
            .map_err(GitError::NotRun)?;
        let stdin = child.stdin.take();
        let output = std::thread::scope(|scope| {
            scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(&self.commits)));
            child.wait_with_output()
        });
        let output = checked(&["diff-tree"], output.map_err(GitError::NotRun)?)?;
        let (mut fields, mut commit, mut deletions) = (fields(&output), String::new(), Vec::new());
        while let Some(field) = fields.next() {
            if field == "D" {
                deletions.extend(fields.next().map(|path| Deletion {
                    path,
                    commit: commit.clone(),
                }));
            } else {
                commit = field;
            }
        }
        Ok(deletions)
    }

    /// The old and new path of each file that `commit` moved. With `exact`, only files that moved
    /// unchanged are found, and no blob is read.
    pub fn renames(&self, commit: &str, exact: bool) -> Result<Vec<(String, String)>, GitError> {
        let similarity = if exact { "-M100%" } else { "-M" };
        let args = [
            "-z",
            "-l400",
            similarity,
            "--no-commit-id",
            "--diff-filter=R",
            "--name-status",
            commit,
        ];
        let output = checked(
            &["diff-tree"],
            self.diff_tree(&args).output().map_err(GitError::NotRun)?,
        )?;
        let mut fields = fields(&output);
        Ok(std::iter::from_fn(|| Some((fields.nth(1)?, fields.next()?))).collect())
    }

    fn diff_tree(&self, args: &[&str]) -> Command {
        let mut command = self.git.command(&["diff-tree", "-r"]);
        // It needs no index, yet loads one if it can, which is most of its time in a large repository.
        command
            .args(args)
            .env("GIT_INDEX_FILE", "")
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// The day of `commit`, as `2026-01-31`.
    pub fn date(&self, commit: &str) -> Result<String, GitError> {
        let output = self
            .git
            .output(&["rev-list", "-1", "--format=%cs", commit, "--"])?;
        let date = String::from_utf8_lossy(&output)
            .lines()
            .last()
            .map(str::to_owned);
        date.ok_or(GitError::Unexpected("rev-list"))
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

fn fields(output: &[u8]) -> impl Iterator<Item = String> {
    let fields = output
        .split(|byte| *byte == 0)
        .filter(|field| !field.is_empty());
    fields.map(|field| String::from_utf8_lossy(field).into_owned())
}
