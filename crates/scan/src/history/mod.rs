//! Scans commits, and reports each secret once, at the oldest commit that brings it in.

mod blobs;
mod worker;

use std::collections::HashSet;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use hookward_base::parallel;
use hookward_base::paths::relative_to;
use hookward_base::{Config, Environment};
use hookward_core::Reach;
use hookward_git::Git;
use hookward_git::commits::{COMMITS_AT_A_TIME, Repository, Selection};
use hookward_git::tracked::committed_content;

use self::blobs::SharedScan;
use self::worker::{Introduced, Worker};
use crate::change::folders_of;
use crate::report::{Introduction, ProjectFile};
use crate::{Names, Policy, Progress, Report, ScanError};

/// `range` is as `git rev-list` takes it; without one, every ref is covered.
pub fn scan_history(
    env: &Environment,
    range: Option<&str>,
    progress: Progress,
) -> Result<Report, ScanError> {
    let repository = Repository::open(Git::inherited(env))?;
    let selection =
        range.map_or_else(|| repository.everything(), |range| repository.range(range))?;
    let config = Config::for_root(env, repository.root());
    let policy = Policy::new(&config);
    let shared = SharedScan::new(&repository, &policy, Names::Ignore);
    let (found, mut report) = introductions(&shared, &selection, progress);
    let in_head = match repository.head()?.filter(|_| !found.is_empty()) {
        Some(head) => Worker::new(&shared).secrets_in(head),
        None => HashSet::new(),
    };
    add_entries(&mut report, found, &policy, env, Some(&in_head));
    report.is_shallow = repository.is_shallow();
    report.problems = policy.all_problems();
    report.add_problems(&policy);
    Ok(report.sorted())
}

/// Scans the commits of `range` as if they were being pushed.
pub fn scan_range(env: &Environment, range: &str) -> Result<Report, ScanError> {
    let repository = Repository::open(Git::inherited(env))?;
    let config = Config::for_root(env, repository.root());
    Ok(scan_outgoing(
        env,
        &repository,
        &repository.range(range)?,
        &config,
    ))
}

/// As the push hook wants it: the user's own values count, new files are judged by name too, and HEAD is of
/// no interest.
pub(crate) fn scan_outgoing(
    env: &Environment,
    repository: &Repository,
    selection: &Selection,
    config: &Config,
) -> Report {
    let policy = outgoing_policy(env, repository, selection, config);
    let (found, mut report) = introductions(
        &SharedScan::new(repository, &policy, Names::Judge),
        selection,
        &|_, _| {},
    );
    add_entries(&mut report, found, &policy, env, None);
    report.add_problems(&policy);
    report.sorted()
}

/// As at a commit, a file that the selected commits change is no source of values, and a template counts as it
/// was before them.
fn outgoing_policy<'a>(
    env: &Environment,
    repository: &Repository,
    selection: &Selection,
    config: &'a Config,
) -> Policy<'a> {
    let before = repository.versions_before(selection);
    let files = Vec::from_iter(before.keys().cloned());
    let (git, own_env) = (Git::inherited(env), env.clone());
    let committed = move |path: &Path| match before.get(path) {
        Some(blob) => git
            .output(&["cat-file", "blob", &blob.as_ref()?.to_string()])
            .ok(),
        None => committed_content(&own_env, path),
    };
    let reach = Reach {
        folders: &folders_of(&files),
        except: &files,
        whole_tree: true,
        ..Reach::default()
    };
    Policy::new(config).with_own_values_as_of(env, reach, Box::new(committed))
}

fn introductions(
    shared: &SharedScan,
    selection: &Selection,
    progress: Progress,
) -> (Vec<Introduced>, Report) {
    let (commits, done) = (&selection.commits, AtomicUsize::new(0));
    let runs: Vec<_> = commits
        .chunks(COMMITS_AT_A_TIME)
        .zip((0..=commits.len()).rev().step_by(COMMITS_AT_A_TIME))
        .collect();
    let tick = || progress(done.fetch_add(1, Ordering::Relaxed), commits.len());
    let mut results = parallel::share(&runs, |turns| {
        let mut worker = Worker::new(shared);
        for (_, (run, highest)) in turns {
            worker.scan_commits(run, *highest, &tick);
        }
        worker.finish()
    });
    if !selection.others.is_empty() {
        let mut worker = Worker::new(shared);
        selection
            .others
            .iter()
            .for_each(|(id, kind)| worker.scan_named(*id, *kind));
        results.push(worker.finish());
    }
    let mut report = Report {
        commits_scanned: Some(commits.len()),
        ..Report::default()
    };
    let mut found = Vec::new();
    for (introduced, counts) in results {
        found.extend(introduced);
        report.absorb(counts);
    }
    (found, report)
}

fn add_entries(
    report: &mut Report,
    mut found: Vec<Introduced>,
    policy: &Policy,
    env: &Environment,
    in_head: Option<&HashSet<Vec<u8>>>,
) {
    found.sort_by(|left, right| left.rank().cmp(&right.rank()));
    let mut seen = HashSet::new();
    for introduced in found
        .into_iter()
        .filter(|introduced| seen.insert(introduced.identity()))
    {
        let is_in_head = in_head.map(|secrets| secrets.contains(&introduced.identity()));
        let Introduced {
            located,
            path,
            is_file,
            commit,
            ..
        } = introduced;
        let as_typed = if is_file {
            relative_to(&policy.root().join(&path), env.cwd())
        } else {
            path.clone()
        };
        let commit = Some(Introduction {
            is_in_head,
            ..commit
        });
        report.add_finding(
            &ProjectFile {
                policy,
                in_project: &path,
                as_typed: &as_typed,
            },
            located,
            commit,
        );
    }
}
