//! Scans what the next commit adds.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use hookward_base::paths::relative_to;
use hookward_base::{Config, Environment};
use hookward_core::{Binary, Buffer, Located, Reach, Scanned};
use hookward_git::staged::Staged;

use crate::change::{folders_of, judge_name, keep_added, known};
use crate::report::ProjectFile;
use crate::{Policy, Report, ScanError};

/// Whether to judge as the git hooks do, which also refuse a new file for its name alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Names {
    Judge,
    Ignore,
}

pub fn scan_staged(env: &Environment, names: Names) -> Result<Report, ScanError> {
    let (staged, changes) = Staged::read(env)?;
    let config = Config::for_root(env, staged.root());
    let files: Vec<PathBuf> = changes
        .changed
        .iter()
        .map(|change| config.root.join(&change.path))
        .collect();
    let reach = Reach {
        folders: &folders_of(&files),
        except: &files,
        whole_tree: true,
        ..Reach::default()
    };
    let mut policy = Policy::new(&config).with_own_values(env, reach);
    if names == Names::Judge {
        policy = policy.with_redacted_values();
    }
    let mut blobs = Blobs {
        staged,
        policy: &policy,
        buffer: Buffer::default(),
    };
    // The secrets in deleted files: one that turns up again has only been moved. Read when first needed.
    let mut moved = None;
    let mut report = Report::default();
    for change in &changes.changed {
        let mut scanned = blobs
            .scan(&change.path, &change.blob)?
            .ok_or_else(|| ScanError::MissingBlob(change.path.clone()))?;
        for previous in &change.previous {
            if !scanned.findings.is_empty() {
                keep_added(
                    &mut scanned,
                    &mut blobs.old_findings(&change.path, previous).collect(),
                );
            }
        }
        if !scanned.findings.is_empty() {
            let moved = moved.get_or_insert_with(|| {
                changes
                    .deleted
                    .iter()
                    .flat_map(|(path, blob)| blobs.old_findings(path, blob))
                    .collect()
            });
            keep_added(&mut scanned, moved);
        }
        let as_typed = relative_to(&config.root.join(&change.path), env.cwd());
        let file = ProjectFile {
            policy: &policy,
            in_project: &change.path,
            as_typed: &as_typed,
        };
        if names == Names::Judge && !change.is_symlink && change.previous.is_empty() {
            judge_name(&policy, &change.path, &mut scanned);
        }
        report.add_file(&file, scanned);
    }
    report.add_problems(&policy);
    Ok(report.sorted())
}

/// Whether the next commit changes every one of `files`, which are relative to the top of the work tree.
pub fn are_staged(env: &Environment, files: &[PathBuf]) -> Result<bool, ScanError> {
    let (_, changes) = Staged::read(env)?;
    let staged: HashSet<&PathBuf> = changes.changed.iter().map(|change| &change.path).collect();
    Ok(files.iter().all(|file| staged.contains(file)))
}

struct Blobs<'a> {
    staged: Staged,
    policy: &'a Policy<'a>,
    buffer: Buffer,
}

impl Blobs<'_> {
    fn scan(&mut self, path: &Path, blob: &str) -> Result<Option<Scanned>, ScanError> {
        self.staged
            .blob(blob, |content| {
                self.policy
                    .scan_reader(path, content, Binary::ScanForCertain, &mut self.buffer)
            })
            .map_err(|source| ScanError::Unreadable {
                path: path.to_owned(),
                source,
            })
    }

    /// A partial clone may lack the old blob, and some versions of git then give up. Either way, all of
    /// the new one counts as added.
    fn old_findings(&mut self, path: &Path, blob: &str) -> impl Iterator<Item = Located> + use<> {
        known(self.scan(path, blob).ok().flatten().unwrap_or_default())
    }
}
