//! Looking at the file system, within a budget, so that no command or folder can make the guard slow.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use hookward_base::parallel;
use hookward_base::platform::folder::{self, Kind};

use crate::wildcard;

const ENTRIES_PER_COMMAND: usize = 400_000;
/// For a command that the agent runs all the time, such as a search.
const ENTRIES_AT_A_GLANCE: usize = 25_000;
/// For a command that sends or removes a whole tree. It is rare, and takes far longer than the look.
const ENTRIES_IN_A_FULL_LOOK: usize = 200_000;
/// Fewer folders than this are listed sooner than a thread starts.
const MIN_FOLDERS_TO_SHARE: usize = 64;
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
    fn list(&mut self, folder: &Path) -> Listing {
        let listing = Listing::of(folder, self.entries_left);
        self.entries_left -= listing.cost;
        listing
    }

    /// The listing of each of `folders`, or `None` once the others have cost `entries` or more.
    fn list_each(&mut self, folders: &[PathBuf], entries: usize) -> Vec<Option<Listing>> {
        let (spent, entries_left) = (AtomicUsize::new(0), self.entries_left);
        let list = |folder: &PathBuf| {
            let so_far = Some(spent.load(Ordering::Relaxed)).filter(|so_far| *so_far < entries)?;
            let listing = Listing::of(folder, entries_left - so_far);
            spent.fetch_add(listing.cost, Ordering::Relaxed);
            Some(listing)
        };
        let listings = match folders.len() < MIN_FOLDERS_TO_SHARE {
            true => folders.iter().map(list).collect(),
            false => parallel::map(folders, list),
        };
        self.entries_left = entries_left.saturating_sub(spent.into_inner());
        listings
    }

    /// As [`Self::all_files_under`], but it gives up sooner.
    pub(crate) fn files_under(
        &mut self,
        root: &Path,
        wanted: impl Fn(&Path) -> bool,
    ) -> Vec<PathBuf> {
        self.files_down_to(root, None, wanted)
    }

    /// As [`Self::files_under`]. The files in `root` itself have a depth of 1.
    pub(crate) fn files_down_to(
        &mut self,
        root: &Path,
        max_depth: Option<usize>,
        wanted: impl Fn(&Path) -> bool,
    ) -> Vec<PathBuf> {
        self.look(root, ENTRIES_AT_A_GLANCE, max_depth, wanted)
    }

    /// The files under `root` that `wanted` accepts, nearest first. Links to folders are not followed.
    ///
    /// If there are too many to look at, `wanted` is offered a stand-in for the rest: see [`unseen_part_of`].
    pub fn all_files_under(&mut self, root: &Path, wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        self.look(root, ENTRIES_IN_A_FULL_LOOK, None, wanted)
    }

    fn look(
        &mut self,
        root: &Path,
        entries: usize,
        max_depth: Option<usize>,
        wanted: impl Fn(&Path) -> bool,
    ) -> Vec<PathBuf> {
        let stop_at = self.entries_left.saturating_sub(entries);
        let (mut level, mut files) = (vec![root.to_owned()], Vec::new());
        // Most entries are not kept, so they share one buffer.
        let (mut path, mut is_cut_short) = (PathBuf::new(), false);
        for _ in 0..max_depth.unwrap_or(usize::MAX) {
            if level.is_empty() || is_cut_short {
                break;
            }
            let listings = self.list_each(&level, self.entries_left.saturating_sub(stop_at));
            is_cut_short = listings.iter().any(Option::is_none);
            let mut below = Vec::new();
            for (folder, listing) in level.iter().zip(&listings) {
                let Some(listing) = listing else { continue };
                for (name, is_folder) in listing.entries() {
                    if is_folder && is_generated(name) {
                        continue;
                    }
                    path.clone_from(folder);
                    path.push(name);
                    if is_folder {
                        below.push(path.clone());
                    } else if wanted(&path) {
                        files.push(path.clone());
                    }
                }
            }
            level = below;
        }
        if is_cut_short || self.entries_left == 0 {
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
                for (entry, _) in self.list(&cwd.join(folder)).entries() {
                    let is_visible =
                        with_hidden || name.starts_with('.') || !entry.starts_with('.');
                    if is_visible && wildcard::matches(name, entry) {
                        next.push(format!("{folder}{entry}{}", &segment[name.len()..]));
                    }
                }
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

/// The entries of one folder. A walk meets tens of thousands, so their names share one string.
#[derive(Default)]
struct Listing {
    names: String,
    /// Where each name is, and whether it is a folder's.
    entries: Vec<(Range<usize>, bool)>,
    /// One for the folder, and one for each entry.
    cost: usize,
}

impl Listing {
    fn of(folder: &Path, max_cost: usize) -> Self {
        let mut listing = Self {
            cost: max_cost.min(1),
            ..Self::default()
        };
        if listing.cost == max_cost {
            return listing;
        }
        // What cannot be listed, the command cannot list either.
        let _ = folder::list(folder, |name, kind| {
            if let Some(name) = name.to_str() {
                let start = listing.names.len();
                listing.names.push_str(name);
                listing
                    .entries
                    .push((start..start + name.len(), kind == Kind::Folder));
            }
            listing.cost += 1;
            listing.cost < max_cost
        });
        listing
    }

    fn entries(&self) -> impl Iterator<Item = (&str, bool)> {
        let entries = self.entries.iter();
        entries.map(|(range, is_folder)| (&self.names[range.clone()], *is_folder))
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
