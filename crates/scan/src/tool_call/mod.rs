//! The `secret-scan` hook: which of the agent's calls it looks at.

mod reason;
mod write;

use hookward_core::Environment;
use hookward_hook::{Event, Hook, Payload, PayloadError, Response};

pub static HOOK: Hook =
    Hook { name: "secret-scan", about: "stops the agent from writing a secret into a file", decide };

fn decide(payload: &Payload, env: &Environment) -> Result<Response, PayloadError> {
    match (payload.event(), payload.tool()) {
        (Event::PreToolUse, "Write" | "Edit" | "MultiEdit" | "NotebookEdit") => write::decide(payload, env),
        _ => Ok(Response::pass()),
    }
}
