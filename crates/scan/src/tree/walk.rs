//! Finds the regular files below a folder. Links are not followed.
//!
//! A folder's listing says whether it has a `.git`, a `.gitignore` or a config file. A general walker asks
//! for each, which costs more than listing does.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_base::config::PROJECT_FILE;
use hookward_base::paths::repository_root;
use hookward_base::platform::folder::{self, Kind};

use super::ignores::{IGNORE_FILE, Ignores, tracked_but_ignored};
use super::targets::{RootSigns, Targets};
use crate::ScanError;

struct Pending {
    as_typed: PathBuf,
    absolute: PathBuf,
    /// Those of the folder above.
    ignores: Ignores,
}

pub(super) fn add_files_below(
    env: &Environment,
    folder: &Path,
    honour_ignore: bool,
    targets: &mut Targets,
    errors: &mut Vec<ScanError>,
) {
    let top = env.resolve(&Path::new(".").join(folder), env.cwd());
    let mut ignores = Ignores::default();
    if let Some(root) = repository_root(&top).filter(|root| honour_ignore && *root != top) {
        ignores = Ignores::of_repository(env, root);
        let above: Vec<&Path> = top
            .ancestors()
            .skip(1)
            .take_while(|above| above.starts_with(root))
            .collect();
        above
            .iter()
            .rev()
            .for_each(|above| ignores.add(above, &above.join(IGNORE_FILE)));
        tracked_but_ignored(env, &top)
            .iter()
            .for_each(|file| targets.add_file(&folder.join(file), &top));
    }
    let mut pending = vec![Pending {
        as_typed: folder.to_owned(),
        absolute: top.clone(),
        ignores,
    }];
    while let Some(Pending {
        as_typed,
        absolute,
        mut ignores,
    }) = pending.pop()
    {
        let Listing {
            mut files,
            mut folders,
            signs,
            has_ignore_file,
        } = match Listing::of(&as_typed) {
            Ok(listing) => listing,
            Err(source) => {
                errors.push(ScanError::Unreadable {
                    path: as_typed,
                    source,
                });
                continue;
            }
        };
        if honour_ignore && signs.is_repository {
            ignores = Ignores::of_repository(env, &absolute);
            tracked_but_ignored(env, &absolute)
                .iter()
                .for_each(|file| targets.add_file(&as_typed.join(file), &top));
        }
        if honour_ignore && has_ignore_file {
            ignores.add(&absolute, &absolute.join(IGNORE_FILE));
        }
        files.retain(|name| !ignores.cover(&absolute, name, false));
        folders.retain(|name| !ignores.cover(&absolute, name, true));
        pending.extend(folders.iter().map(|name| Pending {
            as_typed: as_typed.join(name),
            absolute: absolute.join(name),
            ignores: ignores.clone(),
        }));
        targets.add_folder(&as_typed, &absolute, signs, files, &top);
    }
}

#[derive(Default)]
struct Listing {
    files: Vec<OsString>,
    folders: Vec<OsString>,
    signs: RootSigns,
    has_ignore_file: bool,
}

impl Listing {
    fn of(folder: &Path) -> io::Result<Self> {
        let mut listing = Self::default();
        folder::list(folder, |name, kind| {
            listing.has_ignore_file |= name == IGNORE_FILE;
            listing.signs.has_project_file |= name == PROJECT_FILE && kind != Kind::Folder;
            match kind {
                _ if name == ".git" => listing.signs.is_repository = true,
                Kind::File => listing.files.push(name.to_owned()),
                Kind::Folder => listing.folders.push(name.to_owned()),
                Kind::Other => {}
            }
            true
        })?;
        Ok(listing)
    }
}
