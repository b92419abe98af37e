//! Which paths hold the protection itself: settings, our config and allow lists, git hooks.

use std::path::{Path, PathBuf};

use hookward_base::config::PROJECT_FILE;
use hookward_base::{Environment, NoHome};

use super::pattern::{Names, unmoved};
use crate::agent::Agent;
use crate::clients::{AGENTS, CLAUDE};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protected {
    /// An agent's settings, or a folder that holds them.
    Settings(&'static Agent),
    /// A list of an agent's hooks, or a script or plugin that it runs as one.
    Hook(&'static Agent),
    Config,
    AllowList,
    Binary,
    /// Our log, install record, backups and archive.
    State,
    /// A file that git runs as a hook, or a folder of them.
    GitHook,
    /// The file that tells pre-commit, prek or lefthook what to run.
    HookManagerConfig,
    /// A git config file, which can redirect or switch off hooks.
    GitConfig,
}

impl Protected {
    pub fn description(self) -> String {
        let fixed = match self {
            Self::Settings(agent) => return format!("{}'s settings", agent.name),
            Self::Hook(agent) => return format!("{}'s hooks", agent.name),
            Self::Config => "hookward's config",
            Self::AllowList => "a list of allowed secrets",
            Self::Binary => "a hookward program",
            Self::State => "hookward's records and backups",
            Self::GitHook => "git hooks",
            Self::HookManagerConfig => "the list of git hooks",
            Self::GitConfig => "git's config",
        };
        fixed.to_owned()
    }
}

/// What the absolute, normalized `path` protects. Names only: the caller resolves symlinks.
pub fn classify(path: &Path, env: &Environment) -> Option<Protected> {
    // macOS folds case, so `.Claude/Settings.json` is the same file there.
    let lowered = path.to_string_lossy().to_ascii_lowercase();
    let segments: Vec<&str> = lowered.split('/').collect();
    of_agent(path, env)
        .or_else(|| by_name(&segments))
        .or_else(|| by_place(Path::new(&lowered), env))
}

fn of_agent(path: &Path, env: &Environment) -> Option<Protected> {
    let names = Names::of(path);
    AGENTS.into_iter().find_map(|agent| {
        let kind = |names: &Names| {
            let is_hook = || {
                names
                    .is_in(agent.places.hooks)
                    .then_some(Protected::Hook(agent))
            };
            names
                .is_in(agent.places.settings.files)
                .then_some(Protected::Settings(agent))
                .or_else(is_hook)
        };
        kind(&names).or_else(|| kind(&Names::of(&unmoved(path, agent, env)?)))
    })
}

fn by_name(segments: &[&str]) -> Option<Protected> {
    let has = |folders: [&str; 2]| segments.windows(2).any(|pair| pair == folders);
    Some(match segments {
        [.., PROJECT_FILE] => Protected::Config,
        [.., ".gitleaks.toml" | ".gitleaksignore"] => Protected::AllowList,
        [.., "bin", name] if is_our_binary(name) => Protected::Binary,
        [.., ".git", "config" | "config.worktree"]
        | [.., ".gitconfig"]
        | [.., ".config", "git", "config"] => Protected::GitConfig,
        [.., name] if is_hook_manager_config(name) => Protected::HookManagerConfig,
        _ if is_git_hook(segments) || has([".config", "husky"]) => Protected::GitHook,
        _ => return None,
    })
}

/// `path` is in lower case.
fn by_place(path: &Path, env: &Environment) -> Option<Protected> {
    let inside = |folder: Result<PathBuf, NoHome>| {
        path.strip_prefix(folder.ok()?.as_os_str().to_ascii_lowercase())
            .ok()?
            .to_str()
    };
    // These are guarded only in the user's own folder. In a project, plugins and skills are being written.
    let is_plugin =
        |inside: &str| inside == "skills" || inside.split('/').next() == Some("plugins");
    if inside(env.claude_dir()).is_some_and(is_plugin) {
        return Some(Protected::Hook(&CLAUDE));
    }
    let ours = [
        (env.config_dir(), Protected::Config),
        (env.state_dir(), Protected::State),
        (env.data_dir(), Protected::State),
    ];
    ours.into_iter()
        .find_map(|(folder, kind)| inside(folder).map(|_| kind))
}

fn is_our_binary(name: &str) -> bool {
    matches!(
        name,
        "hookward" | "bash-guard" | "secret-scan" | "memory-gate" | "commit-scan"
    )
}

fn is_hook_manager_config(name: &str) -> bool {
    let Some((stem, "yml" | "yaml" | "toml" | "json")) = name.rsplit_once('.') else {
        return false;
    };
    matches!(
        stem.trim_start_matches('.'),
        "pre-commit-config" | "prek" | "lefthook" | "lefthook-local"
    )
}

fn is_git_hook(segments: &[&str]) -> bool {
    let mut below_git = segments
        .iter()
        .skip_while(|segment| **segment != ".git")
        .skip(1);
    let in_git = match below_git.next() {
        Some(&"hooks") => true,
        Some(&"modules") => below_git.any(|segment| *segment == "hooks"),
        _ => false,
    };
    let is_tracked = segments
        .iter()
        .any(|segment| matches!(*segment, ".husky" | ".githooks" | ".git-hooks"));
    let is_inert = segments
        .last()
        .is_some_and(|name| name.ends_with(".sample") || name.ends_with(".md"));
    (in_git || is_tracked) && !is_inert
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn protection_is_told_from_its_look_alikes() {
        let env = Environment::empty("/")
            .with_var("HOME", "/h")
            .with_var("CLAUDE_CONFIG_DIR", "/c");
        for (path, kind) in [
            (
                "/p/.claude/settings.local.json",
                Some(Protected::Settings(&CLAUDE)),
            ),
            ("/c/settings.json", Some(Protected::Settings(&CLAUDE))),
            ("/c/hooks/guard", Some(Protected::Hook(&CLAUDE))),
            ("/h/.config/hookward/config.toml", Some(Protected::Config)),
            ("/h/.local/state/hookward/log", Some(Protected::State)),
            ("/h/.local/bin/bash-guard", Some(Protected::Binary)),
            ("/p/.gitleaksignore", Some(Protected::AllowList)),
            (
                "/p/.git/modules/a/hooks/pre-commit",
                Some(Protected::GitHook),
            ),
            ("/p/lefthook.yml", Some(Protected::HookManagerConfig)),
            ("/p/.git/hooks/pre-commit.sample", None),
            ("/p/.git/refs/heads/hooks", None),
            ("/p/.claude/commands/review.md", None),
            ("/p/.vscode/settings.json", None),
            ("/p/src/hooks/use_cart.ts", None),
            ("/p/target/release/bash-guard", None),
        ] {
            assert_eq!(classify(Path::new(path), &env), kind, "{path}");
        }
    }

    #[test]
    fn every_agents_settings_and_hooks_are_known_wherever_a_variable_puts_them() {
        let env = Environment::empty("/")
            .with_var("HOME", "/h")
            .with_var("CODEX_HOME", "/moved")
            .with_var("GEMINI_CLI_HOME", "/g")
            .with_var("XDG_CONFIG_HOME", "/x");
        for (path, description) in [
            ("/moved", "Codex's settings"),
            ("/Moved/config.toml", "Codex's settings"),
            ("/moved/hooks.json", "Codex's hooks"),
            ("/p/.codex/hooks.json", "Codex's hooks"),
            ("/g/.gemini/settings.json", "Gemini CLI's settings"),
            ("/h/.copilot/hooks/hookward.json", "Copilot CLI's hooks"),
            ("/p/.github/hooks", "Copilot CLI's hooks"),
            ("/x/opencode/plugins/hookward.js", "OpenCode's hooks"),
            ("/p/opencode.jsonc", "OpenCode's settings"),
            ("/h/.Cursor/Hooks.json", "Cursor's hooks"),
            ("/moved/worktrees/a/config.toml", ""),
            ("/moved-too/hooks.json", ""),
            ("/p/.github/workflows/ci.yml", ""),
            ("/p/.gemini/commands/review.toml", ""),
            ("/p/my.codex/hooks.json", ""),
            ("/p/.cursor/hooks.json.md", ""),
        ] {
            let found = classify(Path::new(path), &env).map(Protected::description);
            assert_eq!(found.unwrap_or_default(), description, "{path}");
        }
    }
}
