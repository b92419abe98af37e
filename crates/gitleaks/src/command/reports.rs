//! gitleaks' reports, with its keys, columns and wording, which scripts depend on.

use std::collections::BTreeMap;
use std::io::{self, Write};

use hookward_base::formats::{csv, junit, sarif};
use hookward_base::text::{inert, printable};
use hookward_core::redact;
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::{Value, json};

use super::NAME;
use super::args::Format;
use crate::scan::{Findings, Record};

const GITLEAKS_PAGE: &str = "https://github.com/gitleaks/gitleaks";
const CSV_HEADER: &str = "RuleID,Commit,File,SymlinkFile,Secret,Match,StartLine,EndLine,StartColumn,EndColumn,\
    Author,Message,Date,Email,Fingerprint,Tags";

/// What `--verbose` shows.
pub(super) fn print(record: &Record, out: &mut dyn Write) -> io::Result<()> {
    let tags = if record.tags.is_empty() {
        String::new()
    } else {
        format!("[{}]", record.tags.join(" "))
    };
    let line = if record.file.is_empty() {
        String::new()
    } else {
        record.start_line.to_string()
    };
    let fields = [
        ("Finding:", &record.matched),
        ("Secret:", &record.secret),
        ("RuleID:", &record.rule_id),
        ("Entropy:", &format!("{:.6}", record.entropy)),
        ("Tags:", &tags),
        ("File:", &record.file),
        ("Line:", &line),
        ("Commit:", &record.commit),
        ("Author:", &record.author),
        ("Email:", &record.email),
        (
            "Date:",
            if record.commit.is_empty() {
                &record.commit
            } else {
                &record.date
            },
        ),
        ("Fingerprint:", &record.fingerprint),
        ("Link:", &record.link),
    ];
    for (label, value) in fields.into_iter().filter(|(_, value)| !value.is_empty()) {
        writeln!(out, "{label:12} {}", inert(&printable(value)))?;
    }
    writeln!(out)
}

pub(super) fn render(format: Format, findings: &Findings) -> serde_json::Result<String> {
    let records = &findings.records;
    let errors: Vec<String> = findings
        .errors
        .iter()
        .map(|error| redact(&error.to_string()))
        .collect();
    match format {
        Format::Csv => Ok(to_csv(records)),
        Format::Junit => Ok(junit::document(
            NAME,
            &records
                .iter()
                .map(junit_case)
                .collect::<Result<Vec<_>, _>>()?,
            &errors,
        )),
        Format::Sarif => {
            let own = findings
                .rules
                .iter()
                .map(|rule| (rule.id(), rule.description()));
            let rules: BTreeMap<_, _> = own
                .chain(
                    records
                        .iter()
                        .map(|record| (&*record.rule_id, &*record.description)),
                )
                .collect();
            let mut document = sarif::document(
                NAME,
                rules
                    .iter()
                    .map(|(id, text)| json!({"id": id, "shortDescription": {"text": text}}))
                    .collect(),
                records.iter().map(sarif_result).collect(),
                &errors,
            );
            document["runs"][0]["tool"]["driver"]["informationUri"] = GITLEAKS_PAGE.into();
            indented(&document)
        }
        Format::Json | Format::Template | Format::Unset => indented(records),
    }
}

fn indented(value: &impl Serialize) -> serde_json::Result<String> {
    let mut json = Vec::new();
    value.serialize(&mut serde_json::Serializer::with_formatter(
        &mut json,
        PrettyFormatter::with_indent(b" "),
    ))?;
    Ok(inert(&String::from_utf8_lossy(&json)) + "\n")
}

/// With no findings there is not even a header.
fn to_csv(records: &[Record]) -> String {
    let Some(first) = records.first() else {
        return String::new();
    };
    let has_links = !first.link.is_empty();
    let row = |record: &Record| {
        let Record {
            rule_id,
            commit,
            file,
            symlink_file,
            secret,
            matched,
            author,
            message,
            date,
            email,
            ..
        } = record;
        let place = [
            record.start_line,
            record.end_line,
            record.start_column,
            record.end_column,
        ]
        .map(|n| n.to_string());
        let tags = record.tags.join(" ");
        let cells = [rule_id, commit, file, symlink_file, secret, matched]
            .into_iter()
            .chain(&place);
        csv::row(
            cells
                .chain([author, message, date, email, &record.fingerprint, &tags])
                .chain(has_links.then_some(&record.link)),
        )
    };
    csv::row(CSV_HEADER.split(',').chain(has_links.then_some("Link")))
        + &records.iter().map(row).collect::<String>()
}

fn junit_case(record: &Record) -> serde_json::Result<junit::Case> {
    let Record {
        rule_id,
        file,
        start_line,
        ..
    } = record;
    Ok(junit::Case {
        class: record.description.clone(),
        file: file.clone(),
        name: format!(
            "{rule_id} has detected a secret in file {file}, line {start_line}{}.",
            at_commit(record, ",")
        ),
        details: indented(record)?,
    })
}

fn sarif_result(record: &Record) -> Value {
    // SARIF has no line or column 0, which is where a finding that is a file's name stands.
    let region = json!({
        "startLine": record.start_line.max(1),
        "startColumn": record.start_column.max(1),
        "endLine": record.end_line.max(1),
        "endColumn": record.end_column.max(1),
        "snippet": {"text": record.secret},
    });
    let file = if record.symlink_file.is_empty() {
        &record.file
    } else {
        &record.symlink_file
    };
    let mut tags = record.tags.clone();
    tags.sort();
    tags.dedup();
    json!({
        "message": sarif::message(&format!("{} has detected secret for file {}{}.", record.rule_id, record.file, at_commit(record, ""))),
        "ruleId": record.rule_id,
        "locations": sarif::locations(file.as_bytes(), region),
        "partialFingerprints": {
            "commitSha": record.commit,
            "email": record.email,
            "author": record.author,
            "date": record.date,
            "commitMessage": record.message,
        },
        "properties": {"tags": tags},
    })
}

fn at_commit(record: &Record, separator: &str) -> String {
    if record.commit.is_empty() {
        String::new()
    } else {
        format!("{separator} at commit {}", record.commit)
    }
}
