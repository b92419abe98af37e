//! A scan's report as SARIF, JUnit and CSV.

use hookward_core::{Confidence, redact};
use hookward_scan::{Entry, Report};
use serde_json::{Value, json};

use super::findings::{commit_to_json, error_texts, file_name, introduction};
use hookward_base::formats::{csv, junit, sarif};

const CSV_HEADER: &str =
    "rule,file,line,column,fingerprint,confidence,description,commit,author,email,date,in_head";

pub(super) fn to_sarif(report: &Report) -> Value {
    let result = |entry: &Entry| {
        // A name that is not UTF-8 keeps its bytes.
        let name = file_name(entry);
        let file = if name == entry.file.to_string_lossy() {
            entry.file.as_os_str().as_encoded_bytes()
        } else {
            name.as_bytes()
        };
        let mut properties = json!({"confidence": entry.confidence.name()});
        commit_to_json(entry, &mut properties);
        json!({
            "ruleId": entry.rule.id(),
            "level": if entry.confidence == Confidence::Certain { "error" } else { "warning" },
            "message": sarif::message(&details(entry)),
            "locations": sarif::locations(file, json!({"startLine": entry.line, "startColumn": entry.column})),
            "partialFingerprints": {"hookward/v1": entry.fingerprint},
            "properties": properties,
        })
    };
    let rules = report
        .entries
        .iter()
        .map(|entry| (entry.rule.id(), entry.rule.description()))
        .collect();
    sarif::document(
        "hookward",
        &rules,
        report.entries.iter().map(result).collect(),
        &error_texts(report),
    )
}

pub(super) fn to_junit(report: &Report) -> String {
    let case = |entry: &Entry| junit::Case {
        class: entry.rule.id().to_owned(),
        file: file_name(entry),
        name: format!(
            "{} at {}:{}:{}",
            entry.rule.id(),
            file_name(entry),
            entry.line,
            entry.column
        ),
        details: details(entry),
    };
    junit::document(
        "hookward",
        &report.entries.iter().map(case).collect::<Vec<_>>(),
        &error_texts(report),
    )
}

pub(super) fn to_csv(report: &Report) -> String {
    let row = |entry: &Entry| {
        let commit = entry.commit.clone().unwrap_or_default();
        csv::row([
            entry.rule.id(),
            &file_name(entry),
            &entry.line.to_string(),
            &entry.column.to_string(),
            &entry.fingerprint,
            entry.confidence.name(),
            entry.rule.description(),
            &commit.id,
            &redact(&commit.author),
            &redact(&commit.email),
            &commit.date,
            &commit
                .is_in_head
                .map(|is_in_head| is_in_head.to_string())
                .unwrap_or_default(),
        ])
    };
    csv::row(CSV_HEADER.split(',')) + &report.entries.iter().map(row).collect::<String>()
}

fn details(entry: &Entry) -> String {
    let commit = entry
        .commit
        .as_ref()
        .map(|commit| format!(" Introduced in {}.", introduction(commit)));
    format!(
        "{}.{} If it is no secret: hookward allow {}",
        entry.rule.description().trim_end_matches('.'),
        commit.unwrap_or_default(),
        entry.fingerprint
    )
}
