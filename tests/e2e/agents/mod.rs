//! The agents other than Claude Code: their dialects, their set-up, and the real clients.

mod client;
mod dialect;
mod install;
mod leaks;
mod payloads;
mod real;
mod stand_ins;
mod wire;

use crate::support::fake;

/// Copilot masks GitHub's tokens itself, so a test with one of those would pass without any hook.
fn token(seed: &str) -> String {
    format!("glpat-{}", fake::alphanumeric(seed, 20))
}

const TOKEN_RULE: &str = "[gitlab-pat]";
