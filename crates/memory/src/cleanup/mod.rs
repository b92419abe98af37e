//! Taking notes out of the agent's context. Nothing is destroyed: a note moves to the archive.

pub(crate) mod age;
pub(crate) mod archive;
mod bulk;
pub(crate) mod edits;
pub mod fix;
pub(crate) mod index_text;
pub mod parked;
pub(crate) mod promote;
pub(crate) mod redundant;
mod reprocess;

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use hookward_agents::places::memory::{Place, place_of};
use hookward_base::Environment;
use serde::Serialize;

use crate::checks::{Cost, Report};
use crate::finding::Finding;
use crate::lifecycle::{Backup, Change, Error, Locations};
use crate::locate::real_path;
use crate::model::{Kind, Note, Workspace};
use crate::text::is_among;

pub use bulk::bulk_archive;
pub use promote::promote;
pub use reprocess::reprocess_archive;

/// What a command would do. Until it is applied, nothing has changed.
#[derive(Serialize)]
pub struct Plan {
    /// What happens to each note concerned.
    pub actions: Vec<Action>,
    pub index_lines_removed: usize,
    pub index_lines_added: usize,
    pub tickets_opened: usize,
    pub before: Size,
    pub after: Size,
    #[serde(skip)]
    pub(crate) change: Change,
}

#[derive(Debug, Serialize)]
pub struct Action {
    pub file: PathBuf,
    pub action: Fate,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Archive,
    /// Archived, with a pointer to the spec in its place.
    Promote,
    /// Left for a person.
    Leave,
    /// In the archive: covered by another section than before.
    Repoint,
    /// In the archive: stale.
    Retire,
    /// In the archive: the spec that covered it no longer does.
    Uncover,
}

/// How much memory there is.
#[derive(Debug, Default, Clone, Copy, Serialize)]
pub struct Size {
    pub notes: usize,
    pub note_lines: usize,
    pub note_tokens: usize,
    /// These two count what is loaded into every conversation of the current project.
    pub loaded_lines: usize,
    pub loaded_tokens: usize,
}

impl Size {
    fn of<'a>(notes: impl Iterator<Item = &'a Note>) -> Self {
        notes.fold(Self::default(), |size, note| Self {
            notes: size.notes + 1,
            note_lines: size.note_lines + note.text.lines().count(),
            note_tokens: size.note_tokens + note.text.len().div_ceil(4),
            ..size
        })
    }
}

impl Plan {
    pub(crate) fn new(command: &str, workspaces: &[Workspace]) -> Self {
        let loaded = workspaces
            .first()
            .map(|own| Cost::of(&own.notes))
            .unwrap_or_default();
        let notes = notes_of(workspaces)
            .into_iter()
            .flat_map(|(_, notes)| notes);
        let before = Size {
            loaded_lines: loaded.loaded_lines,
            loaded_tokens: loaded.loaded_tokens,
            ..Size::of(notes)
        };
        Self {
            actions: Vec::new(),
            index_lines_removed: 0,
            index_lines_added: 0,
            tickets_opened: 0,
            before,
            after: before,
            change: Change::new(command),
        }
    }

    pub fn changes_anything(&self) -> bool {
        !self.change.is_empty()
    }

    /// Returns the backup, unless there was nothing to do.
    pub fn apply(
        &mut self,
        env: &Environment,
        locations: &Locations,
    ) -> Result<Option<Backup>, Error> {
        std::mem::replace(&mut self.change, Change::new("")).commit(env, locations)
    }

    fn report(&mut self, file: &Path, action: Fate, reason: &str) {
        self.actions.push(Action {
            file: file.to_owned(),
            action,
            reason: reason.to_owned(),
        });
    }
}

/// The notes that may be archived, each under the first workspace that has it. A file that is also
/// loaded as instructions is never among them, whichever folder it is in.
pub(crate) fn notes_of<'a>(
    workspaces: &'a [Workspace<'a>],
) -> Vec<(&'a Workspace<'a>, Vec<&'a Note>)> {
    let instructions: HashSet<_> = workspaces
        .iter()
        .flat_map(|it| crate::model::loaded_instructions(it.env, it.root()))
        .collect();
    let mut seen = HashSet::default();
    let mut notes_in = |workspace: &'a Workspace<'a>| -> Vec<&'a Note> {
        let is_note = |note: &&'a Note| {
            matches!(note.kind, Kind::Note | Kind::Journal)
                && !hookward_agents::places::memory::is_instruction_name(&note.path)
                && !note.file_name().eq_ignore_ascii_case("MEMORY.md")
                && place_of(&note.path, workspace.env, workspace.config)
                    != Some(Place::Instructions)
                && !instructions.contains(&real_path(&note.path))
                && seen.insert(&note.path)
        };
        workspace.notes.iter().filter(is_note).collect()
    };
    workspaces
        .iter()
        .map(|workspace| (workspace, notes_in(workspace)))
        .collect()
}

/// A broken file may name specs or switch checks off, so what was judged without it must not be acted on.
pub fn require_sound_config(workspaces: &[Workspace]) -> Result<(), Error> {
    match workspaces.iter().find_map(|it| it.config.problems.first()) {
        Some(problem) => Err(Error::Refused(format!(
            "nothing was changed: config error in {problem}"
        ))),
        None => Ok(()),
    }
}

/// The audit's findings, by file.
pub(crate) fn findings_by_file(workspace: &Workspace) -> foldhash::HashMap<PathBuf, Vec<Finding>> {
    let mut by_file = foldhash::HashMap::<_, Vec<_>>::default();
    for finding in Report::of(workspace).findings {
        by_file
            .entry(finding.file.clone())
            .or_default()
            .push(finding);
    }
    by_file
}

pub(crate) fn is_pinned(note: &Note) -> bool {
    let is_set = |value: &str| {
        is_among(
            value
                .split(' ')
                .next()
                .unwrap_or_default()
                .trim_matches(['"', '\'']),
            "true yes",
        )
    };
    ["pinned", "pin"]
        .into_iter()
        .filter_map(|key| note.document.field(key))
        .any(is_set)
}
