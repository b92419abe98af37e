//! A scan's report, for people and as JSON.

use hookward_base::Environment;
use hookward_base::paths::project_root;
use hookward_base::text::{count, printable, printable_path, shell_quote};
use hookward_core::{Confidence, redact, redacted_value_rule};
use hookward_scan::{Entry, Introduction, MEMBER_SEPARATOR, Report, ScanError};
use serde_json::{Value, json};

use crate::outcome::Outcome;
use crate::output::{Output, Style, diagnostic, warn_of_config};

pub(super) const FIX: &str =
    "read it from the environment or a secret store; in examples write PLACEHOLDER_<SYSTEM>_<TYPE>";
const SHORT_ID: usize = 12;
/// The JSON report is a stored format, since it can serve as a baseline.
const JSON_VERSION: u32 = 1;

pub(crate) fn print_entries(report: &Report, env: &Environment, out: &mut Output) {
    for entry in &report.entries {
        let place = format!(
            "{}:{}:{}:",
            printable(&full_name(entry)),
            entry.line,
            entry.column
        );
        let style = if entry.confidence == Confidence::Certain {
            Style::Red
        } else {
            Style::Yellow
        };
        let rule = out.paint(style, format!("[{}]", printable(entry.rule.id())));
        let masked = entry
            .masked
            .as_ref()
            .filter(|_| entry.rule != redacted_value_rule());
        let value = masked.map(|masked| {
            let checksum = if entry.checksum_holds {
                ", valid checksum"
            } else {
                ""
            };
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
    let mut steps: Vec<_> = entry
        .commit
        .iter()
        .map(|commit| ("introduced in:", introduction(commit)))
        .collect();
    if entry.rule == redacted_value_rule() {
        let fix = "this stands for a secret that was hidden from the agent; keep the original file, or read the value from the environment";
        return vec![
            ("fix:", fix.into()),
            (
                "if it is meant:",
                format!("hookward allow {}", entry.fingerprint),
            ),
        ];
    }
    steps.push(match entry.masked {
        _ if entry
            .commit
            .as_ref()
            .is_some_and(|commit| commit.is_in_head == Some(false)) =>
        {
            (
                "fix:",
                "replace it with a new one; every clone of this history still holds it".into(),
            )
        }
        Some(_) => ("fix:", FIX.into()),
        None => (
            "fix:",
            format!(
                "list it in .gitignore, and run: git --literal-pathspecs rm --cached -- {}",
                quoted(&entry.file)
            ),
        ),
    });
    if !entry.rule.revoke().is_empty() {
        steps.push((
            "if it was ever shared, revoke it at:",
            printable(entry.rule.revoke()).into_owned(),
        ));
    }
    if entry.rule.is_known_secret() {
        steps.push((
            "if it is no secret:",
            "list the variable under secrets.ignore_names in your own config".into(),
        ));
        return steps;
    }
    let elsewhere =
        (entry.root != project_root(env.cwd())).then(|| format!("cd {} && ", quoted(&entry.root)));
    steps.push((
        "if it is no secret:",
        format!(
            "{}hookward allow {}",
            elsewhere.unwrap_or_default(),
            entry.fingerprint
        ),
    ));
    steps
}

/// The commit, who made it and when, on one line.
pub(super) fn introduction(commit: &Introduction) -> String {
    let Introduction {
        id,
        author,
        email,
        date,
        is_in_head,
    } = commit;
    let by = if date.is_empty() {
        String::new()
    } else {
        format!(" by {author} <{email}> on {date}")
    };
    let now = is_in_head.map_or("", |is_in_head| {
        if is_in_head {
            "; still in HEAD"
        } else {
            "; not in HEAD"
        }
    });
    printable(&redact(&format!(
        "{}{by}{now}",
        &id[..id.len().min(SHORT_ID)]
    )))
    .into_owned()
}

/// A file's name can be a secret too.
pub(super) fn file_name(entry: &Entry) -> String {
    redact(&entry.file.to_string_lossy())
}

/// The file's name, and that of the file inside it if it is an archive.
pub(super) fn full_name(entry: &Entry) -> String {
    match &entry.member {
        Some(member) => format!("{}{MEMBER_SEPARATOR}{}", file_name(entry), redact(member)),
        None => file_name(entry),
    }
}

pub(super) fn error_texts(report: &Report) -> Vec<String> {
    report
        .errors
        .iter()
        .map(|error| redact(&error.to_string()))
        .collect()
}

/// Tells what went wrong along the way.
pub(crate) fn conclude(program: &str, report: &Report, out: &mut Output) -> Outcome {
    out.flush();
    warn_of_config(program, &report.problems);
    if report.is_shallow {
        diagnostic(format_args!(
            "{program}: warning: this clone is shallow, so older commits were not scanned; run `git fetch --unshallow`"
        ));
    }
    for error in error_texts(report) {
        diagnostic(format_args!("{program}: error: {error}"));
    }
    Outcome::of_search(&report.errors, &report.entries)
}

pub(super) fn summary(report: &Report) -> String {
    let scanned = match report.commits_scanned {
        Some(commits) => {
            format!(
                "{} with {}",
                count(commits, "commit"),
                count(report.files_scanned, "file version")
            )
        }
        None => count(report.files_scanned, "scanned file"),
    };
    let mut parts = vec![format!(
        "{} in {scanned}",
        count(report.entries.len(), "finding")
    )];
    let errors = report.errors.iter();
    let unscanned = errors
        .filter(|error| !matches!(error, ScanError::LostRules))
        .count();
    let extras = [
        (report.allowed, format!("{} allowed", report.allowed)),
        (
            report.in_baseline,
            format!("{} in the baseline", report.in_baseline),
        ),
        (
            report.binary_files_skipped,
            format!(
                "{} skipped",
                count(report.binary_files_skipped, "binary file")
            ),
        ),
        (
            unscanned,
            format!("{} could not be scanned", count(unscanned, "path")),
        ),
    ];
    parts.extend(
        extras
            .into_iter()
            .filter(|(number, _)| *number > 0)
            .map(|(_, text)| text),
    );
    parts.join("; ")
}

pub(super) fn to_json(report: &Report) -> Value {
    let finding = |entry: &Entry| {
        let mut finding = json!({
            "rule": entry.rule.id(),
            "file": file_name(entry),
            "line": entry.line,
            "column": entry.column,
            "fingerprint": entry.fingerprint,
            "confidence": entry.confidence.name(),
            "description": entry.rule.description(),
            "masked": entry.masked,
            "revoke": entry.rule.revoke(),
        });
        if let Some(member) = &entry.member {
            finding["member"] = redact(member).into();
        }
        commit_to_json(entry, &mut finding);
        finding
    };
    let mut json = json!({
        "version": JSON_VERSION,
        "findings": report.entries.iter().map(finding).collect::<Vec<_>>(),
        "files_scanned": report.files_scanned,
        "binary_files_skipped": report.binary_files_skipped,
        "allowed": report.allowed,
        "in_baseline": report.in_baseline,
        "errors": error_texts(report),
    });
    if let Some(commits) = report.commits_scanned {
        json["commits_scanned"] = commits.into();
        json["shallow"] = report.is_shallow.into();
    }
    json
}

/// Adds to `object` what a history scan knows of the finding.
pub(super) fn commit_to_json(entry: &Entry, object: &mut Value) {
    let Some(Introduction {
        id,
        author,
        email,
        date,
        is_in_head,
    }) = &entry.commit
    else {
        return;
    };
    for (key, text) in [
        ("commit", id),
        ("author", author),
        ("email", email),
        ("date", date),
    ] {
        object[key] = redact(text).into();
    }
    object["in_head"] = (*is_in_head).into();
}
