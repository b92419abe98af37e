//! What a command line would do: the programs it runs, the files it changes and where its secrets go.
//!
//! The model is built by walking the syntax tree as a shell would, with every branch taken and nothing run.
//! It records facts; the guards judge them.

pub(crate) mod disk;
mod expand;
pub(crate) mod line;
mod redirects;
pub(crate) mod secret;
mod shell;
mod streams;
pub(crate) mod tree;
pub(crate) mod value;
mod variables;
mod walk;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use hookward_base::{Config, Environment};
use hookward_core::Scanner;

pub(crate) use shell::Shell;

use crate::syntax::Limit;
use secret::{Secrets, Source};

/// Everything outside the command that a verdict depends on.
pub(crate) struct Context<'a> {
    pub env: &'a Environment,
    pub config: &'a Config,
    pub scanner: &'a Scanner,
    pub cwd: &'a Path,
}

impl Context<'_> {
    /// `path` as the user would type it.
    pub(crate) fn shown(&self, path: &Path) -> String {
        let in_home = || Some(Path::new("~").join(path.strip_prefix(self.env.home().ok()?).ok()?));
        let near = path.strip_prefix(self.cwd).ok().map(|rest| {
            if rest == Path::new("") {
                Path::new(".")
            } else {
                rest
            }
        });
        near.map(Path::to_owned)
            .or_else(in_home)
            .as_deref()
            .unwrap_or(path)
            .to_string_lossy()
            .into_owned()
    }
}

#[derive(Default)]
pub(crate) struct Model {
    pub calls: Vec<Rc<Call>>,
    pub git_calls: Vec<GitCall>,
    pub exposures: Vec<Exposure>,
    pub changes: Vec<Change>,
    /// Each variable that the command sets, or with `None` unsets.
    pub assignments: Vec<(String, Option<Rc<str>>)>,
    /// Text that would run but was not understood.
    pub unread: Vec<String>,
    pub exceeded: Option<Limit>,
    pub secrets: Secrets,
}

impl Model {
    pub(crate) fn of(command: &str, context: &Context) -> Self {
        Shell::run_command_line(command, context)
    }
}

/// A program that runs. A wrapper and the command that it wraps are two calls.
#[derive(Debug)]
pub(crate) struct Call {
    /// Without its folder.
    pub program: String,
    pub args: Vec<String>,
    pub cwd: Rc<Path>,
    /// In a container or on another host.
    pub remote: bool,
}

/// A git command, with its global options read and its alias resolved.
#[derive(Debug)]
pub(crate) struct GitCall {
    pub subcommand: String,
    pub args: Vec<String>,
    pub cwd: Rc<Path>,
    /// Config given for this call alone, by flag or by variable. Keys are in lower case.
    pub config: Vec<(String, String)>,
    /// The variables that steer hooks, as far as the command line exports them.
    pub variables: Vec<(&'static str, Rc<str>)>,
}

#[derive(Debug)]
pub(crate) struct Exposure {
    pub source: Source,
    pub sink: Sink,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Sink {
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

#[derive(Debug)]
pub(crate) struct Change {
    pub path: PathBuf,
    /// Where it really lands, if symlinks make that elsewhere.
    pub behind_links: Option<PathBuf>,
    pub action: Action,
    /// The start of what is written, as far as it is known.
    pub content: String,
    /// False in a branch that the files on disk rule out, as in `[ -f a ] || cp b a`.
    pub reachable: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Action {
    Replace,
    Append,
    /// In place, keeping the rest.
    Edit,
    Remove,
    /// Removes a folder with all it holds, or a file.
    RemoveTree,
    MoveTo(PathBuf),
    MoveFrom(PathBuf),
    /// The path becomes a link.
    Link,
    /// Another path becomes a link to this one.
    LinkTarget,
    /// Takes away the permission to run it.
    Disable,
    /// Takes away the permission to read it.
    Hide,
    /// git puts back a committed version.
    Restore,
    /// A copy under the same name, where nothing loads or obeys it.
    BackUp,
}

impl Action {
    pub(crate) fn verb(&self) -> &'static str {
        match self {
            Self::Replace | Self::MoveFrom(_) => "overwrites",
            Self::Append => "appends to",
            Self::Edit => "edits",
            Self::Remove | Self::RemoveTree => "removes",
            Self::MoveTo(_) => "moves",
            Self::Link => "puts a link in place of",
            Self::LinkTarget => "links to",
            Self::Disable | Self::Hide => "takes permissions from",
            Self::Restore => "restores",
            Self::BackUp => "makes a copy at",
        }
    }

    /// Whether it goes through a symlink to the file behind it.
    fn follows_links(&self) -> bool {
        matches!(
            self,
            Self::Replace | Self::Append | Self::Edit | Self::Disable | Self::Hide
        )
    }

    /// Whether it takes away a folder's content along with the folder.
    pub(crate) fn takes_tree(&self) -> bool {
        matches!(self, Self::RemoveTree | Self::MoveTo(_))
    }
}
