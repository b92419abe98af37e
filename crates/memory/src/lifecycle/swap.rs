//! Changes one file while the agent may be writing it.
//!
//! A check followed by a write would lose whatever lands between the two. So the old file is moved aside
//! in the same step that replaces it, and is checked there. If it is not what was expected, it goes back.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use hookward_base::files::{create_private_dir, is_absent};
use hookward_base::platform::{self, rename_new};

use super::error::{At, Error};
use super::fault;
use super::journal::Entry;
use super::snapshot::digest_at;

pub(super) struct Swap<'a> {
    entry: &'a Entry,
    id: String,
    /// Holds the new content before the swap, and the old after it.
    pub(super) aside: PathBuf,
    /// Used only where the file system cannot exchange two names.
    spare: PathBuf,
}

impl<'a> Swap<'a> {
    pub(super) fn new(entry: &'a Entry, id: String) -> Self {
        let beside = |ending| {
            entry
                .path
                .with_file_name(format!(".hookward-{id}.{ending}"))
        };
        Self {
            entry,
            aside: beside("aside"),
            spare: beside("spare"),
            id,
        }
    }

    pub(super) fn make(&self) -> Result<(), Error> {
        let Entry {
            path,
            before,
            after,
        } = self.entry;
        if digest_at(path).at(path)? != *before {
            return Err(Error::Changed(path.clone()));
        }
        let made = fault::point().and_then(|()| match (before, after) {
            (None, _) => rename_new(&self.aside, path),
            (_, None) => fs::rename(path, &self.aside),
            _ => self.exchange(&self.aside),
        });
        match made {
            Err(error) if is_absent(&error) || error.kind() == ErrorKind::AlreadyExists => {
                Err(Error::Changed(path.clone()))
            }
            other => other.at(path),
        }
    }

    /// Whether what was moved aside is what the plan was made for.
    pub(super) fn verify(&self) -> Result<(), Error> {
        let path = &self.entry.path;
        let found = fault::point()
            .and_then(|()| digest_at(&self.aside))
            .at(path)?;
        if found == self.entry.before {
            Ok(())
        } else {
            Err(Error::Changed(path.clone()))
        }
    }

    /// Reverses [`Self::make`] by renames alone. False if somebody has written the file since.
    pub(super) fn take_back(&self) -> io::Result<bool> {
        let Entry {
            path,
            before,
            after,
        } = self.entry;
        if digest_at(path)? != *after {
            return Ok(false);
        }
        match (before, after) {
            (None, _) => fs::rename(path, &self.aside)?,
            (_, None) => rename_new(&self.aside, path)?,
            _ => self.exchange(&self.aside)?,
        }
        Ok(true)
    }

    /// Clears away whatever is left aside, at whichever point the swap stopped.
    pub(super) fn settle(&self, displaced: &Path) -> Result<(), Error> {
        let settle =
            |left: &PathBuf| fault::point().and_then(|()| self.settle_one(left, displaced));
        [&self.spare, &self.aside]
            .into_iter()
            .try_for_each(settle)
            .at(&self.entry.path)
    }

    fn settle_one(&self, left: &Path, displaced: &Path) -> io::Result<()> {
        let Entry {
            path,
            before,
            after,
        } = self.entry;
        let (found, current) = (digest_at(left)?, || digest_at(path));
        if found.is_none() {
            return Ok(());
        }
        if found == *before && after.is_some() && current()?.is_none() {
            return rename_new(left, path);
        }
        if found == *before || found == *after {
            // Kept if that is free, in case somebody still has it open. The backup holds a copy anyway.
            let kept = create_private_dir(displaced)
                .and_then(|()| fs::rename(left, displaced.join(&self.id)));
            return kept.or_else(|_| fs::remove_file(left));
        }
        // Somebody else wrote this. It goes back, or beside the file if that was written too.
        if after.is_some() && current()? == *after {
            self.exchange(left)?;
            if digest_at(left)? == *after {
                return fs::remove_file(left);
            }
        }
        rename_new(left, path).or_else(|_| {
            rename_new(
                left,
                &path.with_extension(format!("conflict-{}.md", self.id)),
            )
        })
    }

    fn exchange(&self, other: &Path) -> io::Result<()> {
        let path = &self.entry.path;
        platform::exchange(other, path).unwrap_or_else(|| {
            let spare = if other == self.spare {
                self.spare.with_extension("old")
            } else {
                self.spare.clone()
            };
            fs::rename(path, &spare)?;
            rename_new(other, path)?;
            fs::rename(spare, other)
        })
    }
}
