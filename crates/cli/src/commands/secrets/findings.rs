//! A scan's report, for people and as JSON.

use hookward_core::Environment;
use hookward_core::paths::project_root;
use hookward_core::secrets::{Confidence, redact};
use hookward_core::text::{count, printable, printable_path, shell_quote};
use hookward_scan::{Entry, Report};
use serde_json::{Value, json};

use crate::outcome::Outcome;
use crate::output::{Output, Style, diagnostic};

pub(crate) fn print_entries(report: &Report, env: &Environment, out: &mut Output) {
    for entry in &report.entries {
        let place = format!("{}:{}:{}:", redact(&printable_path(&entry.file)), entry.line, entry.column);
        let style = if entry.confidence == Confidence::Certain { Style::Red } else { Style::Yellow };
        let rule = out.paint(style, format!("[{}]", printable(entry.rule.id())));
        let value = entry.masked.as_ref().map(|masked| {
            let checksum = if entry.checksum_holds { ", valid checksum" } else { "" };
            format!(": {masked} ({}{checksum})", entry.confidence.name())
        });
        let description = printable(entry.rule.description());
        out.line(format_args!(
            "{} {rule} {description}{}",
            out.paint(Style::Bold, place),
            value.unwrap_or_default()
        ));
        for (label, step) in next_steps(entry, env) {
            out.line(format_args!("  {} {step}", out.paint(Style::Dim, label)));
        }
        out.line("");
    }
}

fn next_steps(entry: &Entry, env: &Environment) -> Vec<(&'static str, String)> {
    let quoted = |path| shell_quote(&redact(&printable_path(path))).into_owned();
    let mut steps = vec![match entry.masked {
        Some(_) => (
            "fix:",
            "read it from the environment or a secret store; in examples write PLACEHOLDER_<SYSTEM>_<TYPE>"
                .into(),
        ),
        None => (
            "fix:",
            format!(
                "list it in .gitignore, and run: git --literal-pathspecs rm --cached -- {}",
                quoted(&entry.file)
            ),
        ),
    }];
    if !entry.rule.revoke().is_empty() {
        steps.push(("if it was ever shared, revoke it at:", printable(entry.rule.revoke()).into_owned()));
    }
    let elsewhere =
        (entry.root != project_root(env.cwd())).then(|| format!("cd {} && ", quoted(&entry.root)));
    steps.push((
        "if it is no secret:",
        format!("{}hookward allow {}", elsewhere.unwrap_or_default(), entry.fingerprint),
    ));
    steps
}

/// Tells what went wrong along the way. Findings and errors together are an error: there may be more.
pub(crate) fn conclude(program: &str, report: &Report, out: &mut Output) -> Outcome {
    out.flush();
    for problem in &report.problems {
        diagnostic(format_args!(
            "{program}: warning: config error in {problem}. The built-in rules still ran."
        ));
    }
    for error in &report.errors {
        diagnostic(format_args!("{program}: error: {}", redact(&error.to_string())));
    }
    match (report.errors.is_empty(), report.entries.is_empty()) {
        (false, _) => Outcome::Failed,
        (true, false) => Outcome::Findings,
        (true, true) => Outcome::Clean,
    }
}

pub(super) fn summary(report: &Report) -> String {
    let mut parts = vec![format!(
        "{} in {}",
        count(report.entries.len(), "finding"),
        count(report.files_scanned, "scanned file")
    )];
    let extras = [
        (report.allowed, format!("{} allowed", report.allowed)),
        (
            report.binary_files_skipped,
            format!("{} skipped", count(report.binary_files_skipped, "binary file")),
        ),
        (report.errors.len(), format!("{} could not be scanned", count(report.errors.len(), "path"))),
    ];
    parts.extend(extras.into_iter().filter(|(number, _)| *number > 0).map(|(_, text)| text));
    parts.join("; ")
}

pub(super) fn to_json(report: &Report) -> Value {
    let finding = |entry: &Entry| {
        json!({
            "rule": entry.rule.id(),
            "file": entry.file.to_string_lossy(),
            "line": entry.line,
            "column": entry.column,
            "fingerprint": entry.fingerprint,
            "confidence": entry.confidence.name(),
            "description": entry.rule.description(),
            "masked": entry.masked,
            "revoke": entry.rule.revoke(),
        })
    };
    json!({
        "findings": report.entries.iter().map(finding).collect::<Vec<_>>(),
        "files_scanned": report.files_scanned,
        "binary_files_skipped": report.binary_files_skipped,
        "allowed": report.allowed,
        "errors": report.errors.iter().map(ToString::to_string).collect::<Vec<_>>(),
    })
}
