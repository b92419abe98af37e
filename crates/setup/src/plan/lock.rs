//! Keeps two installers apart, and leaves nothing behind.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use hookward_core::files::{create_private_dir, is_absent};

use crate::places::missing_folders;

pub(super) struct Lock {
    _file: File,
    path: PathBuf,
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
            let file = match File::create(&path) {
                Err(error) if is_absent(&error) && !folder.exists() => continue,
                other => other?,
            };
            file.lock()?;
            // The previous holder deletes the file, and a lock on a deleted file keeps nobody out.
            if file.metadata()?.ino() == fs::metadata(&path).map_or(0, |current| current.ino()) {
                return Ok(Self { _file: file, path, folders });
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
