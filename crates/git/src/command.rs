//! The one place that runs the `git` program.

use std::ffi::{OsStr, OsString};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use hookward_base::text::printable;
use hookward_base::{Environment, platform};

/// What `git rev-parse --local-env-vars` lists: the variables that tie git to one repository.
const REPOSITORY_VARIABLES: [&str; 15] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_CONFIG_COUNT",
    "GIT_CONFIG_PARAMETERS",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NO_REPLACE_OBJECTS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("git could not be run ({0}); install it or put it on PATH")]
    NotRun(#[source] io::Error),
    #[error("`git {command}` failed: {message}")]
    Failed {
        command: String,
        status: Option<i32>,
        message: String,
    },
    #[error("`git {0}` gave an answer that could not be understood")]
    Unexpected(&'static str),
}

/// Runs git in one folder, with the variables of an [`Environment`].
#[derive(Clone)]
pub struct Git {
    folder: PathBuf,
    variables: Vec<(OsString, OsString)>,
}

impl Git {
    /// For the repository at `folder`, even when called from another repository's hook.
    pub fn in_folder(env: &Environment, folder: &Path) -> Self {
        let mut git = Self::inherited(env);
        git.folder = folder.to_owned();
        git.variables
            .retain(|(name, _)| !REPOSITORY_VARIABLES.iter().any(|local| name == local));
        git
    }

    /// For the repository and index that the calling git means: `commit -a` names a temporary index.
    pub fn inherited(env: &Environment) -> Self {
        let variables = env
            .vars()
            .map(|(name, value)| (name.to_owned(), value.to_owned()))
            .collect();
        Self {
            folder: env.cwd().to_owned(),
            variables,
        }
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// A command ready to spawn, for callers that stream its output.
    pub fn command<S: AsRef<OsStr>>(&self, args: &[S]) -> Command {
        let mut command = Command::new("git");
        command
            .args(args)
            .current_dir(&self.folder)
            .stdin(Stdio::null());
        command
            .env_clear()
            .envs(self.variables.iter().map(|(name, value)| (name, value)));
        // Reading must not fetch into a partial clone, take the index lock or wait for a password.
        command.envs([
            ("GIT_NO_LAZY_FETCH", "1"),
            ("GIT_OPTIONAL_LOCKS", "0"),
            ("GIT_TERMINAL_PROMPT", "0"),
        ]);
        command.env("LC_ALL", "C");
        command
    }

    /// Standard output. Only the exit status decides success: git also warns on stderr.
    pub fn output<S: AsRef<OsStr>>(&self, args: &[S]) -> Result<Vec<u8>, GitError> {
        checked(args, self.command(args).output().map_err(GitError::NotRun)?)
    }

    /// As [`Self::output`], but `None` for exit status 1, by which git says "no such key" or "no match".
    pub fn answer<S: AsRef<OsStr>>(&self, args: &[S]) -> Result<Option<Vec<u8>>, GitError> {
        match self.output(args) {
            Err(GitError::Failed {
                status: Some(1), ..
            }) => Ok(None),
            other => other.map(Some),
        }
    }

    /// The paths that a command given `-z` lists.
    pub fn paths(&self, args: &[&str]) -> Result<Vec<PathBuf>, GitError> {
        let listing = self.output(args)?;
        let names = listing
            .split(|byte| *byte == 0)
            .filter(|name| !name.is_empty());
        Ok(names
            .map(|name| platform::path_from_bytes(name).into())
            .collect())
    }

    pub(crate) fn output_with_input<S: AsRef<OsStr>>(
        &self,
        args: &[S],
        input: &[u8],
    ) -> Result<Vec<u8>, GitError> {
        let mut command = self.command(args);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn().map_err(GitError::NotRun)?;
        let stdin = child.stdin.take();
        let output = std::thread::scope(|scope| {
            // Git may stop reading early; its exit status then tells why.
            scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input)));
            child.wait_with_output()
        });
        checked(args, output.map_err(GitError::NotRun)?)
    }
}

/// The first word that is none of git's own options, nor the setting after a `-c`.
fn subcommand<S: AsRef<OsStr>>(args: &[S]) -> String {
    let mut words = args.iter().map(|word| word.as_ref().to_string_lossy());
    let found = words.find(|word| !word.starts_with('-') && !word.contains('='));
    found.unwrap_or_default().into_owned()
}

/// The standard output of a finished git, or the reason it failed.
pub fn checked<S: AsRef<OsStr>>(args: &[S], output: Output) -> Result<Vec<u8>, GitError> {
    if output.status.success() {
        return Ok(output.stdout);
    }
    let stderr = String::from_utf8_lossy(&output.stderr);
    let cause = stderr
        .lines()
        .find(|line| line.starts_with("fatal:"))
        .or(stderr.lines().next());
    Err(GitError::Failed {
        command: subcommand(args),
        status: output.status.code(),
        message: cause.map_or_else(
            || output.status.to_string(),
            |line| printable(line).into_owned(),
        ),
    })
}
