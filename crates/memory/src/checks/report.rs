//! Runs every check on every file of memory. It changes nothing.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use serde::Serialize;

use crate::checks;
use crate::finding::{Finding, Notice};
use crate::lifecycle::{Error, Projects};
use crate::model::{Note, Workspace};

const FORMAT_VERSION: u32 = 1;

/// What memory costs.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Cost {
    pub files: usize,
    /// These three count what is loaded into every conversation.
    pub loaded_files: usize,
    pub loaded_lines: usize,
    pub loaded_tokens: usize,
}

impl Cost {
    pub(crate) fn of<'a>(notes: impl IntoIterator<Item = &'a Note>) -> Self {
        let mut cost = Self::default();
        for note in notes {
            cost.files += 1;
            if note.always_loaded {
                let text = note.as_loaded();
                cost.loaded_files += 1;
                cost.loaded_lines += text.lines().count();
                // About four bytes make a token, in English and in Chinese alike.
                cost.loaded_tokens += text.len().div_ceil(4);
            }
        }
        cost
    }
}

#[derive(Debug, Default, Serialize)]
pub struct Report {
    version: u32,
    /// Of the current project; with all projects, `files` counts theirs too.
    pub cost: Cost,
    /// By severity, then file and line.
    pub findings: Vec<Finding>,
    /// The findings that allow comments excuse.
    pub allowed: Vec<Finding>,
    pub notices: Vec<Notice>,
}

fn notices(workspace: &Workspace) -> Vec<Notice> {
    let problems = crate::rules::config_problems(workspace.config);
    let broken = problems.iter().map(Notice::from);
    broken.chain(workspace.notices()).collect()
}

impl Report {
    /// Audits the selected projects. `deepen` can add to the report of each.
    pub(crate) fn of_all(
        projects: &Projects,
        mut deepen: impl FnMut(&Workspace, &mut Report),
    ) -> Result<Report, Error> {
        let (mut whole, mut seen) = (None::<Report>, HashSet::default());
        for workspace in projects.one_by_one() {
            let workspace = &workspace?;
            let mut report = Report::of(workspace);
            checks::index_orphan::merge_by_folder(&mut report.findings, workspace);
            deepen(workspace, &mut report);
            report.notices = notices(workspace);
            match &mut whole {
                Some(whole) => whole.merge(report, &seen, workspace.root()),
                None => whole = Some(report),
            }
            seen.extend(workspace.notes.iter().map(|note| note.path.clone()));
        }
        let mut report = whole.unwrap_or_default();
        report.cost.files = seen.len();
        report
            .findings
            .sort_by(|a, b| (a.severity, &a.file, a.line).cmp(&(b.severity, &b.file, b.line)));
        report.findings.dedup();
        Ok(report)
    }

    /// The findings of one workspace, in the order of its notes.
    pub fn of(workspace: &Workspace) -> Self {
        let mut report = Self {
            version: FORMAT_VERSION,
            cost: Cost::of(&workspace.notes),
            ..Self::default()
        };
        if workspace
            .notes
            .iter()
            .any(|note| workspace.is_about_project(note))
        {
            workspace.project.notice_limits();
            checks::stale_symbol::trace_all(workspace);
        }
        // Newest first, so that of two notes that repeat or contradict each other the newer is reported.
        let mut notes: Vec<_> = workspace.notes.iter().collect();
        notes.sort_by_key(|note| (note.folder.is_none(), std::cmp::Reverse(note.modified)));
        let mut pairs = HashSet::default();
        for note in notes {
            for finding in
                checks::enabled(workspace.config).flat_map(|check| check.run(note, workspace))
            {
                if let Some(other) = finding.related_file() {
                    if pairs.contains(&(finding.check, other.to_owned(), finding.file.clone())) {
                        continue;
                    }
                    pairs.insert((finding.check, finding.file.clone(), other.to_owned()));
                }
                report.add(finding, workspace);
            }
        }
        for finding in checks::number_collision::among_records(workspace) {
            report.add(finding, workspace);
        }
        report.notices = notices(workspace);
        report
    }

    /// Takes in a finding, unless its rule is switched off.
    pub(crate) fn add(&mut self, finding: Finding, workspace: &Workspace) {
        let finding = workspace.redacted(finding);
        if workspace.stands(&finding) {
            self.findings.push(finding);
        } else if !crate::rules::is_disabled(finding.check, workspace.config) {
            self.allowed.push(finding);
        }
    }

    /// Adds another project's report, without the global files that were `seen` already.
    fn merge(&mut self, other: Self, seen: &HashSet<PathBuf>, root: &Path) {
        let is_new = |finding: &Finding| !seen.contains(&finding.file);
        self.findings
            .extend(other.findings.into_iter().filter(is_new));
        self.allowed
            .extend(other.allowed.into_iter().filter(is_new));
        for mut notice in other.notices {
            if !notice.is_error {
                notice.message = format!("{}: {}", root.display(), notice.message);
            }
            if !self.notices.contains(&notice) {
                self.notices.push(notice);
            }
        }
    }

    /// Whether something that should have been checked was not.
    pub fn is_incomplete(&self) -> bool {
        self.notices.iter().any(|notice| notice.is_error)
    }
}
