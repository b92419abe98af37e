//! `hookward doctor`: whether the user is protected right now, found out by trying.

mod agent;
mod canary;
mod config;
mod git;
mod module;
mod other_agents;
mod plugins;
mod schema;
mod settings;

use std::path::{Path, PathBuf};

use hookward_agents::CLAUDE;
use hookward_base::Environment;
use hookward_base::paths::{project_root, real_path, repository_root};
use hookward_base::text::printable_path;
use serde::Serialize;

use self::canary::Canary;
use self::settings::Settings;
use crate::edit::block;
use crate::git::hook_file::HookFiles;
use crate::git::{discover, retrofit};
use crate::other_agents::Target;
use crate::places::{Places, text_of};
use crate::plan::{ManualStep, Part, Record};
use crate::{RepositoryReport, SetupError, binaries};

const RUN_INSTALL: &str = "Run `hookward install`.";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Ok,
    /// Worth knowing, but it does not change the exit status.
    Warning,
    Problem,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Check {
    /// A stable name, such as `not-registered`.
    pub id: &'static str,
    pub status: Status,
    pub message: String,
    pub fix: Vec<ManualStep>,
}

impl Check {
    fn ok(id: &'static str, message: impl Into<String>) -> Self {
        Self {
            id,
            status: Status::Ok,
            message: message.into(),
            fix: Vec::new(),
        }
    }

    fn is_ok(&self) -> bool {
        self.status == Status::Ok
    }

    fn problem(id: &'static str, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            id,
            status: Status::Problem,
            message: message.into(),
            fix: vec![ManualStep::say(fix)],
        }
    }

    fn warning(id: &'static str, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self {
            status: Status::Warning,
            ..Self::problem(id, message, fix)
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Diagnosis {
    pub protected: bool,
    pub checks: Vec<Check>,
    pub repositories: Vec<RepositoryReport>,
}

/// What the checks look at.
struct Machine<'a> {
    env: &'a Environment,
    /// The project of the current folder.
    project: PathBuf,
    settings: Settings,
    places: Places,
    record: Record,
    bin_dir: PathBuf,
    hooks: HookFiles,
    canary: Canary<'a>,
}

impl<'a> Machine<'a> {
    fn new(env: &'a Environment) -> Result<Self, SetupError> {
        let places = Places::of(env)?;
        let record = Record::load(&places.record)?.unwrap_or_default();
        let bin_dir = record
            .bin_dir
            .clone()
            .map_or_else(|| binaries::own_folder(env), Ok)?;
        let hooks = HookFiles::new(&places, &bin_dir)?;
        let project = project_root(env.cwd()).to_owned();
        Ok(Self {
            env,
            settings: Settings::in_effect(&places, &project),
            project,
            places,
            record,
            bin_dir,
            hooks,
            canary: Canary::new(env)?,
        })
    }

    /// Whether only other agents have been set up.
    fn leaves_out_claude(&self) -> bool {
        let is_claudes = |part: &Part| matches!(part, Part::Settings { .. });
        Target::all(self.env)
            .iter()
            .any(|target| target.is_in(&self.record))
            && !self
                .record
                .files
                .iter()
                .any(|entry| is_claudes(&entry.part))
            && !agent::is_registered(self)
    }

    fn check_agents(&self) -> Vec<Check> {
        let mut checks = if self.leaves_out_claude() {
            Vec::from_iter(other_agents::not_set_up(self, &CLAUDE))
        } else {
            agent::check(self)
        };
        checks.extend(other_agents::check(self));
        checks
    }

    /// Whether the agent hooks were installed by a release that has the hooks module.
    fn is_up_to_date(&self) -> bool {
        !crate::agent::module::recorded_folders(&self.record).is_empty()
    }
}

/// Examines the repositories under `folders`; without any, the current one and those that were retrofitted.
pub fn diagnose(env: &Environment, folders: &[PathBuf]) -> Result<Diagnosis, SetupError> {
    let machine = Machine::new(env)?;
    let mut found = match folders {
        [] => discover::search(env, &machine.record.roots()),
        named => discover::search(env, &discover::roots(env, named)?),
    };
    if folders.is_empty() {
        found
            .repositories
            .extend(repository_root(env.cwd()).map(real_path));
    }

    let claudes_rules =
        (!machine.leaves_out_claude()).then(|| doctrine(&machine.places.user_instructions));
    let mut checks = Vec::from_iter(claudes_rules);
    checks.extend(machine.check_agents());
    checks.extend(git::check(&machine)?);
    if folders.is_empty()
        && machine.record.searched.is_empty()
        && !machine.places.config_hooks.exists()
    {
        let fix = "Run `hookward retrofit DIR` on the folders that hold them.";
        checks.push(Check::warning(
            "retrofit",
            "your existing repositories have not been retrofitted",
            fix,
        ));
    }
    checks.extend(found.unsearched.iter().map(|trouble| {
        Check::warning(
            "unsearched",
            trouble,
            "If it holds repositories of yours, make it readable.",
        )
    }));
    let here = real_path(&machine.project);
    for project in found
        .repositories
        .iter()
        .filter(|project| **project != here)
    {
        checks.extend(Settings::of_project(project).switches(false));
    }
    for project in found.repositories.iter().chain([&here]) {
        checks.extend(config::mistakes(env, project));
        checks.extend(proposals(env, project));
    }
    checks.extend(config::switched_off(&machine));
    checks.extend(paused(env));
    let checks = without_repeats(checks);

    let mut repositories = retrofit::inspect(env, &machine.hooks, &found)?;
    if checks.iter().any(git::is_scanner_failure) {
        repositories
            .iter_mut()
            .for_each(RepositoryReport::mark_scanner_broken);
    }
    let protected = checks.iter().all(|check| check.status != Status::Problem)
        && repositories.iter().all(RepositoryReport::is_protected);
    Ok(Diagnosis {
        protected,
        checks,
        repositories,
    })
}

/// The checks that end an installation, for the layers that it set up.
pub(crate) fn self_test(
    env: &Environment,
    agent: bool,
    git: bool,
    has_manual_steps: bool,
) -> Vec<Check> {
    let checks = Machine::new(env).and_then(|machine| {
        let mut checks = if agent {
            machine.check_agents()
        } else {
            Vec::new()
        };
        if git {
            checks.extend(git::check(&machine)?);
        }
        // Installing again cannot write what this run could not.
        let steps = checks.iter_mut().flat_map(|check| &mut check.fix);
        for step in steps.filter(|step| has_manual_steps && step.instruction == RUN_INSTALL) {
            *step = ManualStep::say("See what is left for you to do, below.");
        }
        // These do not make the install a failure: a hook that is registered twice works, and the plugin may be
        // installed or the hooks trusted next.
        let can_wait = [
            agent::REGISTERED_TWICE,
            agent::PLUGIN_MISSING,
            other_agents::UNTRUSTED,
        ];
        for check in checks
            .iter_mut()
            .filter(|check| can_wait.contains(&check.id))
        {
            check.status = Status::Warning;
        }
        Ok(without_repeats(checks))
    });
    // The files are written by now, and the user must still hear which.
    checks.unwrap_or_else(|error| {
        let message = format!("the self-test could not run: {error}");
        vec![Check::problem(
            "self-test",
            message,
            "Mend that, then run `hookward doctor`.",
        )]
    })
}

fn doctrine(file: &Path) -> Check {
    match block::find(text_of(file).as_bytes()) {
        Ok(Some(_)) => Check::ok(
            "doctrine",
            format!("{} has the rules about secrets", printable_path(file)),
        ),
        _ => Check::warning(
            "doctrine",
            format!("{} lacks the rules about secrets", printable_path(file)),
            RUN_INSTALL,
        ),
    }
}

fn proposals(env: &Environment, project: &Path) -> Option<Check> {
    let line = hookward_memory::reminder(hookward_memory::waiting_proposals(env, project))?;
    let fix = "Run that in the project. With --accept-all it writes them all.";
    Some(Check::warning(
        "proposals",
        format!("{}: {line}", printable_path(project)),
        fix,
    ))
}

fn paused(env: &Environment) -> Option<Check> {
    let left = hookward_base::pause::in_words(hookward_base::pause::remaining(env)?);
    let message = format!("the guards and the memory gate are paused for another {left}");
    Some(Check::problem("paused", message, "Run `hookward resume`."))
}

fn without_repeats(checks: Vec<Check>) -> Vec<Check> {
    let mut distinct = Vec::new();
    for check in checks {
        if !distinct.contains(&check) {
            distinct.push(check);
        }
    }
    distinct
}
