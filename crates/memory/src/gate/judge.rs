//! Works out which problems a write adds. Those that the file already had never count against it.

use crate::checks::{self, AtGate, Check};
use crate::finding::Finding;
use crate::model::{Kind, Note, Workspace};
use crate::rules::{IOU, SECRET, Severity, UNCITED_RULE};

#[derive(Debug, Default)]
pub(super) struct Judgement {
    /// What is surely wrong, the most serious first.
    pub(super) faults: Vec<Finding>,
    /// What may be wrong, for the person to weigh.
    pub(super) remarks: Vec<Finding>,
    /// The allow comments that it adds or leans on. Only a person can grant those.
    pub(super) exceptions: Vec<String>,
}

impl Judgement {
    /// `before` is `None` for a new file.
    pub(super) fn of(before: Option<&Note>, after: &Note, workspace: &Workspace) -> Self {
        let mut granted: Vec<_> = before.into_iter().flat_map(Note::allowances).collect();
        let mut judgement = Self::default();
        for allowance in after.allowances() {
            match granted.iter().position(|old| old.text == allowance.text) {
                Some(at) => drop(granted.swap_remove(at)),
                None => judgement.exceptions.push(allowance.text.clone()),
            }
        }
        let applies = |check: &&Check| match check.at_gate {
            AtGate::Ignores => false,
            AtGate::RemarksOnNotes => after.kind != Kind::Instructions,
            _ => true,
        };
        for check in checks::enabled(workspace.config).filter(applies) {
            for finding in added_by(check, before, after, workspace) {
                match after
                    .allowances()
                    .iter()
                    .find(|it| it.excuses(&finding, workspace.today()))
                {
                    Some(allowance) if judgement.exceptions.contains(&allowance.text) => {}
                    Some(allowance) => judgement.exceptions.push(allowance.text.clone()),
                    None if is_fault(check, &finding, after, workspace) => {
                        judgement.faults.push(workspace.redacted(finding))
                    }
                    None => judgement.remarks.push(workspace.redacted(finding)),
                }
            }
        }
        judgement
    }
}

fn is_fault(check: &Check, finding: &Finding, note: &Note, workspace: &Workspace) -> bool {
    let is_proved_dead = || {
        // A path that only lacks its leading folders still leads to the file.
        let is_short_form = finding
            .evidence
            .replacement
            .as_ref()
            .is_some_and(|new| new.ends_with(&format!("/{}", finding.subject)));
        finding.evidence.commit.is_some()
            && !is_short_form
            && !workspace.is_shared_by_projects(note)
    };
    check.at_gate == AtGate::Denies || (check.at_gate == AtGate::DeniesIfProved && is_proved_dead())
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
    if check.rule.severity != Severity::Critical && only_loses_lines(before, after) {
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
    // The subject of these is a sentence, which rewording changes without adding a problem.
    if [UNCITED_RULE.id, IOU.id].contains(&check.rule.id) {
        found.drain(..known.len().min(found.len()));
    }
    found
}

fn is_no_worse(new: &Finding, old: &Finding) -> bool {
    // A secret's extent is its identity, so one secret cannot be swapped for another.
    let has_grown = if new.check == SECRET.id {
        new.extent != old.extent
    } else {
        new.extent > old.extent
    };
    new.subject == old.subject && !has_grown
}

fn only_loses_lines(before: &Note, after: &Note) -> bool {
    let mut old = before.text.lines();
    after
        .text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .all(|line| old.any(|other| other == line))
}
