//! Gathers what is to happen to one project's notes and indexes, and turns it into steps.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use hookward_agents::places::memory::Place;

use super::age::Ages;
use super::archive::{self, Entry, RECORD, Status};
use super::index_text::{IndexEdit, LineEdit, is_bare_entry, is_continued, is_entry, pointer_for};
use super::{Fate, Plan, Size};
use crate::checks::Cost;
use crate::lifecycle::provenance::Provenance;
use crate::lifecycle::{At, Error, Snapshot, digest, read_note, store};
use crate::locate::auto_memory_folder;
use crate::model::{self, Kind, Note, Workspace};

/// A note on its way to the archive.
pub(crate) struct Departure<'a> {
    pub(crate) note: &'a Note,
    pub(crate) reason: String,
    /// The section that covers it.
    pub(crate) canon: Option<String>,
    pub(crate) leaves_pointer: bool,
}

impl<'a> Departure<'a> {
    pub(crate) fn new(note: &'a Note, reason: impl Into<String>) -> Self {
        Self {
            note,
            reason: reason.into(),
            canon: None,
            leaves_pointer: false,
        }
    }

    fn pointer(&self) -> Option<String> {
        self.canon
            .as_ref()
            .filter(|_| self.leaves_pointer)
            .map(|section| pointer_for(self.note, section))
    }
}

pub(crate) struct Edits<'a> {
    workspace: &'a Workspace<'a>,
    pub(crate) departures: Vec<Departure<'a>>,
    /// Index entries that lead nowhere: the index, and the target as written.
    pub(crate) dangling: Vec<(&'a Path, &'a str)>,
    /// By folder of notes.
    indexes: BTreeMap<PathBuf, IndexEdit>,
}

impl<'a> Edits<'a> {
    pub(crate) fn new(workspace: &'a Workspace<'a>) -> Self {
        Self {
            workspace,
            departures: Vec::new(),
            dangling: Vec::new(),
            indexes: BTreeMap::new(),
        }
    }

    /// Adds a line to the folder's index, unless it is there.
    pub(crate) fn append(&mut self, folder: &Path, line: String) {
        if self.number_of(folder, &line).is_none() {
            self.indexes
                .entry(folder.to_owned())
                .or_default()
                .appended
                .push(line);
        }
    }

    /// Replaces or removes the line that reads `old`, if the person has left it there.
    pub(crate) fn exchange(&mut self, folder: &Path, old: &str, new: Option<String>) {
        if let Some(number) = self.number_of(folder, old) {
            let edit = new.map_or(LineEdit::Remove, LineEdit::Replace);
            self.indexes
                .entry(folder.to_owned())
                .or_default()
                .lines
                .insert(number, edit);
        }
    }

    fn index_in(&self, folder: &Path) -> Option<&'a Note> {
        self.workspace
            .notes
            .iter()
            .find(|note| note.kind == Kind::Index && note.folder.as_deref() == Some(folder))
    }

    fn number_of(&self, folder: &Path, line: &str) -> Option<usize> {
        Some(
            self.index_in(folder)?
                .text
                .lines()
                .position(|other| other.trim_end() == line)?
                + 1,
        )
    }

    /// Copies come first and removals last, so that a note is never in neither place.
    pub(crate) fn add_to(mut self, plan: &mut Plan) -> Result<(), Error> {
        self.copy_to_archive(plan)?;
        self.unlist();
        for (folder, edit) in &self.indexes {
            self.edit_index(folder, edit, plan)?;
        }
        for Departure {
            note,
            reason,
            leaves_pointer,
            ..
        } in &self.departures
        {
            let (_, text) = read_note(self.workspace, note)?;
            let file = if note.path.is_symlink() {
                Snapshot::read(&note.path).at(&note.path)?
            } else {
                Some(text)
            };
            plan.change.plan(&note.path, file, None);
            plan.report(
                &note.path,
                if *leaves_pointer {
                    Fate::Promote
                } else {
                    Fate::Archive
                },
                reason,
            );
            crate::cleanup::parked::close_in(&mut plan.change, self.workspace, note)?;
        }
        let gone = Size::of(self.departures.iter().map(|departure| departure.note));
        plan.after.notes = plan.after.notes.saturating_sub(gone.notes);
        plan.after.note_lines = plan.after.note_lines.saturating_sub(gone.note_lines);
        plan.after.note_tokens = plan.after.note_tokens.saturating_sub(gone.note_tokens);
        Ok(())
    }

    fn copy_to_archive(&self, plan: &mut Plan) -> Result<(), Error> {
        if self.departures.is_empty() {
            return Ok(());
        }
        let (env, ages) = (self.workspace.env, Ages::of(self.workspace));
        let (project, provenance) = (
            auto_memory_folder(env, self.workspace.root())?,
            Provenance::new(env),
        );
        for departure in &self.departures {
            let (note, now) = (departure.note, store::now(env));
            let (_, file) = read_note(self.workspace, note)?;
            let entry = Entry {
                place: archive::home(env)?
                    .join(&digest(format!("{now} {}", note.path.display()).as_bytes())[..16]),
                file: note.path.clone(),
                folder: note.folder.clone().unwrap_or_default(),
                project: project.clone(),
                archived: format!("{now:.0}"),
                touched: ages.touched(note).0.to_string(),
                status: if departure.canon.is_some() {
                    Status::Covered
                } else {
                    Status::Archived
                },
                reason: departure.reason.clone(),
                canon: departure.canon.clone(),
                pointer: departure.pointer(),
                digest: file.digest(),
                provenance: provenance.standing(&note.path, self.workspace.config),
            };
            plan.change.plan(&entry.copy(), None, Some(file));
            plan.change.create(
                &entry.place.join(RECORD),
                store::encode(&entry, &note.path)?,
            )?;
        }
        Ok(())
    }

    /// Takes the departing notes and the dangling entries out of the indexes, and puts the pointers in.
    fn unlist(&mut self) {
        let mut pointers: Vec<_> = self
            .departures
            .iter()
            .filter_map(|it| Some((it.note, it.pointer()?)))
            .collect();
        let dangling: HashSet<_> = self.dangling.iter().copied().collect();
        let departing: HashSet<_> = self.departures.iter().map(|it| &it.note.path).collect();
        for note in &self.workspace.notes {
            let (Some(index), Some(folder)) = (note.index(), &note.folder) else {
                continue;
            };
            let is_dangling = |entry: &model::Entry| {
                dangling.contains(&(note.path.as_path(), entry.target.as_str()))
            };
            let departs = |it: &Note| it.folder == note.folder && departing.contains(&it.path);
            let is_going = |entry: &&model::Entry| {
                is_dangling(entry) || self.workspace.target_of(entry).is_some_and(departs)
            };
            let lines: Vec<_> = note.text.lines().collect();
            for on_line in index.entries.chunk_by(|a, b| a.line == b.line) {
                let going: Vec<_> = on_line.iter().filter(is_going).collect();
                let Some(first) = going.first() else { continue };
                let line = lines.get(first.line - 1).copied().unwrap_or_default();
                let may_go = if is_dangling(first) {
                    is_bare_entry(line)
                } else {
                    is_entry(line)
                };
                let is_needed = going.len() < on_line.len()
                    || is_continued(line, lines.get(first.line).copied());
                let edit = if is_needed || !may_go {
                    LineEdit::Unlink(going.iter().map(|entry| entry.target.clone()).collect())
                } else {
                    let pointer = pointers
                        .iter()
                        .position(|(note, _)| first.leads_to(note) && !line.starts_with('|'));
                    pointer.map_or(LineEdit::Remove, |at| {
                        LineEdit::Replace(pointers.remove(at).1)
                    })
                };
                self.indexes
                    .entry(folder.clone())
                    .or_default()
                    .lines
                    .insert(first.line, edit);
            }
        }
        for (note, pointer) in pointers {
            self.append(note.folder.as_deref().unwrap_or(&note.path), pointer);
        }
    }

    fn edit_index(&self, folder: &Path, edit: &IndexEdit, plan: &mut Plan) -> Result<(), Error> {
        let (index, path) = (self.index_in(folder), folder.join("MEMORY.md"));
        // An index that is already being rewritten has other line numbers, so lines can only be added.
        let real = index.map_or(&path, |index| &index.path);
        if let Some(planned) = plan.change.planned(real).cloned() {
            let text = crate::text::decode(&planned.bytes);
            let is_missing = |line: &&String| {
                !text.contains(
                    line.split_once("](")
                        .and_then(|(_, rest)| rest.split(')').next())
                        .unwrap_or(line),
                )
            };
            let appended: Vec<_> = edit.appended.iter().filter(is_missing).cloned().collect();
            if appended.is_empty() {
                return Ok(());
            }
            let addition = IndexEdit {
                appended,
                ..IndexEdit::default()
            };
            return plan.change.edit(real, planned, |text| addition.apply(text));
        }
        match index {
            Some(index) => plan
                .change
                .rewrite(self.workspace, index, |text| edit.apply(text))?,
            None => plan.change.create(&path, edit.apply(""))?,
        }
        let count = |is_wanted: fn(&LineEdit) -> bool| {
            edit.lines.values().filter(|it| is_wanted(it)).count()
        };
        plan.index_lines_removed += count(|it| !matches!(it, LineEdit::Unlink(_)));
        plan.index_lines_added +=
            edit.appended.len() + count(|it| matches!(it, LineEdit::Replace(_)));
        let env = self.workspace.env;
        if auto_memory_folder(env, hookward_base::paths::project_root(env.cwd()))? == folder {
            let text = edit.apply(index.map_or("", |index| &index.text));
            let mut edited = self
                .workspace
                .draft(&path, &Place::Notes(folder.to_owned()), &text);
            edited.always_loaded = true;
            let (old, new) = (Cost::of(index), Cost::of([&edited]));
            plan.after.loaded_lines =
                (plan.after.loaded_lines + new.loaded_lines).saturating_sub(old.loaded_lines);
            plan.after.loaded_tokens =
                (plan.after.loaded_tokens + new.loaded_tokens).saturating_sub(old.loaded_tokens);
        }
        Ok(())
    }
}
