//! The memory commands.

mod audit;

use std::path::PathBuf;

use hookward_core::Environment;

use crate::outcome::CommandResult;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Check the agent's memory and instruction files
    #[command(subcommand)]
    Memory(MemoryCommand),
}

#[derive(clap::Subcommand)]
pub(crate) enum MemoryCommand {
    /// Report stale, copied, contradictory and unsafe memory
    Audit(audit::Arguments),
}

/// Which memory a command works on, besides the current project's and the user's global files.
#[derive(clap::Args)]
struct Selection {
    /// Include every project that has auto memory
    #[arg(long)]
    all_projects: bool,
    /// Add a folder of notes (may be repeated)
    #[arg(long, value_name = "DIR")]
    memory_dir: Vec<PathBuf>,
}

impl Command {
    pub(crate) fn run(self, env: &Environment, out: &mut Output) -> CommandResult {
        match self {
            Self::Memory(MemoryCommand::Audit(arguments)) => audit::run(&arguments, env, out),
        }
    }
}
