//! All that depends on the operating system. A port to another one starts and ends here.

mod entry;
pub mod folder;
mod processes;

use std::ffi::OsStr;
use std::fs::{self, DirBuilder, Metadata, OpenOptions, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

pub use entry::survive_closed_pipes;
pub use processes::{is_being_written, is_running};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
pub use std::os::unix::fs::symlink;

pub const IS_MACOS: bool = cfg!(target_os = "macos");

/// The path that git or an archive spells with these bytes, which need not be UTF-8.
pub fn path_from_bytes(bytes: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(bytes))
}

/// A file's permission bits.
pub fn mode(metadata: &Metadata) -> u32 {
    metadata.mode() & 0o7777
}

pub fn permissions(mode: u32) -> Permissions {
    Permissions::from_mode(mode)
}

pub fn is_program(path: &Path) -> bool {
    let metadata = path.metadata();
    metadata.is_ok_and(|metadata| metadata.is_file() && mode(&metadata) & 0o111 != 0)
}

/// The id of the user who owns a file.
pub fn owner(metadata: &Metadata) -> u32 {
    metadata.uid()
}

/// Gives `file` the user and group in `metadata`, unless it has them.
pub fn give_owner_of(file: &fs::File, metadata: &Metadata) -> io::Result<()> {
    let ids = |it: &Metadata| (it.uid(), it.gid());
    if ids(&file.metadata()?) == ids(metadata) {
        return Ok(());
    }
    std::os::unix::fs::fchown(file, Some(metadata.uid()), Some(metadata.gid()))
}

/// The id of the user who may write anywhere.
pub const ROOT: u32 = 0;

/// Whether what this process creates belongs to root.
pub fn is_root() -> bool {
    let created = tempfile::tempfile().and_then(|file| file.metadata());
    created.is_ok_and(|metadata| owner(&metadata) == ROOT)
}

/// What is the same for every name of one file, and differs between files.
pub fn identity(metadata: &Metadata) -> (u64, u64) {
    (metadata.dev(), metadata.ino())
}

/// Makes a file that `options` creates readable by the user alone.
pub fn private(options: &mut OpenOptions) -> &mut OpenOptions {
    options.mode(0o600)
}

/// Creates one of our own folders, and any missing parents, readable by the user alone.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Swaps two files' names in one step. `None` where the file system cannot.
pub fn exchange(one: &Path, other: &Path) -> Option<io::Result<()>> {
    rename_with(one, other, RenameFlags::EXCHANGE)
}

/// Renames a file, and fails if `to` exists.
pub fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    rename_with(from, to, RenameFlags::NOREPLACE)
        .unwrap_or_else(|| fs::hard_link(from, to).and_then(|()| fs::remove_file(from)))
}

fn rename_with(from: &Path, to: &Path, flags: RenameFlags) -> Option<io::Result<()>> {
    match renameat_with(CWD, from, CWD, to, flags) {
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => None,
        result => Some(result.map_err(io::Error::from)),
    }
}
