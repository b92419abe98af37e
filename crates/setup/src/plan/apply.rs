//! Carrying a plan out, in an order that a second run can finish.

use std::fmt::Display;
use std::fs;
use std::io;
use std::mem::take;
use std::path::{Path, PathBuf};

use hookward_base::files::{create_private_dir, write_atomic};
use hookward_base::text::printable_path;

use super::{Change, Kind, ManualStep, Plan, backup_name};
use crate::SetupError;
use crate::error::AtPath;
use crate::places::{missing_folders, read};

/// What was done, or in a dry run what would be.
pub struct Applied {
    pub dry_run: bool,
    pub changes: Vec<Change>,
    /// Changes that could not be made.
    pub manual: Vec<ManualStep>,
    pub notes: Vec<String>,
    /// Where earlier versions of the user's files are, if there are any.
    pub backups: Option<PathBuf>,
}

impl Plan<'_> {
    /// Applies an installing plan. The record goes first, so that it always covers what is on disk.
    pub(crate) fn install(mut self) -> Result<Applied, SetupError> {
        if let Some(lock) = &self.lock {
            let parents = self
                .changes
                .iter()
                .filter_map(|change| change.path.parent());
            let created = parents
                .flat_map(missing_folders)
                .chain(lock.folders.iter().map(PathBuf::as_path));
            self.record.created_folders.extend(created.map(Into::into));
            if self.stored.as_ref() != Some(&self.record) {
                let path = &self.places.record;
                let json = serde_json::to_string_pretty(&self.record)
                    .map_err(io::Error::from)
                    .at(path)?;
                write_atomic(path, format!("{json}\n").as_bytes(), 0o600).at(path)?;
            }
        }
        let mut made = Vec::new();
        for change in take(&mut self.changes) {
            // Hooks that name a binary which is not there would block every call.
            if change.kind == Kind::Copy {
                self.make(&change).at(&change.path)?;
                made.push(change);
            } else {
                made.extend(self.attempt(change));
            }
        }
        Ok(self.applied(made))
    }

    /// Applies a removing plan. The record and `binaries` go only once nothing is left that needs them.
    pub(crate) fn uninstall(mut self, binaries: Vec<Change>) -> Result<Applied, SetupError> {
        let mut made: Vec<_> = take(&mut self.changes)
            .into_iter()
            .filter_map(|each| self.attempt(each))
            .collect();
        if !self.manual.is_empty() {
            self.note(
                "The binaries and the install record were kept. Mend those files, or take hookward's lines out \
                 of them, and run `hookward uninstall` again.",
            );
            return Ok(self.applied(made));
        }
        let record = read(&self.places.record).at(&self.places.record)?;
        let record =
            record.map(|content| Change::new(&self.places.record, Kind::Copy, Some(content), None));
        made.extend(
            record
                .into_iter()
                .chain(binaries)
                .filter_map(|each| self.attempt(each)),
        );
        if let Some(lock) = &mut self.lock {
            lock.folders.extend(
                self.record
                    .created_folders
                    .iter()
                    .rev()
                    .map(|folder| folder.0.clone()),
            );
        }
        Ok(self.applied(made))
    }

    /// The change, if it was made. One file that cannot be written does not stop the others.
    fn attempt(&mut self, change: Change) -> Option<Change> {
        match self.make(&change) {
            Ok(()) => Some(change),
            Err(error) => {
                self.manual.push(step_by_hand(&change, error));
                None
            }
        }
    }

    fn make(&self, change: &Change) -> io::Result<()> {
        if self.lock.is_none() {
            return Ok(());
        }
        if let Some(before) = change.before.as_ref().filter(|_| change.needs_backup) {
            self.back_up(&change.path, before)?;
        }
        match change.path.parent() {
            Some(folder) if folder.starts_with(&self.places.data) => create_private_dir(folder)?,
            Some(folder) => fs::create_dir_all(folder)?,
            None => {}
        }
        change.make()
    }

    fn back_up(&self, path: &Path, content: &[u8]) -> io::Result<()> {
        let backup = self.places.backups.join(backup_name(path, content));
        create_private_dir(&self.places.backups)
            .and_then(|()| write_atomic(&backup, content, 0o600))
            .map_err(|error| {
                io::Error::other(format!(
                    "its backup {} failed: {error}",
                    printable_path(&backup)
                ))
            })
    }

    fn applied(self, changes: Vec<Change>) -> Applied {
        let backups = Some(self.places.backups).filter(|folder| folder.is_dir());
        Applied {
            dry_run: self.lock.is_none(),
            changes,
            manual: self.manual,
            notes: self.notes,
            backups,
        }
    }
}

/// Tells the user to make `change` by hand.
pub(super) fn step_by_hand(change: &Change, cause: impl Display) -> ManualStep {
    let trouble = format!("{} was not changed: {cause}.", printable_path(&change.path));
    match &change.snippet {
        Some(text) => ManualStep::paste(
            format!("{trouble} Add this to it:"),
            &change.path,
            text.clone(),
        ),
        None => ManualStep::say(trouble),
    }
}
