//! What the code, the manifests and git's history say. Each part is worked out on first need.

mod definition;
mod manifests;
mod past;
mod paths;
mod pins;
pub(crate) mod scripts;
mod symbols;
pub(crate) mod versions;

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use hookward_base::Environment;
use hookward_git::BlobReader;
use hookward_git::history::{self, History};
use hookward_git::{Git, GitError};

use crate::finding::Notices;
use crate::text::is_among;

pub(crate) use manifests::Manifest;
pub(crate) use past::Removal;

const SOURCE_EXTENSIONS: &str = "ts tsx js jsx mjs cjs vue svelte py rs go rb java kt kts scala swift \
    c cc cpp h hpp cs php ex exs dart lua zig sh";

const SAMPLE_FOLDERS: &str = "node_modules vendor third_party fixtures __fixtures__ testdata template templates \
    example examples samples";

/// The gate runs while the agent waits, so it looks less far than the audit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Effort {
    Quick,
    #[default]
    Thorough,
}

#[derive(Default)]
pub(crate) struct Project {
    root: PathBuf,
    /// `None` outside a repository.
    git: Option<Git>,
    effort: Effort,
    notices: Notices,
    files: OnceCell<Vec<String>>,
    history: OnceCell<History>,
    /// Positions among the history's edits: by path, and the deletions by each name in their path.
    versions: OnceCell<HashMap<String, Vec<usize>>>,
    deletions: OnceCell<HashMap<String, Vec<usize>>>,
    blobs: RefCell<Option<BlobReader>>,
    manifests: OnceCell<Vec<Manifest>>,
    pins: OnceCell<Vec<versions::Pin>>,
    constants: OnceCell<HashMap<String, Vec<(String, String)>>>,
    /// Answers already worked out.
    removed_paths: RefCell<HashMap<String, Option<Removal>>>,
    symbols: RefCell<HashMap<String, Option<Removal>>>,
    past_scripts: RefCell<HashMap<scripts::Runner, Vec<(Manifest, Removal)>>>,
    work_trees: OnceCell<Vec<String>>,
}

impl Project {
    pub(crate) fn new(env: &Environment, root: &Path, effort: Effort, notices: Notices) -> Self {
        let git = root
            .join(".git")
            .exists()
            .then(|| Git::in_folder(env, root));
        Self {
            root: root.to_owned(),
            git,
            effort,
            notices,
            ..Self::default()
        }
    }

    /// Whether each work tree has `path` committed as it is here. True if there is only one.
    pub(crate) fn is_same_in_all_work_trees(&self, path: &Path) -> bool {
        let Some(git) = &self.git else { return true };
        let heads = self.work_trees.get_or_init(|| {
            self.answer(history::work_tree_heads(git))
                .unwrap_or_default()
        });
        let path = if path.as_os_str().is_empty() {
            ".".into()
        } else {
            path.to_string_lossy()
        };
        heads.len() <= 1
            || heads
                .iter()
                .all(|head| history::is_as_in(git, head, &path).unwrap_or(false))
    }

    /// A question that git cannot answer is a limit on the run, never a finding.
    fn answer<T>(&self, result: Result<T, GitError>) -> Option<T> {
        result
            .inspect_err(|error| self.notice_gap(&error.to_string()))
            .ok()
    }

    fn notice_gap(&self, cause: &str) {
        const OPENING: &str = "git could not show everything";
        if !self
            .notices
            .to_vec()
            .iter()
            .any(|notice| notice.message.starts_with(OPENING))
        {
            self.notices.limit(format!(
                "{OPENING} (objects may be missing), so some references were not checked: {cause}"
            ));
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
                    let top = crate::locate::children(&self.root);
                    top.iter()
                        .map(|path| crate::locate::file_name(path).to_owned())
                        .collect()
                })
        })
    }

    /// Whether a file or folder ends with `path`: notes often leave out the leading folders.
    pub(crate) fn has(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
            || self.files().iter().any(|file| holds(file, path))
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
        .is_some_and(|(_, extension)| is_among(extension, SOURCE_EXTENSIONS))
}
