//! `hookward doctor`: whether the user is protected right now, found out by trying.

mod agent;
mod canary;
mod git;
mod schema;

use std::path::{Path, PathBuf};

use hookward_base::paths::{project_root, repository_root};
use hookward_base::text::printable_path;
use hookward_base::{Config, Environment};
use hookward_scan::Policy;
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
        let bin_dir = record
            .bin_dir
            .clone()
            .map_or_else(|| binaries::own_folder(env), Ok)?;
        let hooks = HookFiles::new(&places, &bin_dir)?;
        Ok(Self {
            env,
            places,
            record,
            bin_dir,
            hooks,
            canary: Canary::new(env)?,
        })
    }
}

/// Examines the repositories under `folders`; without any, the current one and those that were retrofitted.
pub fn diagnose(env: &Environment, folders: &[PathBuf]) -> Result<Diagnosis, SetupError> {
    let patient = Patient::new(env)?;
    let mut found = match folders {
        [] => discover::search(env, &patient.record.roots()),
        named => discover::search(env, &discover::roots(env, named)?),
    };
    if folders.is_empty() {
        found
            .repositories
            .extend(repository_root(env.cwd()).map(real_path));
    }

    let mut checks = vec![doctrine(&patient.places.user_instructions)];
    checks.extend(agent::check(&patient));
    checks.extend(git::check(&patient)?);
    if folders.is_empty()
        && patient.record.searched.is_empty()
        && !patient.places.config_hooks.exists()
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
    let here = real_path(project_root(env.cwd()));
    for project in found
        .repositories
        .iter()
        .filter(|project| **project != here)
    {
        checks.extend(agent::check_project(project));
    }
    for project in found.repositories.iter().chain([&here]) {
        checks.extend(config(env, project));
    }
    checks.extend(switched_off(&Config::for_root(env, &here)));
    let checks = without_repeats(checks);

    let mut repositories = retrofit::inspect(env, &patient.hooks, &found)?;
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
    let checks = Patient::new(env).and_then(|patient| {
        let mut checks = if agent {
            agent::check(&patient)
        } else {
            Vec::new()
        };
        if git {
            checks.extend(git::check(&patient)?);
        }
        // Installing again cannot write what this run could not.
        let steps = checks.iter_mut().flat_map(|check| &mut check.fix);
        for step in steps.filter(|step| has_manual_steps && step.instruction == RUN_INSTALL) {
            *step = ManualStep::say("See what is left for you to do, below.");
        }
        // A hook that is registered twice works, and the plugin may be installed next. Only doctor need insist.
        let can_wait = [agent::REGISTERED_TWICE, agent::PLUGIN_MISSING];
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

fn config(env: &Environment, project: &Path) -> Vec<Check> {
    let config = Config::for_root(env, project);
    let policy = Policy::new(&config);
    let problems = [
        hookward_policy::registry::unknown_guards(&config),
        hookward_memory::checks::config_problems(&config),
        policy.check(),
    ];
    let mut checks: Vec<_> = (problems.into_iter().flatten())
        .map(|problem| {
            Check::problem(
                "config",
                problem.to_string(),
                "Correct or remove that line.",
            )
        })
        .collect();
    let gitleaks_config = project.join(hookward_gitleaks::CONFIG_FILE);
    if checks.is_empty() && gitleaks_config.exists() && canary::is_all_allowed(&policy) {
        let message = format!(
            "{} allows every secret in every file",
            printable_path(&gitleaks_config)
        );
        checks.push(Check::problem(
            "config",
            message,
            "Narrow the entry of its allowlist that matches anything.",
        ));
    }
    checks
}

/// These are the user's choice, and easily forgotten.
fn switched_off(config: &Config) -> Option<Check> {
    let protect = &config.user.protect;
    let switches = [
        ("own_values", protect.own_values),
        ("reads", protect.reads),
        ("output", protect.output),
        ("overwrites", protect.overwrites),
        ("outbound", protect.outbound),
        ("prompts", protect.prompts),
        ("settings", protect.settings),
    ];
    let off: Vec<_> = switches
        .iter()
        .filter(|(_, is_on)| !is_on)
        .map(|(key, _)| format!("protect.{key}"))
        .collect();
    let message = format!(
        "{} switches off {}",
        printable_path(&config.user_file.path),
        off.join(", ")
    );
    (!off.is_empty()).then(|| {
        Check::warning(
            "switched-off",
            message,
            "If you no longer mean that, remove those lines.",
        )
    })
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
