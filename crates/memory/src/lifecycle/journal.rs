//! The record of a change, kept in its backup's folder. Its file name is its state, because a rename is
//! atomic and needs no free space.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::backup::UNFINISHED;
use super::change::Step;
use super::error::{At, Error};
use super::locations::Locations;
use super::snapshot::Snapshot;
use super::swap::Swap;
use super::{fault, store};
use crate::locate::{children, file_name};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum State {
    /// New content is being written beside its place. No file has been touched.
    Staging,
    Running,
    /// `restore` can undo it.
    Done,
    /// It was undone or rolled back, or it is itself an undo.
    Closed,
}

impl State {
    fn file_in(self, folder: &Path) -> PathBuf {
        folder.join(format!("{self:?}.json").to_lowercase())
    }
}

/// A file, and the digests of its content. `None` is no file.
#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) path: PathBuf,
    pub(super) before: Option<String>,
    pub(super) after: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Journal {
    #[serde(skip)]
    folder: PathBuf,
    ending: State,
    pub(super) steps: Vec<Entry>,
}

impl Journal {
    pub(super) fn begin(folder: &Path, steps: &[Step], ending: State) -> Result<Self, Error> {
        let entry = |step: &Step| {
            let [before, after] =
                [&step.before, &step.after].map(|file| file.as_ref().map(Snapshot::digest));
            Entry {
                path: step.path.clone(),
                before,
                after,
            }
        };
        let journal = Self {
            folder: folder.to_owned(),
            ending,
            steps: steps.iter().map(entry).collect(),
        };
        let (unfinished, path) = (folder.join(UNFINISHED), State::Staging.file_in(folder));
        Snapshot::new(store::encode(&journal, &path)?)
            .write_new(&unfinished, true)
            .at(&path)?;
        fs::rename(unfinished, &path).at(&path)?;
        Ok(journal)
    }

    /// The journal in `folder`, if it is in this state.
    pub(super) fn find(folder: &Path, state: State) -> Result<Option<Self>, Error> {
        let path = state.file_in(folder);
        path.exists()
            .then(|| {
                Ok(Self {
                    folder: folder.to_owned(),
                    ..store::read(&path)?
                })
            })
            .transpose()
    }

    pub(super) fn swaps(&self) -> Vec<Swap<'_>> {
        let id = file_name(&self.folder);
        self.steps
            .iter()
            .enumerate()
            .map(|(number, entry)| Swap::new(entry, format!("{id}-{number}")))
            .collect()
    }

    pub(super) fn start(&self) -> Result<(), Error> {
        self.pass(State::Staging, State::Running)?;
        File::open(&self.folder)
            .and_then(|folder| folder.sync_all())
            .at(&self.folder)
    }

    /// Also removes the folders that the change left empty, apart from those of `locations` themselves.
    pub(super) fn finish(&self, locations: &Locations) -> Result<(), Error> {
        self.settle(self.ending)?;
        let store = self.folder.ancestors().nth(2).unwrap_or(&self.folder);
        for entry in self.steps.iter().filter(|entry| entry.after.is_none()) {
            let is_inner =
                |folder: &&Path| locations.in_folder(folder) || folder.starts_with(store);
            let _ = entry
                .path
                .ancestors()
                .skip(1)
                .take_while(is_inner)
                .try_for_each(fs::remove_dir);
        }
        Ok(())
    }

    /// Ends a change that never started, or was rolled back.
    pub(super) fn abandon(&self) -> Result<(), Error> {
        if !State::Staging.file_in(&self.folder).exists() {
            return self.settle(State::Closed);
        }
        self.unstage(State::Closed)
    }

    fn unstage(&self, ending: State) -> Result<(), Error> {
        for swap in self.swaps() {
            let _ = fs::remove_file(&swap.aside);
        }
        self.pass(State::Staging, ending)
    }

    fn settle(&self, ending: State) -> Result<(), Error> {
        let displaced = self.folder.join("displaced");
        self.swaps()
            .iter()
            .try_for_each(|swap| swap.settle(&displaced))?;
        self.pass(State::Running, ending)
    }

    pub(super) fn pass(&self, from: State, to: State) -> Result<(), Error> {
        let path = to.file_in(&self.folder);
        fault::point()
            .and_then(|()| fs::rename(from.file_in(&self.folder), &path))
            .at(&path)
    }
}

/// Clears away what killed commands left. The steps that they made stay, and can be undone.
pub(super) fn recover(backups: &Path) -> Result<(), Error> {
    let _ = fs::remove_dir_all(backups.join(UNFINISHED));
    for folder in children(backups) {
        if let Some(journal) = Journal::find(&folder, State::Staging)? {
            // It stays the last change, or an undo meant for it would fall on the one before.
            journal.unstage(journal.ending)?;
        }
        if let Some(journal) = Journal::find(&folder, State::Running)? {
            journal.settle(journal.ending)?;
        }
    }
    Ok(())
}
