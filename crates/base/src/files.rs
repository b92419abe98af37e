//! Reading and writing the user's files without hanging on them or damaging them.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use crate::platform;
pub use crate::platform::create_private_dir;

/// As many links as Linux follows before it reports a loop.
const MAX_LINK_HOPS: usize = 40;

/// Opens a regular file. Opening a FIFO would block, and reading one would steal its content.
pub fn open_regular(path: &Path) -> io::Result<(File, u64)> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(not_regular());
    }
    Ok((File::open(path)?, metadata.len()))
}

/// Opens a lock, a log or another record of ours with `options`. A new file is for the user alone.
///
/// Whatever is there must be a regular file, since opening a FIFO to write blocks too.
pub fn open_record(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
        return Err(not_regular());
    }
    platform::private(options).create(true).open(path)
}

fn not_regular() -> io::Error {
    io::Error::new(ErrorKind::InvalidInput, "not a regular file")
}

/// The whole of a regular file of at most `limit` bytes.
pub fn read_regular(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let (file, size) = open_regular(path)?;
    if size > limit {
        return Err(io::Error::new(
            ErrorKind::FileTooLarge,
            format!("larger than {limit} bytes"),
        ));
    }
    let mut content = Vec::with_capacity(size as usize + 1);
    file.take(limit).read_to_end(&mut content)?;
    Ok(content)
}

/// Whether `error` only says that there is no such file.
pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Removes a file. That there is none is no error.
pub fn remove_if_present(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if is_absent(&error) => Ok(()),
        result => result,
    }
}

/// Where a write to `path` would land: the end of its chain of links, which need not exist.
pub fn link_target(path: &Path) -> io::Result<PathBuf> {
    let mut current = path.to_owned();
    for _ in 0..MAX_LINK_HOPS {
        let Ok(next) = fs::read_link(&current) else {
            return Ok(current);
        };
        current.pop();
        current.push(next);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Replaces a file's content in one step, through any links, keeping its mode. A new file gets `new_mode`.
///
/// A file marked read-only is refused, although the rename would succeed.
pub fn write_atomic(path: &Path, content: &[u8], new_mode: u32) -> io::Result<()> {
    replace_atomic(path, new_mode, |file| file.write_all(content))
}

/// As [`write_atomic`], for content that `write` produces a piece at a time.
pub fn replace_atomic(
    path: &Path,
    new_mode: u32,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let target = link_target(path)?;
    let existing = match fs::metadata(&target) {
        Ok(metadata) if !metadata.is_file() => return Err(not_regular()),
        Ok(metadata) if metadata.permissions().readonly() => {
            return Err(io::Error::new(
                ErrorKind::PermissionDenied,
                "the file is read-only",
            ));
        }
        Ok(metadata) => Some(metadata.permissions()),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let folder = target
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    let mut temporary = tempfile::Builder::new()
        .prefix(".hookward-")
        .tempfile_in(folder)?;
    write(temporary.as_file_mut())?;
    temporary
        .as_file()
        .set_permissions(existing.unwrap_or(platform::permissions(new_mode)))?;
    temporary.as_file().sync_all()?;
    temporary
        .persist(&target)
        .map_err(|failure| failure.error)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::platform::symlink;

    use super::*;

    #[test]
    fn an_atomic_write_keeps_links_and_mode() {
        let folder = tempfile::tempdir().unwrap();
        let [real, middle, link] = ["real", "middle", "link"].map(|name| folder.path().join(name));
        write_atomic(&real, b"old", 0o640).unwrap();
        symlink("real", &middle).unwrap();
        symlink(&middle, &link).unwrap();

        write_atomic(&link, b"new", 0o666).unwrap();

        assert!(link.is_symlink() && middle.is_symlink());
        assert_eq!(fs::read(&real).unwrap(), b"new");
        assert_eq!(platform::mode(&fs::metadata(&real).unwrap()), 0o640);
    }

    #[test]
    fn a_read_only_file_and_a_link_loop_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        let (locked, looped) = (folder.path().join("locked"), folder.path().join("loop"));
        write_atomic(&locked, b"old", 0o444).unwrap();
        symlink("loop", &looped).unwrap();

        assert_eq!(
            write_atomic(&locked, b"new", 0o644).unwrap_err().kind(),
            ErrorKind::PermissionDenied
        );
        assert_eq!(fs::read(&locked).unwrap(), b"old");
        assert!(write_atomic(&looped, b"new", 0o644).is_err());
    }

    #[test]
    fn only_regular_files_within_the_limit_are_read() {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, "12345").unwrap();
        assert_eq!(read_regular(file.path(), 5).unwrap(), b"12345");
        assert_eq!(
            read_regular(file.path(), 4).unwrap_err().kind(),
            ErrorKind::FileTooLarge
        );
        assert_eq!(
            read_regular(Path::new("/dev/zero"), 4).unwrap_err().kind(),
            ErrorKind::InvalidInput
        );
    }
}
