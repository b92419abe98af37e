//! Rules from a config file. Compiling a regex costs more than a whole hook, so it waits for a keyword.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use super::{Finding, Rule};
use hookward_base::config::secrets::RuleEntry;
use hookward_base::config::{ConfigFile, ConfigProblem};

pub(super) struct CustomRule {
    pub(super) rule: Rule,
    pattern: String,
    keywords: Vec<String>,
    /// Where the pattern stands, for when it does not compile.
    place: ConfigProblem,
    compiled: OnceLock<Result<Regex, regex::Error>>,
}

impl CustomRule {
    pub(super) fn new(entry: &RuleEntry, file: &ConfigFile) -> Self {
        let description = entry
            .description
            .as_deref()
            .unwrap_or("Secret matched by a custom rule");
        Self {
            rule: Rule::custom(&entry.id, description, &entry.revoke),
            pattern: entry.pattern.get_ref().clone(),
            keywords: entry
                .keywords
                .iter()
                .map(|keyword| keyword.to_ascii_lowercase())
                .collect(),
            place: file.problem_at(entry.pattern.span().start, ""),
            compiled: OnceLock::new(),
        }
    }

    pub(super) fn find(&self, text: &[u8], lower_case: &[u8]) -> Vec<Finding> {
        let is_present =
            |keyword: &String| memchr::memmem::find(lower_case, keyword.as_bytes()).is_some();
        let is_wanted = self.keywords.is_empty() || self.keywords.iter().any(is_present);
        let Some(Ok(regex)) = is_wanted.then(|| self.regex()) else {
            return Vec::new();
        };
        regex
            .captures_iter(text)
            .filter_map(|groups| {
                groups
                    .iter()
                    .skip(1)
                    .flatten()
                    .find(|group| !group.is_empty())
                    .or(groups.get(0))
            })
            .filter(|secret| !secret.is_empty() && !secret.as_bytes().starts_with(b"PLACEHOLDER_"))
            .map(|secret| {
                Finding::of_custom_rule(self.rule.clone(), secret.range(), secret.as_bytes())
            })
            .collect()
    }

    pub(super) fn problem(&self, compile: bool) -> Option<ConfigProblem> {
        let error = if compile {
            self.regex()
        } else {
            self.compiled.get()?
        }
        .as_ref()
        .err()?
        .to_string();
        let cause = error
            .lines()
            .last()
            .unwrap_or_default()
            .trim_start_matches("error: ");
        let message = format!(
            "the pattern of rule `{}` is not valid: {cause}",
            self.rule.id()
        );
        Some(ConfigProblem {
            message,
            ..self.place.clone()
        })
    }

    fn regex(&self) -> &Result<Regex, regex::Error> {
        self.compiled.get_or_init(|| {
            RegexBuilder::new(&self.pattern)
                .unicode(false)
                .multi_line(true)
                .crlf(true)
                .build()
        })
    }
}
