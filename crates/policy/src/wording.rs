//! The words about a secret: its rule, its place and where to revoke it, never its value.

use std::collections::BTreeMap;

use hookward_agents::{Cause, Reason, RuleId};
use hookward_base::text::printable;
use hookward_core::Finding;

pub(crate) const MAX_LISTED: usize = 5;

/// "GitHub personal access token at a.py:3 (ghp_********)".
pub(crate) fn headline(finding: &Finding, place: &str) -> String {
    format!(
        "{} {place} ({})",
        printable(finding.rule.description()),
        finding.masked()
    )
}

/// The first few lines, how many more there are, and the advice. `None` if there are no lines.
pub(crate) fn listing(mut lines: impl Iterator<Item = Reason>, advice: &str) -> Option<Reason> {
    let mut reason = lines.by_ref().take(MAX_LISTED).reduce(Reason::and)?;
    match lines.count() {
        0 => {}
        more => reason.message += &format!("\n... and {more} more."),
    }
    if !advice.is_empty() {
        reason.message += &format!("\n{advice}");
    }
    Some(reason)
}

/// One line about all of `findings`: their rules' ids, then what `sentence` makes of the list of their kinds.
pub(crate) fn summary(findings: &[Finding], sentence: impl FnOnce(&str) -> String) -> Reason {
    let kinds: BTreeMap<&str, RuleId> = findings
        .iter()
        .map(|found| (found.rule.description(), RuleId::from(&found.rule)))
        .collect();
    let mut causes: Vec<Cause> = kinds.values().cloned().map(Cause::from).collect();
    causes.sort();
    causes.dedup();
    let ids: String = causes.iter().map(|cause| cause.rule.to_string()).collect();
    let kinds: Vec<&str> = kinds.into_keys().take(MAX_LISTED).collect();
    Reason {
        causes,
        message: format!("{ids} {}", sentence(&printable(&kinds.join("; ")))),
    }
}
