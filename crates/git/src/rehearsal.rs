//! Stages files in a copy of the index, to see what a commit would hold. The repository is left as it is.

use std::fs;
use std::path::{Path, PathBuf};

use hookward_base::files::is_absent;
use hookward_base::paths::repository_root;
use hookward_base::{Environment, platform};
use tempfile::TempDir;

use crate::{Git, GitError};

/// Which files `git add` takes besides the tracked ones that have changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Untracked {
    None,
    NotIgnored,
    All,
}

pub struct Rehearsal {
    /// Leads git to the copy, and to a store of its own for new objects.
    env: Environment,
    _scratch: TempDir,
}

impl Rehearsal {
    /// For the repository around `folder`. If there is none, for the one that `git init` would make there.
    pub fn begin(env: &Environment, folder: &Path) -> Result<Self, GitError> {
        let scratch = tempfile::tempdir().map_err(GitError::NotRun)?;
        let git = Git::in_folder(env, folder);
        let env = env.clone().with_cwd(folder);
        let env = if repository_root(folder).is_some() {
            let (index, objects) = (scratch.path().join("index"), scratch.path().join("objects"));
            fs::create_dir(&objects).map_err(GitError::NotRun)?;
            copy_index(&own_path(&git, folder, "index")?, &index).map_err(GitError::NotRun)?;
            // Quoted, since a colon would otherwise end the path.
            let real_objects = own_path(&git, folder, "objects")?
                .to_string_lossy()
                .replace('\\', "\\\\")
                .replace('"', "\\\"");
            env.with_var("GIT_INDEX_FILE", index)
                .with_var("GIT_OBJECT_DIRECTORY", objects)
                .with_var(
                    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
                    format!("\"{real_objects}\""),
                )
        } else {
            Git::in_folder(&env, scratch.path()).output(&["init", "--quiet", "--template="])?;
            env.with_var("GIT_DIR", scratch.path().join(".git"))
                .with_var("GIT_WORK_TREE", folder)
        };
        Ok(Self {
            env,
            _scratch: scratch,
        })
    }

    /// As `git add PATHSPECS` in `folder`, except that a path which does not exist yet is passed over.
    pub fn add(
        &self,
        folder: &Path,
        pathspecs: &[&str],
        untracked: Untracked,
    ) -> Result<(), GitError> {
        let git = Git::inherited(&self.env.clone().with_cwd(folder));
        let which: &[&str] = match untracked {
            Untracked::None => &[],
            Untracked::NotIgnored => &["--others", "--exclude-standard"],
            Untracked::All => &["--others"],
        };
        let quiet = [
            "-c",
            "core.fsmonitor=false",
            "-c",
            "core.splitIndex=false",
            "-c",
            "core.hooksPath=/dev/null",
        ];
        let files = git.output(
            &[
                &quiet,
                &["ls-files", "-z", "--modified"][..],
                which,
                &["--"],
                pathspecs,
            ]
            .concat(),
        )?;
        let update = [
            "update-index",
            "--add",
            "--remove",
            "--replace",
            "-z",
            "--stdin",
        ];
        git.output_with_input(&[quiet, update].concat(), &files)
            .map(drop)
    }

    /// In this environment, what is staged is what the rehearsal has staged.
    pub fn environment(&self) -> &Environment {
        &self.env
    }
}

fn own_path(git: &Git, folder: &Path, name: &str) -> Result<PathBuf, GitError> {
    let line = git.output(&["rev-parse", "--git-path", name])?;
    Ok(folder.join(platform::path_from_bytes(
        line.strip_suffix(b"\n").unwrap_or(&line),
    )))
}

/// The copy keeps the time, by which git knows which of its records about unchanged files are too recent to trust.
fn copy_index(index: &Path, copy: &Path) -> std::io::Result<()> {
    match index.metadata() {
        Err(error) if is_absent(&error) => Ok(()),
        metadata => {
            fs::copy(index, copy)?;
            fs::File::open(copy)?.set_modified(metadata?.modified()?)
        }
    }
}
