//! Where the user's values are kept. Only regular files are opened: some `.env` files are pipes.

use std::collections::{BTreeSet, VecDeque};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use hookward_base::files::read_regular;
use hookward_base::paths::{is_repository_root, normalize};
use hookward_base::platform::folder::{Base, Kind};
use hookward_base::platform::path_from_bytes;

use super::Reach;
use crate::bytes::Bytes;
use crate::secret_files::is_env_file;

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
/// A monorepo keeps its parts, each with a `.env` of its own, below folders with these names.
const GROUP_NAMES: &str = ".devcontainer .docker apps libs modules packages projects services";
/// These hold many folders, and no parts of the project.
const NOT_GROUPS: &str = "assets build dist doc docs example examples fixtures out public static target test testdata tests vendor venv";
/// Tools fill these, and nobody keeps a file of their own there.
const TOOL_FOLDERS: &str = ".cache .git .gradle .hg .jj .mypy_cache .next .nuxt .pytest_cache .ruff_cache .svn \
    .terraform .tox .turbo .venv .yarn __pycache__ node_modules site-packages";
/// A part such as `backend` may keep its `.env` in one of these.
const INNER_FOLDERS: &str = "api app conf config docker env server src";
/// Where a part that Maven or Gradle builds keeps it.
const JVM_FILES: [&str; 2] = ["src/main/resources/.env", "src/main/resources/.env.local"];
/// After so many files, a folder's listing gives way to trying the usual names.
const MAX_FILES: usize = 64;
/// The same for the top folder, and for those on the way to the file in question.
const MAX_FILES_NEARBY: usize = 512;
const USUAL_NAMES: [&str; 4] = [".env", ".env.local", ".env.development", ".env.production"];
/// Looking into more parts than this would be noticed on every call.
const MAX_PARTS: usize = 1024;
/// Once a hook has listed this many files in a project's parts, it only tries the usual names in the others.
const MAX_FILES_IN_PARTS: usize = 1024;
/// A search of the whole tree takes the folders nearest the top, up to this many.
const MAX_FOLDERS: usize = 4096;
const MAX_LINK_BYTES: u64 = 4096;

/// The environment files of `root` and its parts, of every folder from there down to each folder in `reach`, and of the
/// projects that it belongs to; then the credential files in `home`. The project's own `.env` comes first, so that
/// it is the one named.
pub(super) fn files(root: &Path, reach: Reach, home: Option<&Path>) -> Vec<PathBuf> {
    let holds_home = home.is_some_and(|home| home.starts_with(root));
    let mut found = Found {
        whole_tree: reach.whole_tree && !holds_home,
        ..Found::default()
    };
    found.add_project(root);
    for folder in reach.folders {
        let steps = if folder.starts_with(root) {
            usize::MAX
        } else {
            1
        };
        for above in folder
            .ancestors()
            .take_while(|above| *above != root)
            .take(steps)
        {
            found.list(above, MAX_FILES_NEARBY);
        }
    }
    // A new worktree has none of the ignored files, and the agent can read them in the main one.
    let main = main_worktree(root);
    main.iter().for_each(|main| found.add_project(main));
    for start in [Some(root), main.as_deref()].into_iter().flatten() {
        let is_below_home = |folder: &&Path| !home.is_some_and(|home| home.starts_with(folder));
        for above in start.ancestors().skip(1).take_while(is_below_home) {
            match is_repository_root(above) {
                true => found.add_project(above),
                false => found.try_names(above, &[".env"]),
            }
        }
    }
    if let Some(home) = home {
        found.base = Base::at(home);
        found.try_names(home, &CREDENTIAL_FILES);
    }
    found.files
}

/// The folder of the repository that `root` is a linked worktree of. For a bare one, the folder that holds it.
fn main_worktree(root: &Path) -> Option<PathBuf> {
    let link = read_regular(&root.join(".git"), MAX_LINK_BYTES).ok()?;
    let git_folder = normalize(&root.join(path_from_bytes(
        link.strip_prefix(b"gitdir: ")?.trim_ascii_end(),
    )));
    let worktrees = git_folder
        .parent()
        .filter(|parent| parent.ends_with("worktrees"))?;
    Some(worktrees.parent()?.parent()?.to_owned())
}

#[derive(Default)]
struct Found {
    whole_tree: bool,
    /// The project or the home folder that is being searched.
    base: Base,
    files: Vec<PathBuf>,
    /// The files above, and the folders listed so far.
    seen: BTreeSet<OsString>,
    /// Most names that are tried do not exist, and are not worth an allocation.
    guess: PathBuf,
}

#[derive(Default)]
struct Listing {
    /// Without those of tools.
    subfolders: Vec<PathBuf>,
    files: usize,
}

impl Found {
    fn add(&mut self, file: PathBuf) {
        if self.seen.insert(file.clone().into()) {
            self.files.push(file);
        }
    }

    fn try_names(&mut self, folder: &Path, names: &[&str]) {
        for name in names {
            folder.clone_into(&mut self.guess);
            self.guess.push(name);
            if self.base.exists(&self.guess) {
                self.add(self.guess.clone());
            }
        }
    }

    /// Lists `root`, its subfolders, and below them the folders that group a monorepo's parts, or else the whole tree.
    fn add_project(&mut self, root: &Path) {
        self.base = Base::at(root);
        let mut pending: VecDeque<_> = self
            .list(root, MAX_FILES_NEARBY)
            .subfolders
            .into_iter()
            .map(|folder| (folder, 1))
            .collect();
        let (max_folders, max_files) = match self.whole_tree {
            true => (MAX_FOLDERS, MAX_FILES_NEARBY),
            false => (MAX_PARTS, MAX_FILES),
        };
        let mut files_in_parts = 0;
        for _ in 0..max_folders {
            let Some((folder, depth)) = pending.pop_front() else {
                break;
            };
            let is_part = depth > 1 && !name_of(&folder).starts_with(b"@");
            if is_part && files_in_parts >= MAX_FILES_IN_PARTS && !self.whole_tree {
                self.try_names(&folder, &USUAL_NAMES);
                continue;
            }
            let listing = self.list(&folder, max_files);
            files_in_parts += if is_part { listing.files } else { 0 };
            let has_parts = is_group(&folder, &listing, depth);
            let is_searched = self.whole_tree && is_source_folder(&folder);
            for inner in listing.subfolders {
                let is_part = has_parts && !name_of(&inner).starts_with(b".");
                if is_part || (is_searched && !name_of(&inner).is_one_of(NOT_GROUPS)) {
                    pending.push_back((inner, depth + 1));
                } else if depth == 1
                    && name_of(&inner).is_one_of(INNER_FOLDERS)
                    && is_source_folder(&folder)
                {
                    self.try_names(&inner, &[".env"]);
                }
            }
        }
    }

    /// Adds the environment files in `folder`.
    fn list(&mut self, folder: &Path, max_files: usize) -> Listing {
        let mut listing = Listing::default();
        if !self.seen.insert(folder.into()) {
            return listing;
        }
        let (mut names, mut is_jvm_project) = (Vec::new(), false);
        let listed = self.base.list(folder, |name, kind| {
            let bytes = name.as_encoded_bytes();
            let is_hidden = bytes.starts_with(b".");
            if kind != Kind::Folder {
                listing.files += 1;
                is_jvm_project |= bytes == b"pom.xml" || bytes.starts_with(b"build.gradle");
                if (is_hidden || bytes.ends_with(b".env")) && holds_variables(Path::new(name)) {
                    names.push(folder.join(name));
                }
            } else if !is_tool_folder(name) {
                listing.subfolders.push(folder.join(name));
            }
            listing.files < max_files && listing.subfolders.len() < MAX_PARTS
        });
        // `.env` comes before its variants.
        names.sort_unstable();
        names.into_iter().for_each(|file| self.add(file));
        if listed.is_err() || listing.files == max_files {
            self.try_names(folder, &USUAL_NAMES);
        }
        if is_jvm_project {
            self.try_names(folder, &JVM_FILES);
        }
        listing
    }
}

/// Whether `folder`, which is `depth` steps below the project's top, may hold its parts.
fn is_group(folder: &Path, listing: &Listing, depth: usize) -> bool {
    let name = name_of(folder);
    let is_shaped_like_one = match depth {
        1 if name.starts_with(b".") => false,
        1 => listing.subfolders.len() > listing.files,
        // `packages/@scope/part`, `services/team/part`
        2 => listing.files == 0,
        _ => return false,
    };
    match is_shaped_like_one {
        true => !name.is_one_of(NOT_GROUPS),
        false => name.is_one_of(GROUP_NAMES),
    }
}

/// Whether the folders in `folder` are the project's own work. A hidden one may hold other checkouts.
fn is_source_folder(folder: &Path) -> bool {
    let name = name_of(folder);
    match name.starts_with(b".") {
        true => name.is_one_of(GROUP_NAMES),
        false => !name.is_one_of(NOT_GROUPS),
    }
}

/// Whether a folder of this name holds only what a tool fetched or made.
pub fn is_tool_folder(name: &OsStr) -> bool {
    name.as_encoded_bytes().is_one_of(TOOL_FOLDERS)
}

fn name_of(folder: &Path) -> &[u8] {
    folder.file_name().unwrap_or_default().as_encoded_bytes()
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
