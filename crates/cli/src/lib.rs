//! The `hookward` command: arguments in, reports out.

mod commands;
mod examples;
mod git_hook;
mod outcome;
mod output;
mod usage;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use hookward_base::Environment;

use crate::commands::{docs, gitleaks, leaks, log, memory, pause, secrets, setup, shell};

pub use crate::git_hook::commit_scan;
use crate::outcome::{CommandResult, Outcome};
use crate::output::Output;

#[derive(Parser)]
#[command(
    version,
    about,
    after_help = "Exit status: 0 clean, 1 findings, 2 error."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Setup(setup::Command),
    #[command(flatten)]
    Secrets(secrets::Command),
    /// List the secrets that have already reached an agent, and scrub them from its records
    Leaks(leaks::Args),
    #[command(flatten)]
    Shell(shell::Command),
    #[command(flatten)]
    Memory(memory::Command),
    /// Check the project's documents
    #[command(subcommand)]
    Docs(docs::Command),
    /// Run gitleaks' own command line: git, dir, stdin, detect, protect
    Gitleaks,
    /// Show what the hooks stopped, and the noisiest rules
    Log(log::Args),
    /// Switch the guards and the memory gate off for a while
    Pause(pause::Args),
    /// End a pause now
    Resume,
}

/// The whole `main` of the `hookward` binary.
pub fn main() -> ExitCode {
    outcome::exit_on_panic("hookward");
    let (args, env) = (
        std::env::args_os().collect::<Vec<_>>(),
        Environment::current(),
    );
    let mut out = Output::stdout(&env);
    if let Some(args) = gitleaks::command_line(&args) {
        return gitleaks::main(args, &env, out);
    }
    let result = match parse(&args) {
        Ok(cli) => run(cli, &env, &mut out),
        Err(error) => {
            usage::print(&error, &args, |args| Cli::try_parse_from(args), &env);
            Ok(if error.use_stderr() {
                Outcome::Failed
            } else {
                Outcome::Clean
            })
        }
    };
    outcome::exit_code("hookward", result, out)
}

fn parse(args: &[std::ffi::OsString]) -> Result<Cli, clap::Error> {
    Cli::from_arg_matches(&examples::with_examples(Cli::command(), "").try_get_matches_from(args)?)
}

fn run(cli: Cli, env: &Environment, out: &mut Output) -> CommandResult {
    match cli.command {
        Some(Command::Setup(command)) => command.run(env, out),
        Some(Command::Secrets(command)) => command.run(env, out),
        Some(Command::Shell(command)) => command.run(env, out),
        Some(Command::Docs(command)) => command.run(env, out),
        Some(Command::Memory(command)) => command.run(env, out),
        Some(Command::Leaks(args)) => leaks::run(&args, env, out),
        Some(Command::Log(args)) => log::run(&args, env, out),
        Some(Command::Pause(args)) => pause::pause(&args, env, out),
        Some(Command::Resume) => pause::resume(env, out),
        // `gitleaks` is listed for the help; its arguments never come this way.
        Some(Command::Gitleaks) | None => {
            out.line(Cli::command().render_help().to_string().trim_end());
            Ok(Outcome::Clean)
        }
    }
}
