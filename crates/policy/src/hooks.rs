//! The secret-scan and bash-guard hooks. They share one policy, and differ in which events are theirs.

use std::path::Path;

use hookward_agents::{Event, Hook, Kind, Response, ToolCall, ToolKind, ToolUse};
use hookward_base::Environment;

use crate::case::Case;
use crate::judge::Judgement;
use crate::project::Project;
use crate::{output, prompt, withheld};

pub static SECRET_SCAN: Hook = Hook {
    name: "secret-scan",
    about: "keeps secrets out of files, out of the model's sight and out of outgoing calls",
    tools: &[ToolKind::Editor, ToolKind::Socket, ToolKind::Other],
    guards_output: true,
    decide: decide_any_event,
};

pub static BASH_GUARD: Hook = Hook {
    name: "bash-guard",
    about: "stops shell commands that leak secrets, skip git hooks, push unasked or rewrite memory",
    tools: &[ToolKind::Shell, ToolKind::Socket],
    guards_output: false,
    decide: decide_calls,
};

fn decide_calls(event: Event, env: &Environment) -> Response {
    match event.kind {
        Kind::Call(call) => judge_call(call, &event.cwd, env),
        _ => Response::pass(),
    }
}

fn decide_any_event(event: Event, env: &Environment) -> Response {
    let Event {
        cwd,
        conversation,
        kind,
        ..
    } = event;
    let in_project = |file: Option<&Path>, judge: &dyn Fn(&Project) -> Response| {
        Project::around(file, &cwd, env, |project| {
            judge(project).with_problems(&project.problems())
        })
    };
    let (mut response, reaches_agent) = match kind {
        Kind::Call(call) => {
            return judge_call(call, &cwd, env);
        }
        Kind::Notification(text) => {
            return in_project(None, &|project| {
                withheld::judge(text, conversation, project)
            });
        }
        Kind::Output(output) => {
            let file = output.from.as_ref().and_then(main_file);
            (
                in_project(file, &|project| output::judge(&output, project)),
                output.from.is_some(),
            )
        }
        Kind::Prompt(prompt) => {
            let response = in_project(None, &|project| prompt::judge(&prompt, project));
            let is_sent = response.verdict.reason().is_none();
            (response, is_sent)
        }
        Kind::TurnEnd => (Response::pass(), true),
        Kind::SessionStart { .. } | Kind::Other => return Response::pass(),
    };
    if let Some(conversation) = conversation.filter(|_| reaches_agent) {
        response.for_agent.extend(withheld::take(conversation, env));
    }
    response
}

fn judge_call(call: ToolCall, cwd: &Path, env: &Environment) -> Response {
    let file = main_file(&call.tool_use).map(Path::to_owned);
    Project::around(file.as_deref(), cwd, env, |project| {
        let judgement = Judgement::of(&Case::of(call, project));
        Response::from(judgement.verdict()).with_problems(&judgement.problems)
    })
}

/// The file whose project's config applies.
fn main_file<'a>(tool_use: &'a ToolUse) -> Option<&'a Path> {
    match tool_use {
        ToolUse::Changes(changes) => Some(&changes.first()?.path),
        ToolUse::Read(path) => Some(path),
        _ => None,
    }
}
