//! The words of a stop: the rule, the place and the safe way, never the value.

use std::path::Path;

use hookward_base::text::printable;
use hookward_core::secret_files::{Secrecy, classify};
use hookward_core::{Confidence, Finding, Located, Rule};

const MAX_LISTED: usize = 5;

pub(super) fn for_write(
    path: &Path,
    shown: &str,
    findings: &[Located],
    is_in_project: bool,
) -> String {
    let first = &findings[0].finding;
    let placeholder = placeholder_for(&first.rule);
    let mut lines = vec![places(shown, findings)];
    lines.push(match classify(path) {
        Some(Secrecy::Always) => format!("Nothing was written. Write {placeholder} there and ask the user to fill in the value."),
        _ => format!(
            "Nothing was written. Read the value from an environment variable or a secret store, or say where it is \
             kept. In tests, docs and templates write {placeholder}, not a realistic fake."
        ),
    });
    if first.confidence == Confidence::Certain && !first.rule.revoke().is_empty() {
        lines.push(format!(
            "If it is real, it is now in this transcript: tell the user to revoke it at {}.",
            printable(first.rule.revoke())
        ));
    }
    let allowable = findings
        .iter()
        .take(MAX_LISTED)
        .filter(|found| !found.finding.rule.is_known_secret());
    let fingerprints: Vec<String> = allowable
        .map(|found| found.finding.fingerprint(path))
        .collect();
    lines.push(match fingerprints.is_empty() {
        true => {
            "If it is no secret, the user can list the variable under secrets.ignore_names in their config."
                .into()
        }
        false if !is_in_project => {
            "If it is no secret, the user can list it under secrets.allow_values in their config.".into()
        }
        false => format!(
            "If it is no secret, the user can run in this project: hookward allow {}",
            fingerprints.join(" ")
        ),
    });
    lines.join("\n")
}

pub(super) fn for_marked_write(shown: &str, findings: &[Located]) -> String {
    let mut lines = vec![places(shown, findings)];
    lines.push(
        "The line has an allow marker, and only you can vouch for that. Approve if the value is no secret."
            .into(),
    );
    lines.join("\n")
}

fn places(file: &str, findings: &[Located]) -> String {
    listing(
        findings
            .iter()
            .map(|found| headline(&found.finding, &format!("at {file}:{}", found.line)))
            .collect(),
    )
}

pub(super) fn headline(finding: &Finding, place: &str) -> String {
    let (id, description) = (
        printable(finding.rule.id()),
        printable(finding.rule.description()),
    );
    format!("[{id}] {description} {place} ({})", finding.masked())
}

/// The first few lines, and how many more there are.
pub(super) fn listing(mut lines: Vec<String>) -> String {
    let more = lines.split_off(MAX_LISTED.min(lines.len())).len();
    lines.extend((more > 0).then(|| format!("... and {more} more.")));
    lines.join("\n")
}

fn placeholder_for(rule: &Rule) -> String {
    let id = rule.id();
    let names_no_vendor = [
        "generic-",
        "connection-",
        "authorization-",
        "command-line-",
        "kubernetes-",
        "jwt",
    ];
    match rule.is_builtin() && !names_no_vendor.iter().any(|prefix| id.starts_with(prefix)) {
        true => format!("PLACEHOLDER_{}", id.to_uppercase().replace('-', "_")),
        false => "PLACEHOLDER_<SYSTEM>_<TYPE>".into(),
    }
}
