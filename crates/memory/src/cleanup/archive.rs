//! The archive: one folder for each note, with its exact bytes and a record of why it is there.

use std::path::{Path, PathBuf};

use hookward_base::Environment;
use serde::{Deserialize, Serialize};

use crate::lifecycle::provenance::Standing;
use crate::lifecycle::{Error, Locations, store};
use crate::locate::children;

pub(super) const RECORD: &str = "entry.json";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Archived,
    /// A spec says it.
    Covered,
    /// It is stale.
    Retired,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entry {
    #[serde(skip)]
    pub(crate) place: PathBuf,
    /// Where the note was, the folder of notes that held it, and its project's auto-memory folder.
    pub(crate) file: PathBuf,
    pub(crate) folder: PathBuf,
    pub(crate) project: PathBuf,
    pub(crate) archived: String,
    /// The day on which the note was last touched.
    pub(crate) touched: String,
    pub(crate) status: Status,
    pub(crate) reason: String,
    /// The section that covers it.
    pub(crate) canon: Option<String>,
    /// The line that stands for it in `MEMORY.md`.
    pub(crate) pointer: Option<String>,
    pub(crate) digest: String,
    pub(crate) provenance: Standing,
}

impl Entry {
    /// The entries of these locations, in a stable order.
    pub(crate) fn all(env: &Environment, locations: &Locations) -> Result<Vec<Self>, Error> {
        let mut entries = Vec::new();
        for place in children(&home(env)?)
            .into_iter()
            .filter(|place| place.join(RECORD).exists())
        {
            let entry: Self = store::read(&place.join(RECORD))?;
            let entry = Self { place, ..entry };
            let is_ours = locations.projects.contains(&entry.project)
                || locations.folders.contains(&entry.folder);
            entries.extend((is_ours && entry.copy().exists()).then_some(entry));
        }
        entries.sort_by(|a, b| (&a.file, &a.archived).cmp(&(&b.file, &b.archived)));
        Ok(entries)
    }

    pub(crate) fn copy(&self) -> PathBuf {
        self.place.join(
            self.file
                .file_name()
                .map_or(Path::new("note.md"), Path::new),
        )
    }
}

pub(super) fn home(env: &Environment) -> Result<PathBuf, Error> {
    Ok(env.data_dir()?.join("archive"))
}
