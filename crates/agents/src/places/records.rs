//! Where agents keep records that can hold a secret. Another agent needs only more rows in [`STORES`].

use std::path::PathBuf;

use hookward_base::Environment;

/// The folder that a [`Store`]'s pattern starts in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Base {
    Home,
    ClaudeConfig,
    Cache,
    /// Shared with other users and setups, so only the folders of known projects count.
    Temporary,
    /// The top of each project that an agent has worked in.
    Project,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    /// Transcripts, and what is saved beside them.
    Conversation,
    Prompts,
    Output,
    Notes,
    /// Exact copies of the user's files, which the agent can restore.
    FileHistory,
    Database,
    /// JSON that the agent reads as it runs. Only the [`SETTINGS`] in it are the user's.
    Settings,
    /// Earlier copies of such settings.
    OldSettings,
    /// A copy of the user's aliases and functions, which running sessions load.
    ShellSetup,
    /// One JSON file for each running session, with its `pid` and `sessionId`.
    RunningSessions,
}

/// A pattern names files, or folders with all that is in them. `*` stands for any part of a name, `{folder}` for
/// the name that the agent gives a project, `{session}` for a session's id with any extension, and `{user}` for
/// the user's number. Of two patterns that cover a file, the first counts.
pub type Store = (Base, &'static str, Holds);

pub const STORES: &[Store] = &[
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
            Self::Cache => named("XDG_CACHE_HOME").or(Some(env.home().ok()?.join(".cache"))),
            Self::Temporary => named("CLAUDE_CODE_TMPDIR")
                .or(named("TMPDIR"))
                .or(Some("/tmp".into())),
            Self::Project => None,
        }
    }
}

impl Holds {
    /// What the user should do about a secret in such a file, if hookward must not edit it.
    pub fn manual_remedy(self) -> Option<&'static str> {
        match self {
            Self::Conversation | Self::Prompts | Self::Output => None,
            Self::Notes => Some("This is a note that the agent loads. Take the value out by hand."),
            Self::FileHistory => Some(
                "This is file history, from which /rewind would restore a marker into your file. \
                 Delete it when you no longer need to rewind that session.",
            ),
            Self::Database => Some(
                "This is a database. Delete it while Claude Code is closed, if you can do without it.",
            ),
            Self::Settings | Self::RunningSessions => {
                Some("Claude Code reads this file as it runs. Take the value out by hand.")
            }
            Self::OldSettings => {
                Some("This is an earlier copy of your settings. Delete it once they are mended.")
            }
            Self::ShellSetup => Some(
                "Take the value out of your shell's start-up files, then delete this copy of them.",
            ),
        }
    }
}
