//! Retires the notes that a spec now covers, leaving a pointer to the spec.

use super::edits::{Departure, Edits};
use super::redundant::{Likeness, SpecCopy};
use super::{Fate, Plan, notes_of};
use crate::checks;
use crate::lifecycle::Error;
use crate::model::{Note, Workspace};
use crate::rules::{self, Rule};

pub fn promote(workspaces: &[Workspace]) -> Result<Plan, Error> {
    let mut plan = Plan::new("promote --apply", workspaces);
    for (workspace, notes) in notes_of(workspaces) {
        let mut edits = Edits::new(workspace);
        for note in notes {
            let Some(copy) =
                SpecCopy::of(note, &checks::run(&SPEC_CHECKS, note, workspace), workspace)
            else {
                continue;
            };
            match copy.likeness {
                Likeness::Covered => edits.departures.push(promotion(note, copy.section)),
                Likeness::Drifted(why) | Likeness::Needed(why) => {
                    plan.report(&note.path, Fate::Leave, &why)
                }
            }
        }
        edits.add_to(&mut plan)?;
    }
    Ok(plan)
}

pub(crate) const SPEC_CHECKS: [Rule; 2] = [rules::CANON_DRIFT, rules::CANON_DUPLICATE];

pub(crate) fn promotion(note: &Note, section: String) -> Departure<'_> {
    Departure {
        note,
        reason: format!("{section} says it"),
        canon: Some(section),
        leaves_pointer: true,
    }
}
