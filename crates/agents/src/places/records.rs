//! Where agents keep records that can hold a secret. Claude Code's are listed here, and the others' in their files.

use std::path::PathBuf;

use hookward_base::Environment;

use crate::agent::Agent;
use crate::clients::AGENTS;
pub use crate::history::Holds;

/// The folder that a [`Store`]'s pattern starts in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Base {
    Home,
    ClaudeConfig,
    Folder(&'static Agent),
    Data,
    Cache,
    /// Shared with other users and setups, so only the folders of known projects count.
    Temporary,
    /// The top of each project that an agent has worked in.
    Project,
}

/// A pattern names files, or folders with all that is in them. `*` stands for any part of a name, `{folder}` for
/// the name that the agent gives a project, `{session}` for a session's id with any extension, and `{user}` for
/// the user's number. Of two patterns that cover a file, the first counts.
pub type Store = (Base, &'static str, Holds);

pub fn stores() -> impl Iterator<Item = Store> {
    let of_agent = |agent: &'static Agent| {
        let lists = agent.history.iter().flat_map(move |it| {
            [
                (Base::Folder(agent), it.stores),
                (Base::Data, it.data_stores),
            ]
        });
        lists.flat_map(|(base, list)| {
            list.iter()
                .map(move |(pattern, holds)| (base, *pattern, *holds))
        })
    };
    CLAUDE_STORES
        .iter()
        .copied()
        .chain(AGENTS.into_iter().flat_map(of_agent))
}

const CLAUDE_STORES: &[Store] = &[
    (Base::ClaudeConfig, "projects/{folder}/memory", Holds::Notes),
    (
        Base::ClaudeConfig,
        "projects/{folder}/{session}",
        Holds::Conversation,
    ),
    (Base::ClaudeConfig, "plans", Holds::Conversation),
    (Base::ClaudeConfig, "todos", Holds::Conversation),
    (Base::ClaudeConfig, "tasks", Holds::Conversation),
    (Base::ClaudeConfig, "history.jsonl", Holds::Prompts),
    (Base::ClaudeConfig, "paste-cache", Holds::Prompts),
    (Base::ClaudeConfig, "debug/{session}", Holds::Output),
    (Base::Cache, "claude-cli-nodejs/{folder}", Holds::Output),
    (
        Base::Home,
        "Library/Caches/claude-cli-nodejs/{folder}",
        Holds::Output,
    ),
    (
        Base::Temporary,
        "claude-{user}/{folder}/{session}/tasks",
        Holds::Output,
    ),
    (Base::ClaudeConfig, "agent-memory", Holds::Notes),
    (
        Base::ClaudeConfig,
        "file-history/{session}",
        Holds::FileHistory,
    ),
    (Base::ClaudeConfig, "*.db", Holds::Database),
    (Base::ClaudeConfig, "*.sqlite", Holds::Database),
    (Base::Home, ".claude.json", Holds::Settings),
    (Base::ClaudeConfig, ".claude.json", Holds::Settings),
    (Base::ClaudeConfig, "settings*.json", Holds::Settings),
    (Base::Project, ".claude/settings*.json", Holds::Settings),
    (
        Base::Project,
        ".claude/scheduled_tasks.json",
        Holds::Settings,
    ),
    (Base::Project, ".mcp.json", Holds::Settings),
    (Base::Home, ".claude.json.backup*", Holds::OldSettings),
    (
        Base::ClaudeConfig,
        "backups/.claude.json.*",
        Holds::OldSettings,
    ),
    (Base::ClaudeConfig, "shell-snapshots", Holds::ShellSetup),
    (
        Base::ClaudeConfig,
        "sessions/*.json",
        Holds::RunningSessions,
    ),
];

const REMOVE_RULE: &str = "Delete this rule. Allow the command without the value, and let it read the value from the environment.";

/// The keys under which a user's secret can stand in settings, each with the way to take it out.
/// The agent's own login is in the same files, and belongs there.
pub const SETTINGS: [(&str, &str); 7] = [
    (
        "mcpServers",
        "Write ${NAME} in place of the value, and set NAME in the environment that starts Claude Code.",
    ),
    ("permissions", REMOVE_RULE),
    ("allowedTools", REMOVE_RULE),
    (
        "env",
        "Delete it here, and set it in the environment that starts Claude Code.",
    ),
    ("hooks", "Let the hook read the value from the environment."),
    (
        "prompt",
        "Schedule the prompt again, with the variable's name in place of its value.",
    ),
    (
        "history",
        "Delete this old prompt, while Claude Code is closed.",
    ),
];

impl Base {
    /// `None` for [`Self::Project`], and where there is no home folder.
    pub fn folder(self, env: &Environment) -> Option<PathBuf> {
        let named = |variable| {
            env.var(variable)
                .map(PathBuf::from)
                .filter(|it| it.is_absolute())
        };
        match self {
            Self::Home => env.home().ok().map(PathBuf::from),
            Self::ClaudeConfig => env.claude_dir().ok(),
            Self::Folder(agent) => agent.folder(env).ok(),
            Self::Data => env.data_dir().ok()?.parent().map(PathBuf::from),
            Self::Cache => named("XDG_CACHE_HOME").or(Some(env.home().ok()?.join(".cache"))),
            Self::Temporary => named("CLAUDE_CODE_TMPDIR")
                .or(named("TMPDIR"))
                .or(Some("/tmp".into())),
            Self::Project => None,
        }
    }
}
