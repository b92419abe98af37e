//! Loosening the protection itself.

use std::path::Path;

use hookward_agents::effect::{Call, Effects};
use hookward_agents::places::protected::{self, Protected};
use hookward_agents::places::settings;
use hookward_agents::{AGENTS, Action, Change};
use hookward_base::config::bash::ALLOW_PUSH;
use hookward_shell::args::{after_subcommand, listed};
use hookward_shell::disk::exists;

use super::{Guard, Objection, OtherTools};
use crate::case::Case;

pub(crate) const GUARD: Guard = Guard {
    id: "self-protection",
    stops: "Asks before a call changes the hooks, environment or deny rules in an agent's settings, or any part of \
        them unseen; puts `CLAUDE_ALLOW_PUSH` or `HUSKY=0` in a shell's start-up file; changes an agent's hooks, or \
        hookward's config, allow lists, records \
        or programs; runs a `hookward` command that loosens protection or changes memory (`uninstall`, `allow`, `pause`, \
        `restore`, `review`, `schedule`, closing `parked` tickets, `--apply`, `--fix`, `--scrub`, `--migrate`); or starts an agent with its hooks off.",
    why: "An override that the agent can type for itself is a request to the person, not a permission.",
    instead: "Only the user can approve this.",
    examples: (
        &[
            "echo '{}' > .claude/settings.json",
            "hookward uninstall",
            "hookward pause 10m",
            "hookward memory triage --apply",
        ],
        &["cat .claude/settings.json", "hookward memory triage"],
    ),
    for_other_tools: OtherTools::Unless("settings", |protect| protect.settings),
    check,
};

const STARTUP_FILES: &str = ".bashrc .bash_profile .profile .zshrc .zshenv .zprofile .zlogin .bash_login .bash_aliases .envrc config.fish";
const LOOSENING_SETTINGS: [&str; 5] = [
    ALLOW_PUSH,
    "HUSKY=0",
    "LEFTHOOK=0",
    "LEFTHOOK=false",
    "HUSKY_SKIP_HOOKS=1",
];

fn check(case: &Case) -> Option<Objection> {
    let by_file = case.changes().find_map(|(change, path)| {
        Some(Objection::ask(file_change(case, change, path)?).about(case.project.subject(path)))
    });
    let by_command = || {
        case.effects()
            .calls
            .iter()
            .find_map(|call| loosening(call))
            .map(str::to_owned)
    };
    let by_variable = || {
        let is_marker = |name: &str| {
            AGENTS
                .iter()
                .any(|agent| agent.program.child_marker == name)
        };
        let mut assignments = case.effects().assignments.iter();
        let (name, _) =
            assignments.find(|(name, value)| is_marker(name) && value.as_deref() != Some("1"))?;
        Some(format!(
            "This clears {name}, by which the push hook knows the agent."
        ))
    };
    let by_shell = || {
        by_command()
            .or_else(by_variable)
            .or_else(|| start_from_other_folder(case.effects()))
    };
    by_file.or_else(|| by_shell().map(Objection::ask))
}

/// The user's hooks are listed in the agent's folder, so another folder has none.
fn start_from_other_folder(effects: &Effects) -> Option<String> {
    AGENTS.iter().find_map(|agent| {
        let (variable, _) = agent.places.moved_by?;
        let mut assignments = effects.assignments.iter();
        let is_moved = assignments.any(|(name, value)| name == variable && value.is_some());
        let starts_it = |call: &Call| {
            agent.program.names.contains(&call.program.as_str())
                && !has_any(&call.args, "-h --help --version")
        };
        (is_moved && effects.calls.iter().any(|call| starts_it(call))).then(|| {
            format!("This starts an agent with another {variable}, so without the user's hooks.")
        })
    })
}

fn file_change(case: &Case, change: &Change, path: &Path) -> Option<String> {
    if let Some(setting) = loosening_setting(change, path) {
        return Some(format!("{} to set {setting}.", case.describe(change, path)));
    }
    let classify = |path: &Path| protected::classify(path, case.project.env);
    let within = || {
        let mut inside = ["hookward", "bin/hookward", "hookward/config.toml"]
            .iter()
            .map(|name| path.join(name));
        inside.find_map(|file| classify(&file).filter(|_| exists(&file)))
    };
    let kind = classify(path).or_else(|| change.action.takes_tree().then(within)?)?;
    match (kind, &change.action, change.result()) {
        // These are the hook-bypass guard's.
        (Protected::GitHook | Protected::HookManagerConfig | Protected::GitConfig, ..)
        | (_, Action::Clean, _) => return None,
        (Protected::Settings(agent), _, Some(after)) => {
            let changed = settings::guarded_change(agent, change.on_disk(), after)?;
            return Some(format!(
                "This changes {changed} in {} ({}).",
                kind.description(),
                case.shown(path)
            ));
        }
        (Protected::Binary | Protected::Hook(_), ..) => {}
        // Settings are not programs, so `chmod 600` takes nothing from them.
        (_, Action::Disable, _) => return None,
        _ => {}
    }
    Some(format!(
        "{}, which is part of {}.",
        case.describe(change, path),
        kind.description()
    ))
}

/// The variable that the change puts into a file that every new shell reads, if it loosens the protection.
fn loosening_setting(change: &Change, path: &Path) -> Option<&'static str> {
    if !listed(
        STARTUP_FILES,
        &path.file_name()?.to_string_lossy().to_ascii_lowercase(),
    ) {
        return None;
    }
    // fish sets a variable with a space where other shells have `=`.
    let lines_with = |text: &str, setting: &str| -> Vec<String> {
        let lines = text
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'));
        let lines = lines.map(|line| line.replace(['"', '\''], "").replace(' ', "="));
        lines.filter(|line| line.contains(setting)).collect()
    };
    LOOSENING_SETTINGS
        .into_iter()
        .find(|setting| match change.result() {
            Some(after) => {
                let before = lines_with(change.on_disk(), setting);
                lines_with(after, setting)
                    .iter()
                    .any(|line| !before.contains(line))
            }
            None => !lines_with(change.written(), setting).is_empty(),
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
    } else if runs("pause") {
        Some("This pauses hookward's guards and its memory gate, in every session.")
    } else if runs("leaks") && has_any(words, "--scrub") {
        Some("This hookward command rewrites transcripts, and keeps no backup.")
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
    let program = call.program.as_str();
    if program == "hookward" {
        return own_command(&call.args);
    }
    let agent = AGENTS
        .iter()
        .find(|agent| agent.program.names.contains(&program));
    match agent {
        Some(_) if has("-h --help") => None,
        Some(agent) if agent.program.is_started_without_hooks(&call.args) => Some(
            "This starts an agent without the user's hooks, or decides for the user which hooks run.",
        ),
        Some(_) if runs("config set|add|remove|rm") => Some("This changes an agent's settings."),
        None if !listed("cargo brew", program) => None,
        _ => (runs("** uninstall|disable|remove|rm|unlink") && mentions("hookward"))
            .then_some("This removes hookward."),
    }
}
