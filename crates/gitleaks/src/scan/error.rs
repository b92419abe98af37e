//! Why something could not be scanned.

use std::io;
use std::path::PathBuf;

use hookward_base::config::ConfigProblem;
use hookward_base::text::{printable, printable_path};
use hookward_git::GitError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ScanError {
    #[error("cannot read {}: {source}", printable_path(.path))]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("{}", printable(&.0.to_string()))]
    Walk(#[from] ignore::Error),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error("config error in {0}")]
    Config(#[from] ConfigProblem),
    #[error("there is no rule `{}` to enable", printable(.0))]
    UnknownRule(String),
}
