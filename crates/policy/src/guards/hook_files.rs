//! The part of the hook-bypass guard that judges changes to hook files, hook managers' lists and git's config.

use std::path::Path;

use hookward_agents::places::protected::{self, Protected};
use hookward_agents::{Action, Change, Stop};
use hookward_shell::args::listed;
use hookward_shell::disk::exists;

use super::Objection;
use crate::case::Case;

/// In git's config, lines with these switch hooks off or move them.
const STEERS_HOOKS: [&str; 4] = ["hookspath", "[hook ", "[hook]", "--no-verify"];
/// Lines with these may do so at one remove.
const MAY_STEER_HOOKS: [&str; 5] = [
    "[include",
    "templatedir",
    "skip: true",
    "enabled",
    "husky=0",
];

pub(super) fn check(case: &Case, change: &Change, path: &Path) -> Option<Objection> {
    if matches!(
        change.action,
        Action::LinkTarget | Action::Restore | Action::Clean
    ) {
        return None;
    }
    let kind = protected::classify(path, case.project.env)?;
    let stop = match kind {
        Protected::GitHook => of_hook(change, path),
        Protected::GitConfig if changes_lines_with(change, &STEERS_HOOKS) => Some(Stop::Deny),
        Protected::HookManagerConfig if change.action == Action::Disable => None,
        Protected::HookManagerConfig if !change.action.writes() => Some(Stop::Deny),
        Protected::GitConfig | Protected::HookManagerConfig => {
            let is_harmless =
                only_adds(change, path) && !changes_lines_with(change, &MAY_STEER_HOOKS);
            (!is_harmless).then_some(Stop::Ask)
        }
        _ => None,
    }?;
    let finding = format!(
        "{}, which is part of {}.",
        case.describe(change, path),
        kind.description()
    );
    Some(
        match stop {
            Stop::Deny => Objection::deny(finding),
            Stop::Ask => Objection::ask(finding).advising(
                "It decides what commits are checked for. Approve it only if you asked for it.",
            ),
        }
        .about(case.project.subject(path)),
    )
}

fn of_hook(change: &Change, path: &Path) -> Option<Stop> {
    if !change.action.writes() {
        return Some(Stop::Deny);
    }
    let is_disarmed = match change.result() {
        Some(after) => disarms(change.on_disk(), after),
        None if change.action.overwrites() => exists(path),
        None => change.written().contains("exit"),
    };
    if exists(path) {
        return Some(if is_disarmed { Stop::Deny } else { Stop::Ask });
    }
    // A new hook takes nothing away. One in a tracked folder is also seen in review.
    let is_tracked_folder = !path.iter().any(|name| name.eq_ignore_ascii_case(".git"));
    (is_disarmed || !is_tracked_folder).then_some(Stop::Ask)
}

/// Whether the script `after` checks nothing, or gives up what `before` checked by leaving early or without hookward.
fn disarms(before: &str, after: &str) -> bool {
    let (old, new) = (Script::read(before), Script::read(after));
    let scans = |script: &Script| {
        script
            .checks
            .iter()
            .any(|line| line.contains("commit-scan"))
    };
    let adds_a_check = new.checks.iter().any(|line| !old.checks.contains(line));
    let newly_exits = new.always_exits && !old.always_exits;
    new.checks.is_empty() || (scans(&old) && !scans(&new)) || (newly_exits && !adds_a_check)
}

struct Script<'a> {
    /// The lines that can fail, up to an unconditional exit.
    checks: Vec<&'a str>,
    always_exits: bool,
}

impl<'a> Script<'a> {
    fn read(text: &'a str) -> Self {
        let is_exit =
            |line: &str| matches!(line.trim_end().trim_end_matches(';'), "exit" | "exit 0");
        let can_fail = |line: &&str| {
            let program = line.split_whitespace().next().unwrap_or("#");
            !program.starts_with('#') && !listed("true : echo printf set export exit", program)
        };
        let reached = text.lines().take_while(|line| !is_exit(line));
        Self {
            checks: reached.filter(can_fail).collect(),
            always_exits: text.lines().any(is_exit),
        }
    }
}

fn only_adds(change: &Change, path: &Path) -> bool {
    let keeps_all =
        |after: &str| !change.on_disk().is_empty() && after.starts_with(change.on_disk());
    let is_new = change.action.writes() && !exists(path);
    is_new || change.action == Action::Append || change.result().is_some_and(keeps_all)
}

/// Whether the lines that hold one of `words` would differ. Of a change that cannot be worked out, whether it names one.
fn changes_lines_with(change: &Change, words: &[&str]) -> bool {
    let lines_with = |text: &str| -> Vec<String> {
        let lines = text.lines().map(|line| line.trim().to_ascii_lowercase());
        lines
            .filter(|line| words.iter().any(|word| line.contains(word)))
            .collect()
    };
    match change.result() {
        Some(after) => lines_with(after) != lines_with(change.on_disk()),
        None => !lines_with(change.written()).is_empty(),
    }
}
