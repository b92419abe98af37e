//! What the code, the manifests and git's history say. Each part is worked out on first need.

mod manifests;
mod pins;
pub(crate) mod scripts;
mod symbols;
pub(crate) mod versions;

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use hookward_base::Environment;
use hookward_git::history::{self, Deletion, History, Hunk};
use hookward_git::{Git, GitError};

use crate::finding::{Finding, Notices};
use crate::text::is_among;

pub(crate) use manifests::Manifest;

const SAMPLE_FOLDERS: &str = "node_modules vendor third_party fixtures __fixtures__ testdata template templates \
    example examples samples";

/// The gate runs while the agent waits, so it looks less far than the audit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    Quick,
    Thorough,
}

/// The commit that took something away, and what it put in its place.
#[derive(Debug, Clone)]
pub(crate) struct Removal {
    pub(crate) commit: String,
    /// The file that it was, or was in.
    pub(crate) path: String,
    pub(crate) replacement: Option<String>,
}

pub(crate) struct Project {
    root: PathBuf,
    /// `None` outside a repository.
    git: Option<Git>,
    effort: Effort,
    notices: Notices,
    files: OnceCell<Vec<String>>,
    history: OnceCell<Option<History>>,
    deletions: OnceCell<HashMap<String, Vec<Deletion>>>,
    manifests: OnceCell<Vec<Manifest>>,
    pins: OnceCell<Vec<versions::Pin>>,
    /// By commit.
    renames: RefCell<HashMap<String, Vec<(String, String)>>>,
    dates: RefCell<HashMap<String, String>>,
    script_changes: RefCell<HashMap<scripts::Runner, Vec<Hunk>>>,
    symbols: RefCell<HashMap<String, Option<Removal>>>,
}

impl Project {
    pub(crate) fn new(env: &Environment, root: &Path, effort: Effort, notices: Notices) -> Self {
        let git = root
            .join(".git")
            .exists()
            .then(|| Git::in_folder(env, root));
        let (files, history, deletions, manifests, pins, renames, dates, script_changes, symbols) =
            Default::default();
        Self {
            root: root.to_owned(),
            git,
            effort,
            notices,
            files,
            history,
            deletions,
            manifests,
            pins,
            renames,
            dates,
            script_changes,
            symbols,
        }
    }

    /// Tells the person, once, what history cannot show.
    pub(crate) fn notice_limits(&self) {
        match &self.git {
            None => self.notices.limit("this is not a git repository, so paths and symbols were not checked"),
            Some(git) if self.answer(history::is_shallow(git)) == Some(true) => self.notices.limit(
                "the history is shallow, so older removals cannot be seen; `git fetch --unshallow` gets the rest",
            ),
            Some(_) => {}
        }
    }

    pub(crate) fn is_thorough(&self) -> bool {
        self.effort == Effort::Thorough
    }

    /// Whether the gate would keep the agent waiting if it walked the files. The index's size tells.
    fn is_too_large(&self) -> bool {
        const ABOUT_3000_FILES: u64 = 300 << 10;
        self.effort == Effort::Quick
            && self
                .root
                .join(".git/index")
                .metadata()
                .is_ok_and(|index| index.len() > ABOUT_3000_FILES)
    }

    /// Paths relative to the root. Outside a repository, only the top folder's.
    pub(crate) fn files(&self) -> &[String] {
        self.files.get_or_init(|| {
            self.git
                .as_ref()
                .and_then(|git| self.answer(history::current_files(git, !self.is_too_large())))
                .unwrap_or_else(|| {
                    let top = crate::model::locate::children(&self.root);
                    top.iter()
                        .map(|path| crate::model::locate::file_name(path).to_owned())
                        .collect()
                })
        })
    }

    /// Whether a file or folder ends with `path`: notes often leave out the leading folders.
    pub(crate) fn has(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
            || self.files().iter().any(|file| holds(file, path))
    }

    /// How the file or folder `path` went, if it was once tracked and is neither present nor ignored now.
    pub(crate) fn removed_path(&self, path: &str) -> Option<Removal> {
        let name = path.rsplit('/').next()?;
        let candidates: Vec<_> = self
            .deletions()
            .get(name)?
            .iter()
            .filter(|it| holds(&it.path, path))
            .collect();
        let from_top = |deletion: &&&Deletion| Path::new(&deletion.path).starts_with(path);
        let deletion = candidates.iter().find(from_top).or(candidates.first())?;
        let git = self.git.as_ref()?;
        if self.has(path) || self.answer(history::is_ignored(git, &deletion.path)) != Some(false) {
            return None;
        }
        let tail = &deletion.path[deletion.path.rfind(path)? + path.len()..];
        let replacement = self
            .moved_to(deletion)
            .and_then(|new| Some(new.strip_suffix(tail)?.to_owned()));
        Some(Removal {
            commit: deletion.commit.clone(),
            path: deletion.path.clone(),
            replacement,
        })
    }

    /// Where a file is now, following later moves too.
    fn moved_to(&self, deletion: &Deletion) -> Option<String> {
        const MAX_MOVES: usize = 8;
        let (history, mut deletion) = (self.history()?, deletion);
        for _ in 0..MAX_MOVES {
            let mut renames = self.renames.borrow_mut();
            let moves = renames.entry(deletion.commit.clone()).or_insert_with(|| {
                let similar = self.answer(history.renames(&deletion.commit, false));
                similar
                    .or_else(|| history.renames(&deletion.commit, true).ok())
                    .unwrap_or_default()
            });
            let (_, new) = moves.iter().find(|(old, _)| *old == deletion.path)?;
            if self.root.join(new).exists() {
                return Some(new.clone());
            }
            deletion = self
                .deletions()
                .get(new.rsplit('/').next()?)?
                .iter()
                .find(|later| later.path == *new)?;
        }
        None
    }

    /// Each deletion under its file's name and under each of its folders' names, newest first.
    fn deletions(&self) -> &HashMap<String, Vec<Deletion>> {
        self.deletions.get_or_init(|| {
            let mut by_name = HashMap::<String, Vec<Deletion>>::default();
            let all = self
                .history()
                .and_then(|history| self.answer(history.deletions()))
                .unwrap_or_default();
            for deletion in all
                .iter()
                .filter(|deletion| !deletion.path.contains("node_modules/"))
            {
                for name in deletion.path.split('/') {
                    by_name
                        .entry(name.to_owned())
                        .or_default()
                        .push(deletion.clone());
                }
            }
            by_name
        })
    }

    fn history(&self) -> Option<&History> {
        let limit = if self.effort == Effort::Quick {
            300
        } else {
            10_000
        };
        let read = || {
            let history = self.answer(History::recent(self.git.clone()?, limit))?;
            if history.commit_count() == limit {
                self.notices.limit(format!(
                    "only the last {limit} commits were searched for removals"
                ));
            }
            Some(history)
        };
        self.history.get_or_init(read).as_ref()
    }

    /// "1a2b3c4 (2026-01-31)".
    pub(crate) fn describe_commit(&self, commit: &str) -> String {
        let mut dates = self.dates.borrow_mut();
        let date = dates.entry(commit.to_owned()).or_insert_with(|| {
            self.history()
                .and_then(|history| history.date(commit).ok())
                .map(|date| format!(" ({date})"))
                .unwrap_or_default()
        });
        format!("{commit:.7}{date}")
    }

    /// A question that git cannot answer is a limit on the run, never a finding.
    fn answer<T>(&self, result: Result<T, GitError>) -> Option<T> {
        const OPENING: &str = "git could not show everything";
        let is_first = || {
            !self
                .notices
                .to_vec()
                .iter()
                .any(|notice| notice.message.starts_with(OPENING))
        };
        if let Some(error) = result.as_ref().err().filter(|_| is_first()) {
            self.notices.limit(format!(
                "{OPENING} (objects may be missing), so some references were not checked: {error}"
            ));
        }
        result.ok()
    }
}

impl Finding {
    pub(crate) fn proved_by(mut self, removal: Removal) -> Self {
        if let Some(new) = &removal.replacement {
            self.fix = format!("Write {new}.");
        }
        (self.evidence.commit, self.evidence.replacement) =
            (Some(removal.commit), removal.replacement);
        self
    }
}

/// Whether `part` is a run of whole names in `path`.
fn holds(path: &str, part: &str) -> bool {
    path.contains(part)
        && path.match_indices(part).any(|(start, _)| {
            let (before, after) = (&path[..start], &path[start + part.len()..]);
            (before.is_empty() || before.ends_with('/'))
                && (after.is_empty() || after.starts_with('/'))
        })
}

/// Whether a relative path lies in a folder of other people's code or of made-up projects.
pub(crate) fn is_sample(path: &str) -> bool {
    path.split('/')
        .rev()
        .skip(1)
        .any(|folder| is_among(folder, SAMPLE_FOLDERS))
}

pub(crate) fn is_source(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, extension)| is_among(extension, symbols::SOURCE_EXTENSIONS))
}
