//! What the gate says. The client shows about 11 lines of a reason and draws the diff itself.

use std::collections::BTreeSet;

use hookward_agents::{Reason, RuleId};
use hookward_base::text::count;

use super::judge::Judgement;

use crate::compare::terms_of;
use crate::finding::Finding;
use crate::model::{Among, Kind, Note, Workspace};
use crate::rules::{MEMORY_PROPOSAL, MEMORY_REVIEW, Severity};
use crate::text::{shorten, visible};

const MAX_FAULTS: usize = 3;
const MAX_REMARKS: usize = 6;
const MAX_LINE_CHARACTERS: usize = 300;
const QUESTIONS: &str =
    "Would forgetting it cause a mistake? Is it absent from the code, git and other notes?";
/// A passage with less of a note's opening than this is not worth reading beside it.
const CLOSE: f32 = 0.3;

pub(super) fn denial(faults: &[Finding], note: &Note, workspace: &Workspace) -> Reason {
    let mut lines = Vec::new();
    for fault in faults.iter().take(MAX_FAULTS) {
        lines.push(format!(
            "[{}] {}:{}: {}",
            fault.check,
            name_of(note, workspace),
            fault.line,
            fault.message
        ));
        lines.push(format!("  Fix: {}", fault.fix));
    }
    let rest = faults
        .iter()
        .skip(MAX_FAULTS)
        .map(|it| format!("[{}] line {}", it.check, it.line));
    lines.extend((faults.len() > MAX_FAULTS).then(|| {
        format!(
            "Also: {}",
            shorten(&rest.collect::<Vec<_>>().join(", "), MAX_LINE_CHARACTERS)
        )
    }));
    lines.push("Nothing was written.".to_owned());
    let excusable: BTreeSet<_> = faults
        .iter()
        .filter(|it| it.severity != Severity::Critical)
        .map(|it| it.check)
        .collect();
    if !excusable.is_empty() {
        let comments: Vec<_> = excusable
            .iter()
            .map(|id| format!("<!-- hookward:allow {id}: reason -->"))
            .collect();
        lines.push(format!(
            "If this is deliberate, put {} beside the line, with the reason filled in, and the person will be asked.",
            comments.join(" and ")
        ));
    }
    reason(faults.iter().map(|it| it.check), &lines)
}

pub(super) fn question(
    before: Option<&Note>,
    after: &Note,
    judgement: &Judgement,
    workspace: &Workspace,
) -> Reason {
    let action = if before.is_some() { "Change" } else { "Create" };
    let mut lines = vec![format!(
        "[{}] {action} {}?",
        MEMORY_REVIEW.id,
        name_of(after, workspace)
    )];
    lines.extend(
        judgement
            .exceptions
            .iter()
            .map(|text| format!("It asks for an exception to {}", shorten(text, 200))),
    );
    lines.extend(before.and_then(|before| loss(before, after)));
    lines.extend(remarks(&judgement.remarks));
    if matches!(after.kind, Kind::Note | Kind::Added) {
        let is_named = judgement
            .remarks
            .iter()
            .any(|it| it.related_file().is_some());
        lines.extend((!is_named).then(|| closest(after, workspace)).flatten());
        lines.extend(before.is_none().then(|| QUESTIONS.to_owned()));
    }
    reason(
        [MEMORY_REVIEW.id]
            .into_iter()
            .chain(judgement.remarks.iter().map(|it| it.check)),
        &lines,
    )
}

/// One line each. Past the limit, only the ids of the rest.
pub(super) fn remarks(remarks: &[Finding]) -> Vec<String> {
    // The first of each check comes before the second of any.
    let mut seen = BTreeSet::new();
    let (mut ordered, repeats): (Vec<_>, Vec<_>) =
        remarks.iter().partition(|it| seen.insert(it.check));
    ordered.extend(repeats);
    let line = |it: &&Finding| {
        visible(&format!(
            "[{}] line {}: {}",
            it.check,
            it.line,
            shorten(&it.message, MAX_LINE_CHARACTERS)
        ))
    };
    let mut lines: Vec<_> = ordered.iter().take(MAX_REMARKS).map(line).collect();
    let rest: BTreeSet<_> = ordered
        .iter()
        .skip(MAX_REMARKS)
        .map(|it| format!("[{}]", it.check))
        .collect();
    lines.extend((!rest.is_empty()).then(|| {
        format!(
            "And {} more: {}",
            remarks.len() - MAX_REMARKS,
            Vec::from_iter(rest).join(" ")
        )
    }));
    lines
}

/// The same remarks, with what to do about each.
pub(super) fn advice(remarks: &[Finding], note: &Note, workspace: &Workspace) -> Vec<String> {
    let line = |it: &Finding| {
        let message = shorten(&it.message, MAX_LINE_CHARACTERS);
        visible(&format!(
            "[{}] {}:{}: {message}. {}",
            it.check,
            name_of(note, workspace),
            it.line,
            it.fix
        ))
    };
    remarks.iter().take(MAX_REMARKS).map(line).collect()
}

/// What the agent and the person are told of a write that was kept for review.
pub(super) fn kept(id: &str, note: &Note, workspace: &Workspace) -> (Reason, String) {
    let name = visible(&name_of(note, workspace));
    let for_agent = format!(
        "[{}] Your change to {name} is saved as proposal {id}, and the person will review it later. \
         This is not an error: do not retry it or write it another way. Carry on with your task.",
        MEMORY_PROPOSAL.id
    );
    let for_person =
        format!("hookward: kept a change to {name} for `hookward memory review` ({id}).");
    (
        reason([MEMORY_PROPOSAL.id].into_iter(), &[for_agent]),
        for_person,
    )
}

fn reason(ids: impl Iterator<Item = &'static str>, lines: &[String]) -> Reason {
    let mut seen = BTreeSet::new();
    Reason {
        causes: ids
            .filter(|id| seen.insert(*id))
            .map(|id| RuleId::built_in(id).into())
            .collect(),
        message: lines
            .iter()
            .map(|line| visible(line))
            .collect::<Vec<_>>()
            .join("\n"),
    }
}

fn loss(before: &Note, after: &Note) -> Option<String> {
    let kept: foldhash::HashSet<_> = after.text.lines().collect();
    let had = || before.text.lines().filter(|line| !line.trim().is_empty());
    let (total, deleted) = (
        had().count(),
        had().filter(|line| !kept.contains(line)).count(),
    );
    let loses_much =
        after.text.len() * 2 < before.text.len() || (deleted >= 5 && deleted * 2 >= total);
    loses_much.then(|| {
        format!(
            "Warning: this deletes {deleted} of the file's {}.",
            count(total, "line")
        )
    })
}

/// The checks cannot see a copy or a conflict in other words. The person can, given the place to look.
fn closest(note: &Note, workspace: &Workspace) -> Option<String> {
    let terms = terms_of(note.claims().filter(|it| it.is_new).take(3));
    let echoes = [Among::Specs, Among::Memory]
        .into_iter()
        .flat_map(|among| workspace.echoes(among, note, &terms, CLOSE));
    let echo = echoes
        .filter(|it| it.shared >= 3)
        .max_by(|a, b| a.likeness.total_cmp(&b.likeness))?;
    let quote = echo
        .closest_to(note.claims().find(|it| it.is_new)?)
        .excerpt();
    Some(format!(
        "Closest: {}, \"{quote}\"",
        workspace.reader.redact(&workspace.place_of(&echo))
    ))
}

fn name_of(note: &Note, workspace: &Workspace) -> String {
    note.path_in_folder().map_or_else(
        || workspace.show(&note.path),
        |name| workspace.reader.redact(&name.to_string_lossy()),
    )
}
