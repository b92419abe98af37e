//! Runs every check on every file of memory. It changes nothing.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use hookward_core::{Config, Environment, NoHome};
use serde::Serialize;

use crate::checks;
use crate::finding::{Finding, Notice};
use crate::model::locate::{auto_memory_folder, children, file_name, real_path, root_of_slug};
use crate::model::{Allowance, Note, Scope, Workspace};

const FORMAT_VERSION: u32 = 1;

#[derive(Debug, thiserror::Error)]
pub enum AuditError {
    #[error(transparent)]
    NoHome(#[from] NoHome),
    #[error("{} is not a folder", hookward_core::text::printable_path(.0))]
    NotAFolder(PathBuf),
}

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
    pub fn of<'a>(notes: impl IntoIterator<Item = &'a Note>) -> Self {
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

/// Which memory to read, besides the current project's and the user's global files.
#[derive(Debug, Default)]
pub struct Selection {
    /// More folders of notes.
    pub folders: Vec<PathBuf>,
    /// Every other project that has auto memory.
    pub all_projects: bool,
}

/// Audits the selected projects. `deepen` can add to the report of each.
pub(crate) fn audit_with(
    env: &Environment,
    selection: &Selection,
    mut deepen: impl FnMut(&Workspace, &mut Report),
) -> Result<Report, AuditError> {
    let (mut whole, mut seen) = (None::<Report>, HashSet::default());
    each_workspace(env, selection, |workspace| {
        let mut report = Report::of(workspace);
        deepen(workspace, &mut report);
        report.notices = notices(workspace);
        match &mut whole {
            Some(whole) => whole.add(report, &seen, workspace.root()),
            None => whole = Some(report),
        }
        seen.extend(workspace.notes.iter().map(|note| note.path.clone()));
    })?;
    let mut report = whole.unwrap_or_default();
    report.cost.files = seen.len();
    report.findings.sort_by(|a, b| (a.severity, &a.file, a.line).cmp(&(b.severity, &b.file, b.line)));
    report.findings.dedup();
    Ok(report)
}

/// Loads the project of the current directory, and then any others, one at a time.
pub(crate) fn each_workspace(
    env: &Environment,
    selection: &Selection,
    mut visit: impl FnMut(&Workspace),
) -> Result<(), AuditError> {
    let folders: Vec<_> = selection.folders.iter().map(|folder| env.resolve(folder, env.cwd())).collect();
    if let Some(wrong) = folders.iter().find(|folder| !folder.is_dir()) {
        return Err(AuditError::NotAFolder(wrong.clone()));
    }
    let config = Config::for_folder(env, env.cwd());
    let others = if selection.all_projects { other_projects(env, &config.root)? } else { Vec::new() };
    for (config, scope) in [(config, Scope { folders, without_project: false })].into_iter().chain(others) {
        visit(&Workspace::load(env, &config, &scope)?);
    }
    Ok(())
}

fn notices(workspace: &Workspace) -> Vec<Notice> {
    let problems = checks::config_problems(workspace.config);
    let broken = problems
        .iter()
        .map(|problem| Notice { message: format!("config error in {problem}"), is_error: true });
    broken.chain(workspace.notices()).collect()
}

/// The config and scope of each project with auto memory, apart from the one at `current`.
pub fn other_projects(env: &Environment, current: &Path) -> Result<Vec<(Config, Scope)>, NoHome> {
    let own = real_path(&auto_memory_folder(env, current)?);
    let project = |folder: PathBuf| {
        let memory = folder.join("memory");
        (memory.is_dir() && real_path(&memory) != own).then(|| {
            let root = root_of_slug(file_name(&folder));
            let scope = Scope { without_project: root.is_none(), folders: vec![memory] };
            (Config::for_root(env, &root.unwrap_or(folder)), scope)
        })
    };
    Ok(children(&env.claude_dir()?.join("projects")).into_iter().filter_map(project).collect())
}

impl Report {
    /// The findings of one workspace, in the order of its notes.
    pub fn of(workspace: &Workspace) -> Self {
        let (mut findings, mut allowed) = (Vec::new(), Vec::new());
        if workspace.notes.iter().any(|note| workspace.is_about_project(note)) {
            workspace.project.notice_limits();
            checks::trace_symbols(workspace);
        }
        // Newest first, so that of two notes that repeat or contradict each other the newer is reported.
        let mut notes: Vec<_> = workspace.notes.iter().collect();
        notes.sort_by_key(|note| (note.folder.is_none(), std::cmp::Reverse(note.modified)));
        let (mut pairs, today) = (HashSet::default(), workspace.today());
        for note in notes {
            let allowances = Allowance::all_in(note);
            for finding in checks::enabled(workspace.config).flat_map(|check| check.run(note, workspace)) {
                let finding = workspace.redacted(finding);
                if let Some(other) = finding.related_file() {
                    if pairs.contains(&(finding.check, other.to_owned(), finding.file.clone())) {
                        continue;
                    }
                    pairs.insert((finding.check, finding.file.clone(), other.to_owned()));
                }
                let is_allowed = allowances.iter().any(|allowance| allowance.excuses(&finding, today));
                if is_allowed { &mut allowed } else { &mut findings }.push(finding);
            }
        }
        findings.extend(checks::among_records(workspace));
        let notices = notices(workspace);
        Self { version: FORMAT_VERSION, cost: Cost::of(&workspace.notes), findings, allowed, notices }
    }

    /// Adds another project's report, without the global files that were `seen` already.
    fn add(&mut self, other: Self, seen: &HashSet<PathBuf>, root: &Path) {
        let is_new = |finding: &Finding| !seen.contains(&finding.file);
        self.findings.extend(other.findings.into_iter().filter(is_new));
        self.allowed.extend(other.allowed.into_iter().filter(is_new));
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
