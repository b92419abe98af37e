//! Which files of a project a backup holds.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use hookward_base::files::is_absent;
use serde::{Deserialize, Serialize};

use super::error::{At, Error};
use crate::locate::{auto_memory_folder, real_path};
use crate::model::Workspace;

/// Where memory is.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Locations {
    /// The auto-memory folder of each project. It identifies the project, whichever work tree is used.
    pub(crate) projects: BTreeSet<PathBuf>,
    /// Folders of notes, which are backed up whole.
    pub(crate) folders: BTreeSet<PathBuf>,
    /// Instruction files, and files that config adds.
    pub(crate) instructions: BTreeSet<PathBuf>,
}

impl Locations {
    pub fn of(workspace: &Workspace) -> Result<Self, Error> {
        let mut locations = Self::default();
        locations.add_project(workspace)?;
        locations.add_notes(workspace);
        Ok(locations)
    }

    pub(super) fn add_project(&mut self, workspace: &Workspace) -> Result<(), Error> {
        let own = auto_memory_folder(workspace.env, workspace.root())?;
        self.projects.insert(own.clone());
        self.folders.insert(own);
        Ok(())
    }

    pub(super) fn add_notes(&mut self, workspace: &Workspace) {
        for note in &workspace.notes {
            self.folders.extend(note.folder.clone());
            if note.folder.is_none() {
                self.instructions.insert(note.path.clone());
            }
            // A link alone would not bring the text back.
            if note.path.is_symlink() {
                self.instructions.insert(real_path(&note.path));
            }
        }
    }

    pub(crate) fn in_folder(&self, path: &Path) -> bool {
        self.folders
            .iter()
            .any(|folder| path.starts_with(folder) && path != folder)
    }

    /// Every file and link in the folders, except those of a git repository kept there.
    pub(super) fn folder_files(&self) -> Result<BTreeSet<PathBuf>, Error> {
        let (mut files, mut pending) = (
            BTreeSet::new(),
            Vec::from_iter(self.folders.iter().cloned()),
        );
        while let Some(folder) = pending.pop() {
            let entries = match fs::read_dir(&folder) {
                Err(error) if is_absent(&error) => continue,
                other => other.at(&folder)?,
            };
            for entry in entries {
                let entry = entry.at(&folder)?;
                match entry.file_type().at(&entry.path())? {
                    _ if entry.file_name() == ".git" => {}
                    kind if kind.is_dir() => pending.push(entry.path()),
                    kind if kind.is_file() || kind.is_symlink() => drop(files.insert(entry.path())),
                    _ => {}
                }
            }
        }
        Ok(files)
    }
}
