//! Looking into one folder. Every hook lists a few and a scan thousands, so it allocates nothing.

use std::ffi::OsStr;
use std::fs::FileType;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{Access, AtFlags, Mode, OFlags};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Folder,
    File,
    /// A link, a pipe or a device.
    Other,
}

impl From<FileType> for Kind {
    fn from(kind: FileType) -> Self {
        match (kind.is_dir(), kind.is_file()) {
            (true, _) => Self::Folder,
            (_, true) => Self::File,
            _ => Self::Other,
        }
    }
}

/// A folder to ask many questions about. The system then walks its path once, and not for each of them.
pub struct Opened(OwnedFd);

impl Opened {
    pub fn at(folder: &Path) -> io::Result<Self> {
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
        Ok(Self(rustix::fs::open(folder, flags, Mode::empty())?))
    }

    pub fn has(&self, relative: &Path) -> bool {
        rustix::fs::accessat(&self.0, relative, Access::EXISTS, AtFlags::empty()).is_ok()
    }
}

/// Calls `visit` with each entry until it returns false.
///
/// `read_dir` allocates 32 KiB and makes a `stat` call for each folder, and allocates twice for each entry.
#[cfg(target_os = "linux")]
pub fn list(folder: &Path, mut visit: impl FnMut(&OsStr, Kind) -> bool) -> io::Result<()> {
    use std::os::unix::ffi::OsStrExt;

    use rustix::fs::{FileType, RawDir};

    let Opened(descriptor) = Opened::at(folder)?;
    let mut buffer = [std::mem::MaybeUninit::uninit(); 4096];
    let mut entries = RawDir::new(descriptor, &mut buffer);
    while let Some(entry) = entries.next().transpose()? {
        let name = OsStr::from_bytes(entry.file_name().to_bytes());
        let kind = match entry.file_type() {
            _ if name == "." || name == ".." => continue,
            FileType::Directory => Kind::Folder,
            FileType::RegularFile => Kind::File,
            FileType::Unknown => folder.join(name).symlink_metadata()?.file_type().into(),
            _ => Kind::Other,
        };
        if !visit(name, kind) {
            break;
        }
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub fn list(folder: &Path, visit: impl FnMut(&OsStr, Kind) -> bool) -> io::Result<()> {
    list_portably(folder, visit)
}

#[cfg(any(test, not(target_os = "linux")))]
fn list_portably(folder: &Path, mut visit: impl FnMut(&OsStr, Kind) -> bool) -> io::Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        if !visit(&entry.file_name(), entry.file_type()?.into()) {
            break;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::ffi::OsString;
    use std::fs;

    use super::*;

    #[test]
    fn a_folder_larger_than_the_buffer_is_listed_whole_and_a_link_is_no_folder() {
        let folder = tempfile::tempdir().unwrap();
        let mut expected: BTreeMap<OsString, _> = (0..100)
            .map(|number| (format!("{number:0200}").into(), Kind::File))
            .collect();
        expected
            .keys()
            .for_each(|name| fs::write(folder.path().join(name), "").unwrap());
        fs::create_dir(folder.path().join("inner")).unwrap();
        std::os::unix::fs::symlink("inner", folder.path().join("link")).unwrap();
        expected.extend([("inner".into(), Kind::Folder), ("link".into(), Kind::Other)]);

        let (mut listed, mut portably) = (BTreeMap::new(), BTreeMap::new());
        list(folder.path(), |name, kind| {
            listed.insert(name.to_owned(), kind).is_none()
        })
        .unwrap();
        list_portably(folder.path(), |name, kind| {
            portably.insert(name.to_owned(), kind).is_none()
        })
        .unwrap();

        assert_eq!((listed, portably), (expected.clone(), expected));
    }
}
