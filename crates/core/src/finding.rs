//! One secret found in a text, and how to speak of it without repeating it.

use std::fmt;
use std::ops::Range;
use std::path::Path;

use hookward_base::digest::sha256_hex;

use super::Rule;

pub const FINGERPRINT_DIGITS: usize = 16;
const MASK: &str = "********";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    /// Only its name gives it away.
    Likely,
    /// A known format, a key, or a password in a place made for one.
    Certain,
}

impl Confidence {
    pub fn name(self) -> &'static str {
        match self {
            Self::Likely => "likely",
            Self::Certain => "certain",
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct Finding {
    pub rule: Rule,
    /// Where it stands in the scanned text, encoded or not.
    pub range: Range<usize>,
    pub confidence: Confidence,
    /// The format has a checksum and it holds, so this is no typed-in fake.
    pub checksum_holds: bool,
    pub(super) value: Vec<u8>,
    /// How many leading bytes are the same in every secret of this format.
    pub(super) public_prefix: usize,
    /// Decides between findings in one place: the more a rule knows of the value, the higher.
    pub(super) specificity: usize,
    /// An allow list of the scanner's [`ExtraRules`](crate::ExtraRules) accepts it.
    pub is_allowed: bool,
}

impl Finding {
    pub fn new(rule: Rule, confidence: Confidence, range: Range<usize>, value: &[u8]) -> Self {
        let value = value.to_vec();
        Self {
            rule,
            range,
            confidence,
            checksum_holds: false,
            value,
            public_prefix: 0,
            specificity: 0,
            is_allowed: false,
        }
    }

    /// A match of a rule that a person wrote, which outranks a built-in one in the same place.
    pub fn of_custom_rule(rule: Rule, range: Range<usize>, value: &[u8]) -> Self {
        Self {
            specificity: usize::MAX,
            ..Self::new(rule, Confidence::Certain, range, value)
        }
    }

    pub fn has_known_prefix(&self) -> bool {
        self.public_prefix > 0
    }

    pub(super) fn builtin(
        rule: u16,
        confidence: Confidence,
        text: &[u8],
        range: Range<usize>,
    ) -> Self {
        Self::new(Rule::builtin(rule), confidence, range.clone(), &text[range])
    }

    /// The secret, decoded. Never print it.
    pub fn value(&self) -> &[u8] {
        &self.value
    }

    /// Whether this is a merely likely secret that a person seems to have typed: words, or a pattern.
    /// False for anything generated or certain, and when in doubt.
    pub fn looks_human_made(&self) -> bool {
        self.confidence == Confidence::Likely && super::randomness::looks_typed(&self.value)
    }

    /// The format's fixed prefix, if any, and a mask that does not give away the length.
    pub fn masked(&self) -> String {
        format!(
            "{}{MASK}",
            String::from_utf8_lossy(&self.value[..self.public_prefix])
        )
    }

    /// Names this value under this rule in the file at `path`, relative to the project, on any machine.
    pub fn fingerprint(&self, path: &Path) -> String {
        let path = path.as_os_str().as_encoded_bytes();
        let parts = [self.rule.id().as_bytes(), path, &self.value];
        sha256_hex(&parts.join(&0), FINGERPRINT_DIGITS)
    }
}

impl fmt::Debug for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "{} {} at {:?}",
            self.confidence.name(),
            self.rule.id(),
            self.range
        )
    }
}

/// Sorts findings by position and keeps, of those that overlap, the one that says the most.
pub(super) fn keep_best(mut findings: Vec<Finding>) -> Vec<Finding> {
    let merit = |finding: &Finding| {
        (
            finding.rule.is_known_secret(),
            finding.confidence,
            finding.range.len(),
            finding.specificity,
        )
    };
    findings.sort_by(|left, right| {
        (left.range.start, merit(right), left.rule.id()).cmp(&(
            right.range.start,
            merit(left),
            right.rule.id(),
        ))
    });
    let mut kept: Vec<Finding> = Vec::new();
    for finding in findings {
        match kept.last_mut() {
            Some(last) if is_same_secret(last, &finding) => {
                // Unless one is a mere guess around a format, the one that stays covers both, so that
                // redaction leaves no part of either.
                let both = last.range.start..last.range.end.max(finding.range.end);
                let is_peer = finding.confidence == last.confidence
                    || finding.rule.is_known_secret()
                    || last.rule.is_known_secret();
                if merit(&finding) > merit(last) {
                    *last = finding;
                }
                if is_peer {
                    last.range = both;
                }
            }
            _ => kept.push(finding),
        }
    }
    kept
}

/// Neighbours inside one base64 text can share a character or two and still be two secrets.
fn is_same_secret(earlier: &Finding, later: &Finding) -> bool {
    later.range.start + 2 < earlier.range.end || later.range.end <= earlier.range.end
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finding(id: &str, value: &str) -> Finding {
        Finding::new(
            Rule::custom(id, "", ""),
            Confidence::Certain,
            0..value.len(),
            value.as_bytes(),
        )
    }

    #[test]
    fn a_fingerprint_never_changes_between_releases() {
        // printf 'rule\0src/a.py\0value' | sha256sum
        assert_eq!(
            finding("rule", "value").fingerprint(Path::new("src/a.py")),
            "a268dd1410574cd1"
        );
    }

    #[test]
    fn a_fingerprint_depends_on_rule_path_and_value() {
        let of = |id, path, value| finding(id, value).fingerprint(Path::new(path));
        for other in [of("x", "a", "v"), of("r", "x", "v"), of("r", "a", "x")] {
            assert_ne!(other, of("r", "a", "v"));
        }
    }
}
