//! Advice for people who keep memory in tiers: axioms always loaded, topics on demand, lessons by grep.
//!
//! It is given only where an `axioms.md` or a `lessons.md` shows that the user works that way.

mod budgets;
mod item;
mod movement;
mod phase_rules;
mod upkeep;

use std::path::Path;

use hookward_agents::places::memory::Place;

use crate::finding::Finding;
use crate::lifecycle::store::{DAY, seconds};
use crate::model::{Note, Workspace};
use crate::text;
use crate::text::{days_between, find_date};

const AXIOMS: &str = "axioms.md";
const LESSONS: &str = "lessons.md";

struct Tiers<'a> {
    workspace: &'a Workspace<'a>,
    axioms: Vec<&'a Note>,
    lessons: Vec<&'a Note>,
}

pub(crate) fn advise(workspace: &Workspace) -> Vec<Finding> {
    let global = workspace
        .env
        .claude_dir()
        .into_iter()
        .flat_map(|it| [it.join(AXIOMS), it.join(LESSONS)]);
    let unloaded = global.filter(|path| !workspace.notes.iter().any(|note| note.path == *path));
    let global: Vec<_> = unloaded.filter_map(|path| read(&path, workspace)).collect();
    let named = |name: &str| -> Vec<&Note> {
        let is_tier = |note: &&Note| {
            note.file_name().eq_ignore_ascii_case(name)
                && (note.folder.is_some() || is_global(note, workspace))
        };
        workspace
            .notes
            .iter()
            .chain(&global)
            .filter(is_tier)
            .collect()
    };
    let tiers = Tiers {
        workspace,
        axioms: named(AXIOMS),
        lessons: named(LESSONS),
    };
    if tiers.axioms.is_empty() && tiers.lessons.is_empty() {
        return Vec::new();
    }
    [
        budgets::advise,
        phase_rules::advise,
        upkeep::advise,
        movement::advise,
    ]
    .into_iter()
    .flat_map(|advise| advise(&tiers))
    .collect()
}

/// A file that the workspace does not load, with its secrets masked.
fn read(path: &Path, workspace: &Workspace) -> Option<Note> {
    let mut note = workspace.draft(path, &Place::Added, &text::read(path).ok()?);
    note.modified = path
        .metadata()
        .and_then(|it| it.modified())
        .ok()
        .and_then(|it| it.try_into().ok());
    Some(note)
}

fn is_global(note: &Note, workspace: &Workspace) -> bool {
    workspace
        .env
        .claude_dir()
        .is_ok_and(|folder| note.path.parent() == Some(&folder))
}

impl Tiers<'_> {
    fn holds(&self, note: &Note) -> bool {
        self.axioms
            .iter()
            .chain(&self.lessons)
            .any(|tier| tier.path == note.path)
    }

    /// In days: by a date in its name or frontmatter, and failing that by the file's time.
    fn age(&self, note: &Note) -> i64 {
        let stated = ["updated", "date", "created"]
            .into_iter()
            .filter_map(|key| note.document.field(key));
        match stated.chain([note.file_name()]).find_map(find_date) {
            Some(date) => self.days_since(date),
            None => note.modified.map_or(0, |time| {
                (seconds(self.workspace.env) - time.as_second()) / DAY
            }),
        }
    }

    fn days_since(&self, date: jiff::civil::Date) -> i64 {
        days_between(date, self.workspace.today())
    }
}
