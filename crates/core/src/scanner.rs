//! The scanner: built-in and custom rules over a text and the layers encoded in it.

use std::ops::Range;
use std::sync::Arc;

use super::builtin::Plan;
use super::custom::CustomRule;
use super::decode::Decoded;
use super::finding::keep_best;
use super::named::sheet::Headings;
use super::verdict::Verdicts;
use super::{Finding, Origin, OwnValues, Rule, Source};
use hookward_base::Config;
use hookward_base::config::ConfigProblem;
use hookward_base::parallel;

pub(super) const MAX_DECODE_DEPTH: usize = 3;
/// A longer text is scanned a window at a time, which bounds the memory that decoding takes.
pub(super) const WINDOW: usize = 1 << 20;
/// More than the longest secret with its context, so that each lies whole in some window.
pub(super) const OVERLAP: usize = 32 << 10;

/// Less text than this is scanned faster than a thread starts.
const MIN_SHARE: usize = 128 << 10;

/// Rules and allow lists that a project keeps in another program's file.
pub trait ExtraRules: Send + Sync {
    fn rules(&self) -> Vec<Rule>;
    /// That program's spelling of [`ALLOW_MARKER`](crate::ALLOW_MARKER). It ends in `:allow` too.
    fn allow_marker(&self) -> &str;
    fn find(&self, text: &[u8], source: &Source) -> Vec<Finding>;
    /// Sets `is_allowed` on each of `findings` that a list accepts.
    fn flag_allowed(&self, text: &[u8], source: &Source, findings: &mut [Finding]);
}

#[derive(Default)]
pub struct Scanner {
    custom: Vec<CustomRule>,
    pub(super) extra: Option<Arc<dyn ExtraRules>>,
    disabled: Vec<String>,
    own: Option<OwnValues>,
    finds_redacted_values: bool,
}

impl Scanner {
    pub fn builtin() -> Self {
        Self::default()
    }

    /// Adds the user's and the project's rules. None is compiled until its keyword is seen.
    ///
    /// Only `hookward_scan::Policy` calls this. Get a project's scanner there, with all of its rules.
    pub fn with_rules(config: &Config, extra: Arc<dyn ExtraRules>) -> Self {
        let user = config
            .user
            .secrets
            .rules
            .iter()
            .map(|rule| CustomRule::new(rule, &config.user_file));
        let project = config
            .project
            .secrets
            .rules
            .iter()
            .map(|rule| CustomRule::new(rule, &config.project_file));
        Self {
            custom: user.chain(project).collect(),
            extra: Some(extra),
            disabled: config.user.secrets.disable_rules.clone(),
            ..Self::default()
        }
    }

    /// What the built-in rules alone find in `text`.
    pub fn scan_builtin(text: &[u8]) -> Vec<Finding> {
        Self::builtin().scan(text, Origin::TEXT)
    }

    pub fn with_own_values(self, own: OwnValues) -> Self {
        Self {
            own: Some(own),
            ..self
        }
    }

    /// Has it also report, outside tests, each redaction marker that is given as a value.
    pub fn with_redacted_values(self) -> Self {
        Self {
            finds_redacted_values: true,
            ..self
        }
    }

    /// The rules in force: the built-in ones by id, then the custom ones.
    pub fn rules(&self) -> impl Iterator<Item = Rule> {
        Rule::builtins()
            .chain(self.custom.iter().map(|custom| custom.rule.clone()))
            .chain(self.extra.iter().flat_map(|extra| extra.rules()))
            .filter(|rule| self.is_enabled(rule))
    }

    pub fn is_enabled(&self, rule: &Rule) -> bool {
        !self.disabled.iter().any(|id| id == rule.id())
    }

    /// The secrets in `text`, in order. Allow markers and allow lists are the caller's business.
    pub fn scan<'a>(&self, text: &[u8], source: impl Into<Source<'a>>) -> Vec<Finding> {
        let source = source.into();
        if text.len() < 2 * MIN_SHARE {
            return self.scan_within(text, 0..text.len(), source, None);
        }
        // The agent waits for a long output to be scanned, so it is shared out.
        let share = text
            .len()
            .div_ceil(parallel::cores())
            .clamp(MIN_SHARE, WINDOW);
        let starts = Vec::from_iter((0..text.len()).step_by(share));
        let headings = Headings::at_start_of(text, source.origin);
        let scan_share = |start: &usize| {
            self.scan_within(
                text,
                *start..text.len().min(start + share),
                source,
                headings.as_ref(),
            )
        };
        keep_best(
            parallel::map(&starts, scan_share)
                .into_iter()
                .flatten()
                .collect(),
        )
    }

    /// The secrets that start in `window`, read with the text around it and the `headings` of its first window.
    pub(super) fn scan_within(
        &self,
        text: &[u8],
        window: Range<usize>,
        source: Source,
        headings: Option<&Headings>,
    ) -> Vec<Finding> {
        let first = window.start.saturating_sub(OVERLAP);
        let around = &text[first..text.len().min(window.end + OVERLAP)];
        let source = Source {
            origin: Origin {
                is_continued: window.start > 0,
                ..source.origin
            },
            ..source
        };
        let mut findings = self.scan_planned(around, source, Plan::by_prefilter);
        if let Some(headings) = headings.filter(|_| window.start > 0) {
            let in_columns = headings.find(around, source.origin).into_iter();
            findings.extend(in_columns.filter(|finding| self.is_enabled(&finding.rule)));
            findings = keep_best(findings);
        }
        self.flag_allowed(around, &source, &mut findings);
        for finding in &mut findings {
            finding.range = first + finding.range.start..first + finding.range.end;
        }
        findings.retain(|finding| window.contains(&finding.range.start));
        findings
    }

    fn flag_allowed(&self, text: &[u8], source: &Source, findings: &mut [Finding]) {
        if let Some(extra) = &self.extra {
            extra.flag_allowed(text, source, findings);
        }
    }

    pub(super) fn scan_planned<'a>(
        &self,
        text: &[u8],
        source: impl Into<Source<'a>>,
        plan: fn(&[u8]) -> Plan,
    ) -> Vec<Finding> {
        let source = source.into();
        let mut findings = self.scan_layer(text, source, plan, MAX_DECODE_DEPTH);
        if self.finds_redacted_values && !source.origin.tolerates_passwords {
            findings.extend(self.redacted_values(text));
        }
        findings.retain(|finding| self.is_enabled(&finding.rule));
        keep_best(findings)
    }

    fn scan_layer(
        &self,
        text: &[u8],
        source: Source,
        plan: fn(&[u8]) -> Plan,
        depth: usize,
    ) -> Vec<Finding> {
        let mut verdicts = Verdicts::default();
        let decoded = plan(text).run(text, source.origin, depth > 0, &mut verdicts);
        let mut findings = verdicts.findings;
        if !self.custom.is_empty() {
            let lower_case = text.to_ascii_lowercase();
            findings.extend(
                self.custom
                    .iter()
                    .flat_map(|rule| rule.find(text, &lower_case)),
            );
        }
        findings.extend(
            self.extra
                .iter()
                .flat_map(|extra| extra.find(text, &source)),
        );
        findings.extend(
            self.own
                .iter()
                .flat_map(|own| own.find(text, Self::scan_builtin)),
        );
        if !decoded.text.is_empty() {
            for finding in self.scan_layer(&decoded.text, source, plan, depth - 1) {
                findings.push(Finding {
                    range: decoded.source_of(&finding.range, text),
                    ..finding
                });
            }
        }
        findings
    }

    /// What is wrong with the custom rules used so far, or with `all` of them.
    pub fn problems(&self, all: bool) -> impl Iterator<Item = ConfigProblem> {
        self.custom.iter().filter_map(move |rule| rule.problem(all))
    }
}

/// What is encoded in `text`, one layer down.
pub fn decoded_layer(text: &[u8]) -> Option<Decoded> {
    Some(Plan::by_prefilter(text).decode(text, &mut Vec::new()))
        .filter(|layer| !layer.text.is_empty())
}
