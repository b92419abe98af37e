//! Loosening the protection itself.

use std::path::Path;

use hookward_agents::places::protected::{self, Protected};
use hookward_base::config::bash::ALLOW_PUSH;

use super::{Case, Guard, Objection};
use crate::args::{after_subcommand, listed};
use crate::model::disk::exists;
use crate::model::{Action, Call, Change};

pub(super) const GUARD: Guard = Guard {
    id: "self-protection",
    stops: "Asks before a command changes Claude Code's settings or hooks, or hookward's config, allow lists, records \
        or programs; runs a `hookward` command that loosens protection or changes memory (`uninstall`, `allow`, \
        `restore`, `review`, `schedule`, closing `parked` tickets, `--apply`, `--fix`, `--migrate`); or starts Claude Code with its hooks off.",
    why: "An override that the agent can type for itself is a request to the person, not a permission.",
    instead: "Only the user can approve this.",
    examples: (
        &[
            "echo '{}' > .claude/settings.json",
            "hookward uninstall",
            "hookward memory triage --apply",
        ],
        &["cat .claude/settings.json", "hookward memory triage"],
    ),
    check,
};

/// By this the push hook tells that the agent started git.
const AGENT_MARKER: &str = "CLAUDE_CODE_CHILD_SESSION";

const STARTUP_FILES: &str =
    ".bashrc .bash_profile .profile .zshrc .zshenv .zprofile .envrc config.fish";
const LOOSENING_SETTINGS: [&str; 3] = [ALLOW_PUSH, "HUSKY=0", "LEFTHOOK=0"];

fn check(case: &Case) -> Option<Objection> {
    let by_file = case
        .changes()
        .find_map(|(change, path)| file_change(case, change, path));
    let by_command = || {
        case.model
            .calls
            .iter()
            .find_map(|call| loosening(call))
            .map(str::to_owned)
    };
    let by_variable = || {
        let hides = case
            .model
            .assignments
            .iter()
            .any(|(name, value)| name == AGENT_MARKER && value.as_deref() != Some("1"));
        hides
            .then(|| format!("This clears {AGENT_MARKER}, by which the push hook knows the agent."))
    };
    by_file
        .or_else(by_command)
        .or_else(by_variable)
        .map(Objection::ask)
}

fn file_change(case: &Case, change: &Change, path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy();
    if listed(STARTUP_FILES, &name)
        && let Some(setting) = LOOSENING_SETTINGS
            .iter()
            .find(|setting| change.content.contains(*setting))
    {
        return Some(format!("{} to set {setting}.", case.describe(change, path)));
    }
    let classify = |path: &Path| protected::classify(path, case.context.env);
    let within = || {
        let mut inside = ["hookward", "bin/hookward", "hookward/config.toml"]
            .iter()
            .map(|name| path.join(name));
        inside.find_map(|file| classify(&file).filter(|_| exists(&file)))
    };
    let kind = classify(path).or_else(|| change.action.takes_tree().then(within)?)?;
    let is_ours = !matches!(
        kind,
        Protected::GitHook | Protected::HookManagerConfig | Protected::GitConfig
    );
    // Settings are not programs, so `chmod 600` takes nothing from them.
    let is_harmless = change.action == Action::Disable
        && !matches!(kind, Protected::Binary | Protected::ClaudeHook);
    (is_ours && !is_harmless).then(|| {
        format!(
            "{}, which is part of {}.",
            case.describe(change, path),
            kind.description()
        )
    })
}

fn has_any(words: &[String], list: &str) -> bool {
    words
        .iter()
        .any(|word| listed(list, word.split('=').next().unwrap_or(word)))
}

/// What `hookward` would do with these arguments, if that needs the user's approval.
pub(super) fn own_command(words: &[String]) -> Option<&'static str> {
    let runs = |subcommand| after_subcommand(words, subcommand).is_some();
    let only_shows =
        has_any(words, "--list --status") && !has_any(words, "--accept --reject --remove --run");
    if has_any(words, "-h --help --dry-run")
        || (only_shows && runs("memory restore|review|schedule"))
    {
        None
    } else if runs("uninstall|allow") {
        Some("This hookward command loosens protection.")
    } else if runs("memory schedule") || runs("schedule") {
        Some("This hookward command changes what runs on a schedule.")
    } else {
        let closes_tickets = runs("memory parked") && has_any(words, "close --close");
        (closes_tickets
            || runs("memory restore|review")
            || has_any(words, "--apply --fix --migrate"))
        .then_some("This hookward command changes memory or instruction files.")
    }
}

fn loosening(call: &Call) -> Option<&'static str> {
    let has = |list| has_any(&call.args, list);
    let runs = |subcommand| after_subcommand(&call.args, subcommand).is_some();
    let mentions = |text: &str| call.args.iter().any(|word| word.contains(text));
    match call.program.as_str() {
        "hookward" => own_command(&call.args),
        "claude" if has("-h --help") => None,
        "claude" if has("--bare --safe-mode --setting-sources") || mentions("disableAllHooks") => {
            Some("This starts Claude Code without the user's hooks.")
        }
        "claude" if runs("config set|add|remove|rm") => {
            Some("This changes Claude Code's settings.")
        }
        "claude" | "cargo" | "brew"
            if runs("** uninstall|disable|remove|rm|unlink") && mentions("hookward") =>
        {
            Some("This removes hookward.")
        }
        _ => None,
    }
}
