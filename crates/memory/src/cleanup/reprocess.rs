//! Holds the archive against today's specs and code.

use hookward_agents::places::memory::Place;

use super::archive::{Entry, RECORD, Status};
use super::copy::{Likeness, SpecCopy};
use super::edits::Edits;
use super::index_text::pointer_for;
use super::promote::{SPEC_CHECKS, findings};
use super::{Fate, Plan};
use crate::lifecycle::{At, Error, Locations, store};
use crate::model::locate::auto_memory_folder;
use crate::model::{Note, Reader, Workspace};

const STALE_CHECKS: [&str; 6] = [
    "superseded",
    "dead-path",
    "stale-symbol",
    "missing-script",
    "version-mismatch",
    "iou",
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
            let text = Reader::try_read(&old.copy()).at(&old.copy())?;
            let note = workspace.draft(&old.file, &Place::Notes(old.folder.clone()), &text);
            let Some((fate, new)) = reclassify(old, &note, workspace) else {
                continue;
            };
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
    let copy = SpecCopy::of(note, &findings(note, &SPEC_CHECKS, workspace), workspace);
    let stale = || {
        findings(note, &STALE_CHECKS, workspace)
            .into_iter()
            .next()
            .map(|finding| finding.message)
    };
    let (fate, status, reason, canon) = match copy {
        Some(SpecCopy {
            section,
            likeness: Likeness::Exact | Likeness::Reworded,
        }) => (
            Fate::Repoint,
            Status::Covered,
            format!("{section} says it"),
            Some(section),
        ),
        Some(SpecCopy {
            section,
            likeness: Likeness::Drifted(how),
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
