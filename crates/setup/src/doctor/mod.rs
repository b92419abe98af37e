//! `hookward doctor`: whether the user is protected right now, found out by trying.

mod agent;
mod canary;
mod git;
mod schema;

use std::path::{Path, PathBuf};

use hookward_core::paths::{project_root, repository_root};
use hookward_core::secrets::Policy;
use hookward_core::text::printable_path;
use hookward_core::{Config, Environment};
use serde::Serialize;

use self::canary::Canary;
use crate::edit::block;
use crate::git::hook_file::HookFiles;
use crate::git::{discover, retrofit};
use crate::places::{Places, real_path, text_of};
use crate::plan::{ManualStep, Record};
use crate::{RepositoryReport, SetupError, binaries};

const RUN_INSTALL: &str = "Run `hookward install`.";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Ok,
    /// Something is missing that stops nothing by itself.
    Warning,
    Problem,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Check {
    /// A stable name, such as `missing-binary`.
    pub id: &'static str,
    pub status: Status,
    pub message: String,
    pub fix: Vec<ManualStep>,
}

impl Check {
    fn ok(id: &'static str, message: impl Into<String>) -> Self {
        Self { id, status: Status::Ok, message: message.into(), fix: Vec::new() }
    }

    fn problem(id: &'static str, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { id, status: Status::Problem, message: message.into(), fix: vec![ManualStep::say(fix)] }
    }

    fn warning(id: &'static str, message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { status: Status::Warning, ..Self::problem(id, message, fix) }
    }
}

#[derive(Debug, Serialize)]
pub struct Diagnosis {
    pub protected: bool,
    pub checks: Vec<Check>,
    pub repositories: Vec<RepositoryReport>,
}

/// The installation being examined.
struct Patient<'a> {
    env: &'a Environment,
    places: Places,
    record: Record,
    bin_dir: PathBuf,
    hooks: HookFiles,
    canary: Canary<'a>,
}

impl<'a> Patient<'a> {
    fn new(env: &'a Environment) -> Result<Self, SetupError> {
        let places = Places::of(env)?;
        let record = Record::load(&places.record)?.unwrap_or_default();
        let bin_dir = record.bin_dir.clone().map_or_else(|| binaries::own_folder(env), Ok)?;
        let hooks = HookFiles::new(&places, &bin_dir)?;
        Ok(Self { env, places, record, bin_dir, hooks, canary: Canary::new(env)? })
    }
}

/// Examines the repositories under `folders`; without any, the current one and those that were retrofitted.
pub fn diagnose(env: &Environment, folders: &[PathBuf]) -> Result<Diagnosis, SetupError> {
    let patient = Patient::new(env)?;
    let mut found = match folders {
        [] => discover::search(&patient.record.roots()),
        named => discover::search(&discover::roots(env, named)?),
    };
    if folders.is_empty() {
        found.repositories.extend(repository_root(env.cwd()).map(real_path));
    }

    let mut checks = vec![doctrine(&patient.places.user_instructions)];
    checks.extend(agent::check(&patient));
    checks.extend(git::check(&patient)?);
    if folders.is_empty() && patient.record.searched.is_empty() && !patient.places.config_hooks.exists() {
        let fix = "Run `hookward retrofit DIR` on the folders that hold them.";
        checks.push(Check::warning("retrofit", "your existing repositories have not been retrofitted", fix));
    }
    let here = real_path(project_root(env.cwd()));
    for project in found.repositories.iter().filter(|project| **project != here) {
        checks.extend(agent::check_project(project));
    }
    for project in found.repositories.iter().chain([&here]) {
        checks.extend(config(env, project));
    }
    let checks = without_repeats(checks);

    let mut repositories = retrofit::inspect(env, &patient.hooks, &found)?;
    if checks.iter().any(git::is_scanner_failure) {
        repositories.iter_mut().for_each(RepositoryReport::mark_scanner_broken);
    }
    let protected = checks.iter().all(|check| check.status != Status::Problem)
        && repositories.iter().all(RepositoryReport::is_protected);
    Ok(Diagnosis { protected, checks, repositories })
}

/// The checks that end an installation, for the layers that it set up.
pub(crate) fn self_test(env: &Environment, agent: bool, git: bool) -> Vec<Check> {
    let checks = Patient::new(env).and_then(|patient| {
        let mut checks = if agent { agent::check(&patient) } else { Vec::new() };
        if git {
            checks.extend(git::check(&patient)?);
        }
        Ok(without_repeats(checks))
    });
    // The files are written by now, and the user must still hear which.
    checks.unwrap_or_else(|error| {
        let message = format!("the self-test could not run: {error}");
        vec![Check::problem("self-test", message, "Mend that, then run `hookward doctor`.")]
    })
}

fn doctrine(file: &Path) -> Check {
    match block::find(text_of(file).as_bytes()) {
        Ok(Some(_)) => Check::ok("doctrine", format!("{} has the rules about secrets", printable_path(file))),
        _ => Check::warning(
            "doctrine",
            format!("{} lacks the rules about secrets", printable_path(file)),
            RUN_INSTALL,
        ),
    }
}

fn config(env: &Environment, project: &Path) -> Vec<Check> {
    let config = Config::for_root(env, project);
    let problems = config.problems.iter().cloned().chain(Policy::new(&config).check());
    problems
        .map(|problem| Check::problem("config", problem.to_string(), "Correct or remove that line."))
        .collect()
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
