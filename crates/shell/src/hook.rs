//! The bash-guard hook: which payloads are its business.

use hookward_agents::{Event, Hook, Payload, PayloadError, Response};
use hookward_base::Environment;

use crate::{Dialect, judge};

pub static HOOK: Hook = Hook {
    name: "bash-guard",
    about: "stops shell commands that leak secrets, skip git hooks, push unasked or rewrite memory",
    guards_output: false,
    decide,
};

fn decide(payload: &Payload, env: &Environment) -> Result<Response, PayloadError> {
    let dialect = match (payload.event(), payload.tool()) {
        // A monitor may watch a socket instead of a command.
        (Event::PreToolUse, "Bash" | "Monitor")
            if payload.input("command").is_none() && payload.input("ws").is_some() =>
        {
            return Ok(Response::pass());
        }
        (Event::PreToolUse, "Bash" | "Monitor") => Dialect::Posix,
        (Event::PreToolUse, "PowerShell") => Dialect::PowerShell,
        (Event::PreToolUse, "") => return Err(PayloadError::Missing("tool_name".to_owned())),
        _ => return Ok(Response::pass()),
    };
    let judgement = judge(
        payload.required_input("command")?,
        dialect,
        &payload.cwd(env),
        env,
    );
    Ok(Response::from(judgement.verdict()).with_problems(&judgement.problems))
}
