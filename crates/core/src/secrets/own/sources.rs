//! Where the user's values are kept. Only regular files are opened: some `.env` files are pipes.

use std::fs;
use std::path::{Path, PathBuf};

use crate::paths::secret_files::is_env_file;

/// Below the home folder.
pub(super) const CREDENTIAL_FILES: [&str; 12] = [
    ".aws/credentials",
    ".cargo/credentials.toml",
    ".config/gh/hosts.yml",
    ".docker/config.json",
    ".env",
    ".git-credentials",
    ".my.cnf",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    ".vault-token",
];
/// A monorepo keeps its parts, each with a `.env` of its own, one level below these.
const WORKSPACE_FOLDERS: [&str; 3] = ["apps", "packages", "services"];
/// Listing more of a folder than this would be noticed on every call.
const MAX_ENTRIES: usize = 512;
const MAX_SUBFOLDERS: usize = 48;

/// The environment files of `root` and its parts, and of every folder from there down to each of `folders`.
pub(super) fn env_files(root: &Path, folders: &[&Path]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut subfolders = list(root, &mut files);
    let workspaces: Vec<PathBuf> = subfolders
        .iter()
        .filter(|folder| WORKSPACE_FOLDERS.iter().any(|name| folder.ends_with(name)))
        .cloned()
        .collect();
    for workspace in workspaces {
        subfolders.extend(list(&workspace, &mut files));
    }
    for folder in subfolders.iter().take(MAX_SUBFOLDERS) {
        files.extend([".env", ".env.local", ".env.production"].map(|name| folder.join(name)));
    }
    for folder in folders {
        let below_root = folder.ancestors().take_while(|above| *above != root);
        below_root
            .take(if folder.starts_with(root) { usize::MAX } else { 1 })
            .for_each(|folder| drop(list(folder, &mut files)));
    }
    // The first mention decides the order, so that the project's own `.env` is the one named.
    let mut seen = std::collections::BTreeSet::new();
    files.retain(|file| seen.insert(file.as_os_str().to_owned()));
    files
}

/// Adds the environment files in `folder` to `files`, and returns its visible subfolders.
fn list(folder: &Path, files: &mut Vec<PathBuf>) -> Vec<PathBuf> {
    files.push(folder.join(".env"));
    let mut subfolders = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_ENTRIES) {
        let name = entry.file_name();
        let bytes = name.as_encoded_bytes();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            subfolders.extend((!bytes.starts_with(b".") && name != "node_modules").then(|| entry.path()));
        } else if (bytes.starts_with(b".") || bytes.ends_with(b".env")) && holds_variables(Path::new(&name)) {
            files.push(entry.path());
        }
    }
    subfolders
}

fn holds_variables(name: &Path) -> bool {
    let is_other_form = name.extension().is_some_and(|extension| extension == "env")
        || name == ".envrc"
        || name == ".dev.vars"
        || name == ".npmrc";
    is_env_file(name) || (is_other_form && crate::paths::secret_files::classify(name).is_some())
}

/// The files in `folder` whose values are meant to be shared once committed: templates and compose files.
pub(super) fn shared_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_shared = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let is_about_env = name.split(['.', '-', '_']).any(|word| word == "env");
        let is_for_development =
            [".development", ".dev", ".test", ".ci"].iter().any(|stage| name.ends_with(stage));
        (name.contains("compose") && (name.ends_with(".yml") || name.ends_with(".yaml")))
            || (is_about_env && (is_for_development || crate::paths::secret_files::is_template(&name)))
    };
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).filter(is_shared)
}
