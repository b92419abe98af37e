//! The one way to get a project's scanner and allow lists. Allow lists are about a project's files, never
//! commands or prompts.

mod record;
#[cfg(test)]
mod tests;

use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use hookward_base::config::secrets::Allowance;
use hookward_base::config::{ConfigFile, ConfigProblem};
use hookward_base::{Config, Environment};
use hookward_core::{
    Binary, Buffer, Committed, ExtraRules, Finding, Located, OwnValues, Reach, Rule, Scanned,
    Scanner, Source, redacted_value_rule,
};
use hookward_git::tracked::committed_content;
use hookward_gitleaks::{CONFIG_FILE, IGNORE_FILE, IgnoreFile, RuleSet};
use toml::Spanned;

pub use self::record::{AllowError, record_allowance};
use crate::archive::{self, Format};
use crate::file_names::file_name_rules;

/// A scanner with a project's rules, and the allow lists that go with it.
pub struct Policy<'a> {
    config: &'a Config,
    scanner: Scanner,
    gitleaks: Arc<RuleSet>,
    /// Built when the first finding needs it.
    allowed_paths: OnceLock<(GlobSet, Vec<ConfigProblem>)>,
    secret_files: OnceLock<Vec<globset::GlobMatcher>>,
    ignore_file: OnceLock<IgnoreFile>,
}

impl<'a> Policy<'a> {
    pub fn new(config: &'a Config) -> Self {
        let gitleaks = Arc::new(RuleSet::read(config.root.join(CONFIG_FILE), &config.root));
        #[expect(clippy::disallowed_methods, reason = "this is the one place")]
        let scanner = Scanner::with_rules(config, gitleaks.clone());
        Self {
            config,
            scanner,
            gitleaks,
            allowed_paths: OnceLock::new(),
            secret_files: OnceLock::new(),
            ignore_file: OnceLock::new(),
        }
    }

    /// Also finds the values in the user's `.env` files, credential files and environment.
    pub fn with_own_values(self, env: &Environment, reach: Reach) -> Self {
        let own_env = env.clone();
        self.with_own_values_as_of(
            env,
            reach,
            Box::new(move |path| committed_content(&own_env, path)),
        )
    }

    pub(crate) fn with_own_values_as_of(
        self,
        env: &Environment,
        reach: Reach,
        committed: Committed,
    ) -> Self {
        let own = OwnValues::collect(env, self.config, reach, committed);
        self.with_values(own)
    }

    pub(crate) fn with_values(self, own: OwnValues) -> Self {
        Self {
            scanner: self.scanner.with_own_values(own),
            ..self
        }
    }

    pub(crate) fn with_redacted_values(self) -> Self {
        Self {
            scanner: self.scanner.with_redacted_values(),
            ..self
        }
    }

    pub fn scanner(&self) -> &Scanner {
        &self.scanner
    }

    pub fn into_scanner(self) -> Scanner {
        self.scanner
    }

    /// The folder that the project's paths are relative to.
    pub fn root(&self) -> &Path {
        &self.config.root
    }

    /// The secrets in one of the project's files that no allow list accepts. Marked ones stay, flagged.
    pub fn scan_text<'s>(&self, file: impl Into<Source<'s>>, text: &[u8]) -> Scanned {
        let source = file.into();
        let findings = self.scanner.locate(text, source);
        self.judge(
            &source,
            Scanned {
                findings,
                ..Scanned::default()
            },
            text.is_empty(),
        )
    }

    /// As [`Self::scan_text`], for content of any size and encoding, and for what an archive holds.
    pub fn scan_reader<'s>(
        &self,
        file: impl Into<Source<'s>>,
        mut input: impl Read,
        binary: Binary,
        buffer: &mut Buffer,
    ) -> io::Result<Scanned> {
        let source = file.into();
        buffer.start(&mut input)?;
        let is_empty = buffer.is_empty();
        let scanned = match Format::of(buffer) {
            Some(format) => archive::scan(&self.scanner, format, &mut input, source, buffer),
            None => self
                .scanner
                .scan_started(&mut input, source, binary, buffer)?,
        };
        Ok(self.judge(&source, scanned, is_empty))
    }

    /// Whether the same content can be clean under one file name and hold a finding under another of the same kind.
    pub fn depends_on_path(&self) -> bool {
        self.gitleaks.depends_on_path()
    }

    /// Whether an allow list names this commit.
    pub fn names_commit(&self, commit: &str) -> bool {
        self.gitleaks.names_commit(commit) || self.ignore_file().names_commit(commit)
    }

    fn judge(&self, source: &Source, mut scanned: Scanned, is_empty: bool) -> Scanned {
        if !is_empty {
            let by_path = self
                .gitleaks
                .find_by_path(source)
                .filter(|rule| self.scanner.is_enabled(rule));
            scanned.findings.splice(0..0, by_path.map(Located::by_name));
        }
        for located in &mut scanned.findings {
            located.is_marked &= !located.finding.rule.is_known_secret();
        }
        if let Some(path) = source.path {
            let is_allowed = |Located { finding, line, .. }: &mut Located| {
                // gitleaks puts a finding that is a file's name on line 0 or 1.
                let first = if finding.value().is_empty() { 0 } else { *line };
                let is_ignored = || {
                    (first..=*line)
                        .any(|line| self.ignore_file().ignores(source, &finding.rule, line))
                };
                finding.is_allowed
                    || self.allows(path, finding)
                    || (!finding.rule.is_known_secret() && is_ignored())
            };
            scanned.allowed = scanned.findings.extract_if(.., is_allowed).collect();
            scanned.unread.take_if(|_| self.allows_path(path));
        }
        scanned
    }

    fn ignore_file(&self) -> &IgnoreFile {
        self.ignore_file
            .get_or_init(|| IgnoreFile::read([self.root().join(IGNORE_FILE)]))
    }

    /// Whether hookward's own config allows `finding` in the file at `path`, which is relative to the project.
    pub fn allows(&self, path: &Path, finding: &Finding) -> bool {
        let (user, project) = (&self.config.user.secrets, &self.config.project.secrets);
        let fingerprint = finding.fingerprint(path);
        let is_recorded =
            |allowance: &Allowance| allowance.fingerprint.eq_ignore_ascii_case(&fingerprint);
        let is_listed = |values: &[String], allowances: &[Allowance]| {
            values
                .iter()
                .any(|value| value.as_bytes() == finding.value())
                || allowances.iter().any(is_recorded)
        };
        is_listed(&user.allow_values, &user.allow)
            || (!finding.rule.is_known_secret()
                && (is_listed(&project.allow_values, &project.allow) || self.allows_path(path)))
    }

    /// Whether `secrets.files` names `path`, which is relative to the project, or a folder above it.
    pub(crate) fn lists_as_secret(&self, path: &Path) -> bool {
        let patterns = self.config.secret_files();
        let matchers = self.secret_files.get_or_init(|| {
            patterns
                .filter_map(|pattern| Some(glob(pattern).ok()?.compile_matcher()))
                .collect()
        });
        matchers
            .iter()
            .any(|matcher| path.ancestors().any(|part| matcher.is_match(part)))
    }

    /// A pattern that matches a folder covers everything in it.
    pub fn allows_path(&self, path: &Path) -> bool {
        self.path_patterns().next().is_some()
            && path
                .ancestors()
                .any(|part| !part.as_os_str().is_empty() && self.allowed_paths().0.is_match(part))
    }

    /// The config's problems that have come to light so far.
    pub fn problems(&self) -> Vec<ConfigProblem> {
        let in_globs = self
            .allowed_paths
            .get()
            .into_iter()
            .flat_map(|(_, problems)| problems);
        let in_ignore_file = self
            .ignore_file
            .get()
            .into_iter()
            .flat_map(|file| &file.problems);
        let known = self
            .config
            .problems
            .iter()
            .chain(in_globs)
            .chain(in_ignore_file);
        known
            .cloned()
            .chain(self.scanner.problems(false))
            .chain(self.gitleaks.errors(false))
            .chain(self.gitleaks.unsupported().to_vec())
            .collect()
    }

    /// Whether a mistake in a config file has cost a secret rule, so that a scan without findings proves nothing.
    pub(crate) fn has_lost_rules(&self) -> bool {
        let has_bad_pattern = self.scanner.problems(true).count() > 0;
        self.config.has_lost_rules || has_bad_pattern || self.gitleaks.has_lost_rules()
    }

    /// Compiles every pattern, and returns all of the config's problems.
    pub fn all_problems(&self) -> Vec<ConfigProblem> {
        self.allowed_paths();
        self.ignore_file();
        self.scanner.problems(true).for_each(drop);
        self.gitleaks.errors(true);
        self.problems()
    }

    /// Bad patterns, and settings that are valid but cannot be what was meant. Leaves out `Config::problems`.
    pub fn check(&self) -> Vec<ConfigProblem> {
        let mut problems = self.all_problems().split_off(self.config.problems.len());
        for (pattern, file) in self.path_patterns() {
            let matches = |path: &str| {
                glob(pattern.get_ref()).is_ok_and(|glob| {
                    Path::new(path)
                        .ancestors()
                        .any(|part| glob.compile_matcher().is_match(part))
                })
            };
            if ["any.file", "some/other/thing.x"].into_iter().all(matches) {
                let message = format!(
                    "allow_paths entry `{}` allows every file",
                    pattern.get_ref()
                );
                problems.push(file.problem_at(pattern.span().start, message));
            }
        }
        let known: Vec<Rule> = Rule::builtins()
            .chain(self.gitleaks.rules())
            .chain(file_name_rules())
            .chain([redacted_value_rule()])
            .collect();
        let custom = || {
            self.config
                .user
                .secrets
                .rules
                .iter()
                .chain(&self.config.project.secrets.rules)
        };
        for id in &self.config.user.secrets.disable_rules {
            if !known.iter().any(|rule| rule.id() == id) && !custom().any(|rule| rule.id == *id) {
                let message =
                    format!("disable_rules names `{id}`, which is no rule; see `hookward rules`");
                problems.push(ConfigProblem {
                    file: self.config.user_file.path.clone(),
                    line: None,
                    message,
                });
            }
        }
        problems
    }

    fn path_patterns(&self) -> impl Iterator<Item = (&Spanned<String>, &ConfigFile)> {
        let Config {
            user,
            project,
            user_file,
            project_file,
            ..
        } = self.config;
        let from_user = user
            .secrets
            .allow_paths
            .iter()
            .map(move |pattern| (pattern, user_file));
        from_user.chain(
            project
                .secrets
                .allow_paths
                .iter()
                .map(move |pattern| (pattern, project_file)),
        )
    }

    fn allowed_paths(&self) -> &(GlobSet, Vec<ConfigProblem>) {
        self.allowed_paths.get_or_init(|| {
            let (mut set, mut problems) = (GlobSetBuilder::new(), Vec::new());
            for (pattern, file) in self.path_patterns() {
                match glob(pattern.get_ref()) {
                    Ok(glob) => drop(set.add(glob)),
                    Err(error) => {
                        problems.push(file.problem_at(pattern.span().start, error.to_string()))
                    }
                }
            }
            let set = set.build().unwrap_or_else(|error| {
                problems.push(
                    self.config
                        .project_file
                        .problem_at(0, format!("allow_paths: {error}")),
                );
                GlobSet::empty()
            });
            (set, problems)
        })
    }
}

/// As in `.gitignore`: a pattern with no slash but a trailing one matches at any depth.
fn glob(pattern: &str) -> Result<globset::Glob, globset::Error> {
    let pattern = pattern.trim_end_matches('/');
    let anchored = match pattern.contains('/') {
        true => pattern
            .trim_start_matches("./")
            .trim_start_matches('/')
            .to_owned(),
        false => format!("**/{pattern}"),
    };
    GlobBuilder::new(&anchored).literal_separator(true).build()
}
