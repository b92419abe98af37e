//! Paths, and the project that one belongs to.

use std::path::{Component, Path, PathBuf};

pub const PROJECT_FILE: &str = ".hookward.toml";

/// `path` with `.` and `..` folded away, without asking the file system.
pub fn normalize(path: &Path) -> PathBuf {
    let mut folded = PathBuf::new();
    for component in path.components() {
        match (component, folded.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => {
                folded.pop();
            }
            _ => folded.push(component),
        }
    }
    folded
}

/// Whether no system would open `path`, even from a deep folder. A look at each step of such a one is quadratic.
pub fn is_too_long(path: &Path) -> bool {
    const MAX_BYTES: usize = 8192;
    path.as_os_str().len() > MAX_BYTES
}

/// `path` with every link followed, even one that leads nowhere yet. Its last components need not exist.
pub fn real_path(path: &Path) -> PathBuf {
    let target = crate::files::link_target(path).unwrap_or_else(|_| path.to_owned());
    let resolve_from = |above: &Path| {
        // This is one question, where resolving asks one for each step before it fails.
        let real = above.exists().then(|| above.canonicalize().ok())??;
        Some(real.join(target.strip_prefix(above).ok()?))
    };
    let resolved = target
        .ancestors()
        .filter(|above| !is_too_long(above))
        .find_map(resolve_from);
    normalize(&resolved.unwrap_or(target))
}

/// Whether the name is that of a program's source. Most files that an agent touches are, and few of them are guarded.
pub fn is_source_code(path: &Path) -> bool {
    // `Path::file_name` would split the whole path into its components.
    let mut steps = path
        .as_os_str()
        .as_encoded_bytes()
        .rsplit(|byte| *byte == b'/');
    let name = steps.next().unwrap_or_default();
    let extension = name.rsplit(|byte| *byte == b'.').next().unwrap_or_default();
    let is_of_source = matches!(
        extension,
        b"rs"
            | b"py"
            | b"pyi"
            | b"js"
            | b"jsx"
            | b"cjs"
            | b"mjs"
            | b"vue"
            | b"ts"
            | b"tsx"
            | b"cts"
            | b"mts"
            | b"go"
            | b"java"
            | b"rb"
            | b"c"
            | b"h"
            | b"cs"
            | b"html"
            | b"css"
    );
    // `.env.cs` holds the settings for Czech.
    is_of_source && extension.len() < name.len() && !name.starts_with(b".")
}

/// The top of the work tree that holds the absolute path `start`, which need not exist.
pub fn repository_root(start: &Path) -> Option<&Path> {
    start.ancestors().find(|folder| is_repository_root(folder))
}

pub fn is_repository_root(folder: &Path) -> bool {
    folder.join(".git").symlink_metadata().is_ok()
}

pub fn has_project_file(folder: &Path) -> bool {
    folder.join(PROJECT_FILE).is_file()
}

/// The folder whose `.hookward.toml` applies in `folder`: its repository, or outside one the nearest
/// folder with such a file, or else `folder` itself.
pub fn project_root(folder: &Path) -> &Path {
    project_root_from(folder, folder)
}

/// As [`project_root`], but the working directory `cwd` is the project of last resort for what is in it.
pub fn project_root_from<'a>(folder: &'a Path, cwd: &'a Path) -> &'a Path {
    repository_root(folder)
        .or_else(|| folder.ancestors().find(|above| has_project_file(above)))
        .unwrap_or(if folder.starts_with(cwd) { cwd } else { folder })
}

/// `path` with `~` for the home folder that it is in.
pub fn with_tilde(path: &Path, home: Option<&Path>) -> PathBuf {
    let in_home = home.and_then(|home| path.strip_prefix(home).ok());
    in_home.map_or_else(|| path.to_owned(), |rest| Path::new("~").join(rest))
}

/// How someone in the folder `base` would type `path`. Both are absolute and normalised.
pub fn relative_to(path: &Path, base: &Path) -> PathBuf {
    let shared = path
        .components()
        .zip(base.components())
        .take_while(|(left, right)| left == right)
        .count();
    base.components()
        .skip(shared)
        .map(|_| Component::ParentDir)
        .chain(path.components().skip(shared))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_are_folded_and_cannot_climb_past_the_root() {
        for (path, folded) in [
            ("/a/./b/../c", "/a/c"),
            ("/../a", "/a"),
            ("../../a/b/..", "../../a"),
        ] {
            assert_eq!(normalize(Path::new(path)), Path::new(folded));
        }
    }
}
