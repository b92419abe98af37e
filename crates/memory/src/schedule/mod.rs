//! What the timer runs. It fires daily; which audits are due is decided here, from when each last ran.

pub(crate) mod notice;

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use hookward_base::files::{create_private_dir, is_absent, open_record};
use hookward_base::text::printable_path;
use hookward_base::{Config, Environment, NoHome};
use serde::{Deserialize, Serialize};

use crate::audit::{self, Layers, Request, current_project};
use crate::checks::Report;
use crate::finding::Finding;
use crate::lifecycle::store::{DAY, load, name_for, save, seconds};
use crate::lifecycle::{self, Selection};
use crate::rules::Severity;

const VERSION: u32 = 1;
/// A timer fires at about the same hour, not to the second, so a run this much early is on time.
const SLACK: i64 = DAY / 2;
/// A finding that comes and goes, such as a server that is sometimes down, is news once in this time.
const NEWS_AGAIN_AFTER: i64 = 90 * DAY;

#[derive(Debug, thiserror::Error)]
pub enum ScheduleError {
    #[error(transparent)]
    NoHome(#[from] NoHome),
    #[error(transparent)]
    Audit(#[from] lifecycle::Error),
    #[error("{}: {}", printable_path(.0), .1)]
    State(PathBuf, io::Error),
}

/// When each audit last finished, in seconds since 1970.
#[derive(Debug, Default, Clone, Copy, Serialize, Deserialize)]
pub struct LastRuns {
    pub daily: Option<i64>,
    pub model: Option<i64>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct State {
    version: u32,
    pub projects: BTreeMap<PathBuf, LastRuns>,
    pub all_projects: Option<i64>,
    /// When each serious finding was last met, by its digest.
    known: BTreeMap<String, i64>,
}

/// One audit that was due.
pub struct Done {
    /// `None` for all projects.
    pub project: Option<PathBuf>,
    pub layers: Layers,
    pub report: Report,
    pub new: usize,
}

impl State {
    pub fn load(env: &Environment) -> Result<Self, ScheduleError> {
        let path = state_file(env)?;
        let cause = match load::<Self>(&path) {
            Ok(state) if state.version == VERSION => return Ok(state),
            Err(error) if is_absent(&error) => {
                return Ok(Self {
                    version: VERSION,
                    ..Self::default()
                });
            }
            Ok(state) => format!(
                "it has version {}, and this hookward reads {VERSION}",
                state.version
            ),
            Err(error) => error.to_string(),
        };
        Err(ScheduleError::State(
            path,
            io::Error::other(format!("{cause}; delete it and schedule again")),
        ))
    }

    fn save(&self, env: &Environment) -> Result<(), ScheduleError> {
        let path = state_file(env)?;
        save(&path, self).map_err(|error| ScheduleError::State(path, error))
    }

    /// Runs one audit, and leaves word of what is new in it for the next session.
    fn audit(
        &mut self,
        env: &Environment,
        project: Option<&Path>,
        layers: Layers,
    ) -> Result<Done, ScheduleError> {
        let selection = Selection {
            all_projects: project.is_none(),
            ..Selection::default()
        };
        let there = env
            .clone()
            .with_cwd(project.map_or_else(|| env.home(), Ok)?);
        let report = audit::run(
            &there,
            &Request {
                selection,
                layers,
                ..Request::default()
            },
        )?
        .audit;
        let serious = report
            .findings
            .iter()
            .filter(|it| it.severity != Severity::Minor)
            .map(identity);
        let errors = report
            .notices
            .iter()
            .filter(|it| it.is_error)
            .map(|it| name_for(&[&it.message]));
        let mut is_new = |id: &String| self.known.insert(id.clone(), seconds(env)).is_none();
        let (new, has_failed) = (
            serious.filter(&mut is_new).count(),
            errors.filter(&mut is_new).count() > 0,
        );
        if new > 0 || has_failed {
            let path = notice::file(env)?;
            let news = notice::News {
                project: project.map(Path::to_owned),
                layers,
                new,
                has_failed,
            };
            notice::leave(&path, news).map_err(|error| ScheduleError::State(path, error))?;
        }
        Ok(Done {
            project: project.map(Path::to_owned),
            layers,
            report,
            new,
        })
    }
}

/// Adds the current project to those that are audited daily.
pub fn enrol(env: &Environment) -> Result<(), ScheduleError> {
    let _lock = lock(env, true)?;
    let mut state = State::load(env)?;
    state.projects.entry(current_project(env)).or_default();
    state.save(env)
}

/// Leaves word for the next session that `count` secrets have newly leaked, and returns that line.
pub fn tell_of_leaks(env: &Environment, count: usize) -> Result<String, ScheduleError> {
    let path = notice::file(env)?;
    notice::leave_leaks(&path, count).map_err(|error| ScheduleError::State(path, error))
}

/// The whole days since a last run.
pub fn days_since(last: Option<i64>, env: &Environment) -> Option<usize> {
    last.map(|last| usize::try_from(seconds(env).saturating_sub(last) / DAY).unwrap_or_default())
}

/// Forgets the projects, the runs and any notice that is waiting.
pub fn forget(env: &Environment) -> Result<(), ScheduleError> {
    for path in [
        state_file(env)?,
        notice::file(env)?,
        env.state_dir()?.join("schedule.lock"),
    ] {
        match std::fs::remove_file(&path) {
            Err(error) if !is_absent(&error) => return Err(ScheduleError::State(path, error)),
            _ => {}
        }
    }
    Ok(())
}

/// Runs whatever is due, which is nothing if another process is at it.
pub fn run_due(env: &Environment) -> Result<Vec<Done>, ScheduleError> {
    let Some(_lock) = lock(env, false)? else {
        return Ok(Vec::new());
    };
    let (mut state, now, mut done) = (State::load(env)?, seconds(env), Vec::new());
    state
        .known
        .retain(|_, met| now.saturating_sub(*met) < NEWS_AGAIN_AFTER);
    for (project, mut last) in state.projects.clone() {
        if !is_due(last.daily, 1, now) {
            continue;
        }
        // A project that is missing today may be on a disk that is mounted tomorrow.
        if let Err(error) = project.read_dir() {
            if error.kind() == io::ErrorKind::PermissionDenied {
                let path = notice::file(env)?;
                notice::leave_refusal(&path, project)
                    .map_err(|error| ScheduleError::State(path, error))?;
            }
            continue;
        }
        let llm =
            Config::for_root(env, &project).user.memory.llm.weekly && is_due(last.model, 7, now);
        let run = state.audit(env, Some(&project), Layers { llm, probe: true })?;
        last.daily = Some(now);
        // A model that failed is asked again tomorrow.
        last.model = (llm && !run.report.is_incomplete())
            .then_some(now)
            .or(last.model);
        state.projects.insert(project, last);
        state.save(env)?;
        done.push(run);
    }
    if is_due(state.all_projects, 30, now) {
        done.push(state.audit(env, None, Layers::default())?);
        state.all_projects = Some(now);
        state.save(env)?;
    }
    Ok(done)
}

/// A last run in the future means that the clock was wrong, and must not hold the audit off.
fn is_due(last: Option<i64>, days: i64, now: i64) -> bool {
    last.is_none_or(|last| !(-SLACK..days * DAY - SLACK).contains(&now.saturating_sub(last)))
}

/// A model may give one quote another kind and other words in each run.
fn identity(finding: &Finding) -> String {
    let check = if finding.check.starts_with("llm-") {
        "llm"
    } else {
        finding.check
    };
    name_for(&[check, &finding.file.to_string_lossy(), &finding.subject])
}

fn state_file(env: &Environment) -> Result<PathBuf, NoHome> {
    Ok(env.state_dir()?.join("schedule.json"))
}

/// `None` if another process holds the lock and `wait` is off.
fn lock(env: &Environment, wait: bool) -> Result<Option<File>, ScheduleError> {
    let folder = env.state_dir()?;
    let take = || {
        create_private_dir(&folder)?;
        let file = open_record(&folder.join("schedule.lock"), File::options().write(true))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if wait => file.lock().map(|()| Some(file)),
            Err(TryLockError::WouldBlock) => Ok(None),
            taken => taken.map(|()| Some(file)).map_err(io::Error::from),
        }
    };
    take().map_err(|error| ScheduleError::State(folder.clone(), error))
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::time::{Duration, SystemTime};

    use super::*;

    #[test]
    fn a_missed_run_is_caught_up_once_and_a_recent_one_is_not_repeated() {
        let home = tempfile::tempdir().unwrap();
        let (project, config) = (
            home.path().join("project"),
            home.path().join(".config/hookward"),
        );
        [&project, &config]
            .iter()
            .for_each(|folder| fs::create_dir_all(folder).unwrap());
        let env = Environment::empty(&project).with_var("HOME", home.path());
        enrol(&env).unwrap();
        let at_hour = |hour: u64| {
            let env = env
                .clone()
                .with_now(SystemTime::UNIX_EPOCH + Duration::from_hours(500_000 + hour));
            let name = |done: Done| match (done.project, done.layers.llm) {
                (None, _) => "all",
                (_, true) => "model",
                (_, false) => "daily",
            };
            run_due(&env)
                .unwrap()
                .into_iter()
                .map(name)
                .collect::<Vec<_>>()
                .join(" ")
        };
        assert_eq!([0, 2, 23].map(at_hour), ["daily all", "", "daily"]);

        fs::write(
            config.join("config.toml"),
            "[memory.llm]\nweekly = true\ncommand = ['/nowhere']",
        )
        .unwrap();
        assert_eq!(
            [48, 72, 48 + 7 * 24].map(at_hour),
            ["model", "daily", "model"]
        );
        // The machine was off for two months, and then its clock was set back.
        assert_eq!(
            [1700, 1701, 900].map(at_hour),
            ["model all", "", "model all"]
        );
    }

    #[test]
    fn a_version_1_state_is_read() {
        let state: State =
            serde_json::from_str(include_str!("../../fixtures/schedule-v1.json")).unwrap();
        assert_eq!(
            state.projects[Path::new("/home/u/shop")].daily,
            Some(1_798_000_000)
        );
    }
}
