//! The fourth layer: hooks for the repositories that exist already, and the report on each.

use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_base::text::{printable_path, shell_quote};
use serde::{Serialize, Serializer};

use super::config_hooks::{self, State};
use super::coverage::{Coverage, Inspector};
use super::discover::{self, Found};
use super::hook_file::HookFiles;
use super::repository::Repository;
use super::{Event, global};
use crate::SetupError;
use crate::plan::{ManualStep, Plan};

/// Whether one event in one repository is scanned.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Protection {
    pub protected: bool,
    /// What runs the scan, or what stands in its way.
    pub by: &'static str,
}

#[derive(Debug, Serialize)]
pub struct RepositoryReport {
    #[serde(serialize_with = "lossy")]
    pub path: PathBuf,
    pub commit: Protection,
    pub push: Protection,
    pub fix: Vec<ManualStep>,
}

impl RepositoryReport {
    pub fn is_protected(&self) -> bool {
        self.commit.protected && self.push.protected
    }

    /// A hook protects nothing when the scanner that it calls does not work.
    pub(crate) fn mark_scanner_broken(&mut self) {
        for protection in [&mut self.commit, &mut self.push]
            .into_iter()
            .filter(|each| each.protected)
        {
            *protection = Protection {
                protected: false,
                by: "broken commit-scan",
            };
        }
    }

    /// For a repository that git refuses.
    fn unusable(path: &Path, cause: impl std::fmt::Display) -> Self {
        let unknown = Protection {
            protected: false,
            by: "unreadable",
        };
        let fix = vec![ManualStep::say(format!("Skipped: {cause}"))];
        Self {
            path: path.to_owned(),
            commit: unknown.clone(),
            push: unknown,
            fix,
        }
    }
}

/// Plans a hook file for every free hook path under `roots`, and reports how things will stand afterwards.
pub(crate) fn plan(
    plan: &mut Plan,
    hooks: &HookFiles,
    roots: &[PathBuf],
    plans_config_hooks: bool,
) -> Result<Vec<RepositoryReport>, SetupError> {
    plan.record
        .searched
        .extend(roots.iter().map(|root| root.as_path().into()));
    let (env, found) = (plan.env, discover::search(plan.env, roots));
    found
        .unsearched
        .iter()
        .for_each(|trouble| plan.note(format!("{trouble}.")));
    for root in roots {
        let is_related = |top: &PathBuf| top.starts_with(root) || root.starts_with(top);
        if !found.repositories.iter().any(is_related) {
            plan.note(format!(
                "No repository was found in {}.",
                printable_path(root)
            ));
        }
    }
    survey(env, hooks, &found, plans_config_hooks, |file, event| {
        hooks.put(plan, file, event).map(|()| true)
    })
}

/// Reports how things stand now.
pub(crate) fn inspect(
    env: &Environment,
    hooks: &HookFiles,
    found: &Found,
) -> Result<Vec<RepositoryReport>, SetupError> {
    let inspector = Inspector::new(env, hooks);
    survey(env, hooks, found, false, |file, _| {
        Ok(inspector.is_working(file))
    })
}

/// `scans_from` is given each hook path that is ours or free, and says whether the scan runs from there.
fn survey(
    env: &Environment,
    hooks: &HookFiles,
    found: &Found,
    plans_config_hooks: bool,
    mut scans_from: impl FnMut(&Path, Event) -> Result<bool, SetupError>,
) -> Result<Vec<RepositoryReport>, SetupError> {
    let has_config_hooks = config_hooks::are_supported(&global::outside_repositories(env))?;
    let inspector = Inspector::new(env, hooks);
    let mut reports = Vec::new();
    for (path, repository) in Repository::open_all(env, found, has_config_hooks) {
        let repository = match repository {
            Ok(repository) => repository,
            Err(cause) => {
                reports.push(RepositoryReport::unusable(path, cause));
                continue;
            }
        };
        let mut fix = Vec::new();
        let mut protection = |event| -> Result<_, SetupError> {
            let (by, steps) = match inspector.coverage(&repository, event) {
                Coverage::Ours(file) | Coverage::Free(file) if scans_from(&file, event)? => {
                    ("hook file", vec![])
                }
                Coverage::Ours(_) => ("broken hook file", vec![run_retrofit(found.root_of(path))]),
                Coverage::Free(_) => ("no hook", vec![run_retrofit(found.root_of(path))]),
                Coverage::Called(by) => (by, vec![]),
                Coverage::Manual(by, steps) => (by, steps),
            };
            let (by, steps) = match repository.config_hook(event, plans_config_hooks) {
                State::Runs => ("git config", vec![]),
                State::OverriddenBy(key) => (
                    "git config",
                    vec![ManualStep::say(format!("Unset `{key}` in git's config."))],
                ),
                State::Absent => (by, steps),
            };
            let protected = steps.is_empty();
            for step in steps {
                if !fix.contains(&step) {
                    fix.push(step);
                }
            }
            Ok(Protection { protected, by })
        };
        let (commit, push) = (protection(Event::Commit)?, protection(Event::Push)?);
        reports.push(RepositoryReport {
            path: path.to_owned(),
            commit,
            push,
            fix,
        });
    }
    Ok(reports)
}

fn run_retrofit(folder: &Path) -> ManualStep {
    ManualStep::say(format!(
        "Run `hookward retrofit {}`.",
        shell_quote(&printable_path(folder))
    ))
}

fn lossy<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}
