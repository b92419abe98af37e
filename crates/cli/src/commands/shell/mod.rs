//! The shell commands.

mod explain;

use hookward_base::Environment;

use crate::outcome::CommandResult;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Show what bash-guard makes of a command, without running it
    Explain(explain::Args),
}

impl Command {
    pub(crate) fn run(self, env: &Environment, out: &mut Output) -> CommandResult {
        match self {
            Self::Explain(args) => explain::run(&args, env, out),
        }
    }
}
