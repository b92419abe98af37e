//! Our hooks and rules in the agents other than Claude Code. What each one needs is data in the agents crate.

pub(crate) mod hook_list;
pub(crate) mod script;

use std::path::{Path, PathBuf};

use hookward_agents::registration::{Form, Registration};
use hookward_agents::{AGENTS, Agent};
use hookward_base::Environment;
use hookward_base::paths::real_path;
use hookward_base::process::on_path;

use crate::SetupError;
use crate::places::text_of;
use crate::plan::{ManualStep, Plan, Record};

/// One agent on this machine.
pub(crate) struct Target {
    pub(crate) agent: &'static Agent,
    pub(crate) registration: &'static Registration,
    pub(crate) folder: PathBuf,
    /// The file that makes it run our hooks.
    pub(crate) file: PathBuf,
}

impl Target {
    pub(crate) fn all(env: &Environment) -> Vec<Self> {
        let target = |agent: &'static Agent| {
            let (registration, folder) = (agent.registration.as_ref()?, agent.folder(env).ok()?);
            Some(Self {
                agent,
                registration,
                file: folder.join(registration.file),
                folder,
            })
        };
        AGENTS.into_iter().filter_map(target).collect()
    }

    /// Whether an earlier run wrote its hooks.
    pub(crate) fn is_in(&self, record: &Record) -> bool {
        record
            .entry(&self.file)
            .or(record.entry(&real_path(&self.file)))
            .is_some()
    }

    /// Whether its file has anything of ours.
    pub(crate) fn has_hooks(&self, bin_dirs: &[PathBuf]) -> bool {
        match &self.registration.form {
            Form::List(list) => hook_list::read(self)
                .is_ok_and(|it| !hook_list::ours(it.value(), list, bin_dirs).is_empty()),
            Form::Script(source) => script::folder_in(&text_of(&self.file), source).is_some(),
        }
    }

    /// The file of the user's instructions that it loads, or would once that is created.
    ///
    /// `claudes` is Claude Code's, if that exists or is about to. Creating another would displace it.
    pub(crate) fn instructions(&self, claudes: Option<&Path>) -> Option<PathBuf> {
        let names = self
            .agent
            .places
            .user_instructions
            .iter()
            .filter(|name| !name.ends_with('/'));
        let mut files = names.map(|name| self.folder.join(name));
        let borrowed = claudes.filter(|_| self.registration.borrows_instructions);
        // An empty file is passed over, until our rules in it would hide the next one.
        let has_text = |file: &PathBuf| !crate::places::text_of(file).trim().is_empty();
        let existing = files
            .clone()
            .find(has_text)
            .or_else(|| files.clone().next_back().filter(|file| file.exists()));
        existing
            .or(borrowed.map(Path::to_owned))
            .or(files.next_back())
    }
}

/// Whether the user has the agent: its folder is there, or its program is on `PATH`.
pub(crate) fn is_found(agent: &Agent, env: &Environment) -> bool {
    agent.folder(env).is_ok_and(|folder| folder.is_dir())
        || agent
            .program
            .names
            .iter()
            .any(|name| on_path(env, name).is_some())
}

/// `bin_dirs` are the folders whose binaries are known to be ours. The first is the one to use.
///
/// An agent that was not chosen but has our hooks must follow the binaries too, or its calls would be blocked.
pub(crate) fn plan(
    plan: &mut Plan,
    chosen: &[&Agent],
    bin_dirs: &[PathBuf],
) -> Result<(), SetupError> {
    for target in Target::all(plan.env) {
        if !chosen.contains(&target.agent) && !target.has_hooks(bin_dirs) {
            continue;
        }
        let planned = match &target.registration.form {
            Form::List(list) => hook_list::put(plan, &target, list, bin_dirs),
            Form::Script(source) => script::put(plan, &target, source, &bin_dirs[0]),
        };
        leave_if_unusable(plan, target.agent, planned)?;
    }
    Ok(())
}

/// One agent's broken file must not leave the other agents unguarded.
pub(crate) fn leave_if_unusable(
    plan: &mut Plan,
    agent: &Agent,
    planned: Result<(), SetupError>,
) -> Result<(), SetupError> {
    match planned {
        Err(error @ (SetupError::Malformed { .. } | SetupError::Io { .. })) => {
            plan.leave_to_user(ManualStep::say(format!(
                "{} is not fully set up. {error}.",
                agent.name
            )));
            Ok(())
        }
        other => other,
    }
}
