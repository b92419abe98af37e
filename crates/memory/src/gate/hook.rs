//! The gate's side of the hook protocol: a payload becomes plain values, and an outcome becomes an answer.

use std::path::Path;

use hookward_agents::{Event, FileChange, Hook, Payload, PayloadError, Response, Verdict};
use hookward_base::Environment;

use super::{Change, Decision, Outcome};

pub const HOOK: Hook = Hook {
    name: "memory-gate",
    about: "checks what the agent writes to its memory, and asks the person",
    guards_output: false,
    decide,
};

const UNATTENDED_MODES: [&str; 3] = ["auto", "dontAsk", "bypassPermissions"];

fn decide(payload: &Payload, env: &Environment) -> Result<Response, PayloadError> {
    // The working directory follows the agent's `cd`; its memory stays with the project that it started in.
    let project = || {
        env.var("CLAUDE_PROJECT_DIR").map_or_else(
            || payload.cwd(env),
            |folder| env.resolve(Path::new(folder), env.cwd()),
        )
    };
    let event = payload.event();
    if event == Event::SessionStart {
        let is_headless = env
            .var("CLAUDE_CODE_ENTRYPOINT")
            .is_some_and(|it| it.as_encoded_bytes().starts_with(b"sdk"));
        return Ok(answer(super::at_session_start(
            &project(),
            is_headless,
            env,
        )));
    }
    if !matches!(event, Event::PreToolUse | Event::PostToolUse) {
        return Ok(Response::pass());
    }
    let Some(call) = FileChange::of(payload, env)? else {
        return Ok(Response::pass());
    };
    if event == Event::PostToolUse {
        return Ok(answer(super::after_write(&call.path, &project(), env)));
    }
    let change = Change {
        path: &call.path,
        is_whole: call.whole_content().is_some(),
        apply: &|before| call.apply(before).map(String::from),
        inserted: call.fragments().into_iter().map(|(_, new)| new).collect(),
    };
    let is_unattended = payload
        .text("permission_mode")
        .is_some_and(|mode| UNATTENDED_MODES.contains(&mode));
    Ok(answer(super::before_write(
        &change,
        &project(),
        is_unattended,
        env,
    )))
}

fn answer(outcome: Outcome) -> Response {
    let verdict = match outcome.decision {
        Decision::Pass => Verdict::Pass,
        Decision::Ask(reason) => Verdict::Ask(reason.text),
        Decision::Deny(reason) => Verdict::Deny(reason.text),
    };
    Response {
        verdict,
        for_person: outcome.for_person,
        for_agent: outcome.for_agent,
    }
    .with_problems(&outcome.config_problems)
}
