//! Where Claude Code keeps a project's auto memory, and which project a memory folder belongs to.

use std::fs;
use std::path::{Path, PathBuf};

use hookward_agents::places::memory::auto_memory_overrides;
use hookward_base::paths::normalize;
pub(crate) use hookward_base::paths::real_path;
use hookward_base::{Environment, NoHome};

const MAX_SLUG: usize = 200;

/// The auto-memory folder of the project at `root`. It need not exist.
pub fn auto_memory_folder(env: &Environment, root: &Path) -> Result<PathBuf, NoHome> {
    if let Some(folder) = auto_memory_overrides(env, root).into_iter().next() {
        return Ok(folder);
    }
    let name = match env.var("CLAUDE_CODE_PROJECT_DIR_NAME") {
        Some(name) => name.to_owned(),
        None => slug(&real_path(&main_checkout(root))).into(),
    };
    Ok(env.claude_dir()?.join("projects").join(name).join("memory"))
}

/// The name of a project's folder under `projects/`.
fn slug(root: &Path) -> String {
    let path = root.to_string_lossy();
    let dashed = dashed(&path);
    if dashed.len() <= MAX_SLUG {
        return dashed;
    }
    let hash = path.encode_utf16().fold(0i32, |hash, unit| {
        hash.wrapping_mul(31).wrapping_add(unit.into())
    });
    let places = std::iter::successors(Some(hash.unsigned_abs()), |rest| {
        (*rest >= 36).then_some(rest / 36)
    });
    let digits: Vec<char> = places
        .filter_map(|rest| char::from_digit(rest % 36, 36))
        .collect();
    format!(
        "{}-{}",
        &dashed[..MAX_SLUG],
        digits.iter().rev().collect::<String>()
    )
}

fn dashed(text: &str) -> String {
    let plain = |unit: u16| {
        u8::try_from(unit)
            .ok()
            .filter(u8::is_ascii_alphanumeric)
            .map_or('-', char::from)
    };
    text.encode_utf16().map(plain).collect()
}

/// The existing folder that has this slug. A slug cannot be reversed, so the disk is searched along it.
pub(crate) fn root_of_slug(wanted: &str) -> Option<PathBuf> {
    let mut pending = vec![PathBuf::from("/")];
    while let Some(folder) = pending.pop() {
        for path in children(&folder) {
            let found = slug(&path);
            if found == wanted && path.is_dir() {
                return Some(path);
            }
            let leads_there = wanted
                .strip_prefix(&found)
                .is_some_and(|rest| rest.starts_with('-'));
            if leads_there {
                pending.push(path);
            }
        }
    }
    None
}

/// Linked work trees share the memory of the checkout that they were made from.
fn main_checkout(root: &Path) -> PathBuf {
    let read = |path: PathBuf| {
        String::from_utf8(hookward_base::files::read_regular(&path, 4096).ok()?).ok()
    };
    let linked = || {
        let git_dir = root.join(read(root.join(".git"))?.strip_prefix("gitdir:")?.trim());
        let common = normalize(&git_dir.join(read(git_dir.join("commondir"))?.trim()));
        if common.ends_with(".git") {
            common.parent().map(Path::to_owned)
        } else {
            Some(common)
        }
    };
    linked().unwrap_or_else(|| root.to_owned())
}

/// What is directly in `folder`, sorted; nothing if it cannot be listed.
pub(crate) fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    paths.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
    paths
}

pub(crate) fn file_name(path: &Path) -> &str {
    path.file_name()
        .and_then(|name| name.to_str())
        .unwrap_or_default()
}

pub(crate) fn file_stem(path: &Path) -> &str {
    path.file_stem()
        .and_then(|name| name.to_str())
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slugs_are_the_clients() {
        assert_eq!(slug(Path::new("/home/u/my_app é😀")), "-home-u-my-app----");
        assert!(slug(&Path::new("/home/user").join("a".repeat(200))).ends_with("aaa-ut7e65"));
    }

    #[test]
    fn a_slug_leads_back_to_its_folder() {
        let top = tempfile::tempdir().unwrap();
        let root = real_path(top.path()).join("a.b/c-d");
        fs::create_dir_all(&root).unwrap();
        fs::create_dir_all(top.path().join("a/b")).unwrap();
        assert_eq!(root_of_slug(&slug(&root)), Some(root));
    }
}
