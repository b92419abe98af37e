//! All that hookward knows about one agent. Each file in `clients` fills this in.

use std::path::{Path, PathBuf};

use hookward_base::{Environment, NoHome};

use crate::history::History;
use crate::protocol::Protocol;
use crate::registration::Registration;

pub struct Agent {
    /// As `hookward install --agent` takes it.
    pub id: &'static str,
    pub name: &'static str,
    pub abilities: Abilities,
    pub program: Program,
    pub places: Places,
    /// `None` for Claude Code, which gets the plugin's hooks.
    pub registration: Option<Registration>,
    /// `None` for Claude Code, whose many records have files of their own in `places`.
    pub(crate) history: Option<History>,
    pub(crate) protocol: &'static dyn Protocol,
}

/// What an agent does for a hook. Where it does not, hookward takes the safe way round.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Abilities {
    /// Puts a hook's question to the person.
    pub asks: bool,
    /// Lets a hook replace what a read or a command gives the model.
    pub replaces_output: bool,
    /// Leaves git's hook files on in its shell.
    pub runs_git_hooks: bool,
}

/// The agent as a command.
pub struct Program {
    pub names: &'static [&'static str],
    /// The variable that it sets for the commands that it runs.
    pub child_marker: &'static str,
    /// Arguments that start it without the user's hooks, or that grant trust in the user's place.
    /// Each is a flag, words that follow one another, the start of a slash command, or a setting's name anywhere
    /// in an argument.
    pub hooks_off: &'static [&'static str],
}

/// Paths in the lists are the ends of paths, in any folder. One that ends in `/` covers all below it, and `*`
/// stands for one whole name.
pub struct Places {
    /// The user's folder, below the home.
    pub folder: &'static str,
    /// The variable that moves that folder, and the way from its value to the folder.
    pub moved_by: Option<(&'static str, &'static str)>,
    pub settings: Settings,
    /// What lists hooks, or is run as one.
    pub hooks: &'static [&'static str],
    pub project_instructions: &'static [&'static str],
    /// Relative to the user's folder. Of the files, it loads the first that exists.
    pub user_instructions: &'static [&'static str],
    /// Where it keeps what it has learnt, unless that is Claude Code's kind of notes.
    pub memories: &'static [&'static str],
}

pub struct Settings {
    pub files: &'static [&'static str],
    pub syntax: Syntax,
    /// The keys that decide whether hooks run and with what environment, with `.` between levels.
    pub guarded_keys: &'static [&'static str],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    Json,
    JsonWithComments,
    /// With trailing commas too.
    LooseJson,
    Toml,
}

impl Agent {
    /// The folder of the user's own settings.
    pub fn folder(&self, env: &Environment) -> Result<PathBuf, NoHome> {
        match self.moved_folder(env) {
            Some(folder) => Ok(folder),
            None => Ok(env.home()?.join(self.places.folder)),
        }
    }

    pub(crate) fn moved_folder(&self, env: &Environment) -> Option<PathBuf> {
        let (variable, way) = self.places.moved_by?;
        Some(env.resolve(&Path::new(env.var(variable)?).join(way), env.cwd()))
    }
}

impl Program {
    pub fn is_started_without_hooks(&self, args: &[String]) -> bool {
        let words = || args.iter().flat_map(|arg| arg.split('='));
        let is_given = |sign: &&str| match sign.split_once(' ') {
            _ if sign.starts_with('/') => words().any(|word| word.trim_start().starts_with(sign)),
            Some(pair) => words().zip(words().skip(1)).any(|found| found == pair),
            None if sign.starts_with('-') => words().any(|word| word == *sign),
            None => args.iter().any(|arg| arg.contains(sign)),
        };
        self.hooks_off.iter().any(is_given)
    }
}

impl PartialEq for Agent {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Agent {}

impl std::fmt::Debug for Agent {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.id)
    }
}
