//! A planned change to some files, and its commit.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use hookward_base::Environment;
use hookward_base::files::create_private_dir;

use super::backup::Backup;
use super::encoding::edit_as_text;
use super::error::{At, Error};
use super::journal::{Journal, State};
use super::locations::Locations;
use super::snapshot::Snapshot;
use super::store::Lock;
use super::swap::Swap;
use crate::lifecycle::provenance::Provenance;
use crate::locate::real_path;
use crate::model::{Kind, Note, Workspace};
use crate::text::decode;

/// One file's content as it was read, and as it should be. `None` is no file.
pub(super) struct Step {
    pub(super) path: PathBuf,
    pub(super) before: Option<Snapshot>,
    pub(super) after: Option<Snapshot>,
}

/// Steps are carried out in the order in which they were planned.
pub struct Change {
    pub(super) command: String,
    pub(super) steps: Vec<Step>,
    /// The position of each file's step.
    positions: HashMap<OsString, usize>,
    /// The edited notes whose new text is to count as having passed the gate.
    vouched: Vec<PathBuf>,
}

impl Change {
    /// `command` is what `restore --list` shows, such as "triage --apply".
    pub fn new(command: &str) -> Self {
        Self {
            command: command.to_owned(),
            steps: Vec::new(),
            positions: HashMap::default(),
            vouched: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// What the file is to hold, if a step writes it.
    pub(crate) fn planned(&self, path: &Path) -> Option<&Snapshot> {
        self.steps[*self.positions.get(path.as_os_str())?]
            .after
            .as_ref()
    }

    /// Plans a new file. The commit fails if one is there by then.
    pub fn create(&mut self, path: &Path, content: impl Into<Vec<u8>>) -> Result<(), Error> {
        if path.symlink_metadata().is_ok() {
            return Err(Error::Changed(path.to_owned()));
        }
        self.plan(path, None, Some(Snapshot::new(content)));
        Ok(())
    }

    /// Plans an edit of the real text of `note`, through any link. A second edit gets the first one's result.
    pub(crate) fn rewrite(
        &mut self,
        workspace: &Workspace,
        note: &Note,
        edit: impl FnOnce(&str) -> String,
    ) -> Result<(), Error> {
        let (path, on_disk) = read_note(workspace, note)?;
        let planned = self.planned(&path);
        let current = &planned.unwrap_or(&on_disk).bytes;
        let edited = edited(&path, current, edit)?;
        if edited == *current {
            return Ok(());
        }
        if note.folder.is_some()
            && note.kind != Kind::Index
            && Provenance::new(workspace.env).must_record_edit(&path, workspace.config)
        {
            self.vouched.push(path.clone());
        }
        self.replace(&path, on_disk, edited);
        Ok(())
    }

    /// Plans an edit of the text in `before`, which keeps its encoding.
    pub(crate) fn edit(
        &mut self,
        path: &Path,
        before: Snapshot,
        edit: impl FnOnce(&str) -> String,
    ) -> Result<(), Error> {
        let content = edited(path, &before.bytes, edit)?;
        self.replace(path, before, content);
        Ok(())
    }

    /// Plans new content for a file that was read as `before`, keeping its mode.
    pub(crate) fn replace(&mut self, path: &Path, before: Snapshot, content: impl Into<Vec<u8>>) {
        let after = Snapshot {
            mode: before.mode,
            ..Snapshot::new(content)
        };
        self.plan(path, Some(before), Some(after));
    }

    pub(crate) fn plan(&mut self, path: &Path, before: Option<Snapshot>, after: Option<Snapshot>) {
        let at = *self
            .positions
            .entry(path.into())
            .or_insert(self.steps.len());
        match self.steps.get_mut(at) {
            Some(step) => step.after = after,
            None => self.steps.push(Step {
                path: path.to_owned(),
                before,
                after,
            }),
        }
    }

    /// Backs up `locations` and makes the change, all of it or none. An empty change takes no backup.
    pub fn commit(self, env: &Environment, locations: &Locations) -> Result<Option<Backup>, Error> {
        if self.is_empty() {
            return Ok(None);
        }
        // The rename would succeed, but the person has said that this file is not to be edited.
        let is_read_only = |step: &&Step| {
            step.after.is_some()
                && step
                    .before
                    .as_ref()
                    .is_some_and(|file| file.mode & 0o200 == 0)
        };
        if let Some(step) = self.steps.iter().find(is_read_only) {
            return Err(Error::unusable(&step.path, "it is read-only"));
        }
        let lock = Lock::take(env)?;
        for step in self
            .steps
            .iter()
            .filter(|step| self.vouched.contains(&step.path))
        {
            for file in step.before.iter().chain(&step.after) {
                Provenance::new(env)
                    .record(&step.path, &decode(&file.bytes))
                    .at(&step.path)?;
            }
        }
        self.commit_under(&lock, env, locations, State::Done)
            .map(Some)
    }

    /// `ending` is what the journal is to say once the change is over.
    pub(super) fn commit_under(
        &self,
        lock: &Lock,
        env: &Environment,
        locations: &Locations,
        ending: State,
    ) -> Result<Backup, Error> {
        let backup = Backup::take(env, locations, self, lock)?;
        let journal = Journal::begin(&backup.folder, &self.steps, ending)?;
        let (swaps, mut made) = (journal.swaps(), 0);
        let outcome = self
            .stage(&swaps)
            .and_then(|()| journal.start())
            .and_then(|()| {
                for swap in &swaps {
                    swap.make()?;
                    made += 1;
                    swap.verify()?;
                }
                // Somebody who had a file open may have written to it since.
                swaps.iter().try_for_each(Swap::verify)
            });
        let Err(cause) = outcome else {
            return match journal.finish(locations) {
                Ok(()) => Ok(backup),
                Err(cause) => Err(Error::Partial {
                    cause: Box::new(cause),
                }),
            };
        };
        let stuck = swaps[..made]
            .iter()
            .rev()
            .filter(|swap| !swap.take_back().unwrap_or(false))
            .count();
        if stuck == 0 {
            let _ = journal.abandon();
            return Err(cause);
        }
        let _ = journal.finish(locations);
        Err(Error::Partial {
            cause: Box::new(cause),
        })
    }

    /// Writes all new content beside its place, so that a full disk shows before anything is touched.
    fn stage(&self, swaps: &[Swap]) -> Result<(), Error> {
        for (step, swap) in self.steps.iter().zip(swaps) {
            let (Some(after), Some(folder)) = (&step.after, step.path.parent()) else {
                continue;
            };
            create_private_dir(folder).at(folder)?;
            // What replaces nothing is a copy of something in a backup, or can be made again.
            after
                .write_new(&swap.aside, step.before.is_some())
                .at(&step.path)?;
        }
        Ok(())
    }
}

fn edited(path: &Path, bytes: &[u8], edit: impl FnOnce(&str) -> String) -> Result<Vec<u8>, Error> {
    edit_as_text(bytes, edit)
        .ok_or_else(|| Error::unusable(path, "its encoding is damaged; save it as UTF-8"))
}

/// The file that `note` was read from, if it still says what was judged.
pub(crate) fn read_note(workspace: &Workspace, note: &Note) -> Result<(PathBuf, Snapshot), Error> {
    let path = if note.path.is_symlink() {
        real_path(&note.path)
    } else {
        note.path.clone()
    };
    match Snapshot::read(&path).at(&path)? {
        Some(file) if workspace.reader.mask(decode(&file.bytes)).0 == note.text => Ok((path, file)),
        _ => Err(Error::Changed(note.path.clone())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_second_edit_of_a_planned_file_keeps_its_encoding() {
        let (mut change, path) = (Change::new("test"), Path::new("/memory/MEMORY.md"));
        let mut planned = Snapshot::new(b"caf\xe9\n");
        for line in ["one\n", "two\n"] {
            change
                .edit(path, planned, |text| text.to_owned() + line)
                .unwrap();
            planned = change.planned(path).unwrap().clone();
        }
        assert_eq!(planned.bytes, b"caf\xe9\none\ntwo\n");
    }
}
