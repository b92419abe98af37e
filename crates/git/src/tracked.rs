//! Whether text is already in a repository, and so is no news to anybody who has a clone.

use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_base::files::read_regular;
use hookward_base::paths::repository_root;

use crate::{BlobReader, Git};

const MAX_BYTES: u64 = 8 << 20;

/// The file at the absolute `path` as HEAD has it, or outside a repository as it is on disk.
pub fn committed_content(env: &Environment, path: &Path) -> Option<Vec<u8>> {
    let Some(root) = repository_root(path) else {
        return read_regular(path, MAX_BYTES).ok();
    };
    let mut object = OsString::from("HEAD:");
    object.push(path.strip_prefix(root).ok()?);
    Git::in_folder(env, root)
        .output(&[OsStr::new("cat-file"), OsStr::new("blob"), &object])
        .ok()
}

/// Those of `values` that HEAD, in the repository at `root`, holds in one of `files`.
pub fn held_by_head(
    env: &Environment,
    root: &Path,
    files: &[PathBuf],
    mut values: BTreeSet<Vec<u8>>,
) -> BTreeSet<Vec<u8>> {
    let mut held = BTreeSet::new();
    let names = files
        .iter()
        .filter_map(|file| file.strip_prefix(root).ok()?.to_str());
    let names: BTreeSet<&str> = names.filter(|name| !name.contains('\n')).collect();
    if repository_root(root).is_none() {
        return held;
    }
    let mut blobs = BlobReader::new(Git::in_folder(env, root));
    for name in names {
        let mut content = Vec::new();
        if values.is_empty()
            || blobs
                .read(&format!("HEAD:./{name}"), |blob| {
                    blob.take(MAX_BYTES).read_to_end(&mut content)
                })
                .is_err()
        {
            break;
        }
        held.extend(values.extract_if(.., |value| memchr::memmem::find(&content, value).is_some()));
    }
    held
}

/// Whether git ignores the file or folder at `path`. Where git cannot say, it does not.
pub fn is_ignored(env: &Environment, path: &Path) -> bool {
    let question = [
        "-c".as_ref(),
        "core.fsmonitor=false".as_ref(),
        "check-ignore".as_ref(),
        "-q".as_ref(),
        path.as_os_str(),
    ];
    let git = Git::in_folder(env, path.parent().unwrap_or(path));
    matches!(git.answer(&question), Ok(Some(_)))
}
