//! One `[[rules]]` entry, and where it matches.

use std::collections::BTreeMap;
use std::ops::Range;

use regex::bytes::Regex;

use super::allowlist::Allowlist;
use super::table::Table;
use crate::pattern::{Pattern, as_characters, holds_any};
use hookward_base::config::ConfigProblem;
use hookward_core::{Rule, Source};

#[derive(Debug)]
pub(crate) struct UserRule {
    pub(crate) id: String,
    pub(crate) description: Option<String>,
    pub(crate) tags: Vec<String>,
    pub(crate) regex: Option<Pattern>,
    pub(crate) path: Option<Pattern>,
    secret_group: Option<usize>,
    entropy: Option<f64>,
    keywords: Vec<String>,
    pub(crate) allowlists: Vec<Allowlist>,
    pub(crate) required: Vec<Required>,
    /// The rule is there only for others to require.
    pub(crate) skip_report: bool,
}

/// Another rule that must match nearby.
#[derive(Debug)]
pub(crate) struct Required {
    pub(crate) id: String,
    pub(crate) within_lines: Option<usize>,
    pub(crate) within_columns: Option<usize>,
}

pub(crate) struct Hit {
    pub(crate) matched: Range<usize>,
    pub(crate) secret: Range<usize>,
}

impl UserRule {
    pub(crate) fn read(table: &mut Table) -> Option<Self> {
        let rule = Self {
            id: table.text("id").unwrap_or_default().to_owned(),
            description: table.text("description").map(str::to_owned),
            tags: table.texts("tags"),
            regex: table.pattern("regex"),
            path: table.pattern("path"),
            secret_group: table.number("secretGroup").filter(|group| *group > 0),
            entropy: table.number("entropy").filter(|entropy| *entropy != 0.0),
            keywords: table
                .texts("keywords")
                .iter()
                .map(|keyword| keyword.to_ascii_lowercase())
                .collect(),
            allowlists: Allowlist::read_all(table),
            required: table
                .tables("required")
                .into_iter()
                .map(Required::read)
                .collect(),
            skip_report: table.flag("skipReport"),
        };
        if rule.id.trim().is_empty() {
            table.error("a rule needs an `id`");
            return None;
        }
        Some(rule)
    }

    /// Applies what an extending file says of this rule.
    pub(crate) fn merge(&mut self, later: Self) {
        self.description = later.description.or(self.description.take());
        self.regex = later.regex.or(self.regex.take());
        self.path = later.path.or(self.path.take());
        self.secret_group = later.secret_group.or(self.secret_group);
        self.entropy = later.entropy.or(self.entropy);
        self.tags.extend(later.tags);
        self.keywords.extend(later.keywords);
        self.allowlists.extend(later.allowlists);
        self.required.extend(later.required);
        self.skip_report |= later.skip_report;
    }

    /// It finds nothing itself, and only adjusts the built-in rule with its id.
    pub(crate) fn is_amendment(&self) -> bool {
        self.regex.is_none() && self.path.is_none()
    }

    pub(crate) fn as_rule(&self) -> Rule {
        Rule::custom(
            &self.id,
            self.description
                .as_deref()
                .unwrap_or("Secret matched by a custom rule"),
            "",
        )
    }

    pub(crate) fn covers(&self, source: &Source) -> bool {
        let is_match = |pattern: &Pattern| {
            source
                .path
                .is_some_and(|path| pattern.is_match(path.as_os_str().as_encoded_bytes()))
        };
        self.path.as_ref().is_none_or(is_match)
    }

    pub(crate) fn is_random_enough(&self, secret: &[u8]) -> bool {
        self.entropy.is_none_or(|least| entropy(secret) > least)
    }

    /// Every match, before allow lists and required rules have their say.
    pub(crate) fn hits(&self, text: &[u8], lower_case: &[u8], source: &Source) -> Vec<Hit> {
        let Some(pattern) = &self.regex else {
            return Vec::new();
        };
        // Only ASCII is folded in `lower_case`, so any other keyword may be there.
        let has_keyword = self.keywords.is_empty()
            || holds_any(lower_case, &self.keywords)
            || !self.keywords.iter().all(|keyword| keyword.is_ascii());
        let Some(regex) = (has_keyword && self.covers(source))
            .then(|| pattern.regex_for(lower_case))
            .flatten()
        else {
            return Vec::new();
        };
        let characters = as_characters(text);
        regex
            .find_iter(&characters)
            .filter_map(|found| self.hit(regex, &characters, found.range()))
            .filter(|hit| self.is_random_enough(&text[hit.secret.clone()]))
            .collect()
    }

    /// As in gitleaks, a match loses its outer line breaks, and the groups are those of what is left.
    fn hit(&self, regex: &Regex, text: &[u8], found: Range<usize>) -> Option<Hit> {
        let is_content = |byte: &u8| *byte != b'\n';
        let (first, last) = (
            text[found.clone()].iter().position(is_content)?,
            text[found.clone()].iter().rposition(is_content)?,
        );
        let matched = found.start + first..found.start + last + 1;
        let groups = (regex.captures_len() > 1)
            .then(|| regex.captures(&text[matched.clone()]))
            .flatten();
        let group = groups.and_then(|groups| match self.secret_group {
            Some(index) => Some(groups.get(index).map_or(0..0, |group| group.range())),
            None => groups
                .iter()
                .skip(1)
                .flatten()
                .map(|group| group.range())
                .find(|group| !group.is_empty()),
        });
        let secret = group.map_or(matched.clone(), |group| {
            matched.start + group.start..matched.start + group.end
        });
        Some(Hit { matched, secret })
    }

    pub(crate) fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        self.regex
            .iter()
            .chain(&self.path)
            .chain(self.allowlists.iter().flat_map(Allowlist::patterns))
    }

    pub(crate) fn missing_group(&self) -> Option<ConfigProblem> {
        let (pattern, group) = (self.regex.as_ref()?, self.secret_group?);
        (group >= pattern.compiled()?.captures_len()).then(|| {
            pattern.problem_here(format!(
                "the pattern of rule `{}` has no group {group}",
                self.id
            ))
        })
    }
}

impl Required {
    fn read(mut table: Table) -> Self {
        let required = Self {
            id: table.text("id").unwrap_or_default().to_owned(),
            within_lines: table.number("withinLines"),
            within_columns: table.number("withinColumns"),
        };
        table.finish();
        required
    }
}

/// Shannon entropy in bits. As in gitleaks, characters are counted and divided by the length in bytes.
pub fn entropy(secret: &[u8]) -> f64 {
    let mut counts = BTreeMap::new();
    String::from_utf8_lossy(secret)
        .chars()
        .for_each(|character| *counts.entry(character).or_insert(0.0) += 1.0);
    counts
        .values()
        .map(|count| count / secret.len() as f64)
        .fold(0.0, |sum, share| sum - share * log2(share))
}

/// `f64::log2` would have every hook load the system's maths library at start.
fn log2(mut number: f64) -> f64 {
    let (mut logarithm, mut bit) = (0.0, 1.0);
    while number < 1.0 {
        (number, logarithm) = (number * 2.0, logarithm - 1.0);
    }
    for _ in 0..f64::MANTISSA_DIGITS {
        (number, bit) = (number * number, bit / 2.0);
        if number >= 2.0 {
            (number, logarithm) = (number / 2.0, logarithm + bit);
        }
    }
    logarithm
}
