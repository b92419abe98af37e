//! A plan of changes. Each layer adds to it and writes nothing, so a dry run is the same plan left unapplied.

mod apply;
mod change;
mod lock;
mod manual;
mod record;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_base::digest::sha256_hex;
use hookward_base::paths::real_path;
use hookward_base::text::printable_path;

pub use self::apply::Applied;
pub(crate) use self::change::Kind;
pub use self::change::{Action, Change};
use self::lock::Lock;
pub use self::manual::{ManualStep, Snippet};
pub(crate) use self::record::{Entry, Part, Record};
use crate::SetupError;
use crate::edit::block::{self, Syntax};
use crate::error::{AtPath, Malformed};
use crate::places::{Places, read, refuse_another_users_home};

/// Our part of a file that the user also writes to.
pub(crate) struct SharedEdit {
    pub(crate) part: Part,
    pub(crate) after: Vec<u8>,
    /// Whether the file held something of ours before this edit.
    pub(crate) was_installed: bool,
    pub(crate) snippet: String,
}

pub(crate) struct Plan<'a> {
    pub(crate) env: &'a Environment,
    pub(crate) places: Places,
    /// The record as it will be once the plan is applied.
    pub(crate) record: Record,
    stored: Option<Record>,
    changes: Vec<Change>,
    /// The files that have a change already. Worktrees share their hooks, so one can come up again.
    visited: HashSet<PathBuf>,
    manual: Vec<ManualStep>,
    notes: Vec<String>,
    /// `None` in a dry run.
    lock: Option<Lock>,
}

impl<'a> Plan<'a> {
    pub(crate) fn begin(env: &'a Environment, dry_run: bool) -> Result<Self, SetupError> {
        refuse_another_users_home(env)?;
        let places = Places::of(env)?;
        let lock = (!dry_run)
            .then(|| Lock::take(&places.state))
            .transpose()
            .at(&places.state)?;
        let stored = Record::load(&places.record)?;
        let record = stored.clone().unwrap_or_else(Record::new);
        if let Some(lock) = &lock {
            lock.clear_leftovers(
                record
                    .folders()
                    .chain([places.state.as_path(), &places.backups]),
            );
        }
        Ok(Self {
            env,
            places,
            record,
            stored,
            changes: vec![],
            visited: HashSet::new(),
            manual: vec![],
            notes: vec![],
            lock,
        })
    }

    pub(crate) fn note(&mut self, note: impl Into<String>) {
        self.notes.push(note.into());
    }

    pub(crate) fn leave_to_user(&mut self, step: ManualStep) {
        self.manual.push(step);
    }

    /// Adds a change, or leaves it to the user if the file is marked read-only.
    pub(crate) fn push(&mut self, change: Change) {
        if !self.visited.insert(real_path(&change.path)) {
            return;
        }
        if is_read_only(&change.path) {
            self.manual
                .push(apply::step_by_hand(&change, "it is read-only"));
        } else {
            self.changes.push(change);
        }
    }

    /// Adds a change that the user cannot make by hand.
    pub(crate) fn require(&mut self, change: Change) {
        self.changes.push(change);
    }

    /// A file that is wholly ours, which uninstall removes. If somebody has changed it, it is backed up first.
    pub(crate) fn put_file(
        &mut self,
        path: &Path,
        content: Vec<u8>,
        kind: Kind,
        mode: u32,
    ) -> Result<(), SetupError> {
        let before = read(path).at(path)?;
        let needs_backup = before
            .as_ref()
            .is_some_and(|old| !self.record.is_as_written(path, old));
        self.record
            .set(Entry::whole(path, Part::File, digest(&content)));
        if before.as_ref() != Some(&content) {
            self.push(Change {
                mode,
                needs_backup,
                ..Change::new(path, kind, before, Some(content))
            });
        }
        Ok(())
    }

    /// A marked block in one of the user's text files.
    pub(crate) fn put_block(
        &mut self,
        path: &Path,
        syntax: Syntax,
        body: &str,
    ) -> Result<(), SetupError> {
        if path.exists() && !path.is_file() {
            let instruction = format!(
                "{} is not a file. Use one instead, holding:",
                printable_path(path)
            );
            self.leave_to_user(ManualStep::paste(instruction, path, syntax.wrap(body)));
            return Ok(());
        }
        self.edit_shared(path, |before, part| {
            let mut lines = match part {
                Some(Part::Block { lines }) => lines.clone(),
                _ => Vec::new(),
            };
            let after = block::put(before, syntax, body, &lines)?;
            // Earlier lines stay listed, since this run may be interrupted before the file is written.
            for line in body.lines() {
                if !lines.iter().any(|listed| listed == line) {
                    lines.push(line.to_owned());
                }
            }
            let was_installed = block::find(before)?.is_some();
            Ok(SharedEdit {
                part: Part::Block { lines },
                after,
                was_installed,
                snippet: syntax.wrap(body),
            })
        })
    }

    /// Edits one of the user's files. `edit` gets its content, and our part of it according to the record.
    pub(crate) fn edit_shared(
        &mut self,
        path: &Path,
        edit: impl FnOnce(&[u8], Option<&Part>) -> Result<SharedEdit, Malformed>,
    ) -> Result<(), SetupError> {
        let real = real_path(path);
        let before = read(&real).at(path)?;
        let content = before.as_deref().unwrap_or_default();
        let old = self.record.entry(&real);
        let SharedEdit {
            part,
            after,
            was_installed,
            snippet,
        } = edit(content, old.map(|old| &old.part)).at(path)?;
        let is_change = after != content;
        if !is_change && (old.is_some() || !was_installed) {
            return Ok(());
        }
        let original = match (old, &before) {
            (Some(old), _) if old.written == digest(content) => old.original.clone(),
            (_, Some(before)) if !was_installed => Some(backup_name(&real, before)),
            _ => None,
        };
        let created = before.is_none() || old.is_some_and(|old| old.created);
        let mode = if matches!(part, Part::Settings { .. } | Part::Hooks { .. }) {
            0o600
        } else {
            0o644
        };
        self.record.set(Entry {
            path: real.as_path().into(),
            part,
            created,
            written: digest(&after),
            original,
        });
        if is_change {
            self.push(Change {
                mode,
                snippet: Some(snippet),
                ..Change::new(&real, Kind::Shared, before, Some(after))
            });
        }
        Ok(())
    }
}

/// A rename would replace a read-only file regardless, and root can write anywhere.
fn is_read_only(path: &Path) -> bool {
    let folder = path.ancestors().skip(1).find(|above| above.exists());
    let mut checked = [Some(path), folder].into_iter().flatten();
    checked.any(|each| fs::metadata(each).is_ok_and(|metadata| metadata.permissions().readonly()))
}

/// Enough of a SHA-256 to tell the versions of one file apart.
pub(crate) fn digest(content: &[u8]) -> String {
    sha256_hex(content, 16)
}

fn backup_name(path: &Path, content: &[u8]) -> String {
    let name = path.file_name().map(PathBuf::from).unwrap_or_default();
    format!(
        "{}.{}",
        name.to_string_lossy().trim_start_matches('.'),
        digest(content)
    )
}
