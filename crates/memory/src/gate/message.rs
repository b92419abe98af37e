//! What the gate says: a denial for the agent, or a short diff for the person.

use std::collections::BTreeSet;
use std::time::Duration;

use hookward_base::text::{count, printable};
use similar::{ChangeTag, TextDiff};

use crate::checks::is_invisible;
use crate::finding::{Finding, Severity};
use crate::model::{Kind, Note, Workspace};
use crate::text::shorten;

const MAX_PROBLEMS: usize = 5;
const MAX_DIFF_LINES: usize = 24;
const MAX_LINE_CHARACTERS: usize = 400;
/// Unchanged text kept before the first difference in a long line.
const LEAD_IN: usize = 40;
const QUESTIONS: &str = "Keep it only if all three hold:\n  1. Would forgetting it cause a mistake?\n  \
    2. Is it absent from the code and git history?\n  3. Is it new, and not in another note?";

pub(super) fn denial(problems: &[Finding], note: &Note, workspace: &Workspace) -> String {
    let mut lines = Vec::new();
    for problem in problems.iter().take(MAX_PROBLEMS) {
        let place = format!("{}:{}", name_of(note, workspace), problem.line);
        lines.push(shown(&format!(
            "[{}] {place}: {}",
            problem.check, problem.message
        )));
        let quote = problem
            .evidence
            .quote
            .as_ref()
            .filter(|quote| !problem.message.contains(*quote));
        lines.extend(quote.map(|quote| shown(&format!("  > {quote}"))));
        lines.push(shown(&format!("  Fix: {}", problem.fix)));
    }
    if problems.len() > MAX_PROBLEMS {
        lines.push(format!("... and {} more.", problems.len() - MAX_PROBLEMS));
    }
    lines.push("Nothing was written.".to_owned());
    let excusable = problems
        .iter()
        .filter(|problem| problem.severity != Severity::Critical);
    let checks: BTreeSet<&str> = excusable.map(|problem| problem.check).collect();
    if !checks.is_empty() {
        let comments: Vec<String> = checks
            .iter()
            .map(|check| format!("<!-- hookward:allow {check}: reason -->"))
            .collect();
        lines.push(format!(
            "If this is deliberate, put {} beside the line, with the reason filled in, and the person will be asked.",
            comments.join(" and ")
        ));
    }
    lines.join("\n")
}

pub(super) fn question(
    before: Option<&Note>,
    after: &Note,
    exceptions: &[String],
    workspace: &Workspace,
) -> String {
    let (name, old) = (
        name_of(after, workspace),
        before.map_or("", |note| &note.text),
    );
    let action = if before.is_some() { "Change" } else { "Create" };
    let mut lines = vec![shown(&format!("[memory-review] {action} {name}?"))];
    lines.extend(exceptions.iter().map(|text| {
        shown(&format!(
            "It asks for an exception to {}",
            shorten(text, 200)
        ))
    }));
    let (had, kept) = (
        old.lines().filter(|line| !line.trim().is_empty()),
        after.text.lines().collect::<foldhash::HashSet<_>>(),
    );
    let (total, deleted) = had.fold((0, 0), |(total, deleted), line| {
        (total + 1, deleted + usize::from(!kept.contains(line)))
    });
    let loses_much = after.text.len() * 2 < old.len() || (deleted >= 5 && deleted * 2 >= total);
    if loses_much {
        lines.push(format!(
            "Warning: this deletes {deleted} of the file's {}.",
            count(total, "line")
        ));
    }
    lines.push(format!("\n{}", diff(old, &after.text)));
    if before.is_none() && matches!(after.kind, Kind::Note | Kind::Added) {
        lines.push(format!("\n{QUESTIONS}"));
    }
    lines.join("\n")
}

fn name_of(note: &Note, workspace: &Workspace) -> String {
    let in_folder = note
        .folder
        .as_ref()
        .and_then(|folder| note.path.strip_prefix(folder).ok());
    in_folder.map_or_else(
        || workspace.show(&note.path),
        |name| workspace.reader.redact(&name.to_string_lossy()),
    )
}

/// The changed lines, safe to print. If they are too many, removed lines give way to added ones.
/// Pass [`Note::text`], in which secrets are masked.
pub fn diff(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let diff = TextDiff::configure()
        .timeout(Duration::from_millis(50))
        .diff_slices(&old, &new);
    let mut changes: Vec<(char, String)> = Vec::new();
    for operation in diff.ops() {
        let (removed, added) = (&old[operation.old_range()], &new[operation.new_range()]);
        let skip = if let ([removed], [added]) = (removed, added) {
            unchanged_start(removed, added)
        } else {
            0
        };
        for change in diff
            .iter_changes(operation)
            .filter(|change| change.tag() != ChangeTag::Equal && !change.value().trim().is_empty())
        {
            let text = if skip > 0 {
                format!("…{}", change.value().chars().skip(skip).collect::<String>())
            } else {
                change.value().to_string()
            };
            changes.push((
                if change.tag() == ChangeTag::Insert {
                    '+'
                } else {
                    '-'
                },
                text,
            ));
        }
    }
    let added = changes.iter().filter(|(sign, _)| *sign == '+').count();
    let room_for_removed = MAX_DIFF_LINES.saturating_sub(added).max(4);
    let (mut lines, mut removed_shown, mut added_shown) = (Vec::new(), 0, 0);
    for (sign, text) in &changes {
        let (so_far, room) = if *sign == '+' {
            (&mut added_shown, MAX_DIFF_LINES)
        } else {
            (&mut removed_shown, room_for_removed)
        };
        if *so_far < room {
            *so_far += 1;
            lines.push(shown(&format!(
                "{sign} {}",
                shorten(text, MAX_LINE_CHARACTERS)
            )));
        }
    }
    match (added - added_shown, changes.len() - added - removed_shown) {
        (0, 0) if lines.is_empty() => {
            lines.push("(no change but blank lines or masked values)".to_owned())
        }
        (0, 0) => {}
        (added, removed) => lines.push(format!(
            "... and {added} more added, {removed} more removed"
        )),
    }
    lines.join("\n")
}

/// Every changed line at full length, for a person who is about to accept them.
pub(crate) fn whole_diff(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let diff = TextDiff::configure()
        .timeout(Duration::from_secs(1))
        .diff_slices(&old, &new);
    let changes = diff
        .iter_all_changes()
        .filter(|change| change.tag() != ChangeTag::Equal);
    changes
        .map(|change| shown(format!("{} {}", change.tag(), change.value()).trim_end()))
        .collect::<Vec<_>>()
        .join("\n")
}

/// What the agent and the person are told of a write that was kept for review.
pub(super) fn kept(id: &str, note: &Note, workspace: &Workspace) -> (String, String) {
    let name = shown(&name_of(note, workspace));
    let for_agent = format!(
        "[memory-proposal] Your change to {name} is saved as proposal {id}, and the person will review it later. \
         This is not an error: do not retry it or write it another way. Carry on with your task."
    );
    (
        for_agent,
        format!("hookward: kept a change to {name} for `hookward memory review` ({id})."),
    )
}

/// How many characters to leave out, so that a change far into a long line is in view.
fn unchanged_start(old: &str, new: &str) -> usize {
    let same = old
        .chars()
        .zip(new.chars())
        .take_while(|(a, b)| a == b)
        .count();
    if same > 3 * LEAD_IN {
        same - LEAD_IN
    } else {
        0
    }
}

/// One line for a terminal, with hidden characters spelt out. Those that emoji are made of stay.
fn shown(line: &str) -> String {
    let spell = |character: char| match character {
        '\t' => "    ".to_owned(),
        '\u{200c}' | '\u{200d}' | '\u{fe0f}' => character.to_string(),
        _ if is_invisible(character) => character.escape_unicode().to_string(),
        _ => character.to_string(),
    };
    printable(&line.chars().map(spell).collect::<String>()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_deletion_does_not_hide_what_is_added() {
        let shown = diff(
            &(0..99).map(|n| format!("{n}\n")).collect::<String>(),
            "new\u{1b}\n",
        );
        assert!(
            shown.contains("+ new\\u{1b}") && shown.ends_with("0 more added, 76 more removed"),
            "{shown}"
        );
    }

    #[test]
    fn a_change_at_the_end_of_a_long_line_is_in_view() {
        let start = "word ".repeat(200);
        assert!(diff(&format!("{start}old"), &format!("{start}new")).ends_with("word new"));
    }
}
