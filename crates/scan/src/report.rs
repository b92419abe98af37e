//! The result of a scan. It holds no secret's value, so nothing that prints it can leak one.

use std::path::{Path, PathBuf};

use hookward_base::config::ConfigProblem;
use hookward_core::{Confidence, Located, Passed, Rule, Scanned};
use hookward_gitleaks::entropy;

use crate::Policy;
use crate::ScanError;

#[derive(Debug, Clone)]
pub struct Entry {
    /// As the user would type it.
    pub file: PathBuf,
    /// The file inside it, if it is an archive.
    pub member: Option<String>,
    pub line: usize,
    pub column: usize,
    /// The line and column just after the secret.
    pub end: (usize, usize),
    pub rule: Rule,
    pub confidence: Confidence,
    /// `None` when the finding is the file's name.
    pub masked: Option<String>,
    pub checksum_holds: bool,
    pub fingerprint: String,
    /// The project whose config can allow it.
    pub root: PathBuf,
    /// Only in a scan of commits.
    pub commit: Option<Introduction>,
    /// The file, relative to `root`.
    pub in_project: PathBuf,
    /// For matching against a redacted gitleaks baseline, which keeps only this of a value.
    pub(crate) entropy: f32,
}

/// The commit or tag that brought a secret in.
#[derive(Debug, Clone, Default)]
pub struct Introduction {
    pub id: String,
    pub author: String,
    pub email: String,
    pub date: String,
    /// Whether any file of HEAD has the secret. `None` if that was not asked.
    pub is_in_head: Option<bool>,
}

#[derive(Debug, Default)]
pub struct Report {
    pub entries: Vec<Entry>,
    /// Only if asked for: each candidate that is no finding, and its file.
    pub passed: Vec<(PathBuf, Passed)>,
    pub files_scanned: usize,
    pub binary_files_skipped: usize,
    /// Findings that a marker or an allow list let through.
    pub allowed: usize,
    pub in_baseline: usize,
    /// Only in a scan of commits.
    pub commits_scanned: Option<usize>,
    pub is_shallow: bool,
    /// What could not be scanned. A report with any of these is not a clean one.
    pub errors: Vec<ScanError>,
    pub problems: Vec<ConfigProblem>,
}

/// A file in a project, under both of its names.
pub(crate) struct ProjectFile<'a> {
    pub(crate) policy: &'a Policy<'a>,
    pub(crate) in_project: &'a Path,
    pub(crate) as_typed: &'a Path,
}

impl Report {
    pub(crate) fn add_file(&mut self, file: &ProjectFile, scanned: Scanned) {
        self.files_scanned += usize::from(!scanned.is_skipped_binary);
        self.binary_files_skipped += usize::from(scanned.is_skipped_binary);
        self.allowed += scanned.allowed.len();
        self.add_unread(file.as_typed, scanned.unread);
        scanned
            .findings
            .into_iter()
            .for_each(|located| self.add_finding(file, located, None));
    }

    pub(crate) fn add_unread(&mut self, path: &Path, cause: Option<String>) {
        self.errors.extend(cause.map(|cause| ScanError::Archive {
            path: path.to_owned(),
            cause,
        }));
    }

    /// Adds what is wrong with a project's config. Call it after the scan, which may bring more to light.
    pub(crate) fn add_problems(&mut self, policy: &Policy) {
        self.errors
            .extend(policy.has_lost_rules().then_some(ScanError::LostRules));
        self.problems.extend(policy.problems());
    }

    pub(crate) fn add_finding(
        &mut self,
        file: &ProjectFile,
        located: Located,
        commit: Option<Introduction>,
    ) {
        let Located {
            finding,
            line,
            column,
            end,
            member,
            is_marked,
        } = located;
        if is_marked {
            self.allowed += 1;
            return;
        }
        self.entries.push(Entry {
            file: file.as_typed.to_owned(),
            member,
            line,
            column,
            end,
            confidence: finding.confidence,
            masked: (!finding.value().is_empty()).then(|| finding.masked()),
            checksum_holds: finding.checksum_holds,
            fingerprint: finding.fingerprint(file.in_project),
            root: file.policy.root().to_owned(),
            commit,
            in_project: file.in_project.to_owned(),
            entropy: entropy(finding.value()) as f32,
            rule: finding.rule,
        });
    }

    pub(crate) fn absorb(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.passed.extend(other.passed);
        self.files_scanned += other.files_scanned;
        self.binary_files_skipped += other.binary_files_skipped;
        self.allowed += other.allowed;
        self.errors.extend(other.errors);
        self.problems.extend(other.problems);
    }

    /// The same input gives the same report, however the work was shared out.
    pub(crate) fn sorted(mut self) -> Self {
        self.passed.sort();
        self.entries.sort_by(|left, right| {
            (&left.file, &left.member, left.line, left.column).cmp(&(
                &right.file,
                &right.member,
                right.line,
                right.column,
            ))
        });
        self.errors.sort_by_cached_key(ToString::to_string);
        self.errors.dedup_by_key(|error| error.to_string());
        self.problems.sort_by_cached_key(ToString::to_string);
        self.problems.dedup();
        self
    }
}
