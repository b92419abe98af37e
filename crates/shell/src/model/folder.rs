//! Listing one folder. A recursive search lists many, and that is most of what its check costs.

use std::path::Path;

/// Calls `visit` with the name of each entry, and whether it is a folder, until it returns false.
///
/// `read_dir` allocates 32 KiB and makes a `stat` call for each folder, and allocates twice for each entry.
#[cfg(target_os = "linux")]
pub(super) fn list(folder: &Path, mut visit: impl FnMut(&str, bool) -> bool) {
    use rustix::fs::{FileType, Mode, OFlags, RawDir, open};

    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
    let Ok(descriptor) = open(folder, flags, Mode::empty()) else { return };
    let mut buffer = [std::mem::MaybeUninit::uninit(); 4096];
    let mut entries = RawDir::new(descriptor, &mut buffer);
    while let Some(Ok(entry)) = entries.next() {
        let name = match entry.file_name().to_str() {
            Ok("." | "..") | Err(_) => continue,
            Ok(name) => name,
        };
        let is_folder = match entry.file_type() {
            FileType::Unknown => folder.join(name).symlink_metadata().is_ok_and(|metadata| metadata.is_dir()),
            kind => kind == FileType::Directory,
        };
        if !visit(name, is_folder) {
            return;
        }
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn list(folder: &Path, mut visit: impl FnMut(&str, bool) -> bool) {
    for entry in folder.read_dir().into_iter().flatten().map_while(Result::ok) {
        if let (Some(name), Ok(kind)) = (entry.file_name().to_str(), entry.file_type())
            && !visit(name, kind.is_dir())
        {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::fs;

    use super::*;

    #[test]
    fn a_folder_larger_than_the_buffer_is_listed_whole_and_a_link_is_no_folder() {
        let folder = tempfile::tempdir().unwrap();
        let mut expected: BTreeMap<_, _> = (0..100).map(|number| (format!("{number:0200}"), false)).collect();
        expected.keys().for_each(|name| fs::write(folder.path().join(name), "").unwrap());
        fs::create_dir(folder.path().join("inner")).unwrap();
        std::os::unix::fs::symlink("inner", folder.path().join("link")).unwrap();
        expected.extend([("inner".to_owned(), true), ("link".to_owned(), false)]);

        let mut listed = BTreeMap::new();
        list(folder.path(), |name, is_folder| listed.insert(name.to_owned(), is_folder).is_none());

        assert_eq!(listed, expected);
    }
}
