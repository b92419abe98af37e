//! Works out which problems a write adds. Those that the file already had never count against it.

use crate::checks::{self, Check};
use crate::finding::{Finding, Severity};
use crate::model::{Allowance, Note, Workspace};

/// Checks whose subject is a sentence, which rewording changes without adding a problem.
const BY_SENTENCE: [&str; 2] = ["uncited-rule", "iou"];
const DUPLICATES: [&str; 2] = ["canon-duplicate", "memory-duplicate"];

#[derive(Debug, Default)]
pub(crate) struct Judgement {
    /// The findings that the write adds, the most serious first.
    pub(crate) problems: Vec<Finding>,
    /// The allow comments that it adds or leans on. Only a person can grant those.
    pub(crate) exceptions: Vec<String>,
}

impl Judgement {
    /// `before` is `None` for a new file.
    pub(crate) fn of(before: Option<&Note>, after: &Note, workspace: &Workspace) -> Self {
        let (allowances, today) = (Allowance::all_in(after), workspace.today());
        let mut granted = before.map(Allowance::all_in).unwrap_or_default();
        let mut judgement = Self::default();
        for allowance in &allowances {
            match granted.iter().position(|old| old.text == allowance.text) {
                Some(at) => drop(granted.swap_remove(at)),
                None => judgement.exceptions.push(allowance.text.clone()),
            }
        }
        for check in checks::enabled(workspace.config).filter(|check| check.gates) {
            for finding in added_by(check, before, after, workspace) {
                match allowances
                    .iter()
                    .find(|allowance| allowance.excuses(&finding, today))
                {
                    Some(allowance) if judgement.exceptions.contains(&allowance.text) => {}
                    Some(allowance) => judgement.exceptions.push(allowance.text.clone()),
                    None => judgement.problems.push(workspace.redacted(finding)),
                }
            }
        }
        judgement
    }
}

fn added_by(
    check: &Check,
    before: Option<&Note>,
    after: &Note,
    workspace: &Workspace,
) -> Vec<Finding> {
    let Some(before) = before else {
        return check.run(after, workspace);
    };
    // Deleting lines can uncover an order, by taking away the "Never:" above it, but nothing milder counts.
    let only_shrinks = match DUPLICATES.contains(&check.id) {
        true => is_subsequence(
            after.text.split_whitespace(),
            before.text.split_whitespace(),
        ),
        false => is_subsequence(after.text.lines(), before.text.lines()),
    };
    if only_shrinks && check.severity != Severity::Critical {
        return Vec::new();
    }
    let mut found = check.run(after, workspace);
    if found.is_empty() {
        return found;
    }
    let mut known = check.run(before, workspace);
    found.retain(|new| {
        known
            .iter()
            .position(|old| is_no_worse(new, old))
            .map(|at| known.swap_remove(at))
            .is_none()
    });
    if BY_SENTENCE.contains(&check.id) {
        found.drain(..known.len().min(found.len()));
    }
    if DUPLICATES.contains(&check.id) {
        // Correcting a note that disagreed with its source makes it a true copy.
        let disagreements = ["canon-drift", "contradiction"]
            .into_iter()
            .filter_map(checks::find);
        let repaired: Vec<_> = disagreements
            .flat_map(|check| check.run(before, workspace))
            .collect();
        found.retain(|new| {
            !repaired
                .iter()
                .any(|old| old.related_file() == new.related_file())
        });
    }
    found
}

fn is_no_worse(new: &Finding, old: &Finding) -> bool {
    // A secret's extent is its identity, so one secret cannot be swapped for another.
    new.subject == old.subject
        && if new.check == "secret" {
            new.extent == old.extent
        } else {
            new.extent <= old.extent
        }
}

fn is_subsequence<'a>(
    part: impl Iterator<Item = &'a str>,
    mut whole: impl Iterator<Item = &'a str>,
) -> bool {
    part.filter(|piece| !piece.trim().is_empty())
        .all(|piece| whole.any(|other| other == piece))
}
