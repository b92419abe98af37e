//! What a command line would do: the programs it runs, the files it changes and where its secrets go.
//!
//! The model is built by walking the syntax tree as a shell would, with every branch taken and nothing run.
//! It records facts; the guards judge them.

pub mod disk;
mod expand;
pub(crate) mod line;
mod redirects;
pub(crate) mod secret;
mod secret_files;
mod shell;
mod streams;
pub(crate) mod tree;
pub mod value;
mod variables;
mod walk;

use std::path::Path;

pub(crate) use hookward_agents::Action;
pub(crate) use hookward_agents::effect::{Call, GitCall, Sink};
use hookward_agents::effect::{Effects, Source};
use hookward_base::paths::with_tilde;
use hookward_base::{Config, Environment};
use hookward_core::Scanner;

use secret::Secrets;
pub(crate) use shell::{Programs, Shell};

/// Everything outside the command that a verdict depends on.
pub struct Context<'a> {
    pub env: &'a Environment,
    pub config: &'a Config,
    pub scanner: &'a Scanner,
    pub cwd: &'a Path,
}

impl Context<'_> {
    /// `path` as the user would type it.
    pub fn shown(&self, path: &Path) -> String {
        let shown = match path.strip_prefix(self.cwd) {
            Ok(rest) if rest == Path::new("") => ".".into(),
            Ok(rest) => rest.to_owned(),
            Err(_) => with_tilde(path, self.env.home().ok()),
        };
        shown.to_string_lossy().into_owned()
    }

    pub fn describe(&self, source: &Source) -> String {
        match source {
            Source::Variable(name) => format!("the value of ${name}"),
            Source::File(path) | Source::Swept(path) => {
                format!("the secrets in {}", self.shown(path))
            }
            Source::Environment => "the secrets in the environment".to_owned(),
            Source::Command(name, _) => format!("the secret output of `{name}`"),
        }
    }
}

/// What a command was read to do.
#[derive(Default)]
pub struct Reading {
    /// Its words hold the reserved characters of [`value`].
    pub effects: Effects,
    secrets: Secrets,
}

impl Reading {
    /// `text` with words in the place of each reserved character.
    pub fn spelled_out(&self, text: &str, context: &Context) -> String {
        let spelled = |character| match (character, self.secrets.source(character)) {
            (_, Some(source)) => format!("<{}>", context.describe(source)),
            (value::UNKNOWN, _) => "<?>".to_owned(),
            (value::GIT_DIFF, _) => String::new(),
            (value::ITEM_GAP, _) => " ".to_owned(),
            _ => character.to_string(),
        };
        text.chars().map(spelled).collect()
    }
}
