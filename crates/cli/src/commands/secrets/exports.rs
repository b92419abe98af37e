//! A scan's report as SARIF, JUnit and CSV.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_base::formats::{csv, junit, sarif};
use hookward_base::paths::{is_repository_root, repository_root};
use hookward_core::{Confidence, redact};
use hookward_scan::{Entry, Report};
use serde_json::{Value, json};

use super::findings::{FIX, commit_to_json, error_texts, file_name, full_name, introduction};

const CSV_HEADER: &str =
    "rule,file,line,column,fingerprint,confidence,description,commit,author,email,date,in_head";

/// GitHub shows a score from 7 as high, and from 4 as medium.
const SEVERITY_IF_CERTAIN: &str = "8.0";
const SEVERITY_IF_LIKELY: &str = "5.5";

pub(super) fn to_sarif(report: &Report, env: &Environment) -> Value {
    let top = repository_root(env.cwd());
    let mut copies: HashMap<&str, usize> = HashMap::new();
    let mut rules: BTreeMap<&str, &Entry> = BTreeMap::new();
    let mut results = Vec::new();
    for entry in &report.entries {
        let copy = copies.entry(&entry.fingerprint).or_default();
        *copy += 1;
        results.push(sarif_result(entry, &path_from_top(entry, top), *copy));
        let surest = rules.entry(entry.rule.id()).or_insert(entry);
        if entry.confidence > surest.confidence {
            *surest = entry;
        }
    }
    sarif::document(
        "hookward",
        rules.into_values().map(sarif_rule).collect(),
        results,
        &error_texts(report),
    )
}

/// Code scanning finds a file by its path from the top of the repository, wherever the scan started.
fn path_from_top(entry: &Entry, top: Option<&Path>) -> PathBuf {
    match top.and_then(|top| entry.root.strip_prefix(top).ok()) {
        Some(nested) => nested.join(&entry.in_project),
        None if is_repository_root(&entry.root) => entry.in_project.clone(),
        None => entry.file.clone(),
    }
}

fn sarif_rule(
    Entry {
        rule, confidence, ..
    }: &Entry,
) -> Value {
    let description = rule.description().trim_end_matches('.');
    let revoke = match rule.revoke() {
        "" => String::new(),
        place => format!(" Revoke it at: {place}"),
    };
    let help = format!("Replace the secret with a new one, and {FIX}.{revoke}");
    let severity = if *confidence == Confidence::Certain {
        SEVERITY_IF_CERTAIN
    } else {
        SEVERITY_IF_LIKELY
    };
    json!({
        "id": rule.id(),
        "shortDescription": {"text": rule.description()},
        "fullDescription": sarif::message(&format!("{description}. Anyone who can read the repository can use it.")),
        "help": sarif::message(&help),
        "properties": {"tags": ["security"], "security-severity": severity},
    })
}

/// `copy` counts the findings with this one's fingerprint.
fn sarif_result(entry: &Entry, path: &Path, copy: usize) -> Value {
    // A name that is not UTF-8 keeps its bytes, unless it holds a secret.
    let name = redact(&path.to_string_lossy());
    let file = if name == path.to_string_lossy() {
        path.as_os_str().as_encoded_bytes()
    } else {
        name.as_bytes()
    };
    // A line inside an archive is none of the archive's own.
    let (start, end) = if entry.member.is_some() {
        ((1, 1), (1, 1))
    } else {
        ((entry.line, entry.column), entry.end)
    };
    let region =
        json!({"startLine": start.0, "startColumn": start.1, "endLine": end.0, "endColumn": end.1});
    let mut properties = json!({"confidence": entry.confidence.name()});
    commit_to_json(entry, &mut properties);
    json!({
        "ruleId": entry.rule.id(),
        "level": if entry.confidence == Confidence::Certain { "error" } else { "warning" },
        "message": sarif::message(&details(entry)),
        "locations": sarif::locations(file, region),
        "partialFingerprints": {
            "hookward/v1": entry.fingerprint,
            // The only key by which GitHub follows an alert from one scan to the next.
            "primaryLocationLineHash": format!("{}:{copy}", entry.fingerprint),
        },
        "properties": properties,
    })
}

pub(super) fn to_junit(report: &Report) -> String {
    let case = |entry: &Entry| junit::Case {
        class: entry.rule.id().to_owned(),
        file: file_name(entry),
        name: format!(
            "{} at {}:{}:{}",
            entry.rule.id(),
            full_name(entry),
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
            &full_name(entry),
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
    let inside = entry
        .member
        .as_ref()
        .map(|_| format!(" It is at {}:{}.", full_name(entry), entry.line));
    format!(
        "{}.{}{} If it is no secret: hookward allow {}",
        entry.rule.description().trim_end_matches('.'),
        inside.unwrap_or_default(),
        commit.unwrap_or_default(),
        entry.fingerprint
    )
}
