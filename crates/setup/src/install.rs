//! `hookward install` and `hookward retrofit`: the layers, put together in one plan.

use std::path::{Path, PathBuf};

use hookward_agents::{AGENTS, Agent, CLAUDE};
use hookward_base::Environment;
use hookward_base::text::printable_path;

use crate::agent::{self, Scope, Wanted};
use crate::doctor::{self, Check};
use crate::error::AtPath;
use crate::git::hook_file::HookFiles;
use crate::git::{self, discover};
use crate::places::utf8;
use crate::plan::{Applied, Plan};
use crate::{RepositoryReport, SetupError, binaries, doctrine, other_agents};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layer {
    Doctrine,
    AgentHooks,
    Git,
    Retrofit,
}

pub struct Options {
    pub dry_run: bool,
    pub skip: Vec<Layer>,
    pub scope: Scope,
    /// Empty for Claude Code and each other agent that is found.
    pub agents: Vec<&'static Agent>,
    pub strict_env: bool,
    /// Folders to search for repositories.
    pub repos: Vec<PathBuf>,
    /// Where to copy the binaries. Without it they are used where they are.
    pub bin_dir: Option<PathBuf>,
}

pub struct Installation {
    pub applied: Applied,
    /// `None` when no folder was searched.
    pub repositories: Option<Vec<RepositoryReport>>,
    pub self_test: Vec<Check>,
}

/// Nothing is written unless the whole plan can be made.
pub fn install(env: &Environment, options: &Options) -> Result<Installation, SetupError> {
    let wants = |layer| !options.skip.contains(&layer);
    let roots = discover::roots(env, &options.repos)?;
    let agents = chosen_agents(env, options)?;
    let mut plan = Plan::begin(env, options.dry_run)?;

    let own_folder = binaries::own_folder(env)?;
    let bin_dir = chosen_bin_dir(env, options.bin_dir.as_deref())?;
    let hooks = HookFiles::new(&plan.places, &bin_dir)?;
    binaries::copy(&mut plan, &own_folder, &bin_dir)?;
    let mut path = std::env::split_paths(env.var("PATH").unwrap_or_default());
    if bin_dir != own_folder
        && !path.any(|folder| folder == bin_dir)
        && !bin_dir.starts_with(&plan.places.data)
    {
        plan.note(format!(
            "Add {} to PATH to run `hookward` by name.",
            printable_path(&bin_dir)
        ));
    }
    let mut bin_dirs = vec![bin_dir.clone()];
    bin_dirs.extend(plan.record.bin_dir.replace(bin_dir.clone()));

    if wants(Layer::Doctrine) {
        doctrine::plan(&mut plan, &agents)?;
    }
    if wants(Layer::AgentHooks) {
        other_agents::plan(&mut plan, &agents, &bin_dirs)?;
    }
    if wants(Layer::AgentHooks) && !agents.contains(&&CLAUDE) {
        agent::follow_binaries(&mut plan, &bin_dirs)?;
    } else if wants(Layer::AgentHooks) {
        agent::plan(
            &mut plan,
            options.scope,
            Wanted::new(&bin_dir, options.strict_env),
            &bin_dirs,
        )?;
    }
    let plans_config_hooks = wants(Layer::Git) && git::global::plan(&mut plan, &hooks)?;
    if wants(Layer::Retrofit) {
        hooks.refresh(&mut plan)?;
    }
    let mut repositories = None;
    if wants(Layer::Retrofit) && !roots.is_empty() {
        repositories = Some(git::retrofit::plan(
            &mut plan,
            &hooks,
            &roots,
            plans_config_hooks,
        )?);
    } else if wants(Layer::Retrofit) && !plans_config_hooks && plan.record.searched.is_empty() {
        plan.note("Existing repositories are not covered yet: run `hookward retrofit DIR` on the folders that hold them.");
    }

    let applied = plan.install()?;
    let self_test = match options.dry_run {
        true => Vec::new(),
        false => doctor::self_test(
            env,
            wants(Layer::AgentHooks),
            wants(Layer::Git),
            !applied.manual.is_empty(),
        ),
    };
    correct_table(
        env,
        &hooks,
        &roots,
        Installation {
            applied,
            repositories,
            self_test,
        },
    )
}

pub fn retrofit(
    env: &Environment,
    folders: &[PathBuf],
    dry_run: bool,
) -> Result<Installation, SetupError> {
    let roots = discover::roots(env, folders)?;
    let mut plan = Plan::begin(env, dry_run)?;
    let bin_dir = binaries::installed_folder(&plan)?;
    let hooks = HookFiles::new(&plan.places, &bin_dir)?;
    plan.record.bin_dir = Some(bin_dir);
    let repositories = Some(git::retrofit::plan(&mut plan, &hooks, &roots, false)?);
    correct_table(
        env,
        &hooks,
        &roots,
        Installation {
            applied: plan.install()?,
            repositories,
            self_test: Vec::new(),
        },
    )
}

/// The JSON for an administrator's managed settings, naming the binaries in `bin_dir` or else beside this one.
pub fn managed_settings(
    env: &Environment,
    bin_dir: Option<&Path>,
    strict_env: bool,
) -> Result<String, SetupError> {
    let bin_dir = chosen_bin_dir(env, bin_dir)?;
    Wanted::new(&bin_dir, strict_env).alone().at(&bin_dir)
}

/// Only Claude Code can be set up for one project.
fn chosen_agents(env: &Environment, options: &Options) -> Result<Vec<&'static Agent>, SetupError> {
    let fits_scope = |agent: &Agent| options.scope == Scope::User || *agent == CLAUDE;
    if let Some(agent) = options.agents.iter().find(|agent| !fits_scope(agent)) {
        return Err(SetupError::OnlyForUser(agent.name));
    }
    let is_chosen = |agent: &&Agent| match options.agents[..] {
        [] => **agent == CLAUDE || (fits_scope(agent) && other_agents::is_found(agent, env)),
        _ => options.agents.contains(agent),
    };
    Ok(AGENTS.into_iter().filter(is_chosen).collect())
}

fn chosen_bin_dir(env: &Environment, named: Option<&Path>) -> Result<PathBuf, SetupError> {
    let folder = named.map_or_else(
        || binaries::lasting_folder(env),
        |named| Ok(env.resolve(named, env.cwd())),
    )?;
    utf8(&folder)?;
    Ok(folder)
}

/// The table of repositories assumes that every write works. If one failed, it is made again from what is on disk.
fn correct_table(
    env: &Environment,
    hooks: &HookFiles,
    roots: &[PathBuf],
    mut done: Installation,
) -> Result<Installation, SetupError> {
    if done.repositories.is_some() && !done.applied.dry_run && !done.applied.manual.is_empty() {
        done.repositories = Some(git::retrofit::inspect(
            env,
            hooks,
            &discover::search(env, roots),
        )?);
    }
    Ok(done)
}
