//! The memory commands.

mod audit;
mod backup;
mod cleanup;
pub(crate) mod findings;
mod parked;
mod recall;
mod review;
mod schedule;
pub(crate) mod shown;
mod tickets;
mod trend;
mod triage;

use std::path::PathBuf;

use hookward_base::Environment;
use hookward_memory::Notice;
use hookward_memory::lifecycle::{self, Error, Locations, Projects};
use hookward_memory::model::Workspace;

use crate::outcome::{CommandResult, Outcome};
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
    /// Give each note a verdict, and archive the duplicates and the stale
    Triage(triage::Arguments),
    /// List, close or export the tickets for notes that need a decision
    Parked(parked::Arguments),
    /// Retire the notes that a spec now covers, leaving a pointer
    Promote(cleanup::Options),
    /// Archive the notes that nobody has touched for a while
    BulkArchive(cleanup::BulkArguments),
    /// Hold the archive against today's specs: rewrite pointers, retire what is stale
    ReprocessArchive(cleanup::Options),
    /// Accept or reject proposed writes, and notes that went round the gate
    Review(review::Arguments),
    /// Search the notes and the archive
    Recall(recall::Arguments),
    /// Back up the memory and instruction files
    Backup(backup::BackupArguments),
    /// Undo the last change, or return to a backup
    Restore(backup::RestoreArguments),
    /// Audit this project daily and all projects monthly, with a systemd timer or a launchd agent
    Schedule(schedule::Arguments),
    /// Plot the audits of the last 90 days
    Trend(trend::Arguments),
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

impl Selection {
    fn chosen(&self) -> lifecycle::Selection {
        lifecycle::Selection {
            folders: self.memory_dir.clone(),
            all_projects: self.all_projects,
        }
    }

    fn projects<'a>(&self, env: &'a Environment) -> Result<Projects<'a>, Error> {
        Projects::select(env, &self.chosen())
    }

    fn locations(&self, env: &Environment) -> Result<Locations, Error> {
        let projects = self.projects(env)?;
        projects.locations(&projects.load()?)
    }
}

/// Says what limited the work. A file or a config that could not be read makes it a failure.
fn with_notices(has_findings: bool, workspaces: &[Workspace], out: &mut Output) -> Outcome {
    let notices = workspaces.iter().flat_map(|workspace| {
        let broken = workspace.config.problems.iter().map(Notice::from);
        broken.chain(workspace.notices())
    });
    findings::conclude(has_findings, &Vec::from_iter(notices), out)
}

impl Command {
    pub(crate) fn run(self, env: &Environment, out: &mut Output) -> CommandResult {
        match self {
            Self::Memory(MemoryCommand::Audit(arguments)) => audit::run(&arguments, env, out),
            Self::Memory(MemoryCommand::Triage(arguments)) => triage::run(&arguments, env, out),
            Self::Memory(MemoryCommand::Parked(arguments)) => parked::run(&arguments, env, out),
            Self::Memory(MemoryCommand::Promote(arguments)) => {
                cleanup::run_promote(&arguments, env, out)
            }
            Self::Memory(MemoryCommand::BulkArchive(arguments)) => {
                cleanup::run_bulk(&arguments, env, out)
            }
            Self::Memory(MemoryCommand::ReprocessArchive(arguments)) => {
                cleanup::run_reprocess(&arguments, env, out)
            }
            Self::Memory(MemoryCommand::Review(arguments)) => review::run(&arguments, env, out),
            Self::Memory(MemoryCommand::Recall(arguments)) => recall::run(&arguments, env, out),
            Self::Memory(MemoryCommand::Backup(arguments)) => {
                backup::run_backup(&arguments, env, out)
            }
            Self::Memory(MemoryCommand::Restore(arguments)) => {
                backup::run_restore(&arguments, env, out)
            }
            Self::Memory(MemoryCommand::Schedule(arguments)) => schedule::run(&arguments, env, out),
            Self::Memory(MemoryCommand::Trend(arguments)) => trend::run(&arguments, env, out),
        }
    }
}
