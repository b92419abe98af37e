//! Holds the archive against today's specs and code.

use hookward_agents::places::memory::Place;

use super::archive::{Entry, RECORD, Status};
use super::edits::Edits;
use super::index_text::pointer_for;
use super::promote::SPEC_CHECKS;
use super::redundant::{Likeness, SpecCopy};
use super::{Fate, Plan};
use crate::checks;
use crate::lifecycle::{At, Error, Locations, store};
use crate::locate::auto_memory_folder;
use crate::model::{Note, Workspace};
use crate::rules::{self, Rule};
use crate::text;

const STALE_CHECKS: [Rule; 6] = [
    rules::SUPERSEDED,
    rules::DEAD_PATH,
    rules::STALE_SYMBOL,
    rules::MISSING_SCRIPT,
    rules::VERSION_MISMATCH,
    rules::IOU,
];

pub fn reprocess_archive(workspaces: &[Workspace], locations: &Locations) -> Result<Plan, Error> {
    let mut plan = Plan::new("reprocess-archive --apply", workspaces);
    let Some(first) = workspaces.first() else {
        return Ok(plan);
    };
    let entries = Entry::all(first.env, locations)?;
    for workspace in workspaces {
        let (mut edits, project) = (
            Edits::new(workspace),
            auto_memory_folder(workspace.env, workspace.root())?,
        );
        for old in entries.iter().filter(|entry| entry.project == project) {
            let text = text::read(&old.copy()).at(&old.copy())?;
            let note = workspace.draft(&old.file, &Place::Notes(old.folder.clone()), &text);
            let Some((fate, new)) = reclassify(old, &note, workspace) else {
                continue;
            };
            // What is stale in this checkout may hold in another.
            if fate != Fate::Repoint
                && workspace
                    .other_readers(&note, &[workspace.root()])
                    .is_some()
            {
                continue;
            }
            match (&old.pointer, &new.pointer) {
                (Some(line), _) => edits.exchange(&old.folder, line, new.pointer.clone()),
                (None, Some(line)) => edits.append(&old.folder, line.clone()),
                (None, None) => {}
            }
            store::plan(&mut plan.change, &old.place.join(RECORD), &new)?;
            plan.report(&old.file, fate, &new.reason);
        }
        edits.add_to(&mut plan)?;
    }
    Ok(plan)
}

/// `None` if the entry stands as it is.
fn reclassify(old: &Entry, note: &Note, workspace: &Workspace) -> Option<(Fate, Entry)> {
    let copy = SpecCopy::of(note, &checks::run(&SPEC_CHECKS, note, workspace), workspace);
    let stale = || {
        checks::run(&STALE_CHECKS, note, workspace)
            .into_iter()
            .next()
            .map(|finding| finding.message)
    };
    let (fate, status, reason, canon) = match copy {
        Some(SpecCopy {
            section,
            likeness: Likeness::Covered,
            ..
        }) => (
            Fate::Repoint,
            Status::Covered,
            format!("{section} says it"),
            Some(section),
        ),
        Some(SpecCopy {
            section,
            likeness: Likeness::Drifted(how),
            ..
        }) => (Fate::Retire, Status::Retired, how, Some(section)),
        _ => match stale() {
            Some(how) => (Fate::Retire, Status::Retired, how, None),
            None if old.canon.is_none() => return None,
            None => (
                Fate::Uncover,
                Status::Archived,
                "no spec says all of it any more".to_owned(),
                None,
            ),
        },
    };
    // A duplicate that triage removed gets no pointer: the index was to shrink.
    let has_pointer = old.pointer.is_some() || (old.canon.is_none() && status == Status::Covered);
    let pointer = canon
        .as_ref()
        .filter(|_| has_pointer)
        .map(|section| pointer_for(note, section));
    let is_different = (status, &canon) != (old.status, &old.canon);
    is_different.then(|| {
        (
            fate,
            Entry {
                status,
                reason,
                canon,
                pointer,
                ..old.clone()
            },
        )
    })
}
