//! The part of the secret-loss guard that stops the redaction marker from being taken for the value it hides.

use std::path::Path;

use hookward_agents::{Change, Passage, RuleId};
use hookward_core::{Origin, REDACTION_MARKER};
use hookward_scan::Known;

use super::Objection;
use crate::case::Case;

pub(crate) const REDACTED_VALUE: RuleId = RuleId::built_in("redacted-value");
pub(crate) const INSTEAD: &str = "The marker is only in what you were shown. Edit the text around the value and leave \
    the value itself out of the edit, or copy the file with `cp` or `mv`. To change the value, ask the user to run `hookward env set NAME` or to edit the file.";

pub(super) fn check(case: &Case) -> Option<Objection> {
    let mut texts = case
        .command
        .into_iter()
        .chain(case.arguments.iter().map(|argument| argument.text));
    let has_marker = |text: &str| text.contains(REDACTION_MARKER);
    if !texts.any(has_marker)
        && !case
            .changes()
            .any(|(change, _)| has_marker(change.written()))
    {
        return None;
    }
    let over_a_secret = case.changes().find_map(|(change, path)| {
        let line = line_of_lost_secret(case, change, path)?;
        let place = case.shown(path);
        Some(Objection::deny(format!("This would put {REDACTION_MARKER}...] in the place of the real value at {place}:{line}.")).about(case.project.subject(path)))
    });
    let as_a_value = || {
        let place = place_of_marker(case)?;
        Some(Objection::ask(format!(
            "This gives {REDACTION_MARKER}...] as a value {place}, where the real one would be missing."
        )))
    };
    Some(
        over_a_secret
            .or_else(as_a_value)?
            .by_rule(REDACTED_VALUE)
            .advising(INSTEAD),
    )
}

/// The agent read a file redacted, and writes back what it saw.
fn line_of_lost_secret(case: &Case, change: &Change, path: &Path) -> Option<usize> {
    // A command that overwrites a file with text that cannot be worked out may write any part of itself.
    let (before, after) = match change.after() {
        Some(after) => (change.before(), after),
        None => (
            change.on_disk(),
            case.command.filter(|_| change.action.overwrites())?,
        ),
    };
    let is_put_in = |marker: &str| after.matches(marker).count() > before.matches(marker).count();
    // The agent may have seen the file through a read, or through a command that knew nothing of its name.
    [Origin::file(case.project.relative(path)), Origin::TEXT]
        .into_iter()
        .find_map(|origin| {
            let locate = |text: &str| case.project.scanner().locate(text.as_bytes(), origin);
            let mut lost = locate(before);
            Known::from_iter(locate(after)).remove_from(&mut lost);
            let first = lost.first()?;
            let own_marker = format!("{REDACTION_MARKER}{}]", first.finding.rule.id());
            (is_put_in(REDACTION_MARKER) || is_put_in(&own_marker)).then_some(first.line)
        })
}

/// Where the call gives a marker as a value that was not there before.
fn place_of_marker(case: &Case) -> Option<String> {
    let markers = |text: &str| {
        case.project
            .scanner()
            .markers_as_values(text.as_bytes())
            .len()
    };
    let mut written_exactly = 0;
    for change in &case.effects().changes {
        let Some(after) = change.after() else {
            continue;
        };
        if markers(after) > markers(change.before()) {
            return Some(format!("in {}", case.shown(&change.path)));
        }
        written_exactly += change.written().matches(REDACTION_MARKER).count();
    }
    // What a command writes to a file has just been judged as that file.
    let has_others = |command: &&str| command.matches(REDACTION_MARKER).count() > written_exactly;
    if case
        .command
        .filter(has_others)
        .is_some_and(|command| markers(command) > 0)
    {
        return Some("in the command".to_owned());
    }
    let gives_marker = |argument: &&Passage| markers(argument.text) > 0;
    let argument = case.arguments.iter().find(gives_marker)?;
    Some(format!("in the argument `{}`", argument.label))
}
