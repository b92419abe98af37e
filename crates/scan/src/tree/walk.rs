//! Lists the files that paths on a command line stand for.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use hookward_core::Environment;
use hookward_core::paths::repository_root;
use hookward_git::Git;
use ignore::WalkBuilder;

use crate::ScanError;

/// The regular files below `folder`, under names that start with it. Links are not followed.
pub(super) fn files_below(
    env: &Environment,
    folder: &Path,
    honour_ignore: bool,
    errors: &mut Vec<ScanError>,
) -> Vec<PathBuf> {
    let absolute = env.resolve(folder, env.cwd());
    let in_repository = repository_root(&absolute).is_some();
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false).filter_entry(|entry| entry.file_name() != ".git");
    if honour_ignore {
        // Ignore files above the repository, or above a folder that is in none, are not git's business.
        walk.git_ignore(true).require_git(in_repository).parents(in_repository);
        walk.git_exclude(in_repository).git_global(in_repository);
    }
    let mut files = Vec::new();
    for entry in walk.build() {
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => {
                files.push(entry.into_path())
            }
            Err(error) if error.is_io() => errors.push(error.into()),
            // Git, too, passes over an ignore pattern that it cannot read.
            _ => {}
        }
    }
    if honour_ignore && in_repository {
        let mut tracked: BTreeSet<PathBuf> =
            tracked_but_ignored(env, &absolute).iter().map(|file| folder.join(file)).collect();
        // Git and the walk can disagree about a pattern.
        files.iter().for_each(|file| drop(tracked.take(file)));
        files.extend(tracked);
    }
    files
}

/// An ignore pattern does not apply to a tracked file: a `.env` added with `-f` is in every clone.
/// Where git cannot say, nothing is known to be tracked.
fn tracked_but_ignored(env: &Environment, folder: &Path) -> Vec<PathBuf> {
    let args =
        ["-c", "core.fsmonitor=false", "ls-files", "-z", "--cached", "--ignored", "--exclude-standard"];
    let listing = Git::in_folder(env, folder).output(&args).unwrap_or_default();
    let paths = listing.split(|byte| *byte == 0).map(|name| PathBuf::from(OsStr::from_bytes(name)));
    paths
        .filter(|path| folder.join(path).symlink_metadata().is_ok_and(|metadata| metadata.is_file()))
        .collect()
}
