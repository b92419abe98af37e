//! Finds what gitleaks would find with a config: there a file replaces the built-in rules unless it extends them.

use std::ops::Range;

use hookward_core::bytes::Bytes;
use hookward_core::{ALLOW_MARKER, Confidence, Rule, Scanner, Source, decoded_layer, is_binary};

use super::ScanError;
use crate::config::rule::{Hit, UserRule, entropy};
use crate::config::text::Text;
use crate::config::{self, RuleSet, ids, inherited};

#[derive(Debug, Default)]
pub(crate) struct Settings {
    /// Empty for all of them.
    pub(crate) only_rules: Vec<String>,
    pub(crate) ignores_markers: bool,
    /// How many layers of encoding the file's own rules look through.
    pub(crate) decode_depth: usize,
}

/// A finding as gitleaks reports it, value included.
#[derive(Clone)]
pub(crate) struct Leak {
    pub(crate) rule: Rule,
    pub(crate) tags: Vec<String>,
    pub(crate) matched: String,
    pub(crate) secret: String,
    pub(crate) entropy: f32,
    /// Lines count from 0 in the text, and columns as gitleaks counts them.
    pub(crate) start: (usize, usize),
    pub(crate) end: (usize, usize),
}

pub(crate) struct Detector {
    set: RuleSet,
    settings: Settings,
    builtin: Scanner,
}

impl Detector {
    pub(crate) fn new(set: RuleSet, settings: Settings) -> Result<Self, ScanError> {
        let is_builtin =
            |id: &str| set.uses_default && Rule::builtins().any(|rule| set.names(id, &rule));
        match settings
            .only_rules
            .iter()
            .find(|id| set.rule(id).is_none() && !is_builtin(id))
        {
            Some(id) => Err(ScanError::UnknownRule(id.clone())),
            None => Ok(Self {
                set,
                settings,
                builtin: Scanner::builtin(),
            }),
        }
    }

    pub(crate) fn uses_builtin_rules(&self) -> bool {
        self.set.uses_default
    }

    /// The rules of the config file.
    pub(crate) fn own_rules(&self) -> impl Iterator<Item = Rule> {
        self.set.reporting().map(described)
    }

    /// The findings that are the file's name.
    pub(crate) fn leaks_by_path(&self, source: &Source) -> Vec<Leak> {
        let leak = |rule: &UserRule| Leak {
            rule: described(rule),
            tags: rule.tags.clone(),
            matched: format!(
                "file detected: {}",
                source.path.unwrap_or("".as_ref()).display()
            ),
            secret: String::new(),
            entropy: 0.0,
            start: (0, 0),
            end: (0, 0),
        };
        let leaks = self.set.path_hits(source).map(leak);
        leaks
            .filter(|leak| self.is_enabled(&leak.rule) && self.own_rules_cover(source))
            .collect()
    }

    pub(crate) fn leaks(&self, text: &[u8], source: &Source) -> Vec<Leak> {
        let text = Text::new(text);
        let mut found = if self.own_rules_cover(source) {
            self.by_own_rules(&text, source, 0)
        } else {
            Vec::new()
        };
        if self.set.uses_default {
            found.extend(self.by_builtin_rules(&text, source));
        }
        let is_marked =
            |range: &Range<usize>| !self.settings.ignores_markers && is_marked(text.lines(range));
        found.retain(|(range, leak)| self.is_enabled(&leak.rule) && !is_marked(range));
        found.sort_by_key(|(range, _)| range.start);
        // gitleaks counts the line break before a line as its first column.
        let place = |offset| match text.position(offset) {
            (0, column) => (0, column + 1),
            (line, column) => (line, column + 2),
        };
        let placed = |(range, leak): (Range<usize>, Leak)| Leak {
            start: place(range.start),
            end: place(range.end - 1),
            ..leak
        };
        without_generic_repeats(found.into_iter().map(placed).collect())
    }

    fn own_rules_cover(&self, source: &Source) -> bool {
        !self.set.uses_default || !source.path.is_some_and(inherited::skips_path)
    }

    fn is_enabled(&self, rule: &Rule) -> bool {
        let only = &self.settings.only_rules;
        only.is_empty() || only.iter().any(|id| self.set.names(id, rule))
    }

    fn by_own_rules(
        &self,
        text: &Text,
        source: &Source,
        depth: usize,
    ) -> Vec<(Range<usize>, Leak)> {
        let mut found = Vec::new();
        for rule in self.set.reporting() {
            for Hit { matched, secret } in self.set.hits(rule, text, source) {
                let leak = Leak::new(
                    described(rule),
                    &text.bytes[matched.clone()],
                    &text.bytes[secret],
                );
                let depth = (depth > 0).then(|| format!("decode-depth:{depth}"));
                found.push((
                    matched,
                    Leak {
                        tags: rule.tags.iter().cloned().chain(depth).collect(),
                        ..leak
                    },
                ));
            }
        }
        let Some(decoded) = (depth < self.settings.decode_depth)
            .then(|| decoded_layer(text.bytes))
            .flatten()
        else {
            return found;
        };
        for (range, mut leak) in self.by_own_rules(&Text::new(&decoded.text), source, depth + 1) {
            let range = decoded.source_of(&range, text.bytes);
            // What stands beside an escape is in the decoded layer as well.
            if !text.bytes[range.clone()].holds(&leak.matched) {
                let tag = format!("decoded:{}", encoding_name(&text.bytes[range.clone()]));
                if !leak.tags.contains(&tag) {
                    // The depth stays the last tag.
                    leak.tags.insert(leak.tags.len().saturating_sub(1), tag);
                }
                found.push((range, leak));
            }
        }
        found
    }

    fn by_builtin_rules(&self, text: &Text, source: &Source) -> Vec<(Range<usize>, Leak)> {
        let mut found = Vec::new();
        for finding in self.builtin.scan(text.bytes, source.origin) {
            let amendment = self.set.rule(finding.rule.id());
            let is_replaced =
                amendment.is_some_and(|rule| rule.regex.is_some() || !rule.covers(source));
            let is_noise = finding.confidence == Confidence::Likely && is_binary(text.bytes);
            if is_replaced || is_noise || self.set.allows(&finding, text, source) {
                continue;
            }
            // An encoded secret could not be redacted in its surroundings.
            let is_plain = text.bytes[finding.range.clone()] == *finding.value();
            let range = if is_plain {
                text.with_name(&finding)
            } else {
                finding.range.clone()
            };
            let matched = if is_plain {
                &text.bytes[range.clone()]
            } else {
                finding.value()
            };
            let tags = amendment.map(|rule| rule.tags.clone()).unwrap_or_default();
            found.push((
                range,
                Leak {
                    tags,
                    ..Leak::new(finding.rule.clone(), matched, finding.value())
                },
            ));
        }
        found
    }
}

impl Leak {
    fn new(rule: Rule, matched: &[u8], secret: &[u8]) -> Self {
        Self {
            rule,
            tags: Vec::new(),
            matched: String::from_utf8_lossy(matched).into_owned(),
            secret: String::from_utf8_lossy(secret).into_owned(),
            entropy: entropy(secret) as f32,
            start: (0, 0),
            end: (0, 0),
        }
    }
}

/// Reports carry the description exactly as written, even when there is none.
fn described(rule: &UserRule) -> Rule {
    Rule::custom(
        &rule.id,
        rule.description.as_deref().unwrap_or_default(),
        "",
    )
}

/// gitleaks' name for the encoding of a text that was decoded.
fn encoding_name(encoded: &[u8]) -> &'static str {
    match encoded {
        _ if encoded.contains(&b'%') => "percent",
        _ if encoded.contains(&b'\\') => "unicode",
        _ if encoded.iter().all(u8::is_ascii_hexdigit) => "hex",
        _ => "base64",
    }
}

fn is_marked(lines: &[u8]) -> bool {
    lines.holds(config::ALLOW_MARKER) || lines.holds(ALLOW_MARKER)
}

/// A generic rule gives way to a specific one that has its secret on the same line. `leaks` are in order.
fn without_generic_repeats(leaks: Vec<Leak>) -> Vec<Leak> {
    let is_generic = |leak: &Leak| {
        let is_ours = leak.rule.is_builtin() && ids::names("generic-api-key", &leak.rule);
        is_ours || leak.rule.id().as_bytes().holds_folded("generic")
    };
    let kept = leaks
        .chunk_by(|left, right| left.start.0 == right.start.0)
        .flat_map(|line| {
            line.iter().filter(move |leak| {
                !is_generic(leak)
                    || !line
                        .iter()
                        .any(|other| !is_generic(other) && other.secret.contains(&leak.secret))
            })
        });
    kept.cloned().collect()
}
