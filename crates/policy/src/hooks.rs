//! The secret-scan and bash-guard hooks. They share one policy, and differ in which events are theirs.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hookward_agents::{
    Change, Event, Hook, Kind, Response, RuleId, ToolCall, ToolKind, ToolUse, Verdict,
};
use hookward_base::{Environment, pause};

use crate::case::Case;
use crate::guards::self_protection;
use crate::judge::Judgement;
use crate::project::Project;
use crate::{output, prompt, stand_ins, withheld};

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

fn decide_calls(mut event: Event, env: &Environment) -> Response {
    let Kind::Call(call) = std::mem::replace(&mut event.kind, Kind::Other) else {
        return Response::pass();
    };
    let responses = by_folder(call)
        .into_iter()
        .map(|part| judge_call(part, &event, env));
    responses.fold(Response::pass(), Response::and)
}

/// The files of one patch may lie in different projects, each with its own config.
fn by_folder(call: ToolCall) -> Vec<ToolCall> {
    let ToolCall {
        tool_use,
        mut arguments,
    } = call;
    let changes = match tool_use {
        ToolUse::Changes(changes) if changes.len() > 1 => changes,
        tool_use => {
            return vec![ToolCall {
                tool_use,
                arguments,
            }];
        }
    };
    let mut folders: BTreeMap<Option<PathBuf>, Vec<Change>> = BTreeMap::new();
    for change in changes {
        folders
            .entry(change.path.parent().map(Path::to_owned))
            .or_default()
            .push(change);
    }
    let part = |changes| ToolCall {
        tool_use: ToolUse::Changes(changes),
        arguments: std::mem::take(&mut arguments),
    };
    folders.into_values().map(part).collect()
}

fn decide_any_event(event: Event, env: &Environment) -> Response {
    if matches!(event.kind, Kind::Call(_)) {
        return decide_calls(event, env);
    }
    let Event {
        cwd,
        conversation,
        kind,
        ..
    } = event;
    let in_project = |file: Option<&Path>, judge: &dyn Fn(&Project) -> Response| {
        Project::around(file, &cwd, env, |project| {
            judge(project).with_problems(&project.problems(), |text| project.scanner().redact(text))
        })
    };
    let (mut response, reaches_agent) = match kind {
        Kind::Notification(text) => {
            return in_project(None, &|project| {
                withheld::judge(text, conversation, project)
            });
        }
        Kind::Output(output) => {
            let file = output.from.as_ref().and_then(main_file);
            (
                in_project(file, &|project| {
                    output::judge(&output, conversation, project)
                }),
                output.from.is_some(),
            )
        }
        Kind::Prompt(prompt) => {
            let response = in_project(None, &|project| prompt::judge(&prompt, project));
            let is_sent = response.verdict.reason().is_none();
            (response, is_sent)
        }
        Kind::TurnEnd => (Response::pass(), true),
        Kind::Call(_) | Kind::SessionStart { .. } | Kind::Other => return Response::pass(),
    };
    if let Some(conversation) = conversation.filter(|_| reaches_agent) {
        response.for_agent.extend(withheld::take(conversation, env));
    }
    response
}

fn judge_call(call: ToolCall, event: &Event, env: &Environment) -> Response {
    let file = main_file(&call.tool_use).map(Path::to_owned);
    Project::around(file.as_deref(), &event.cwd, env, |project| {
        let case = Case::of(call, &event.project, project);
        let mut judgement = Judgement::of(&case);
        let waived = waive_if_paused(&mut judgement, env);
        let mut response = Response::from(judgement.verdict());
        response.for_person.extend(waived);
        if !matches!(response.verdict, Verdict::Deny(_)) {
            response = response.and(stand_ins::check(
                &case,
                event.abilities,
                event.text_to_be_read,
            ));
        }
        response
            .with_notice_of_denial()
            .with_problems(&judgement.problems, |text| project.scanner().redact(text))
    })
}

/// Drops the objections that a pause covers, and returns the line that tells the person.
///
/// Self-protection stays, or the agent could make the pause last. So does the refusal of what was too large to check for that.
fn waive_if_paused(judgement: &mut Judgement, env: &Environment) -> Option<String> {
    if judgement.reasons.is_empty() || pause::remaining(env).is_none() {
        return None;
    }
    let stays = |rule: &str| rule == self_protection::GUARD.id || rule == RuleId::LIMIT.as_str();
    let waived: Vec<_> = judgement
        .reasons
        .extract_if(.., |(_, reason)| !stays(reason.rule()))
        .collect();
    waived
        .first()
        .map(|(_, reason)| reason.notice("paused, so not enforcing"))
}

/// The file whose project's config applies.
fn main_file<'a>(tool_use: &'a ToolUse) -> Option<&'a Path> {
    match tool_use {
        ToolUse::Changes(changes) => Some(&changes.first()?.path),
        ToolUse::Read(path) => Some(path),
        _ => None,
    }
}
