//! Retires the notes that a spec now covers, leaving a pointer to the spec.

use super::copy::{Likeness, SpecCopy};
use super::edits::{Departure, Edits};
use super::{Fate, Plan, notes_of};
use crate::checks;
use crate::finding::Finding;
use crate::lifecycle::Error;
use crate::model::{Allowance, Note, Workspace};

pub fn promote(workspaces: &[Workspace]) -> Result<Plan, Error> {
    let mut plan = Plan::new("promote --apply", workspaces);
    for (workspace, notes) in notes_of(workspaces) {
        let mut edits = Edits::new(workspace);
        for note in notes {
            let Some(copy) =
                SpecCopy::of(note, &findings(note, &SPEC_CHECKS, workspace), workspace)
            else {
                continue;
            };
            match copy.likeness {
                Likeness::Exact | Likeness::Reworded => {
                    edits.departures.push(promotion(note, copy.section))
                }
                Likeness::Drifted(why) | Likeness::Needed(why) => {
                    plan.report(&note.path, Fate::Leave, &why)
                }
            }
        }
        edits.add_to(&mut plan)?;
    }
    Ok(plan)
}

pub(crate) const SPEC_CHECKS: [&str; 2] = ["canon-drift", "canon-duplicate"];

pub(crate) fn promotion(note: &Note, section: String) -> Departure<'_> {
    Departure {
        note,
        reason: format!("{section} says it"),
        canon: Some(section),
        leaves_pointer: true,
    }
}

/// What these checks find in `note`, apart from what it has an allow comment for.
pub(crate) fn findings(note: &Note, ids: &[&str], workspace: &Workspace) -> Vec<Finding> {
    let (allowances, today) = (Allowance::all_in(note), workspace.today());
    checks::enabled(workspace.config)
        .filter(|check| ids.contains(&check.id))
        .flat_map(|check| check.run(note, workspace))
        .filter(|finding| {
            !allowances
                .iter()
                .any(|allowance| allowance.excuses(finding, today))
        })
        .map(|finding| workspace.redacted(finding))
        .collect()
}
