//! The line of the user's config that would stop a rule from firing.

use hookward_core::KNOWN_SECRET;
use hookward_shell::GUARDS;

/// `None` for errors and limits, which no setting silences.
pub(super) fn config_line(hook: &str, rule: &str) -> Option<String> {
    let listing = |key: &str| format!("{key} = [{}]", serde_json::Value::from(rule));
    Some(match (hook, rule) {
        (_, "bad-payload" | "internal-error" | "limit") => return None,
        (_, KNOWN_SECRET) => "secrets.ignore_names = [\"THE_VARIABLE\"]".into(),
        ("secret-scan", "secret-file") => "protect.reads = false".into(),
        ("secret-scan", "redacted-value" | "secret-loss") => "protect.overwrites = false".into(),
        ("secret-scan", "self-protection") => "protect.settings = false".into(),
        (_, "push") => "bash.push = \"pass\"".into(),
        ("bash-guard", _) if GUARDS.iter().any(|guard| guard.id == rule) => listing("bash.disable"),
        ("memory-gate", _) if hookward_memory::checks::find(rule).is_some() => {
            listing("memory.disable")
        }
        ("memory-gate", _) => "memory.mode = \"lint\"".into(),
        _ => listing("secrets.disable_rules"),
    })
}
