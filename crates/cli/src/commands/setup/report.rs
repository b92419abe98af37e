//! What the setup commands print.

use std::collections::HashSet;
use std::path::Path;

use hookward_base::Environment;
use hookward_base::text::{count, printable};
use hookward_setup::doctor::{Check, Diagnosis, Status};
use hookward_setup::{
    Action, Applied, Change, Installation, ManualStep, Protection, Removal, RepositoryReport,
};

use crate::outcome::Outcome;
use crate::output::{Output, Style, short_path};

pub(crate) struct Report<'a> {
    env: &'a Environment,
    out: &'a mut Output,
}

impl<'a> Report<'a> {
    pub(crate) fn new(env: &'a Environment, out: &'a mut Output) -> Self {
        Self { env, out }
    }

    /// A repository that needs a snippet is no failure of the installation; a layer that does not work is.
    pub(super) fn installation(&mut self, done: &Installation) -> Outcome {
        self.applied(&done.applied);
        if let Some(repositories) = &done.repositories {
            self.repositories(repositories, true);
        }
        if !done.self_test.is_empty() {
            self.heading("Self-test");
            self.checks(&done.self_test);
        }
        self.leftovers(&done.applied);
        let has_failed = done
            .self_test
            .iter()
            .any(|check| check.status == Status::Problem);
        if has_failed || !done.applied.manual.is_empty() {
            Outcome::Findings
        } else {
            Outcome::Clean
        }
    }

    pub(super) fn removal(&mut self, done: &Removal) -> Outcome {
        self.applied(&done.applied);
        for folder in &done.kept {
            self.out.line(format!(
                "Kept {}, with any backups, archived memory, log or config in it.",
                self.short(folder)
            ));
        }
        self.leftovers(&done.applied);
        if done.applied.manual.is_empty() {
            Outcome::Clean
        } else {
            Outcome::Failed
        }
    }

    pub(super) fn diagnosis(&mut self, diagnosis: &Diagnosis) {
        self.checks(&diagnosis.checks);
        if !diagnosis.repositories.is_empty() {
            self.repositories(&diagnosis.repositories, false);
        }
        let has_warnings = diagnosis
            .checks
            .iter()
            .any(|check| check.status == Status::Warning);
        self.heading(match (diagnosis.protected, has_warnings) {
            (true, false) => "Protected.",
            (true, true) => "Protected, apart from the warnings above.",
            (false, _) => "Not fully protected.",
        });
    }

    pub(crate) fn applied(&mut self, applied: &Applied) {
        if applied.changes.is_empty() {
            self.out.line("Nothing to change.");
        } else if applied.dry_run {
            self.diffs(&applied.changes);
            self.heading("This was a dry run: nothing was written.");
        } else {
            self.summary(&applied.changes);
            if let Some(folder) = &applied.backups {
                self.out.line(format!(
                    "Earlier versions of your files are in {}.",
                    self.short(folder)
                ));
            }
        }
    }

    /// The user's own files by name; ours, of which there can be thousands, by number.
    fn summary(&mut self, changes: &[Change]) {
        let data = self.env.data_dir().unwrap_or_default();
        for (action, verb) in [
            (Action::Create, "Created"),
            (Action::Update, "Updated"),
            (Action::Remove, "Removed"),
        ] {
            let (mut internal, mut hooks) = (0, 0);
            for change in changes.iter().filter(|change| change.action() == action) {
                if change.path.starts_with(&data) {
                    internal += 1;
                } else if change.is_git_hook() {
                    hooks += 1;
                } else {
                    self.out
                        .line(format!("{verb} {}", self.short(&change.path)));
                }
            }
            if internal > 0 {
                self.out.line(format!(
                    "{verb} {} in {}",
                    count(internal, "file"),
                    self.short(&data)
                ));
            }
            if hooks > 0 {
                self.out
                    .line(format!("{verb} {}", count(hooks, "git hook file")));
            }
        }
    }

    fn diffs(&mut self, changes: &[Change]) {
        let mut shown = HashSet::new();
        for change in changes {
            let verb = match change.action() {
                Action::Create => "create",
                Action::Update => "update",
                Action::Remove => "remove",
            };
            self.out.line(self.out.paint(
                Style::Bold,
                format!("Would {verb} {}", self.short(&change.path)),
            ));
            // Every repository gets the same hook file.
            let diff = change.diff();
            if shown.insert(diff.clone()) {
                for line in diff.lines() {
                    let style = match line.chars().next() {
                        Some('+') => Style::Green,
                        Some('-') => Style::Red,
                        _ => Style::Dim,
                    };
                    self.out.line(self.out.paint(style, with_tabs(line)));
                }
            }
        }
    }

    pub(crate) fn leftovers(&mut self, applied: &Applied) {
        if !applied.manual.is_empty() {
            self.heading("Left for you to do");
            self.steps(&applied.manual);
        }
        for note in &applied.notes {
            self.out.line(format!("\n{note}"));
        }
    }

    fn checks(&mut self, checks: &[Check]) {
        for check in checks {
            let (style, label) = match check.status {
                Status::Ok => (Style::Green, "ok     "),
                Status::Warning => (Style::Yellow, "warning"),
                Status::Problem => (Style::Red, "PROBLEM"),
            };
            self.out.line(format!(
                "{} {}",
                self.out.paint(style, label),
                check.message
            ));
            self.steps(&check.fix);
        }
    }

    /// The fixes, then the table. `lists_all` gives the protected repositories a row too.
    fn repositories(&mut self, repositories: &[RepositoryReport], lists_all: bool) {
        self.fixes(repositories);
        let cell =
            |it: &Protection| format!("{} ({})", if it.protected { "yes" } else { "NO" }, it.by);
        let mut rows: Vec<_> = repositories
            .iter()
            .filter(|row| lists_all || !row.is_protected())
            .collect();
        rows.sort_by_key(|row| !row.is_protected());
        if !rows.is_empty() {
            self.heading(&format!(
                "{:24}{:24}Repository",
                "Commits scanned", "Pushes scanned"
            ));
        }
        for row in rows {
            self.out.line(format!(
                "{:23} {:23} {}",
                cell(&row.commit),
                cell(&row.push),
                self.short(&row.path)
            ));
        }
        let protected = repositories
            .iter()
            .filter(|repository| repository.is_protected())
            .count();
        self.out.line(format!(
            "\nRepositories protected: {protected} of {}",
            repositories.len()
        ));
        if protected < repositories.len() {
            self.out.line("The steps for the rest are above the table.");
        }
    }

    /// One fix, such as a line in a hooks folder that all share, can serve many repositories.
    fn fixes(&mut self, repositories: &[RepositoryReport]) {
        for (index, repository) in repositories.iter().enumerate() {
            let has_same_fix = |other: &&RepositoryReport| other.fix == repository.fix;
            if repository.fix.is_empty() || repositories[..index].iter().any(|it| has_same_fix(&it))
            {
                continue;
            }
            let others = match repositories[index + 1..]
                .iter()
                .filter(has_same_fix)
                .count()
            {
                0 => String::new(),
                number => format!(" and {}", count(number, "other")),
            };
            self.heading(&format!(
                "To protect {}{others}",
                self.short(&repository.path)
            ));
            self.steps(&repository.fix);
        }
    }

    /// Snippets start at the margin, so that they can be pasted as they are.
    fn steps(&mut self, steps: &[ManualStep]) {
        for step in steps {
            self.out.line(format!("        {}", step.instruction));
            if let Some(snippet) = &step.snippet {
                self.out.line("");
                snippet
                    .text
                    .lines()
                    .for_each(|line| self.out.line(with_tabs(line)));
                self.out.line("");
            }
        }
    }

    fn heading(&mut self, text: &str) {
        self.out
            .line(format!("\n{}", self.out.paint(Style::Bold, text)));
    }

    fn short(&self, path: &Path) -> String {
        short_path(path, self.env)
    }
}

/// A line of a file, made printable but for its tabs.
fn with_tabs(line: &str) -> String {
    line.split('\t')
        .map(printable)
        .collect::<Vec<_>>()
        .join("\t")
}
