//! The ignore patterns in force in a folder, as git applies them.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use hookward_base::Environment;
use hookward_base::files::read_regular;
use hookward_base::platform;
use hookward_git::Git;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

pub(super) const IGNORE_FILE: &str = ".gitignore";
const MAX_FILE_BYTES: u64 = 8 << 20;

/// From the weakest list to the strongest. All paths are absolute.
#[derive(Clone, Default)]
pub(super) struct Ignores(Vec<Rc<Gitignore>>);

impl Ignores {
    /// What applies at the top of a repository before its own `.gitignore`. Nothing from above it does.
    pub(super) fn of_repository(env: &Environment, root: &Path) -> Self {
        let mut ignores = Self(vec![Rc::new(GitignoreBuilder::new(root).build_global().0)]);
        let ordinary = root.join(".git/info/exclude");
        let by_git = || {
            let answer = Git::in_folder(env, root)
                .output(&["rev-parse", "--git-path", "info/exclude"])
                .ok()?;
            Some(root.join(platform::path_from_bytes(answer.trim_ascii_end())))
        };
        ignores.add(
            root,
            &root
                .join(".git")
                .is_file()
                .then(by_git)
                .flatten()
                .unwrap_or(ordinary),
        );
        ignores
    }

    /// Adds the patterns in `file`, which are relative to `folder`. Git, too, passes over what it cannot read.
    pub(super) fn add(&mut self, folder: &Path, file: &Path) {
        let Ok(content) = read_regular(file, MAX_FILE_BYTES) else {
            return;
        };
        let mut builder = GitignoreBuilder::new(folder);
        for line in String::from_utf8_lossy(&content)
            .trim_start_matches('\u{feff}')
            .lines()
        {
            let _ = builder.add_line(None, line);
        }
        self.0.extend(builder.build().map(Rc::new));
    }

    pub(super) fn cover(&self, folder: &Path, name: &OsStr, is_folder: bool) -> bool {
        if self.0.is_empty() {
            return false;
        }
        let path = folder.join(name);
        let mut verdicts = self
            .0
            .iter()
            .rev()
            .map(|list| list.matched(&path, is_folder));
        verdicts
            .find(|verdict| !verdict.is_none())
            .is_some_and(|verdict| verdict.is_ignore())
    }
}

/// An ignore pattern does not apply to a tracked file: a `.env` added with `-f` is in every clone.
/// The paths are relative to `folder`. Where git cannot say, nothing is known to be tracked.
pub(super) fn tracked_but_ignored(env: &Environment, folder: &Path) -> Vec<PathBuf> {
    let args = [
        "-c",
        "core.fsmonitor=false",
        "ls-files",
        "-z",
        "--cached",
        "--ignored",
        "--exclude-standard",
    ];
    Git::in_folder(env, folder)
        .paths(&args)
        .unwrap_or_default()
        .into_iter()
        .filter(|path| {
            folder
                .join(path)
                .symlink_metadata()
                .is_ok_and(|metadata| metadata.is_file())
        })
        .collect()
}
