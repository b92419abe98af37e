//! One thread's part of a history scan: which secrets each commit has that its parents lack.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use hookward_core::{Located, Origin, Scanned, Source};
use hookward_git::commits::{Commit, Id, Kind, Message, ObjectError};

use super::blobs::{Blobs, SharedScan};
use crate::added::Known;
use crate::change::{judge_name, keep_added, known};
use crate::report::Introduction;
use crate::{Names, Report, ScanError};

/// What stands for a file's name where there is no file.
const COMMIT_MESSAGE: &str = "(commit message)";
const TAG_MESSAGE: &str = "(tag message)";
const TAGGED_BLOB: &str = "(tagged blob)";

pub(super) struct Introduced {
    pub(super) located: Located,
    pub(super) path: PathBuf,
    pub(super) is_file: bool,
    pub(super) commit: Introduction,
    /// A commit's is higher than its parents'.
    order: usize,
}

impl Introduced {
    /// Of the places where one secret comes in, the lowest is reported.
    pub(super) fn rank(&self) -> impl Ord {
        (
            self.order,
            !self.is_file,
            &self.path,
            self.located.line,
            self.located.column,
        )
    }

    pub(super) fn identity(&self) -> Vec<u8> {
        identity(&self.located, &self.path)
    }
}

/// A secret is its value, or the file whose name was the finding.
fn identity(located: &Located, path: &Path) -> Vec<u8> {
    if located.finding.value().is_empty() {
        path.as_os_str().as_encoded_bytes()
    } else {
        located.finding.value()
    }
    .to_vec()
}

/// The commit or tag that is being read.
struct CommitOrTag {
    id: String,
    message: Option<Message>,
    order: usize,
}

pub(super) struct Worker<'a> {
    shared: &'a SharedScan<'a>,
    blobs: Blobs<'a>,
    found: HashMap<Vec<u8>, Introduced>,
    counts: Report,
}

impl<'a> Worker<'a> {
    pub(super) fn new(shared: &'a SharedScan<'a>) -> Self {
        Self {
            shared,
            blobs: Blobs::new(shared),
            found: HashMap::new(),
            counts: Report::default(),
        }
    }

    pub(super) fn finish(self) -> (Vec<Introduced>, Report) {
        (
            self.found.into_values().collect(),
            Report {
                files_scanned: self.blobs.first_scans,
                ..self.counts
            },
        )
    }

    /// `commits` are newest first, and the first is the `highest` in order.
    pub(super) fn scan_commits(&mut self, commits: &[Commit], highest: usize, tick: &dyn Fn()) {
        for (commit, order) in commits.iter().zip((0..=highest).rev()) {
            tick();
            if let Err(source) = self.scan_commit(commit, order) {
                self.counts.errors.push(ScanError::Object {
                    place: format!("commit {}", commit.id),
                    source,
                });
            }
        }
    }

    /// A tag, or a tree or blob that a ref names.
    pub(super) fn scan_named(&mut self, id: Id, kind: Kind) {
        if let Err(source) = self.follow(id, kind) {
            self.counts.errors.push(ScanError::Object {
                place: format!("{kind} {id}"),
                source,
            });
        }
    }

    /// The identity of every secret in a commit's files.
    pub(super) fn secrets_in(mut self, commit: Id) -> HashSet<Vec<u8>> {
        let files = self
            .blobs
            .objects
            .tree_of(commit)
            .and_then(|tree| self.blobs.objects.changes(tree, &[]))
            .unwrap_or_default();
        let mut secrets = HashSet::new();
        for file in files {
            let scanned = self.blobs.old_version(file.blob, &file.path);
            secrets.extend(known(scanned).map(|located| identity(&located, &file.path)));
        }
        secrets
    }

    fn scan_commit(&mut self, commit: &Commit, order: usize) -> Result<(), ObjectError> {
        let message = self.blobs.objects.message(commit.id)?;
        let parents = self.blobs.objects.trees_before(commit)?;
        let (tree, current) = (
            message.target.0,
            CommitOrTag {
                id: commit.id.to_string(),
                message: Some(message),
                order,
            },
        );
        self.scan_message(&current, COMMIT_MESSAGE);
        self.scan_tree(&current, tree, &parents)
    }

    fn follow(&mut self, mut id: Id, mut kind: Kind) -> Result<(), ObjectError> {
        let mut current = CommitOrTag {
            id: id.to_string(),
            message: None,
            order: usize::MAX,
        };
        while kind == Kind::Tag {
            let message = self.blobs.objects.message(id)?;
            ((id, kind), current.message) = (message.target, Some(message));
            self.scan_message(&current, TAG_MESSAGE);
        }
        if kind == Kind::Blob {
            let scanned = self.blobs.scan(id, Path::new(TAGGED_BLOB), &current.id)?;
            self.record(&current, Path::new(TAGGED_BLOB), false, scanned);
        }
        if kind == Kind::Tree {
            self.scan_tree(&current, id, &[])
        } else {
            Ok(())
        }
    }

    fn scan_message(&mut self, current: &CommitOrTag, name: &str) {
        let source = Source {
            origin: Origin::TEXT,
            path: Some(Path::new(name)),
            commit: Some(&current.id),
        };
        let text = current.message.as_ref().map_or(&[][..], Message::text);
        let mut scanned = self.shared.policy.scan_text(source, text);
        // A rule about files' names is not about this one.
        scanned
            .findings
            .retain(|located| !located.finding.value().is_empty());
        self.record(current, Path::new(name), false, scanned);
    }

    fn scan_tree(
        &mut self,
        current: &CommitOrTag,
        tree: Id,
        parents: &[Id],
    ) -> Result<(), ObjectError> {
        let mut moved = None;
        for change in self.blobs.objects.changes(tree, parents)? {
            let mut scanned = self
                .blobs
                .scan(change.blob, &change.path, &current.id)
                .unwrap_or_else(|source| {
                    let place = format!("{} in commit {}", change.path.display(), current.id);
                    self.counts.errors.push(ScanError::Object { place, source });
                    Scanned::default()
                });
            for previous in &change.previous {
                if !scanned.findings.is_empty() || !scanned.allowed.is_empty() {
                    keep_added(
                        &mut scanned,
                        &mut known(self.blobs.old_version(*previous, &change.path)).collect(),
                    );
                }
            }
            if !scanned.findings.is_empty() {
                keep_added(
                    &mut scanned,
                    moved.get_or_insert_with(|| self.in_deleted_files(tree, parents)),
                );
            }
            if self.shared.names == Names::Judge && !change.is_symlink && change.previous.is_empty()
            {
                judge_name(self.shared.policy, &change.path, &mut scanned);
            }
            self.record(current, &change.path, true, scanned);
        }
        Ok(())
    }

    /// The secrets that a commit may only have moved. One that was allowed where it stood is judged afresh.
    fn in_deleted_files(&mut self, tree: Id, parents: &[Id]) -> Known {
        let mut secrets = Vec::new();
        for parent in parents {
            let undone = self
                .blobs
                .objects
                .changes(*parent, &[tree])
                .unwrap_or_default();
            for deleted in undone.iter().filter(|change| change.previous.is_empty()) {
                secrets.extend(self.blobs.old_version(deleted.blob, &deleted.path).findings);
            }
        }
        secrets.into_iter().collect()
    }

    fn record(&mut self, current: &CommitOrTag, path: &Path, is_file: bool, scanned: Scanned) {
        self.counts.allowed += scanned.allowed.len();
        self.counts.add_unread(path, scanned.unread);
        for located in scanned.findings {
            if located.is_marked {
                self.counts.allowed += 1;
                continue;
            }
            let [author, email, date] = current
                .message
                .as_ref()
                .map(Message::author)
                .unwrap_or_default();
            let commit = Introduction {
                id: current.id.clone(),
                author,
                email,
                date,
                is_in_head: None,
            };
            let introduced = Introduced {
                located,
                path: path.to_owned(),
                is_file,
                commit,
                order: current.order,
            };
            let identity = introduced.identity();
            if self
                .found
                .get(&identity)
                .is_none_or(|earlier| introduced.rank() < earlier.rank())
            {
                self.found.insert(identity, introduced);
            }
        }
    }
}
