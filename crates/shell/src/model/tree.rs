//! The secret files that a command reaches without naming them, by taking a whole folder.

use std::path::{Path, PathBuf};

use super::Shell;
use super::disk::unseen_part_of;
use super::secret::Source;
use super::value::{self, UNKNOWN, base_name};
use crate::args::listed;
use crate::wildcard;

/// Folders that exist to hold credentials.
const KEY_FOLDERS: &str = ".ssh .aws .gnupg .kube .azure gcloud";
const MAX_PATTERN_STEPS: usize = 16;
/// Stands for exclusions that cannot be read here: they may name anything in a folder.
pub(crate) const UNKNOWN_EXCLUSIONS: &str = "*";

/// How a listing of a whole tree spells a secret file in it. It has no name that a guard knows, and only
/// [`Shell::read_listed`] takes it for that file: copying or tidying a tree is not about its secrets.
pub(crate) fn swept(path: &str) -> String {
    format!("{path}/{UNKNOWN}")
}

/// The path that [`swept`] was given.
pub(crate) fn swept_path(word: &str) -> Option<&str> {
    let path = word.strip_suffix(UNKNOWN)?.strip_suffix('/')?;
    Some(if path.is_empty() { "/" } else { path })
}

/// Whether `pattern` names any run of steps in `path`, as an `--exclude` of tar or rsync does.
pub(crate) fn excludes(pattern: &str, path: &str) -> bool {
    let pattern = pattern
        .trim_start_matches("./")
        .trim_start_matches("**/")
        .trim_matches('/');
    let steps: Vec<&str> = path.split('/').collect();
    let parts: Vec<&str> = pattern.split('/').take(MAX_PATTERN_STEPS).collect();
    steps.windows(parts.len()).any(|run| {
        run.iter()
            .zip(&parts)
            .all(|(step, part)| wildcard::matches(part, step))
    })
}

impl Shell<'_> {
    /// The content of a file that the command does not name. It is a secret only if it has a secret line now.
    pub(crate) fn read_unnamed(&mut self, word: &str) -> String {
        let path = self.path(word);
        if !self.is_secret_file(&path) {
            return value::unknown();
        }
        let content = self.secret(Source::Swept(path));
        self.filter(&content, |lines| lines)
    }

    /// As `read`, for a word that may come from a listing.
    pub(crate) fn read_listed(&mut self, word: &str) -> String {
        match swept_path(word)
            .filter(|path| self.path(path).is_file() || unseen_part_of(Path::new(path)).is_some())
        {
            Some(path) => self.read_unnamed(path),
            None => self.read(word),
        }
    }

    /// What a listing of everything under `root` holds, as far as a guard could care.
    pub(crate) fn sweep(&mut self, root: &str, is_listed: impl Fn(&str) -> bool) -> Vec<String> {
        let files = if self.scope.remote {
            Vec::new()
        } else {
            let context = self.context;
            self.spelled_files_under(root, None, |file| context.has_secret_name(file))
        };
        let files = files.into_iter().filter(|file| is_listed(file));
        std::iter::once(root.to_owned())
            .chain(files)
            .map(|path| swept(&path))
            .collect()
    }

    /// The files under `root` that `wanted` accepts, each starting with `root` as it is written.
    pub(crate) fn spelled_files_under(
        &mut self,
        root: &str,
        max_depth: Option<usize>,
        wanted: impl Fn(&Path) -> bool,
    ) -> Vec<String> {
        let files = self.disk.files_down_to(&self.path(root), max_depth, wanted);
        self.spelled_from(root, &files)
    }

    fn spelled_from(&self, root: &str, files: &[PathBuf]) -> Vec<String> {
        let folder = self.path(root);
        let spelled =
            |file: &PathBuf| Path::new(root).join(file.strip_prefix(&folder).unwrap_or(file));
        files
            .iter()
            .map(|file| spelled(file).to_string_lossy().into_owned())
            .collect()
    }

    /// A file's content or, for a folder that exists to hold credentials, theirs.
    pub(crate) fn read_with_key_folders(&mut self, word: &str) -> String {
        if !listed(KEY_FOLDERS, base_name(word)) {
            return self.read(word);
        }
        let files = self
            .disk
            .files_under(&self.path(word), |file| self.context.has_secret_name(file));
        files
            .iter()
            .map(|file| self.read(&file.to_string_lossy()))
            .collect()
    }

    /// What goes into an archive or a transfer of `word`, which may be a folder, less the `excluded` patterns.
    pub(crate) fn read_tree(&mut self, word: &str, excluded: &[&str]) -> String {
        if !self.spend(excluded.len() * (word.len() + 16)) {
            return self.read(word);
        }
        let mut known = excluded
            .iter()
            .filter(|pattern| **pattern != UNKNOWN_EXCLUSIONS);
        if known.any(|pattern| excludes(pattern, word)) {
            value::unknown()
        } else if listed(KEY_FOLDERS, base_name(word)) {
            self.read_with_key_folders(word)
        } else if self.scope.remote || !self.path(word).is_dir() {
            self.read_listed(word)
        } else {
            let files = self
                .disk
                .all_files_under(&self.path(word), |file| self.context.has_secret_name(file));
            let files = self.spelled_from(word, &files);
            let taken = files
                .iter()
                .filter(|file| !excluded.iter().any(|pattern| excludes(pattern, file)));
            let secret = taken
                .map(|file| self.read_unnamed(file))
                .find(|content| value::has_secret(content));
            secret.unwrap_or_else(value::unknown)
        }
    }
}
