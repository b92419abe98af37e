//! One file for each agent: its places, its tools, its answers and how its hooks are registered.

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod opencode;

use hookward_base::Environment;

pub use self::claude::{BASIC_ENTRIES, CLAUDE};
use crate::agent::Agent;
use crate::payload::Payload;

/// A payload belongs to the first that recognises it.
pub static AGENTS: [&Agent; 6] = [
    &CLAUDE,
    &codex::CODEX,
    &gemini::GEMINI,
    &copilot::COPILOT,
    &opencode::OPENCODE,
    &cursor::CURSOR,
];

/// What nobody recognises is read as Claude Code's, whose way of refusing is the most widely understood.
pub(crate) fn sender_of(payload: &Payload) -> &'static Agent {
    let mut agents = AGENTS.into_iter();
    agents
        .find(|agent| agent.protocol.recognises(payload))
        .unwrap_or(&CLAUDE)
}

/// Whether this process descends from an agent's command.
pub fn is_started_by_agent(env: &Environment) -> bool {
    let is_set = |name| env.var(name).is_some_and(|value| value != "0");
    AGENTS
        .iter()
        .any(|agent| is_set(agent.program.child_marker))
}
