//! Replaces secrets with a marker that names the rule, keeping every line where it was.

use super::{Finding, Origin, Scanner};

/// What every marker starts with. The rule's id and a `]` follow.
pub const REDACTION_MARKER: &str = "[REDACTED:";

/// `text` without the secrets that the built-in rules find.
pub fn redact(text: &str) -> String {
    Scanner::builtin().redact(text)
}

impl Scanner {
    pub fn redact(&self, text: &str) -> String {
        redact_findings(text, &self.scan(text.as_bytes(), Origin::TEXT))
    }
}

/// `text` without `findings`, which are in order and refer to it.
pub fn redact_findings(text: &str, findings: &[Finding]) -> String {
    let mut redacted = Vec::with_capacity(text.len());
    let copied = splice(text.as_bytes(), 0, findings, &mut redacted);
    redacted.extend_from_slice(&text.as_bytes()[copied..]);
    // A custom pattern can end in the middle of a character.
    String::from_utf8(redacted)
        .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// Appends `text` from `copied` to the end of the last finding, redacted, and returns that end.
pub(super) fn splice(
    text: &[u8],
    mut copied: usize,
    findings: &[Finding],
    output: &mut Vec<u8>,
) -> usize {
    for finding in findings {
        let (start, end) = (
            finding.range.start.max(copied),
            finding.range.end.max(copied),
        );
        output.extend_from_slice(&text[copied..start]);
        output.extend_from_slice(format!("{REDACTION_MARKER}{}]", finding.rule.id()).as_bytes());
        output.extend(
            text[start..end]
                .iter()
                .filter(|byte| matches!(byte, b'\r' | b'\n')),
        );
        copied = end;
    }
    copied
}
