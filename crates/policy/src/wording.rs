//! The words about a secret: its rule, its place and where to revoke it, never its value.

use std::collections::{BTreeMap, BTreeSet};

use hookward_agents::effect::Effects;
use hookward_agents::{Cause, Reason, RuleId, Subject};
use hookward_base::text::printable;
use hookward_core::Finding;
use hookward_shell::args::listed;
use hookward_shell::value;

pub(crate) const MAX_LISTED: usize = 5;

/// "GitHub personal access token at a.py:3 (ghp_********)".
pub(crate) fn headline(finding: &Finding, place: &str) -> String {
    format!(
        "{} {place} ({})",
        printable(finding.rule.description()),
        finding.masked()
    )
}

/// The variable that `finding` is the value of, if it is one of the user's own.
pub(crate) fn variable_of(finding: &Finding) -> Option<Subject> {
    Some(Subject::Variable(finding.rule.variable()?.to_owned()))
}

/// The first few programs that a command runs.
pub(crate) fn programs_of(effects: &Effects) -> Option<Subject> {
    const MAX_PROGRAMS: usize = 3;
    let mut programs: Vec<&str> = Vec::new();
    for call in &effects.calls {
        let name = call.program.as_str();
        let is_telling = value::is_known(name) && !listed("cd pushd popd set", name);
        if is_telling && programs.len() < MAX_PROGRAMS && !programs.contains(&name) {
            programs.push(name);
        }
    }
    (!programs.is_empty()).then(|| Subject::Program(programs.join(", ")))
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
    let cause = |found: &Finding| Cause {
        about: variable_of(found),
        ..RuleId::from(&found.rule).into()
    };
    let mut causes: Vec<Cause> = findings.iter().map(cause).collect();
    causes.sort();
    causes.dedup();
    let ids: String = BTreeSet::from_iter(kinds.values())
        .iter()
        .map(ToString::to_string)
        .collect();
    let kinds: Vec<&str> = kinds.into_keys().take(MAX_LISTED).collect();
    Reason {
        causes,
        message: format!("{ids} {}", sentence(&printable(&kinds.join("; ")))),
    }
}
