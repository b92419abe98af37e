//! Looking into one folder. Every hook lists a few and a scan thousands, so it allocates nothing.

use std::ffi::OsStr;
use std::fs::FileType;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Access, AtFlags, CWD, Mode, OFlags};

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

/// A folder with many questions to come about what is below it. The system then walks its path once, not for each.
///
/// Paths are given whole, and may lie anywhere.
#[derive(Default)]
pub struct Base(Option<(PathBuf, OwnedFd)>);

impl Base {
    pub fn at(folder: &Path) -> Self {
        let opened = open_folder(CWD, folder).ok();
        Self(opened.map(|descriptor| (folder.to_owned(), descriptor)))
    }

    pub fn exists(&self, path: &Path) -> bool {
        let (start, rest) = self.split(path);
        rustix::fs::accessat(start, rest, Access::EXISTS, AtFlags::empty()).is_ok()
    }

    /// As [`list`].
    pub fn list(&self, folder: &Path, visit: impl FnMut(&OsStr, Kind) -> bool) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        return list_directly(self, folder, visit);
        #[cfg(not(target_os = "linux"))]
        return list_portably(folder, visit);
    }

    /// Where the system is to start, and the path from there.
    fn split<'a>(&'a self, path: &'a Path) -> (BorrowedFd<'a>, &'a Path) {
        let below = self.0.as_ref().and_then(|(folder, descriptor)| {
            match path
                .as_os_str()
                .as_bytes()
                .strip_prefix(folder.as_os_str().as_bytes())?
            {
                [b'/', rest @ ..] if rest.first().is_some_and(|first| *first != b'/') => {
                    Some((descriptor.as_fd(), Path::new(OsStr::from_bytes(rest))))
                }
                _ => None,
            }
        });
        below.unwrap_or((CWD, path))
    }
}

fn open_folder(start: BorrowedFd, path: &Path) -> io::Result<OwnedFd> {
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
    Ok(rustix::fs::openat(start, path, flags, Mode::empty())?)
}

/// Calls `visit` with each entry until it returns false.
pub fn list(folder: &Path, visit: impl FnMut(&OsStr, Kind) -> bool) -> io::Result<()> {
    Base::default().list(folder, visit)
}

/// `read_dir` allocates 32 KiB and makes a `stat` call for each folder, and allocates twice for each entry.
#[cfg(target_os = "linux")]
fn list_directly(
    base: &Base,
    folder: &Path,
    mut visit: impl FnMut(&OsStr, Kind) -> bool,
) -> io::Result<()> {
    use rustix::fs::{FileType, RawDir};

    let (start, rest) = base.split(folder);
    let descriptor = open_folder(start, rest)?;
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
    fn a_base_answers_for_paths_below_it_beside_it_and_for_itself() {
        let top = tempfile::tempdir().unwrap();
        let path = |name: &str| top.path().join(name);
        for folder in ["app/inner", "app2/other"] {
            fs::create_dir_all(path(folder)).unwrap();
        }
        let base = Base::at(&path("app"));
        for name in [
            "app",
            "app/",
            "app/inner",
            "app//inner",
            "app2/other",
            "app/other",
            "app2/inner",
        ] {
            assert_eq!(base.exists(&path(name)), path(name).exists(), "{name}");
        }
    }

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
