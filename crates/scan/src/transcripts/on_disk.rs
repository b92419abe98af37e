//! Looks for leaked values in a project's files as they are now, whatever git knows of them.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

use hookward_base::files::read_regular;
use hookward_base::parallel;
use hookward_base::platform::folder::{self, Kind};
use hookward_core::is_tool_folder;
use memchr::memmem::Finder;

use super::inventory::Inventory;

/// Of each project, the files and folders nearest the top are searched, up to this many.
const MAX_ENTRIES: usize = 20_000;
/// A larger file is data, not a place where somebody keeps a secret.
const MAX_FILE_BYTES: u64 = 256 << 10;
const BUILD_FOLDERS: [&str; 3] = ["target", "vendor", "venv"];

/// Each file of any project that holds one of `texts`, with that text's index.
pub(super) fn files_holding(inventory: &Inventory, texts: &[String]) -> Vec<(usize, PathBuf)> {
    if texts.is_empty() {
        return Vec::new();
    }
    let records: HashSet<_> = inventory.records.iter().map(|it| &it.path).collect();
    let projects = inventory.projects.iter();
    let mut files: Vec<_> = projects
        .flat_map(|project| files_below(&project.root, &inventory.home))
        .filter(|file| !records.contains(file))
        .collect();
    files.sort();
    files.dedup();
    let finders = Vec::from_iter(texts.iter().map(Finder::new));
    let search = |file: &PathBuf| {
        let content = read_regular(file, MAX_FILE_BYTES).unwrap_or_default();
        let held = (0..finders.len()).filter(|index| finders[*index].find(&content).is_some());
        Vec::from_iter(held.map(|index| (index, file.clone())))
    };
    parallel::map(&files, search)
        .into_iter()
        .flatten()
        .collect()
}

fn files_below(root: &Path, home: &Path) -> Vec<PathBuf> {
    // A session that was started in the home folder does not make all of it a project.
    let descends = !home.starts_with(root);
    let (mut files, mut pending, mut entries) = (Vec::new(), VecDeque::from([root.to_owned()]), 0);
    while let Some(current) = pending.pop_front().filter(|_| entries < MAX_ENTRIES) {
        // The project of an old session may be gone.
        let _ = folder::list(&current, |name, kind| {
            let is_made = is_tool_folder(name) || BUILD_FOLDERS.iter().any(|built| name == *built);
            match kind {
                Kind::File => files.push(current.join(name)),
                Kind::Folder if descends && !is_made => pending.push_back(current.join(name)),
                _ => {}
            }
            entries += 1;
            entries < MAX_ENTRIES
        });
    }
    files
}
