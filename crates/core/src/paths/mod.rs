//! What a path means to hookward, judged by its name.

pub mod memory;
pub mod protected;
pub mod secret_files;

use std::path::{Component, Path, PathBuf};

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

/// The top of the work tree that holds the absolute path `start`, which need not exist.
pub fn repository_root(start: &Path) -> Option<&Path> {
    start.ancestors().find(|folder| folder.join(".git").symlink_metadata().is_ok())
}

/// The folder whose `.hookward.toml` applies in `folder`: its repository, or outside one the nearest
/// folder with such a file, or else `folder` itself.
pub fn project_root(folder: &Path) -> &Path {
    repository_root(folder)
        .or_else(|| folder.ancestors().find(|above| above.join(crate::config::PROJECT_FILE).is_file()))
        .unwrap_or(folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_are_folded_and_cannot_climb_past_the_root() {
        for (path, folded) in [("/a/./b/../c", "/a/c"), ("/../a", "/a"), ("../../a/b/..", "../../a")] {
            assert_eq!(normalize(Path::new(path)), Path::new(folded));
        }
    }
}
