//! What a call would do, whichever tool makes it. These are facts; the guards judge them.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::change::Change;

#[derive(Default)]
pub struct Effects {
    pub calls: Vec<Rc<Call>>,
    pub git_calls: Vec<GitCall>,
    pub exposures: Vec<Exposure>,
    pub changes: Vec<Change>,
    /// In the order in which they would happen on this machine.
    pub work: Vec<WorkStep>,
    /// Each variable that a command sets, or with `None` unsets.
    pub assignments: Vec<(String, Option<Rc<str>>)>,
    /// Text that would run but was not understood.
    pub unread: Vec<String>,
    /// The limit past which a command was not followed.
    pub exceeded: Option<String>,
}

/// A program that runs. A wrapper and the command that it wraps are two calls.
#[derive(Debug)]
pub struct Call {
    /// Without its folder.
    pub program: String,
    pub args: Vec<String>,
    pub cwd: Rc<Path>,
    /// In a container or on another host.
    pub remote: bool,
    /// Whether a pipe or a redirection gives it something to read.
    pub has_input: bool,
}

/// A git command, with its global options read and its alias resolved.
#[derive(Debug)]
pub struct GitCall {
    pub subcommand: String,
    pub args: Vec<String>,
    pub cwd: Rc<Path>,
    /// In a container or on another host.
    pub remote: bool,
    /// Config given for this call alone, by flag or by variable. Keys are in lower case.
    pub config: Vec<(String, String)>,
    /// The variables that steer hooks, as far as the command line exports them.
    pub variables: Vec<(&'static str, Rc<str>)>,
}

/// A step that saves or discards uncommitted work.
#[derive(Debug)]
pub struct WorkStep {
    pub cwd: Rc<Path>,
    pub action: WorkAction,
    /// As git reads them in `cwd`. None at all means the whole repository.
    pub pathspecs: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WorkAction {
    Stage(Reach),
    /// Commits what is staged.
    Commit,
    /// Commits, copies or moves the files as they are on disk.
    Save,
    Stash(Reach),
    /// Applies the stash at this position.
    Unstash(usize),
    /// Drops the stash at this position, or all of them.
    DropStash(Option<usize>),
    /// Git overwrites the files on disk with what is staged, or with a commit's.
    Restore,
    /// As `Restore`, and what is staged goes too.
    Reset,
    /// Removes a folder with all it holds.
    Remove,
    /// `git clean` removes it.
    Clean,
}

/// Which files a git command takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Tracked,
    UntrackedToo,
}

/// A secret that goes somewhere it should not.
#[derive(Debug)]
pub struct Exposure {
    pub source: Source,
    pub sink: Sink,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Variable(String),
    File(PathBuf),
    /// A secret file, taken with the rest of its folder.
    Swept(PathBuf),
    Environment,
    /// The output of this command.
    Command(String, Prints),
}

impl Source {
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::File(path) | Self::Swept(path) => Some(path),
            _ => None,
        }
    }

    /// Whether it is many secrets at once, which no request needs.
    pub fn is_bulk(&self) -> bool {
        !matches!(
            self,
            Self::Variable(_) | Self::Command(_, Prints::Value | Prints::VaultItem)
        )
    }

    /// Whether an ordinary file is where it usually goes: a copy of a tree, or a plan for another tool to check.
    pub fn may_be_saved(&self) -> bool {
        matches!(self, Self::Swept(_) | Self::Command(_, Prints::Plan))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prints {
    Value,
    /// Variables with their values, among other things.
    Variables,
    /// An entry of a password manager, which may not even be piped.
    VaultItem,
    /// A plan of changes to infrastructure, with the secrets of its state among them.
    Plan,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Sink {
    Output,
    /// A file that is not itself known as a secret one.
    File(PathBuf),
    /// Sent away by this program.
    Upload(String),
    /// Echoed by `set -x` or a verbose flag, which is named.
    Trace(String),
    /// A password manager's output, piped.
    Pipe,
    Staged,
}
