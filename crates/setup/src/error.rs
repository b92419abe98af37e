//! Why a plan could not be made or applied.

use std::io;
use std::path::{Path, PathBuf};

use hookward_base::NoHome;
use hookward_base::config::ConfigProblem;
use hookward_base::text::printable_path;
use hookward_git::GitError;

#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error(
        "this hookward came in a Python or npm package, which may not last; run `hookward install` first"
    )]
    NotInstalled,
    #[error(transparent)]
    NoHome(#[from] NoHome),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error("{0}")]
    Config(#[from] ConfigProblem),
    #[error("{}: {source}", printable_path(path))]
    Io { path: PathBuf, source: io::Error },
    #[error(
        "{}: {cause}. The file was left as it is; mend it and run this again",
        printable_path(path)
    )]
    Malformed { path: PathBuf, cause: Malformed },
    #[error(
        "the install record {} cannot be used: {cause}. Use the hookward that wrote it, or delete it",
        printable_path(path)
    )]
    Record { path: PathBuf, cause: String },
    #[error("{} is missing; hookward's five binaries belong in one folder", printable_path(.0))]
    MissingBinary(PathBuf),
    #[error("{} exists and is not hookward's; move it away, or choose another folder", printable_path(.0))]
    Occupied(PathBuf),
    #[error(
        "{} belongs to user {owner}, who could not read what root writes there, and whose git would then fail. \
         Run this as that user: `sudo -H -u '#{owner}' hookward ...`. For root's own setup, set HOME to root's folder",
        printable_path(path)
    )]
    AnotherUsersHome { path: PathBuf, owner: u32 },
    #[error("{} is not a UTF-8 path, so it cannot be written into a settings file", printable_path(.0))]
    NotUtf8(PathBuf),
    #[error("{0} can only be set up for the user; leave out --scope")]
    OnlyForUser(&'static str),
}

/// What is wrong with a file that was to be edited. It never quotes the file, which may hold secrets.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Malformed(pub(crate) String);

/// Names the file that an error is about.
pub(crate) trait AtPath<T> {
    fn at(self, path: &Path) -> Result<T, SetupError>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, SetupError> {
        self.map_err(|source| SetupError::Io {
            path: path.to_owned(),
            source,
        })
    }
}

impl<T> AtPath<T> for Result<T, Malformed> {
    fn at(self, path: &Path) -> Result<T, SetupError> {
        self.map_err(|cause| SetupError::Malformed {
            path: path.to_owned(),
            cause,
        })
    }
}
