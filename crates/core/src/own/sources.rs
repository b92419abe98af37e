//! Where the user's values are kept. Only regular files are opened: some `.env` files are pipes.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use crate::secret_files::is_env_file;
use hookward_base::platform::folder::{self, Kind};

/// Below the home folder.
const CREDENTIAL_FILES: [&str; 12] = [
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

/// The environment files of `root` and its parts, and of every folder from there down to each of `folders`;
/// then the credential files in `home`. The project's own `.env` comes first, so that it is the one named.
pub(super) fn files(root: &Path, folders: &[&Path], home: Option<&Path>) -> Vec<PathBuf> {
    let mut found = Found::default();
    let mut subfolders = found.list(root);
    let workspaces: Vec<PathBuf> = subfolders
        .iter()
        .filter(|folder| {
            folder
                .file_name()
                .is_some_and(|name| WORKSPACE_FOLDERS.iter().any(|known| name == *known))
        })
        .cloned()
        .collect();
    for workspace in workspaces {
        subfolders.extend(found.list(&workspace));
    }
    for folder in subfolders.iter().take(MAX_SUBFOLDERS) {
        found.try_names(folder, &[".env", ".env.local", ".env.production"]);
    }
    for folder in folders
        .iter()
        .filter(|folder| folder.as_os_str() != root.as_os_str())
    {
        let below_root = folder.ancestors().take_while(|above| *above != root);
        below_root
            .take(if folder.starts_with(root) {
                usize::MAX
            } else {
                1
            })
            .for_each(|folder| drop(found.list(folder)));
    }
    home.inspect(|home| found.try_names(home, &CREDENTIAL_FILES));
    found.files
}

#[derive(Default)]
struct Found {
    files: Vec<PathBuf>,
    listed: Vec<OsString>,
    /// Most names that are tried do not exist, and are not worth an allocation.
    guess: PathBuf,
}

impl Found {
    fn add(&mut self, file: PathBuf) {
        if !self
            .files
            .iter()
            .any(|known| known.as_os_str() == file.as_os_str())
        {
            self.files.push(file);
        }
    }

    fn try_names(&mut self, folder: &Path, names: &[&str]) {
        for name in names {
            folder.clone_into(&mut self.guess);
            self.guess.push(name);
            if self.guess.exists() {
                self.add(self.guess.clone());
            }
        }
    }

    /// Adds the environment files in `folder`, and returns its visible subfolders.
    fn list(&mut self, folder: &Path) -> Vec<PathBuf> {
        let mut subfolders = Vec::new();
        if self
            .listed
            .iter()
            .any(|listed| listed == folder.as_os_str())
        {
            return subfolders;
        }
        self.listed.push(folder.into());
        self.add(folder.join(".env"));
        let mut entries = 0;
        // In a folder that cannot be listed, `.env` itself may still be read.
        let _ = folder::list(folder, |name, kind| {
            let bytes = name.as_encoded_bytes();
            if kind == Kind::Folder {
                subfolders.extend(
                    (!bytes.starts_with(b".") && name != "node_modules").then(|| folder.join(name)),
                );
            } else if (bytes.starts_with(b".") || bytes.ends_with(b".env"))
                && name != ".env"
                && holds_variables(Path::new(name))
            {
                self.add(folder.join(name));
            }
            entries += 1;
            entries < MAX_ENTRIES
        });
        subfolders
    }
}

fn holds_variables(name: &Path) -> bool {
    let is_other_form = name.extension().is_some_and(|extension| extension == "env")
        || name == ".envrc"
        || name == ".dev.vars"
        || name == ".npmrc";
    is_env_file(name) || (is_other_form && crate::secret_files::classify(name).is_some())
}

/// The files in `folder` whose values are meant to be shared once committed: templates and compose files.
pub(super) fn shared_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let is_shared = |path: &PathBuf| {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_ascii_lowercase();
        let is_about_env = name.split(['.', '-', '_']).any(|word| word == "env");
        let is_for_development = [".development", ".dev", ".test", ".ci"]
            .iter()
            .any(|stage| name.ends_with(stage));
        (name.contains("compose") && (name.ends_with(".yml") || name.ends_with(".yaml")))
            || (is_about_env && (is_for_development || crate::secret_files::is_template(&name)))
    };
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .filter(is_shared)
}
