//! The terms in which an agent's file describes its records, for `hookward leaks`.

use serde::Serialize;
use serde_json::Value;

pub(crate) struct History {
    /// Patterns below the agent's folder, as in `places::records`.
    pub stores: &'static [(&'static str, Holds)],
    /// Patterns below `XDG_DATA_HOME`.
    pub data_stores: &'static [(&'static str, Holds)],
    /// The JSON pointer to the session's folder, in some early row of a transcript.
    pub folder: Option<&'static str>,
    /// `None` for another agent's row, and for one that only repeats another.
    pub route: fn(row: &Value) -> Option<Route>,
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
    /// JSON that the agent reads as it runs. Only the keys in `records::SETTINGS` are the user's.
    Settings,
    /// Earlier copies of such settings.
    OldSettings,
    /// A copy of the user's aliases and functions, which running sessions load.
    ShellSetup,
    /// One JSON file for each running session, with its `pid` and `sessionId`.
    RunningSessions,
}

/// How a text came into a conversation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Route {
    Prompt,
    Read,
    CommandOutput,
    ToolResult,
    Command,
    Write,
    ToolCall,
    Reply,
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
                "This is a database. Delete it while the agent is closed, if you can do without it.",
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
