//! What the guards understood of a command, in words that are safe to show.

use std::path::Path;

use hookward_agents::effect::{Call, Sink};
use hookward_agents::{Dialect, ToolCall, ToolUse};
use hookward_base::Environment;
use hookward_base::text::shell_quote;
use hookward_shell::value;

use crate::case::Case;
use crate::judge::Judgement;
use crate::project::Project;

pub struct Explanation {
    pub steps: Vec<Step>,
    pub judgement: Judgement,
}

#[derive(serde::Serialize)]
pub struct Step {
    /// `runs`, `sets`, `changes`, `exposes` or `unread`.
    pub kind: &'static str,
    pub text: String,
}

/// Judges `command` as if it ran in the absolute folder `cwd`.
pub fn explain(command: &str, dialect: Dialect, cwd: &Path, env: &Environment) -> Explanation {
    Project::around(None, cwd, env, |project| {
        let case = Case::of(
            ToolCall {
                tool_use: ToolUse::Command(command, dialect),
                arguments: Vec::new(),
            },
            cwd,
            project,
        );
        Explanation {
            steps: steps(&case),
            judgement: Judgement::of(&case),
        }
    })
}

fn steps(case: &Case) -> Vec<Step> {
    let effects = case.effects();
    let runs = effects
        .calls
        .iter()
        .map(|call| ("runs", describe_call(case, call)));
    let sets = effects
        .assignments
        .iter()
        .map(|(name, _)| ("sets", name.clone()));
    let changes = effects.changes.iter().map(|change| {
        let note = if change.reachable {
            ""
        } else {
            " (in a branch that will not run)"
        };
        (
            "changes",
            format!(
                "{} {}{note}",
                change.action.verb(),
                case.shown(&change.path)
            ),
        )
    });
    let exposes = effects.exposures.iter().map(|exposure| {
        let sink = match &exposure.sink {
            Sink::Output => "the output".to_owned(),
            Sink::File(path) => case.shown(path),
            Sink::Upload(program) | Sink::Trace(program) => program.clone(),
            Sink::Pipe => "a pipe".to_owned(),
            Sink::Staged => "git".to_owned(),
        };
        (
            "exposes",
            format!(
                "{} to {sink}",
                case.project.shell().describe(&exposure.source)
            ),
        )
    });
    let unread = effects
        .unread
        .iter()
        .map(|text| ("unread", text.trim().to_owned()));
    let all = runs.chain(sets).chain(changes).chain(exposes).chain(unread);
    all.map(|(kind, text)| Step {
        kind,
        text: case.fit_to_show(&text),
    })
    .collect()
}

fn describe_call(case: &Case, call: &Call) -> String {
    let quoted = |word: &String| {
        if value::is_known(word) {
            shell_quote(word).into_owned()
        } else {
            word.clone()
        }
    };
    let line: Vec<String> = std::iter::once(&call.program)
        .chain(&call.args)
        .map(quoted)
        .collect();
    let place = match &*call.cwd {
        _ if call.remote => "  (elsewhere)".to_owned(),
        folder if folder == case.project.cwd => String::new(),
        folder => format!("  (in {})", case.shown(folder)),
    };
    line.join(" ") + &place
}
