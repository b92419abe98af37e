//! Everything outside an event that a verdict depends on: the project's config, rules and own values.

use std::path::Path;

use hookward_agents::{Passage, Subject};
use hookward_base::config::ConfigProblem;
use hookward_base::config::protect::UserSection as Protect;
use hookward_base::paths::project_root_from;
use hookward_base::{Config, Environment};
use hookward_core::{Finding, Origin, Reach, Scanner};
use hookward_scan::Policy;
use hookward_shell::Context;

/// A longer string is a text, and no field's value.
const MAX_FIELD_BYTES: usize = 512;

pub(crate) struct Project<'a> {
    pub env: &'a Environment,
    pub cwd: &'a Path,
    pub config: &'a Config,
    pub policy: &'a Policy<'a>,
}

impl Project<'_> {
    /// Runs `judge` in the project that `file` belongs to, or with no file in that of `cwd`.
    pub(crate) fn around<T>(
        file: Option<&Path>,
        cwd: &Path,
        env: &Environment,
        judge: impl FnOnce(&Project) -> T,
    ) -> T {
        let folder = file.and_then(Path::parent).unwrap_or(cwd);
        let config = Config::for_root(env, project_root_from(folder, cwd));
        // A note outside the project may still be given a value from the project's `.env`.
        let session_root = if cwd.starts_with(&config.root) {
            &config.root
        } else {
            project_root_from(cwd, cwd)
        };
        let reach = Reach {
            folders: &[folder, cwd, session_root],
            ..Reach::default()
        };
        let policy = Policy::new(&config).with_own_values(env, reach);
        judge(&Project {
            env,
            cwd,
            config: &config,
            policy: &policy,
        })
    }

    pub(crate) fn scanner(&self) -> &Scanner {
        self.policy.scanner()
    }

    pub(crate) fn protect(&self) -> &Protect {
        &self.config.user.protect
    }

    pub(crate) fn shell(&self) -> Context<'_> {
        Context {
            env: self.env,
            config: self.config,
            scanner: self.scanner(),
            cwd: self.cwd,
        }
    }

    /// What is wrong with the config, as far as this call has used it.
    pub(crate) fn problems(&self) -> Vec<ConfigProblem> {
        self.policy.problems()
    }

    /// The name that allow lists know `path` by.
    pub(crate) fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.config.root).unwrap_or(path)
    }

    pub(crate) fn subject(&self, file: &Path) -> Subject {
        Subject::File(self.relative(file).to_string_lossy().into_owned())
    }

    /// The secrets in one of the project's files that no allow list or marker accepts.
    pub(crate) fn secrets_in_file(&self, file: &Path, text: &str) -> Vec<Finding> {
        let located = self
            .policy
            .scan_text(self.relative(file), text.as_bytes())
            .findings;
        let unmarked = located.into_iter().filter(|found| !found.is_marked);
        unmarked
            .map(|found| found.finding)
            .filter(|finding| !finding.range.is_empty())
            .collect()
    }

    pub(crate) fn secrets_in(&self, passage: &Passage) -> Vec<Finding> {
        let Passage { label, text, file } = passage;
        if let Some(file) = file {
            return self.secrets_in_file(file, text);
        }
        let findings = self.scanner().scan(text.as_bytes(), Origin::TEXT);
        let may_be_value =
            !label.is_empty() && text.len() <= MAX_FIELD_BYTES && !text.contains(['"', '\n']);
        if findings.is_empty() && may_be_value {
            self.secrets_by_label(label, text)
        } else {
            findings
        }
    }

    /// In structured data, a value's field may be the only thing that names it.
    fn secrets_by_label(&self, label: &str, text: &str) -> Vec<Finding> {
        let start = format!("\"{label}\": \"");
        let mut findings = self
            .scanner()
            .scan(format!("{start}{text}\"").as_bytes(), Origin::TEXT);
        findings.retain(|finding| finding.range.start >= start.len());
        let in_text = |offset: usize| (offset - start.len()).min(text.len());
        for finding in &mut findings {
            finding.range = in_text(finding.range.start)..in_text(finding.range.end);
        }
        findings
    }
}
