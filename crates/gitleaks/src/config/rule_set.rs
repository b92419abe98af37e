//! The rules and allow lists of a `.gitleaks.toml`, applied to a text.

use super::allowlist::{Allowlist, FindingTexts};
use super::rule::{Hit, UserRule};
use super::table::Problems;
use super::text::Text;
use super::{ALLOW_MARKER, CONFIG_FILE, ids, inherited};
use crate::pattern::Pattern;
use hookward_base::config::ConfigProblem;
use hookward_core::{ExtraRules, Finding, Rule, Source};

#[derive(Debug, Default)]
pub struct RuleSet {
    pub(crate) rules: Vec<UserRule>,
    pub(crate) allowlists: Vec<Allowlist>,
    pub(crate) uses_default: bool,
    pub(crate) disabled: Vec<String>,
    pub(crate) problems: Problems,
}

impl ExtraRules for RuleSet {
    fn rules(&self) -> Vec<Rule> {
        self.reporting().map(UserRule::as_rule).collect()
    }

    fn allow_marker(&self) -> &str {
        ALLOW_MARKER
    }

    /// What the file's own rules find, to go beside the built-in ones.
    fn find(&self, text: &[u8], source: &Source) -> Vec<Finding> {
        if self.reporting().next().is_none() || source.path.is_some_and(|path| path == CONFIG_FILE)
        {
            return Vec::new();
        }
        let (text, mut findings) = (Text::new(text), Vec::new());
        for rule in self.reporting() {
            for Hit { secret, .. } in self.hits(rule, &text, source) {
                let value = &text.bytes[secret.clone()];
                if !value.is_empty() && !value.starts_with(b"PLACEHOLDER_") {
                    findings.push(Finding::of_custom_rule(rule.as_rule(), secret, value));
                }
            }
        }
        findings
    }

    /// Flags the findings of other rules that the lists accept. They apply to a project's files only.
    fn flag_allowed(&self, text: &[u8], source: &Source, findings: &mut [Finding]) {
        let is_empty =
            self.rules.is_empty() && self.allowlists.is_empty() && self.disabled.is_empty();
        if is_empty || findings.is_empty() || source.path.is_none() {
            return;
        }
        let text = Text::new(text);
        for finding in findings {
            let is_own = !finding.rule.is_builtin() && self.rule(finding.rule.id()).is_some();
            finding.is_allowed =
                !is_own && !finding.rule.is_known_secret() && self.allows(finding, &text, source);
        }
    }
}

impl RuleSet {
    /// What gitleaks does without a config file.
    pub fn builtin() -> Self {
        Self {
            uses_default: true,
            ..Self::default()
        }
    }

    /// The mistakes in the files, and in the patterns used so far or in `all` of them.
    pub fn errors(&self, all: bool) -> Vec<ConfigProblem> {
        let of_lists = self.allowlists.iter().flat_map(Allowlist::patterns);
        let patterns: Vec<&Pattern> = self
            .rules
            .iter()
            .flat_map(UserRule::patterns)
            .chain(of_lists)
            .collect();
        let in_patterns = patterns
            .iter()
            .filter(|pattern| !all || pattern.regex().is_none());
        let mut errors = self.problems.errors.clone();
        errors.extend(in_patterns.filter_map(|pattern| pattern.problem()));
        errors.extend(self.rules.iter().filter_map(UserRule::missing_group));
        errors
    }

    /// Whether a rule that the files mean to have cannot run.
    pub fn has_lost_rules(&self) -> bool {
        let patterns = self
            .rules
            .iter()
            .flat_map(|rule| rule.regex.iter().chain(&rule.path));
        let invalid = patterns.filter(|pattern| !pattern.is_valid()).count();
        self.problems.has_lost_rules
            || invalid > 0
            || self.rules.iter().any(|rule| rule.missing_group().is_some())
    }

    /// The keys that have no effect.
    pub fn unsupported(&self) -> &[ConfigProblem] {
        &self.problems.unsupported
    }

    /// Whether the file's own rules can find in one file what they pass over in another with the same content.
    pub fn depends_on_path(&self) -> bool {
        self.reporting().any(|rule| rule.path.is_some())
            || self
                .reporting()
                .any(|rule| self.lists_for(rule).any(|list| !list.paths.is_empty()))
    }

    pub fn names_commit(&self, commit: &str) -> bool {
        let of_rules = self.rules.iter().flat_map(|rule| &rule.allowlists);
        self.allowlists
            .iter()
            .chain(of_rules)
            .any(|list| list.names_commit(commit))
    }

    /// The rules for which the file's name is the finding.
    pub fn find_by_path(&self, source: &Source) -> impl Iterator<Item = Rule> {
        self.path_hits(source).map(UserRule::as_rule)
    }

    pub(crate) fn rule(&self, id: &str) -> Option<&UserRule> {
        self.rules.iter().find(|rule| rule.id == id)
    }

    pub(crate) fn reporting(&self) -> impl Iterator<Item = &UserRule> {
        self.rules
            .iter()
            .filter(|rule| !rule.is_amendment() && !rule.skip_report)
    }

    pub(crate) fn path_hits(&self, source: &Source) -> impl Iterator<Item = &UserRule> {
        self.reporting().filter(|rule| {
            rule.regex.is_none()
                && rule.covers(source)
                && !self.lists_for(rule).any(|list| list.accepts(source, None))
        })
    }

    /// The matches of `rule` that no list accepts and that have what they require.
    pub(crate) fn hits(&self, rule: &UserRule, text: &Text, source: &Source) -> Vec<Hit> {
        let mut hits = self.unlisted_hits(rule, text, source);
        for required in &rule.required {
            let Some(other) = self.rule(&required.id).filter(|_| !hits.is_empty()) else {
                return Vec::new();
            };
            let others = self.unlisted_hits(other, text, source);
            let others: Vec<_> = others
                .iter()
                .map(|hit| text.position(hit.matched.start))
                .collect();
            hits.retain(|hit| {
                let (line, column) = text.position(hit.matched.start);
                others.iter().any(|(other_line, other_column)| {
                    required
                        .within_lines
                        .is_none_or(|most| line.abs_diff(*other_line) <= most)
                        && required
                            .within_columns
                            .is_none_or(|most| column.abs_diff(*other_column) <= most)
                })
            });
        }
        hits
    }

    /// Whether the file lets through a finding of a rule that it does not define.
    pub(crate) fn allows(&self, finding: &Finding, text: &Text, source: &Source) -> bool {
        let is_named = |id: &String| self.names(id, &finding.rule);
        let amendments = || self.rules.iter().filter(|rule| is_named(&rule.id));
        let global = self
            .allowlists
            .iter()
            .filter(|list| list.target_rules.is_empty() || list.target_rules.iter().any(is_named));
        let mut lists = amendments().flat_map(|rule| &rule.allowlists).chain(global);
        let matched = &text.bytes[text.with_name(finding)];
        let line = text.lines(&finding.range);
        let texts = FindingTexts {
            secret: finding.value(),
            matched,
            line,
            answers: &text.answers,
        };
        self.disabled.iter().any(is_named)
            || amendments()
                .any(|rule| rule.is_amendment() && !rule.is_random_enough(finding.value()))
            || lists.any(|list| list.accepts(source, Some(&texts)))
    }

    /// Whether `id` means `rule`. If the file defines a rule with that id, it means only that one.
    pub(crate) fn names(&self, id: &str, rule: &Rule) -> bool {
        id == rule.id()
            || (self.rule(id).is_none_or(UserRule::is_amendment) && ids::names(id, rule))
    }

    fn unlisted_hits(&self, rule: &UserRule, text: &Text, source: &Source) -> Vec<Hit> {
        let mut hits = rule.hits(text.bytes, &text.lower_case, source);
        hits.retain(|Hit { matched, secret }| {
            let line = text.lines(matched);
            let (secret, matched) = (&text.bytes[secret.clone()], &text.bytes[matched.clone()]);
            let texts = FindingTexts {
                secret,
                matched,
                line,
                answers: &text.answers,
            };
            // A rule's own lists say what it is about, so they also hold outside the project's files.
            let lists = if source.path.is_some() {
                usize::MAX
            } else {
                rule.allowlists.len()
            };
            let is_inherited = self.uses_default && inherited::skips_value(texts.secret);
            !is_inherited
                && !self
                    .lists_for(rule)
                    .take(lists)
                    .any(|list| list.accepts(source, Some(&texts)))
        });
        hits
    }

    /// The rule's own lists, then the global ones that are about it.
    fn lists_for<'a>(&'a self, rule: &'a UserRule) -> impl Iterator<Item = &'a Allowlist> {
        let is_about = |list: &&Allowlist| {
            list.target_rules.is_empty() || list.target_rules.contains(&rule.id)
        };
        rule.allowlists
            .iter()
            .chain(self.allowlists.iter().filter(is_about))
    }
}
