//! Why something could not be scanned.

use std::io;
use std::path::PathBuf;

use hookward_base::text::{printable, printable_path};
use hookward_git::GitError;
use hookward_git::commits::{BadPushLine, ObjectError};

#[derive(Debug, thiserror::Error)]
pub enum ScanError {
    #[error("cannot read {}: {source}", printable_path(.path))]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("the staged content of {} is missing from the repository; stage it again", printable_path(.0))]
    MissingBlob(PathBuf),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error("cannot scan {}: {source}", printable(.place))]
    Object { place: String, source: ObjectError },
    #[error(transparent)]
    Push(#[from] BadPushLine),
    #[error(
        "some of your own secret rules could not be read, so their secrets were not looked for; correct the config error"
    )]
    LostRules,
    #[error("cannot scan all of {}: {cause}. If it holds no secret, list it under secrets.allow_paths in .hookward.toml", printable_path(.path))]
    Archive { path: PathBuf, cause: String },
}
