//! Keeps two installers apart, and leaves nothing behind.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use hookward_base::files::{create_private_dir, is_absent, open_record};
use hookward_base::platform;

use crate::places::missing_folders;

/// A file on its way into place has this name, and six random characters.
pub(super) const TEMPORARY_PREFIX: &str = ".hookward-";

pub(super) struct Lock {
    _file: File,
    path: PathBuf,
    /// When the previous holder took the lock, if it was killed before it could release it.
    killed_run_start: Option<SystemTime>,
    /// Folders that go with the lock if they are empty by then, deepest first.
    pub(super) folders: Vec<PathBuf>,
}

impl Lock {
    /// Waits for any other holder.
    pub(super) fn take(folder: &Path) -> io::Result<Self> {
        let folders = missing_folders(folder).map(Path::to_owned).collect();
        let path = folder.join("install.lock");
        loop {
            create_private_dir(folder)?;
            let mut file = match open_record(&path, File::options().append(true)) {
                Err(error) if is_absent(&error) && !folder.exists() => continue,
                other => other?,
            };
            file.lock()?;
            // The previous holder deletes the file, and a lock on a deleted file keeps nobody out.
            let metadata = file.metadata()?;
            if fs::metadata(&path)
                .is_ok_and(|current| platform::identity(&current) == platform::identity(&metadata))
            {
                let killed_run_start = metadata.modified().ok().filter(|_| metadata.len() > 0);
                if killed_run_start.is_none() {
                    file.write_all(b"held\n")?;
                }
                return Ok(Self {
                    _file: file,
                    path,
                    killed_run_start,
                    folders,
                });
            }
        }
    }

    /// Deletes the half-written files that a killed holder left in `folders`.
    pub(super) fn clear_leftovers<'a>(&self, folders: impl Iterator<Item = &'a Path>) {
        let Some(since) = self.killed_run_start else {
            return;
        };
        for entry in folders.flat_map(fs::read_dir).flatten().flatten() {
            let name = entry.file_name();
            let random = name
                .to_str()
                .and_then(|name| name.strip_prefix(TEMPORARY_PREFIX));
            let is_temporary =
                random.is_some_and(|it| it.len() == 6 && it.chars().all(char::is_alphanumeric));
            if is_temporary
                && entry
                    .metadata()
                    .and_then(|it| it.modified())
                    .is_ok_and(|time| time >= since)
            {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
        for folder in &self.folders {
            let _ = fs::remove_dir(folder);
        }
    }
}
