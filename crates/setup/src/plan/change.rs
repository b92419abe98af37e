//! One change to one file: how it is shown, and how it is made.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hookward_base::files::write_atomic;
use hookward_base::platform;
use hookward_core::redact;
use similar::TextDiff;

use super::lock::TEMPORARY_PREFIX;
use crate::places::read;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Create,
    Update,
    Remove,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A file that the user also writes to, which is backed up.
    Shared,
    /// Text that is all ours.
    Own,
    /// A copy of a binary, or of a file in git's own template.
    Copy,
    GitHook,
}

pub struct Change {
    pub path: PathBuf,
    pub(crate) kind: Kind,
    pub(crate) before: Option<Vec<u8>>,
    pub(crate) after: Option<Vec<u8>>,
    pub(crate) needs_backup: bool,
    /// The mode of a new file.
    pub(crate) mode: u32,
    /// What the user can add by hand if the file cannot be written.
    pub(crate) snippet: Option<String>,
}

impl Change {
    pub(crate) fn new(
        path: &Path,
        kind: Kind,
        before: Option<Vec<u8>>,
        after: Option<Vec<u8>>,
    ) -> Self {
        let mode = if kind == Kind::GitHook { 0o755 } else { 0o644 };
        Self {
            path: path.to_owned(),
            kind,
            before,
            after,
            needs_backup: kind == Kind::Shared,
            mode,
            snippet: None,
        }
    }

    pub fn action(&self) -> Action {
        match (&self.before, &self.after) {
            (_, None) => Action::Remove,
            (None, _) => Action::Create,
            _ => Action::Update,
        }
    }

    pub fn is_git_hook(&self) -> bool {
        self.kind == Kind::GitHook
    }

    /// The changed lines, as unified hunks. Settings files hold secrets, so there is no context.
    pub fn diff(&self) -> String {
        if self.kind == Kind::Copy {
            return String::new();
        }
        let [before, after] = [&self.before, &self.after].map(|content| {
            redact(&String::from_utf8_lossy(
                content.as_deref().unwrap_or_default(),
            ))
        });
        TextDiff::from_lines(&before, &after)
            .unified_diff()
            .context_radius(0)
            .to_string()
    }

    pub(super) fn make(&self) -> io::Result<()> {
        if read(&self.path)? != self.before {
            return Err(io::Error::other(
                "another program has just changed it; run this again",
            ));
        }
        match (&self.before, &self.after) {
            (_, None) => fs::remove_file(&self.path),
            (None, Some(content)) if self.is_git_hook() => {
                create_new(&self.path, content, self.mode)
            }
            (_, Some(content)) => {
                write_atomic(&self.path, content, self.mode)?;
                // Git passes over a hook that is not executable.
                if self.mode & 0o100 != 0 {
                    set_executable(&self.path)
                } else {
                    Ok(())
                }
            }
        }
    }
}

/// Never replaces anything. Unlike `write_atomic` it does not wait for the disk: there can be thousands.
fn create_new(path: &Path, content: &[u8], mode: u32) -> io::Result<()> {
    let mut file = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .tempfile_in(path.with_file_name(""))?;
    file.write_all(content)?;
    file.as_file()
        .set_permissions(platform::permissions(mode))?;
    file.persist_noclobber(path)
        .map(drop)
        .map_err(|failure| failure.error)
}

fn set_executable(path: &Path) -> io::Result<()> {
    let mode = platform::mode(&fs::metadata(path)?);
    fs::set_permissions(path, platform::permissions(mode | 0o100))
}
