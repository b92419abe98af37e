//! Why memory could not be changed.

use std::io;
use std::path::{Path, PathBuf};

use hookward_base::NoHome;
use hookward_base::text::{printable, printable_path};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    NoHome(#[from] NoHome),
    #[error("{}: {source}", printable_path(.path))]
    Io { path: PathBuf, source: io::Error },
    #[error("{} was written by somebody else meanwhile, and was left alone; run the command again", printable_path(.0))]
    Changed(PathBuf),
    #[error("{} cannot be used: {}", printable_path(.path), printable(.problem))]
    Unusable { path: PathBuf, problem: String },
    #[error("{}", printable(.0))]
    Refused(String),
    #[error("{cause}. Part of the change was made; `hookward memory restore` undoes it")]
    Partial { cause: Box<Error> },
}

impl Error {
    pub(crate) fn unusable(path: &Path, problem: impl ToString) -> Self {
        Self::Unusable {
            path: path.to_owned(),
            problem: problem.to_string(),
        }
    }
}

/// Names the file that an I/O error is about.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T, Error>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T, Error> {
        self.map_err(|source| Error::Io {
            path: path.to_owned(),
            source,
        })
    }
}
