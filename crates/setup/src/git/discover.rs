//! Finding the repositories, worktrees and submodules under some folders.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use hookward_base::Environment;
use hookward_base::paths::repository_root;
use hookward_base::text::printable_path;
use hookward_git::Git;

use crate::SetupError;
use crate::error::AtPath;

/// Folders where tools keep other people's repositories.
const SKIPPED: [&str; 22] = [
    ".Trash",
    ".build",
    ".bundle",
    ".cache",
    ".cargo",
    ".git",
    ".gradle",
    ".local",
    ".m2",
    ".npm",
    ".nvm",
    ".pnpm-store",
    ".pyenv",
    ".rustup",
    ".terraform",
    ".tox",
    ".venv",
    ".yarn",
    "Pods",
    "bower_components",
    "node_modules",
    "site-packages",
];
/// Files that mark a build folder, a cache or a virtual environment, whatever its name.
const SKIP_MARKERS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

#[derive(Default)]
pub(crate) struct Found {
    pub(crate) repositories: BTreeSet<PathBuf>,
    /// A sentence for each folder that could not be listed. Most hold a container's data, and no repository.
    pub(crate) unsearched: Vec<String>,
    pub(crate) roots: Vec<PathBuf>,
}

/// The folders that the user named, as real paths. One that is not there is an error.
pub(crate) fn roots(env: &Environment, named: &[PathBuf]) -> Result<Vec<PathBuf>, SetupError> {
    let root = |name: &PathBuf| {
        let folder = env.resolve(name, env.cwd());
        fs::read_dir(&folder)
            .and_then(|_| folder.canonicalize())
            .at(name)
    };
    named.iter().map(root).collect()
}

/// The repositories in `roots`, and those that a root is a subfolder of. Links are not followed, so it cannot loop.
pub(crate) fn search(env: &Environment, roots: &[PathBuf]) -> Found {
    let mut found = Found {
        roots: roots.to_vec(),
        ..Found::default()
    };
    let mut pending = roots.to_vec();
    while let Some(folder) = pending.pop() {
        let entries = match list(&folder) {
            Ok(entries) => entries,
            Err(error) => {
                found.unsearched.push(format!(
                    "{} was not searched: {error}",
                    printable_path(&folder)
                ));
                continue;
            }
        };
        let has = |wanted: &&str| entries.iter().any(|(name, _)| name == wanted);
        let is_bare = !has(&".git") && ["HEAD", "objects", "refs"].iter().all(has);
        if is_bare && !is_tracked(env, &folder) || has(&".git") {
            found.repositories.insert(folder.clone());
        }
        if !is_bare && (!SKIP_MARKERS.iter().any(has) || roots.contains(&folder)) {
            let is_searched = |(name, is_folder): &&(OsString, bool)| {
                *is_folder && !SKIPPED.iter().any(|s| name == s)
            };
            pending.extend(
                entries
                    .iter()
                    .filter(is_searched)
                    .map(|(name, _)| folder.join(name)),
            );
        }
    }
    for root in roots {
        let enclosing = enclosing_repository(env, root, &found);
        found.repositories.extend(enclosing);
    }
    found
}

/// The repository that the searched folder is a part of. A folder of other repositories is no part of the one
/// around it, such as a home folder kept in git, unless that one tracks something in it.
fn enclosing_repository(env: &Environment, folder: &Path, found: &Found) -> Option<PathBuf> {
    let top = repository_root(folder).filter(|top| *top != folder)?;
    let holds_repositories = found.repositories.iter().any(|it| it.starts_with(folder));
    let has_tracked_files = || {
        let listing = Git::in_folder(env, folder).output(&["ls-files"]);
        listing.is_ok_and(|names| !names.is_empty())
    };
    (!holds_repositories || has_tracked_files()).then(|| top.to_owned())
}

/// Projects keep bare repositories among their test data, where a hook file would be a change to commit.
fn is_tracked(env: &Environment, bare: &Path) -> bool {
    repository_root(bare).is_some_and(|root| {
        let mut file = OsString::from("HEAD:");
        file.push(bare.strip_prefix(root).unwrap_or(bare).join("HEAD"));
        Git::in_folder(env, root)
            .output(&["rev-parse".into(), "--verify".into(), file])
            .is_ok()
    })
}

impl Found {
    /// The searched folder that led to `repository`.
    pub(crate) fn root_of<'a>(&'a self, repository: &'a Path) -> &'a Path {
        self.roots
            .iter()
            .find(|root| repository.starts_with(root))
            .map_or(repository, PathBuf::as_path)
    }

    /// Asks about every repository, on all cores: a question may start git.
    pub(crate) fn map<T: Send>(&self, ask: impl Fn(&Path) -> T + Sync) -> Vec<(&Path, T)> {
        let folders: Vec<&Path> = self.repositories.iter().map(PathBuf::as_path).collect();
        hookward_base::parallel::map(&folders, |folder| (*folder, ask(folder)))
    }
}

/// The names in a folder, and whether each is itself a folder.
fn list(folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
    let describe = |entry: fs::DirEntry| Ok((entry.file_name(), entry.file_type()?.is_dir()));
    fs::read_dir(folder)?
        .map(|entry| describe(entry?))
        .collect()
}
