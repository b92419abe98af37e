//! What an agent is doing, in terms that hold for every agent.

use std::path::{Path, PathBuf};

use crate::agent::Abilities;
use crate::change::Change;

pub struct Event<'a> {
    /// The agent's working directory. Like every path here, it is absolute, with links unresolved.
    pub cwd: PathBuf,
    /// Where the session started. The working directory follows the agent's `cd`; this does not.
    pub project: PathBuf,
    /// Names the conversation. `None` in a subagent, whose conversation is not the session's.
    pub conversation: Option<&'a str>,
    /// Whether the agent runs in a mode in which nobody is expected to answer a question.
    pub is_unattended: bool,
    /// Whether the agent says that it runs with no screen, so that a question reaches no person.
    pub is_headless: bool,
    pub abilities: Abilities,
    pub text_to_be_read: Option<TextToBeRead<'a>>,
    pub kind: Kind<'a>,
}

/// What a tool is going to give the model, where that is not simply the file on disk.
#[derive(Clone, Copy)]
pub enum TextToBeRead<'a> {
    /// The agent has sent it beforehand. An unsaved file differs from the one on disk.
    Given(&'a str),
    /// The lines that a [`Search`] finds.
    Matches {
        pattern: &'a str,
        glob: Option<&'a str>,
        ignores_case: bool,
        context_lines: u64,
    },
}

pub enum Kind<'a> {
    /// A tool is about to run.
    Call(ToolCall<'a>),
    /// Text is on its way to the model.
    Output(Output<'a>),
    /// The person has typed something.
    Prompt(Prompt<'a>),
    /// A report from work in the background, which can be held back but not changed.
    Notification(&'a str),
    /// Nobody reads what is shown at the start of a headless session.
    SessionStart {
        is_headless: bool,
    },
    /// The agent is about to end its turn.
    TurnEnd,
    Other,
}

/// Enough about a tool to tell which hooks judge its calls.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ToolKind {
    Shell,
    /// A shell tool that is given a socket to watch, and no command.
    Socket,
    Editor,
    Other,
}

pub struct ToolCall<'a> {
    pub tool_use: ToolUse<'a>,
    /// The text in the arguments that `tool_use` does not account for.
    pub arguments: Vec<Passage<'a>>,
}

pub enum ToolUse<'a> {
    Command(&'a str, Dialect),
    Changes(Vec<Change>),
    Read(PathBuf),
    Search(Search<'a>),
    /// Sends these local files or folders away, unseen by the model.
    Upload(Vec<PathBuf>),
    /// Any other tool, with the local files that its arguments seem to name.
    Other(Vec<PathBuf>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// bash or zsh.
    Posix,
    /// Not parsed: it gets the text check.
    PowerShell,
}

/// A search of files' content, by a pattern in ripgrep's syntax.
pub struct Search<'a> {
    pub pattern: &'a str,
    /// A file or a folder.
    pub path: PathBuf,
    pub glob: Option<&'a str>,
    pub ignores_case: bool,
    /// How many lines are printed on each side of a match. `None` if only names or counts are.
    pub context_lines: Option<u64>,
}

pub struct Output<'a> {
    pub passages: Vec<Passage<'a>>,
    /// The call that printed it, if one did.
    pub from: Option<ToolUse<'a>>,
    /// Where the agent has saved all of an output that was too long to show.
    pub saved_copy: Option<PathBuf>,
    /// False where the agent sends it to the model whatever a hook answers.
    pub is_replaceable: bool,
}

/// One string of a call's arguments or of an output.
pub struct Passage<'a> {
    /// The name of the field that holds it, which may be all that tells a password from a word.
    pub label: &'a str,
    pub text: &'a str,
    /// The file that the text is from, if the agent vouches for that.
    pub file: Option<PathBuf>,
}

impl<'a> Passage<'a> {
    pub fn of_file(file: &Path, text: &'a str) -> Self {
        Self {
            label: "",
            text,
            file: Some(file.to_owned()),
        }
    }
}

pub struct Prompt<'a> {
    pub text: &'a str,
    /// The files that the agent will attach to it without asking any hook.
    pub attachments: Vec<PathBuf>,
}
