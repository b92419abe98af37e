//! What the guard understood of a command, in words that are safe to show.

use std::path::Path;

use hookward_base::Environment;
use hookward_base::text::shell_quote;

use crate::guards::Case;
use crate::judge::{Dialect, Display, Judgement, examine};
use crate::model::{Call, Sink, value};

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

pub fn explain(command: &str, dialect: Dialect, cwd: &Path, env: &Environment) -> Explanation {
    let (judgement, steps) = examine(command, dialect, cwd, env, steps);
    Explanation { steps, judgement }
}

fn steps(case: &Case) -> Vec<Step> {
    let (model, context, display) = (case.model, case.context, Display::of(case));
    let runs = model
        .calls
        .iter()
        .map(|call| ("runs", describe_call(case, call)));
    let sets = model
        .assignments
        .iter()
        .map(|(name, _)| ("sets", name.clone()));
    let changes = model.changes.iter().map(|change| {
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
                context.shown(&change.path)
            ),
        )
    });
    let exposes = model.exposures.iter().map(|exposure| {
        let sink = match &exposure.sink {
            Sink::Output => "the output".to_owned(),
            Sink::File(path) => context.shown(path),
            Sink::Upload(program) | Sink::Trace(program) => program.clone(),
            Sink::Pipe => "a pipe".to_owned(),
            Sink::Staged => "git".to_owned(),
        };
        (
            "exposes",
            format!("{} to {sink}", exposure.source.describe(context)),
        )
    });
    let unread = model
        .unread
        .iter()
        .map(|text| ("unread", text.trim().to_owned()));
    let all = runs.chain(sets).chain(changes).chain(exposes).chain(unread);
    all.map(|(kind, text)| Step {
        kind,
        text: display.line(&text),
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
        folder if folder == case.context.cwd => String::new(),
        folder => format!("  (in {})", case.context.shown(folder)),
    };
    line.join(" ") + &place
}
