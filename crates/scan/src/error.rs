//! Why something could not be scanned.

use std::io;
use std::path::PathBuf;

use hookward_core::text::printable_path;
use hookward_git::GitError;

#[derive(Debug, thiserror::Error)]
pub enum ScanError {
    #[error("cannot read {}: {source}", printable_path(.path))]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("the staged content of {} is missing from the repository; stage it again", printable_path(.0))]
    MissingBlob(PathBuf),
    #[error("{}", hookward_core::text::printable(&.0.to_string()))]
    Walk(#[from] ignore::Error),
    #[error(transparent)]
    Git(#[from] GitError),
}
