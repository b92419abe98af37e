//! Commits as objects: which there are, what each says, and which blobs it brings in.
//!
//! Git chooses the commits. Their objects are read in this process, which is many times faster than a patch.

mod changes;
mod delta;
mod objects;
mod packs;
mod push;
mod recent;

use std::path::{Path, PathBuf};

pub use changes::FileChange;
pub use gix::ObjectId as Id;
use hookward_base::paths::normalize;
use hookward_base::platform;
pub use objects::{Kind, Message, ObjectError, Objects};
pub use push::{BadPushLine, Push, RemoteHas};
pub use recent::Recent;

use self::packs::Packs;
use crate::{Git, GitError};

pub struct Repository {
    git: Git,
    root: PathBuf,
    objects: PathBuf,
    hash: gix::hash::Kind,
    packs: Packs,
    is_shallow: bool,
}

/// A commit, with the parents that this clone knows of.
pub struct Commit {
    pub id: Id,
    pub parents: Vec<Id>,
}

/// Threads take this many commits at a time. That keeps them close together, where they need the same objects.
pub const COMMITS_AT_A_TIME: usize = 64;

/// What there is to read.
#[derive(Default)]
pub struct Selection {
    /// No commit comes before its children.
    pub commits: Vec<Commit>,
    /// Annotated tags, and the trees and blobs that a ref names directly.
    pub others: Vec<(Id, Kind)>,
}

impl Repository {
    pub fn open(git: Git) -> Result<Self, GitError> {
        let questions = [
            "rev-parse",
            "--show-object-format",
            "--is-shallow-repository",
            "--git-path",
            "objects",
            "--show-cdup",
        ];
        let answers = git.output(&questions)?;
        let mut lines = answers.split(|byte| *byte == b'\n');
        let hash = lines
            .next()
            .and_then(|name| str::from_utf8(name).ok()?.parse().ok());
        let is_shallow = lines.next() == Some(b"true");
        let mut path = || {
            git.folder()
                .join(platform::path_from_bytes(lines.next().unwrap_or_default()))
        };
        let (objects, root) = (path(), normalize(&path()));
        let hash = hash.ok_or(GitError::Unexpected("rev-parse"))?;
        Ok(Self {
            git,
            root,
            packs: Packs::open(&objects, hash),
            objects,
            hash,
            is_shallow,
        })
    }

    /// The top of the work tree, or the working directory if there is none.
    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn is_shallow(&self) -> bool {
        self.is_shallow
    }

    pub fn objects(&self) -> Objects<'_> {
        Objects::open(self)
    }

    /// `None` before the first commit.
    pub fn head(&self) -> Result<Option<Id>, GitError> {
        let answer = self
            .git
            .answer(&["rev-parse", "-q", "--verify", "HEAD^{commit}"])?;
        answer.map(|line| parse_id(line.trim_ascii())).transpose()
    }

    /// All that any ref or HEAD reaches.
    pub fn everything(&self) -> Result<Selection, GitError> {
        std::thread::scope(|scope| {
            let refs = scope.spawn(|| {
                self.git
                    .output(&["for-each-ref", "--format=%(objectname) %(objecttype)"])
            });
            let commits = self.all_commits()?;
            let refs = refs
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            Ok(Selection {
                commits,
                others: other_than_commits(&refs)?,
            })
        })
    }

    pub fn all_commits(&self) -> Result<Vec<Commit>, GitError> {
        self.commits(&["--all"], b"")
    }

    /// `range` is one revision or range, or several with spaces between them. It is never read as an option.
    pub fn range(&self, range: &str) -> Result<Selection, GitError> {
        // The space in `main@{2 days ago}` divides nothing.
        let words = if range.contains("@{") || range.trim().is_empty() {
            vec![range]
        } else {
            range.split_whitespace().collect()
        };
        let args = [&["--end-of-options"], &words[..], &["--"]].concat();
        let commits = self.commits(&args, b"")?;
        self.refuse_trees_and_blobs(&words)?;
        Ok(Selection {
            commits,
            others: Vec::new(),
        })
    }

    /// `rev-list` passes over them in silence, which would read as a clean history.
    fn refuse_trees_and_blobs(&self, revisions: &[&str]) -> Result<(), GitError> {
        let suspects = revisions
            .iter()
            .filter(|word| !word.contains("..") && !word.starts_with('^'));
        for revision in suspects {
            let kind = self
                .git
                .output(&["cat-file", "-t", "--end-of-options", revision])
                .unwrap_or_default();
            if let b"tree" | b"blob" = kind.trim_ascii() {
                let message = format!("'{revision}' names a file or a folder, not a commit");
                return Err(GitError::Failed {
                    command: "rev-list".into(),
                    status: None,
                    message,
                });
            }
        }
        Ok(())
    }

    fn commits(&self, revisions: &[&str], input: &[u8]) -> Result<Vec<Commit>, GitError> {
        // A replacement ref would show other commits than those that are stored and pushed.
        let args = [
            &[
                "--no-replace-objects",
                "rev-list",
                "--parents",
                "--date-order",
            ],
            revisions,
        ]
        .concat();
        let listing = self.git.output_with_input(&args, input)?;
        let commit = |line: &[u8]| {
            let mut ids = line.split(|byte| *byte == b' ').map(parse_id);
            Ok(Commit {
                id: ids.next().unwrap_or_else(|| parse_id(b""))?,
                parents: ids.collect::<Result<_, _>>()?,
            })
        };
        lines(&listing).map(commit).collect()
    }
}

/// From lines of an id and a type.
fn other_than_commits(listing: &[u8]) -> Result<Vec<(Id, Kind)>, GitError> {
    let mut others = Vec::new();
    for line in lines(listing) {
        let mut words = line.split(|byte| *byte == b' ');
        let id = parse_id(words.next().unwrap_or_default())?;
        match Kind::from_bytes(words.next().unwrap_or_default()) {
            Ok(Kind::Commit) => {}
            Ok(kind) => others.push((id, kind)),
            Err(_) => {
                let message = format!("the object {id} is missing");
                return Err(GitError::Failed {
                    command: "cat-file".into(),
                    status: None,
                    message,
                });
            }
        }
    }
    Ok(others)
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| *byte == b'\n')
        .filter(|line| !line.is_empty())
}

fn parse_id(hex: &[u8]) -> Result<Id, GitError> {
    Id::from_hex(hex).map_err(|_| GitError::Unexpected("rev-list"))
}

/// Seconds since 1970 as `2026-01-31T09:30:00Z`. Empty if they are not a date.
pub fn utc_date(seconds: &str) -> String {
    let date = seconds
        .parse()
        .ok()
        .and_then(|seconds| jiff::Timestamp::from_second(seconds).ok());
    date.map(|date| date.to_string()).unwrap_or_default()
}
