//! Scans files, folders and standard input, in parallel, each file under its own project's config.

mod targets;
mod walk;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use hookward_core::parallel::on_each_core;
use hookward_core::secrets::{Binary, Policy, Source};
use hookward_core::{Config, Environment};

use self::targets::{Target, Targets};
use crate::report::Subject;
use crate::{Report, ScanError};

const STDIN: &str = "-";

/// Told how many items are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

pub struct TreeOptions<'a> {
    pub honour_ignore: bool,
    pub progress: Progress<'a>,
}

pub fn scan_paths(env: &Environment, paths: &[PathBuf], options: &TreeOptions) -> Report {
    let mut report = Report::default();
    let mut targets = Targets::new(env);
    for path in paths {
        if path != STDIN && path.is_dir() {
            let top = env.resolve(&Path::new(".").join(path), env.cwd());
            let files = walk::files_below(env, path, options.honour_ignore, &mut report.errors);
            files.into_iter().for_each(|file| targets.add(file, &top));
        } else {
            targets.add(path.clone(), env.cwd());
        }
    }
    if paths.len() > 1 {
        targets.drop_repeats();
    }
    let configs: Vec<Config> =
        targets.projects.iter().map(|project| Config::for_root(env, &project.root)).collect();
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
    let (input, binary): (Box<dyn Read>, _) = match target.as_typed.as_os_str() == STDIN {
        true => (Box::new(io::stdin().lock()), Binary::ScanForCertain),
        false => (Box::new(File::open(&target.as_typed)?), Binary::Skip),
    };
    let source = Source { origin: target.origin, path: Some(&target.in_project), commit: None };
    let scanned = policy.scan_reader(source, input, binary, buffer)?;
    report.add_file(&Subject { policy, in_project: &target.in_project, as_typed: &target.as_typed }, scanned);
    Ok(())
}
