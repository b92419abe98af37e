//! Scans files, folders and standard input, in parallel, each file under its own project's config.

mod ignores;
mod targets;
mod walk;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use hookward_base::parallel;
use hookward_base::{Config, Environment};
use hookward_core::{Binary, Buffer, Origin, Passed, Source};
use hookward_git::Git;

use self::targets::{FileNames, Targets};
use crate::report::ProjectFile;
use crate::{Policy, Report, ScanError};

const STDIN: &str = "-";

/// Told how many items are done, and how many there are.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

pub struct TreeOptions<'a> {
    pub honour_ignore: bool,
    /// Also list the candidates that were passed. Each file is then held in memory.
    pub explain: bool,
    pub progress: Progress<'a>,
}

pub fn scan_paths(env: &Environment, paths: &[PathBuf], options: &TreeOptions) -> Report {
    let mut report = Report::default();
    let mut targets = Targets::new(env);
    for path in paths {
        if path != STDIN && path.is_dir() {
            walk::add_files_below(
                env,
                path,
                options.honour_ignore,
                &mut targets,
                &mut report.errors,
            );
        } else {
            targets.add_file(path, env.cwd());
        }
    }
    targets.drop_repeats(paths.len());
    let configs: Vec<Config> = targets
        .projects
        .iter()
        .map(|project| Config::for_root(env, &project.root))
        .collect();
    let policies: Vec<Policy> = configs.iter().map(Policy::new).collect();

    let parts = parallel::share(&targets.files, |turns| {
        let (mut report, mut buffer, mut names) =
            (Report::default(), Buffer::default(), FileNames::default());
        for (index, (folder, name)) in turns {
            (options.progress)(index, targets.files.len());
            let folder = &targets.folders[*folder];
            names.set(&targets.projects[folder.project], folder, name);
            if let Err(source) = scan_file(
                &names,
                &policies[folder.project],
                options,
                &mut buffer,
                &mut report,
            ) {
                report.errors.push(ScanError::Unreadable {
                    path: names.as_typed().to_owned(),
                    source,
                });
            }
        }
        report
    });
    parts.into_iter().for_each(|part| report.absorb(part));
    for policy in &policies {
        report.problems.extend(policy.all_problems());
        report.add_problems(policy);
    }
    report.sorted()
}

/// Scans `files` whole, or else every file that git tracks in the working directory.
pub fn scan_tracked(env: &Environment, files: Option<&[PathBuf]>) -> Result<Report, ScanError> {
    let mut files = match files {
        Some(files) => files.to_vec(),
        None => Git::inherited(env).paths(&["ls-files", "-z"])?,
    };
    // A link or a submodule is tracked too, and a file may have been deleted since.
    files.retain(|file| {
        file.symlink_metadata()
            .is_ok_and(|metadata| metadata.is_file())
    });
    let files = Vec::from_iter(files.iter().map(|file| Path::new(".").join(file)));
    Ok(scan_paths(
        env,
        &files,
        &TreeOptions {
            honour_ignore: false,
            explain: false,
            progress: &|_, _| {},
        },
    ))
}

fn scan_file(
    names: &FileNames,
    policy: &Policy,
    options: &TreeOptions,
    buffer: &mut Buffer,
    report: &mut Report,
) -> io::Result<()> {
    let (as_typed, in_project) = (names.as_typed(), names.in_project.as_path());
    let (input, binary): (&mut dyn Read, _) = match names.is_stdin() {
        true => (&mut io::stdin().lock(), Binary::ScanForCertain),
        false => (&mut File::open(as_typed)?, Binary::Skip),
    };
    let source = Source {
        origin: Origin::file(&names.for_origin),
        path: Some(in_project),
        commit: None,
    };
    let scanned = if options.explain {
        let mut content = Vec::new();
        input.read_to_end(&mut content)?;
        let scanned = policy.scan_reader(source, content.as_slice(), binary, buffer)?;
        let passed = Passed::in_file(&content, source.origin, &scanned)?;
        report.passed.extend(
            passed
                .into_iter()
                .map(|passed| (as_typed.to_owned(), passed)),
        );
        scanned
    } else {
        policy.scan_reader(source, input, binary, buffer)?
    };
    report.add_file(
        &ProjectFile {
            policy,
            in_project,
            as_typed,
        },
        scanned,
    );
    Ok(())
}
