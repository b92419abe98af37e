//! Scans what the next commit adds.

use std::path::Path;

use hookward_core::paths::relative_to;
use hookward_core::paths::secret_files::{is_env_file, is_private_key_file};
use hookward_core::secrets::{Binary, Confidence, Finding, Located, Origin, Policy, Rule, Scanned};
use hookward_core::{Config, Environment};
use hookward_git::staged::{Change, Staged};

use crate::added::remove_known;
use crate::report::Subject;
use crate::{Report, ScanError};

/// Whether a new file can be refused for its name alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Names {
    Judge,
    Ignore,
}

/// The rules that go by a newly added file's name.
pub fn file_name_rules() -> [Rule; 2] {
    [
        Rule::custom("env-file", "Environment file", ""),
        Rule::custom("private-key-file", "Private key or key store file", ""),
    ]
}

pub fn scan_staged(env: &Environment, names: Names) -> Result<Report, ScanError> {
    let (staged, changes) = Staged::read(env)?;
    let config = Config::for_root(env, staged.root());
    let policy = Policy::new(&config);
    let mut blobs = Blobs { staged, policy: &policy, buffer: Vec::new() };
    // The secrets in deleted files: one that turns up again has only been moved. Read when first needed.
    let mut moved = None;
    let mut report = Report::default();
    for change in &changes.changed {
        let mut scanned = blobs
            .scan(&change.path, &change.blob)?
            .ok_or_else(|| ScanError::MissingBlob(change.path.clone()))?;
        for previous in &change.previous {
            if !scanned.findings.is_empty() {
                remove_known(&mut scanned.findings, &mut blobs.old_findings(&change.path, previous));
            }
        }
        if !scanned.findings.is_empty() {
            let moved = moved.get_or_insert_with(|| {
                changes.deleted.iter().flat_map(|(path, blob)| blobs.old_findings(path, blob)).collect()
            });
            remove_known(&mut scanned.findings, moved);
        }
        let as_typed = relative_to(&config.root.join(&change.path), env.cwd());
        let subject = Subject { policy: &policy, in_project: &change.path, as_typed: &as_typed };
        if let Some(refusal) = refusal_by_name(change)
            .filter(|found| names == Names::Judge && policy.scanner().is_enabled(&found.finding.rule))
        {
            report.add_finding(&subject, refusal);
        }
        report.add_file(&subject, scanned);
    }
    report.problems = policy.problems();
    Ok(report.sorted())
}

fn refusal_by_name(change: &Change) -> Option<Located> {
    let rule = match change.path.as_path() {
        _ if change.is_symlink || !change.previous.is_empty() => return None,
        path if is_env_file(path) => 0,
        path if is_private_key_file(path) => 1,
        _ => return None,
    };
    let finding = Finding::new(file_name_rules()[rule].clone(), Confidence::Likely, 0..0, b"");
    Some(Located { finding, line: 1, column: 1, is_marked: false })
}

struct Blobs<'a> {
    staged: Staged,
    policy: &'a Policy<'a>,
    buffer: Vec<u8>,
}

impl Blobs<'_> {
    fn scan(&mut self, path: &Path, blob: &str) -> Result<Option<Scanned>, ScanError> {
        let scanner = self.policy.scanner();
        self.staged
            .blob(blob, |content| {
                scanner.scan_reader(content, Origin::file(path), Binary::ScanForCertain, &mut self.buffer)
            })
            .map_err(|source| ScanError::Unreadable { path: path.to_owned(), source })
    }

    /// A partial clone may lack the old blob, and some versions of git then give up. Either way, all of
    /// the new one counts as added.
    fn old_findings(&mut self, path: &Path, blob: &str) -> Vec<Located> {
        self.scan(path, blob).ok().flatten().map(|scanned| scanned.findings).unwrap_or_default()
    }
}
