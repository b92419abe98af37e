//! Which paths hold the protection itself: settings, our config and allow lists, git hooks.

use std::path::{Path, PathBuf};

use hookward_base::config::PROJECT_FILE;
use hookward_base::{Environment, NoHome};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Protected {
    /// Claude Code's settings, or a folder that holds them.
    ClaudeSettings,
    /// A script or plugin that Claude Code runs as a hook.
    ClaudeHook,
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
    pub fn description(self) -> &'static str {
        match self {
            Self::ClaudeSettings => "Claude Code's settings",
            Self::ClaudeHook => "Claude Code's hooks",
            Self::Config => "hookward's config",
            Self::AllowList => "a list of allowed secrets",
            Self::Binary => "a hookward program",
            Self::State => "hookward's records and backups",
            Self::GitHook => "git hooks",
            Self::HookManagerConfig => "the list of git hooks",
            Self::GitConfig => "git's config",
        }
    }
}

/// What the absolute, normalized `path` protects. Names only: the caller resolves symlinks.
pub fn classify(path: &Path, env: &Environment) -> Option<Protected> {
    // macOS folds case, so `.Claude/Settings.json` is the same file there.
    let lowered = path.to_string_lossy().to_ascii_lowercase();
    let segments: Vec<&str> = lowered.split('/').collect();
    by_name(&segments).or_else(|| by_place(Path::new(&lowered), env))
}

fn by_name(segments: &[&str]) -> Option<Protected> {
    let has = |folders: [&str; 2]| segments.windows(2).any(|pair| pair == folders);
    Some(match segments {
        [.., ".claude"]
        | [.., ".claude", "settings.json" | "settings.local.json"]
        | [.., "claude-code" | "claudecode", "managed-settings.json"]
        | [.., "managed-settings.d", _] => Protected::ClaudeSettings,
        [.., PROJECT_FILE] => Protected::Config,
        [.., ".gitleaks.toml" | ".gitleaksignore"] => Protected::AllowList,
        [.., "bin", name] if is_our_binary(name) => Protected::Binary,
        [.., ".git", "config" | "config.worktree"]
        | [.., ".gitconfig"]
        | [.., ".config", "git", "config"] => Protected::GitConfig,
        [.., name] if is_hook_manager_config(name) => Protected::HookManagerConfig,
        [.., ".claude", "skills", _, "hooks", _] => Protected::ClaudeHook,
        _ if has([".claude", "hooks"]) => Protected::ClaudeHook,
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
    if let Some(inside) = inside(env.claude_dir()) {
        match inside.split('/').collect::<Vec<_>>()[..] {
            ["" | "settings.json" | "settings.local.json"] => {
                return Some(Protected::ClaudeSettings);
            }
            ["hooks" | "plugins", ..] => return Some(Protected::ClaudeHook),
            ["skills", ref rest @ ..] if is_hooks_module(rest) => {
                return Some(Protected::ClaudeHook);
            }
            _ => {}
        }
    }
    let ours = [
        (env.config_dir(), Protected::Config),
        (env.state_dir(), Protected::State),
        (env.data_dir(), Protected::State),
    ];
    ours.into_iter()
        .find_map(|(folder, kind)| inside(folder).map(|_| kind))
}

/// A folder among the skills may hold a hooks module: ours, or one that can answer in place of our hooks.
fn is_hooks_module(below_skills: &[&str]) -> bool {
    matches!(
        below_skills,
        [] | ["hookward-redact", ..] | [_, "hooks", ..]
    )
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
                Some(Protected::ClaudeSettings),
            ),
            ("/c/settings.json", Some(Protected::ClaudeSettings)),
            ("/c/hooks/guard", Some(Protected::ClaudeHook)),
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
}
