//! The commands about secrets.

mod allow;
mod env_file;
mod exports;
pub(crate) mod findings;
mod passed;
pub(crate) mod progress;
mod redact;
mod rules;
mod scan;

use hookward_base::Environment;

use crate::outcome::CommandResult;
use crate::output::Output;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Look for secrets in files, folders, standard input, what is staged or history
    Scan(scan::Args),
    /// Copy standard input to standard output with its secrets replaced
    Redact,
    /// Record in .hookward.toml that a finding is no secret
    Allow(allow::Args),
    /// Show an env file without its secrets, or set a variable in one
    #[command(subcommand)]
    Env(env_file::Command),
    /// List the secret rules, or describe one
    Rules(rules::Args),
}

impl Command {
    pub(crate) fn run(self, env: &Environment, out: &mut Output) -> CommandResult {
        match self {
            Self::Scan(args) => scan::run(args, env, out),
            Self::Env(command) => command.run(env, out),
            Self::Redact => redact::run(env),
            Self::Allow(args) => allow::run(&args, env, out),
            Self::Rules(args) => rules::run(&args, env, out),
        }
    }
}
