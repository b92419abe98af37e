//! Scans files, folders and standard input, in parallel, each file under its own project's config.

mod walk;

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use hookward_core::paths::{project_root_from, repository_root};
use hookward_core::secrets::{Binary, Origin, Policy, Source};
use hookward_core::{Config, Environment};

use crate::parallel::on_each_core;
use crate::report::Subject;
use crate::{Report, ScanError};

const STDIN: &str = "-";

/// Told how many items are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

pub struct TreeOptions<'a> {
    pub honour_ignore: bool,
    pub progress: Progress<'a>,
}

struct Target {
    as_typed: PathBuf,
    /// An index into the projects.
    project: usize,
    in_project: PathBuf,
    origin: Origin,
}

pub fn scan_paths(env: &Environment, paths: &[PathBuf], options: &TreeOptions) -> Report {
    let mut report = Report::default();
    let mut targets =
        Targets { env, list: Vec::new(), seen: HashSet::new(), roots: Vec::new(), by_folder: HashMap::new() };
    for path in paths {
        if path != STDIN && path.is_dir() {
            let top = env.resolve(&Path::new(".").join(path), env.cwd());
            let files = walk::files_below(env, path, options.honour_ignore, &mut report.errors);
            files.iter().for_each(|file| targets.add(file, &top));
        } else {
            targets.add(path, env.cwd());
        }
    }
    let configs: Vec<Config> = targets.roots.iter().map(|(root, _)| Config::for_root(env, root)).collect();
    let policies: Vec<Policy> = configs.iter().map(Policy::new).collect();

    let next = AtomicUsize::new(0);
    let work = || {
        let (mut report, mut buffer) = (Report::default(), Vec::new());
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(target) = targets.list.get(index) else { return report };
            (options.progress)(index, targets.list.len());
            if let Err(source) = scan_target(target, &policies[target.project], &mut buffer, &mut report) {
                report.errors.push(ScanError::Unreadable { path: target.as_typed.clone(), source });
            }
        }
    };
    on_each_core(targets.list.len(), work).into_iter().for_each(|part| report.absorb(part));
    report.problems = policies.iter().flat_map(Policy::all_problems).collect();
    report.sorted()
}

fn scan_target(
    target: &Target,
    policy: &Policy,
    buffer: &mut Vec<u8>,
    report: &mut Report,
) -> io::Result<()> {
    let (input, binary): (Box<dyn Read>, _) = match target.as_typed == Path::new(STDIN) {
        true => (Box::new(io::stdin().lock()), Binary::ScanForCertain),
        false => (Box::new(File::open(&target.as_typed)?), Binary::Skip),
    };
    let source = Source { origin: target.origin, path: Some(&target.in_project), commit: None };
    let scanned = policy.scan_reader(source, input, binary, buffer)?;
    report.add_file(&Subject { policy, in_project: &target.in_project, as_typed: &target.as_typed }, scanned);
    Ok(())
}

struct Targets<'a> {
    env: &'a Environment,
    list: Vec<Target>,
    seen: HashSet<PathBuf>,
    /// Each project's top folder, and whether it is a repository.
    roots: Vec<(PathBuf, bool)>,
    by_folder: HashMap<PathBuf, usize>,
}

impl Targets<'_> {
    /// `top` is the folder that was asked for.
    fn add(&mut self, file: &Path, top: &Path) {
        let absolute = hookward_core::paths::normalize(&self.env.cwd().join(file));
        let project = self.project_of(absolute.parent().unwrap_or(&absolute), top);
        let (root, is_repository) = &self.roots[project];
        let in_project = absolute.strip_prefix(root).unwrap_or(&absolute).to_owned();
        // A loose folder's own name is all there is to tell that it holds tests.
        let origin = match root.file_name() {
            Some(name) if !is_repository && file != STDIN => Origin::file(&Path::new(name).join(&in_project)),
            _ => Origin::file(&in_project),
        };
        let as_typed = file.strip_prefix(".").ok().filter(|name| *name != STDIN).unwrap_or(file).to_owned();
        if self.seen.insert(absolute) {
            self.list.push(Target { as_typed, project, in_project, origin });
        }
    }

    fn project_of(&mut self, folder: &Path, top: &Path) -> usize {
        if let Some(project) = self.by_folder.get(folder) {
            return *project;
        }
        let root =
            project_root_from(folder, if folder.starts_with(self.env.cwd()) { self.env.cwd() } else { top });
        let project = self.roots.iter().rposition(|(known, _)| known == root).unwrap_or_else(|| {
            self.roots.push((root.to_owned(), repository_root(root).is_some()));
            self.roots.len() - 1
        });
        self.by_folder.insert(folder.to_owned(), project);
        project
    }
}
