//! The memory-gate hook: which events are the gate's business, and its outcome as a response.

use std::path::Path;

use hookward_agents::{
    Event, Hook, Kind, Output, Reason, Response, RuleId, Subject, ToolCall, ToolKind, ToolUse,
    Verdict,
};
use hookward_base::{Environment, pause};
use hookward_core::redact;

use super::{Change, Decision, Outcome};

pub const HOOK: Hook = Hook {
    name: "memory-gate",
    about: "checks what the agent writes to its memory, and asks the person",
    tools: &[ToolKind::Editor],
    guards_output: false,
    decide,
};

fn decide(event: Event, env: &Environment) -> Response {
    let before_write = |change: &hookward_agents::Change| {
        let file = change
            .path
            .strip_prefix(&event.project)
            .unwrap_or(&change.path);
        let change = Change {
            path: &change.path,
            is_whole: change.action.overwrites(),
            apply: &|current| change.applied_to(|| current),
            inserted: vec![change.written()],
            can_be_asked_about: event.abilities.asks,
            is_headless: event.is_headless,
        };
        response(
            super::before_write(&change, &event.project, event.is_unattended, env),
            Some(file),
        )
    };
    let responses = match &event.kind {
        Kind::SessionStart { is_headless } => {
            vec![response(
                super::at_session_start(&event.project, *is_headless, env),
                None,
            )]
        }
        Kind::Call(ToolCall {
            tool_use: ToolUse::Changes(changes),
            ..
        }) if pause::remaining(env).is_none() => changes
            .iter()
            .filter(|change| change.action.writes())
            .map(before_write)
            .collect(),
        Kind::Output(Output {
            from: Some(ToolUse::Changes(changes)),
            ..
        }) => changes
            .iter()
            .map(|change| response(super::after_write(&change.path, &event.project, env), None))
            .collect(),
        _ => Vec::new(),
    };
    responses
        .into_iter()
        .fold(Response::pass(), Response::and)
        .with_notice_of_denial()
}

fn response(outcome: Outcome, file: Option<&Path>) -> Response {
    let reason = |reason: super::Reason| {
        Reason {
            causes: reason
                .ids
                .into_iter()
                .map(|id| RuleId::built_in(id).into())
                .collect(),
            message: reason.text,
        }
        .about(file.map(|file| Subject::File(redact(&file.to_string_lossy()))))
    };
    let verdict = match outcome.decision {
        Decision::Pass => Verdict::Pass,
        Decision::Ask(why) => Verdict::Ask(reason(why)),
        Decision::Deny(why) => Verdict::Deny(reason(why)),
    };
    Response {
        verdict,
        for_person: outcome.for_person,
        for_agent: outcome.for_agent,
    }
    .with_problems(&outcome.config_problems)
}
