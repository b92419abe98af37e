//! All that is needed to put one file back exactly: its bytes, mode and time, or where it links to.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use hookward_base::digest::sha256_hex;
use hookward_base::files::{is_absent, read_regular};
use hookward_base::platform;

use crate::locate::real_path;

pub(super) const MAX_BYTES: u64 = 1 << 30;
const PRIVATE: u32 = 0o600;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Snapshot {
    /// For a link, its target.
    pub(crate) bytes: Vec<u8>,
    pub(crate) is_link: bool,
    pub(crate) mode: u32,
    /// `None` for new content, which takes the time of its writing, and for links.
    pub(crate) modified: Option<SystemTime>,
}

impl Snapshot {
    pub(crate) fn new(bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            bytes: bytes.into(),
            is_link: false,
            mode: PRIVATE,
            modified: None,
        }
    }

    pub(super) fn link(target: impl Into<Vec<u8>>) -> Self {
        Self {
            is_link: true,
            ..Self::new(target)
        }
    }

    /// `None` if there is no such file. A link is not followed.
    pub(crate) fn read(path: &Path) -> io::Result<Option<Self>> {
        let read = || {
            let metadata = path.symlink_metadata()?;
            if metadata.is_symlink() {
                return Ok(Self::link(
                    fs::read_link(path)?.as_os_str().as_encoded_bytes(),
                ));
            }
            let (mode, modified) = (platform::mode(&metadata) & 0o777, metadata.modified().ok());
            Ok(Self {
                bytes: read_regular(path, MAX_BYTES)?,
                is_link: false,
                mode,
                modified,
            })
        };
        match read() {
            Err(error) if is_absent(&error) => Ok(None),
            other => other.map(Some),
        }
    }

    /// The file that this leads to, if it is a link and stands at `path`.
    pub(super) fn target_from(&self, path: &Path) -> Option<PathBuf> {
        self.is_link
            .then(|| real_path(&path.with_file_name(platform::path_from_bytes(&self.bytes))))
    }

    /// Identifies the content, whatever its mode and time.
    pub(crate) fn digest(&self) -> String {
        format!(
            "{}{}",
            if self.is_link { "link:" } else { "" },
            digest(&self.bytes)
        )
    }

    /// `path` must not exist. With `durable`, the content is on the disk when this returns.
    pub(super) fn write_new(&self, path: &Path, durable: bool) -> io::Result<()> {
        if self.is_link {
            return platform::symlink(platform::path_from_bytes(&self.bytes), path);
        }
        let mut file = platform::private(&mut File::options())
            .write(true)
            .create_new(true)
            .open(path)?;
        super::fault::point()?;
        file.write_all(&self.bytes)?;
        file.set_permissions(platform::permissions(self.mode))?;
        if let Some(time) = self.modified {
            file.set_modified(time)?;
        }
        if durable { file.sync_all() } else { Ok(()) }
    }
}

/// The digest of what is at `path` now.
pub(crate) fn digest_at(path: &Path) -> io::Result<Option<String>> {
    Ok(Snapshot::read(path)?.map(|snapshot| snapshot.digest()))
}

/// SHA-256 in hexadecimal.
pub(crate) fn digest(bytes: &[u8]) -> String {
    sha256_hex(bytes, hookward_base::digest::ALL_DIGITS)
}
