//! The git layers: the user's global setup, and the hooks of existing repositories.

pub(crate) mod config_hooks;
pub(crate) mod coverage;
pub(crate) mod discover;
pub(crate) mod global;
pub(crate) mod hook_file;
mod ordinary;
mod repository;
pub(crate) mod retrofit;
mod snippets;

use std::path::PathBuf;

use hookward_base::platform;

/// The git hooks that run `commit-scan`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Event {
    Commit,
    Push,
}

impl Event {
    pub(crate) const ALL: [Self; 2] = [Self::Commit, Self::Push];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Commit => "pre-commit",
            Self::Push => "pre-push",
        }
    }
}

/// A path that git printed on a line.
fn path_from(line: &[u8]) -> PathBuf {
    platform::path_from_bytes(line.strip_suffix(b"\n").unwrap_or(line)).into()
}
