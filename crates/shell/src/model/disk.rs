//! Looking at the file system, within a budget, so that no command or folder can make the guard slow.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use hookward_base::platform::folder::{self, Kind};

use crate::wildcard;

const ENTRIES_PER_COMMAND: usize = 400_000;
/// For a command that the agent runs all the time, such as a search.
const ENTRIES_AT_A_GLANCE: usize = 25_000;
/// For a command that sends or removes a whole tree. It is rare, and takes far longer than the look.
const ENTRIES_IN_A_FULL_LOOK: usize = 200_000;
/// In a folder, this stands for a secret file that a look did not get to.
const UNSEEN_SECRET: &str = "\u{2026}/.env";

pub struct Disk {
    entries_left: usize,
}

impl Default for Disk {
    fn default() -> Self {
        Self {
            entries_left: ENTRIES_PER_COMMAND,
        }
    }
}

impl Disk {
    /// Calls `visit` with each entry's name, and whether it is a folder.
    fn list(&mut self, folder: &Path, mut visit: impl FnMut(&str, bool)) {
        let Some(entries_left) = self.entries_left.checked_sub(1) else {
            return;
        };
        self.entries_left = entries_left;
        // What cannot be listed, the command cannot list either.
        let _ = folder::list(folder, |name, kind| {
            if let Some(name) = name.to_str() {
                visit(name, kind == Kind::Folder);
            }
            self.entries_left = self.entries_left.saturating_sub(1);
            self.entries_left > 0
        });
    }

    /// As [`Self::all_files_under`], but it gives up sooner.
    pub(crate) fn files_under(
        &mut self,
        root: &Path,
        wanted: impl Fn(&Path) -> bool,
    ) -> Vec<PathBuf> {
        self.look(root, ENTRIES_AT_A_GLANCE, wanted)
    }

    /// The files under `root` that `wanted` accepts, nearest first. Links to folders are not followed.
    ///
    /// If there are too many to look at, `wanted` is offered a stand-in for the rest: see [`unseen_part_of`].
    pub fn all_files_under(&mut self, root: &Path, wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        self.look(root, ENTRIES_IN_A_FULL_LOOK, wanted)
    }

    fn look(
        &mut self,
        root: &Path,
        entries: usize,
        wanted: impl Fn(&Path) -> bool,
    ) -> Vec<PathBuf> {
        let stop_at = self.entries_left.saturating_sub(entries);
        let (mut folders, mut files) = (VecDeque::from([root.to_owned()]), Vec::new());
        // Most entries are not kept, so they share one buffer.
        let mut path = PathBuf::new();
        while self.entries_left > stop_at
            && let Some(folder) = folders.pop_front()
        {
            self.list(&folder, |name, is_folder| {
                path.clone_from(&folder);
                path.push(name);
                if is_folder && !is_generated(name) {
                    folders.push_back(path.clone());
                } else if !is_folder && wanted(&path) {
                    files.push(path.clone());
                }
            });
        }
        if !folders.is_empty() || self.entries_left == 0 {
            files.extend(
                Some(root.join(UNSEEN_SECRET)).filter(|stand_in| root.is_dir() && wanted(stand_in)),
            );
        }
        files
    }

    /// The paths that `pattern` matches, spelled as the shell would spell them.
    pub(crate) fn glob(&mut self, pattern: &str, cwd: &Path, with_hidden: bool) -> Vec<String> {
        let mut found = vec![String::new()];
        for segment in pattern.split_inclusive('/') {
            let name = segment.trim_end_matches('/');
            if !wildcard::is_pattern(name) {
                found.iter_mut().for_each(|path| path.push_str(segment));
                continue;
            }
            let mut next = if segment == "**/" {
                found.clone()
            } else {
                Vec::new()
            };
            for folder in &found {
                self.list(&cwd.join(folder), |entry, _| {
                    let is_visible =
                        with_hidden || name.starts_with('.') || !entry.starts_with('.');
                    if is_visible && wildcard::matches(name, entry) {
                        next.push(format!("{folder}{entry}{}", &segment[name.len()..]));
                    }
                });
            }
            found = next;
        }
        if !wildcard::is_pattern(pattern.rsplit('/').next().unwrap_or_default()) {
            found.retain(|path| exists(&cwd.join(path)));
        }
        found.sort_unstable();
        found
    }
}

/// The folder that was too large to look through, if `file` is the stand-in for what was not seen of it.
pub fn unseen_part_of(file: &Path) -> Option<&Path> {
    file.ends_with(UNSEEN_SECRET)
        .then(|| file.ancestors().nth(2))?
}

/// Folders that are large, and hold other people's test keys rather than the user's secrets.
pub fn is_generated(name: &str) -> bool {
    matches!(
        name,
        ".git" | "node_modules" | "target" | "vendor" | ".venv" | "venv" | "site-packages"
    ) || matches!(
        name,
        "__pycache__" | ".cache" | ".next" | ".terraform" | ".tox" | "proc" | "sys"
    )
}

pub fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
