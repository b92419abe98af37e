//! The shell commands.

use hookward_core::Environment;

use crate::outcome::CommandResult;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub(crate) enum Command {}

impl Command {
    pub(crate) fn run(self, _env: &Environment, _out: &mut Output) -> CommandResult {
        match self {}
    }
}
