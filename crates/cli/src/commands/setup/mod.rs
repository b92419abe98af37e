//! The setup commands.

pub(crate) mod report;

use std::path::PathBuf;

use clap::CommandFactory;
use clap::builder::{PossibleValue, PossibleValuesParser};
use hookward_agents::{AGENTS, CLAUDE};
use hookward_base::Environment;
use hookward_setup::{self as setup, Layer, Options, doctor};

use self::report::Report;
use crate::Cli;
use crate::outcome::{CommandResult, Outcome};
use crate::output::{Format, Output};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Set up each agent's rules and hooks, and the git hooks
    Install(Install),
    /// Add the git hooks to existing repositories
    Retrofit {
        /// Folders to search for repositories
        #[arg(value_name = "DIR", required = true)]
        folders: Vec<PathBuf>,
        /// Show the changes and write nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Test whether you are protected right now
    Doctor {
        /// Folders to search for repositories [default: this one and those retrofitted]
        #[arg(long, value_name = "DIR", num_args = 1..)]
        repos: Vec<PathBuf>,
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Remove everything that install and retrofit added
    Uninstall {
        /// Show the changes and write nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(clap::Args)]
pub(crate) struct Install {
    /// Show the changes and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Also retrofit the repositories under these folders
    #[arg(long, value_name = "DIR", num_args = 1..)]
    repos: Vec<PathBuf>,
    /// Leave these layers as they are
    #[arg(long, value_name = "LAYER", value_enum, value_delimiter = ',')]
    skip: Vec<LayerName>,
    /// Set up only these agents [default: Claude Code and each other that is found]
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = agent_names())]
    agent: Vec<String>,
    /// Whose settings get the agent hooks
    #[arg(long, value_enum, default_value = "user")]
    scope: Scope,
    /// Also add permission rules that deny reading .env and key files
    #[arg(long)]
    strict_env: bool,
    /// Copy the five binaries to this folder, and register the copies
    #[arg(long, value_name = "DIR", overrides_with = "bin_dir")]
    bin_dir: Option<PathBuf>,
}

fn agent_names() -> PossibleValuesParser {
    PossibleValuesParser::new(AGENTS.map(|agent| PossibleValue::new(agent.id).help(agent.name)))
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LayerName {
    /// The rules about secrets in each agent's instructions, such as the global CLAUDE.md
    Doctrine,
    /// The hooks in each agent's settings
    AgentHooks,
    /// The git template, the global ignore list and config hooks
    Git,
    /// Hooks in existing repositories
    Retrofit,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Scope {
    /// Your settings.json
    User,
    /// This project's .claude/settings.local.json
    Project,
    /// Only print the JSON for an administrator's managed settings
    Managed,
}

impl Command {
    pub(crate) fn run(self, env: &Environment, out: &mut Output) -> CommandResult {
        Ok(match self {
            Self::Install(install) => return install.run(env, out),
            Self::Retrofit { folders, dry_run } => {
                Report::new(env, out).installation(&setup::retrofit(env, &folders, dry_run)?)
            }
            Self::Uninstall { dry_run } => {
                Report::new(env, out).removal(&setup::uninstall(env, dry_run)?)
            }
            Self::Doctor { repos, format } => {
                let diagnosis = doctor::diagnose(env, &repos)?;
                match format {
                    Format::Text => Report::new(env, out).diagnosis(&diagnosis),
                    Format::Json => out.json(&diagnosis),
                }
                if diagnosis.protected {
                    Outcome::Clean
                } else {
                    Outcome::Findings
                }
            }
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "hookward", &mut script);
                out.bytes(&script);
                Outcome::Clean
            }
        })
    }
}

impl Install {
    fn run(self, env: &Environment, out: &mut Output) -> CommandResult {
        let Self {
            dry_run,
            repos,
            skip,
            agent,
            scope,
            strict_env,
            bin_dir,
        } = self;
        let agents: Vec<_> = AGENTS
            .into_iter()
            .filter(|known| agent.iter().any(|name| name == known.id))
            .collect();
        let scope = match scope {
            Scope::User => setup::Scope::User,
            Scope::Project => setup::Scope::Project,
            Scope::Managed => {
                if let Some(other) = agents.iter().find(|agent| ***agent != CLAUDE) {
                    return Err(setup::SetupError::OnlyForUser(other.name).into());
                }
                out.bytes(setup::managed_settings(env, bin_dir.as_deref(), strict_env)?.as_bytes());
                return Ok(Outcome::Clean);
            }
        };
        let skip = skip.into_iter().map(Layer::from).collect();
        let options = Options {
            dry_run,
            skip,
            scope,
            agents,
            strict_env,
            repos,
            bin_dir,
        };
        let outcome = Report::new(env, out).installation(&setup::install(env, &options)?);
        if !dry_run {
            out.line("\nTo see which secrets reached an agent before today, run `hookward leaks`. It changes nothing.");
        }
        Ok(outcome)
    }
}

impl From<LayerName> for Layer {
    fn from(name: LayerName) -> Self {
        match name {
            LayerName::Doctrine => Self::Doctrine,
            LayerName::AgentHooks => Self::AgentHooks,
            LayerName::Git => Self::Git,
            LayerName::Retrofit => Self::Retrofit,
        }
    }
}
