//! A finding as gitleaks' JSON report has it. This is the only report that may hold a secret's value.

use super::detector::Leak;
use super::patches::CommitDetails;
use serde::{Deserialize, Serialize};

const REDACTED: &str = "REDACTED";
const CUT: &str = "...";
/// How many findings on either side may lie within one's match.
const NEARBY: usize = 32;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Record {
    #[serde(rename = "RuleID")]
    pub(crate) rule_id: String,
    pub(crate) description: String,
    pub(crate) start_line: usize,
    pub(crate) end_line: usize,
    pub(crate) start_column: usize,
    pub(crate) end_column: usize,
    #[serde(rename = "Match")]
    pub(crate) matched: String,
    pub(crate) secret: String,
    pub(crate) file: String,
    pub(crate) symlink_file: String,
    pub(crate) commit: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(crate) link: String,
    pub(crate) entropy: f32,
    pub(crate) author: String,
    pub(crate) email: String,
    pub(crate) date: String,
    pub(crate) message: String,
    /// Some versions of gitleaks write `null`, and a baseline has no use for them.
    #[serde(skip_deserializing)]
    pub(crate) tags: Vec<String>,
    pub(crate) fingerprint: String,
}

impl Record {
    /// `first_line` is the number of the line that the scanned text starts with.
    pub(super) fn new(leak: Leak, file: &str, first_line: usize, commit: &CommitDetails) -> Self {
        let (rule_id, start_line) = (leak.rule.id().to_owned(), first_line + leak.start.0);
        let fingerprint = match (commit.id.as_str(), file) {
            (_, "") => String::new(),
            ("", file) => format!("{file}:{rule_id}:{start_line}"),
            (commit, file) => format!("{commit}:{file}:{rule_id}:{start_line}"),
        };
        let CommitDetails {
            id,
            author,
            email,
            date,
            message,
        } = commit.clone();
        Self {
            rule_id,
            description: leak.rule.description().to_owned(),
            start_line,
            end_line: first_line + leak.end.0,
            start_column: leak.start.1,
            end_column: leak.end.1,
            matched: leak.matched,
            secret: leak.secret,
            file: file.to_owned(),
            commit: id,
            entropy: leak.entropy,
            author,
            email,
            date,
            message,
            tags: leak.tags,
            fingerprint,
            ..Self::default()
        }
    }

    pub(crate) fn is_redacted(&self) -> bool {
        self.secret == REDACTED || self.secret.ends_with(CUT)
    }
}

/// Hides `percent` of each secret, and all of it where it shows in a neighbour's match or in a message.
pub(super) fn redact(records: &mut [Record], percent: u32) {
    records
        .chunk_by_mut(|left, right| left.commit == right.commit)
        .for_each(redact_details);
    for neighbours in records
        .chunk_by_mut(|left, right| (&left.commit, &left.file) == (&right.commit, &right.file))
    {
        let secrets: Vec<String> = neighbours
            .iter()
            .map(|record| record.secret.clone())
            .collect();
        for (index, record) in neighbours
            .iter_mut()
            .enumerate()
            .filter(|(_, record)| !record.secret.is_empty())
        {
            let mask = mask(&record.secret, percent);
            let nearby = &secrets[index.saturating_sub(NEARBY)..secrets.len().min(index + NEARBY)];
            let around: Vec<String> = record
                .matched
                .split(&record.secret)
                .map(|part| without(part, nearby))
                .collect();
            record.matched = around.join(&mask);
            record.secret = mask;
        }
    }
}

/// The texts that come with the findings of one commit.
fn redact_details(records: &mut [Record]) {
    let secrets: Vec<String> = records.iter().map(|record| record.secret.clone()).collect();
    let message = records
        .first()
        .map(|first| without(&first.message, &secrets))
        .unwrap_or_default();
    for record in records {
        record.message.clone_from(&message);
        if record.secret.is_empty() {
            // The match quotes the file's name.
            record.matched = without(&record.matched, &[]);
        }
        let Record {
            author,
            email,
            file,
            symlink_file,
            fingerprint,
            link,
            ..
        } = record;
        for text in [author, email, file, symlink_file] {
            let hidden = hookward_core::redact(text);
            if hidden != *text {
                *fingerprint = fingerprint.replace(text.as_str(), &hidden);
                link.clear();
                *text = hidden;
            }
        }
    }
}

fn without(text: &str, secrets: &[String]) -> String {
    let secrets = secrets.iter().filter(|secret| !secret.is_empty());
    hookward_core::redact(&secrets.fold(text.to_owned(), |text, secret| {
        text.replace(secret, REDACTED)
    }))
}

fn mask(secret: &str, percent: u32) -> String {
    if percent >= 100 {
        return REDACTED.to_owned();
    }
    let (hundredths, whole) = (
        secret.len() * (100 - percent as usize) % 100,
        secret.len() * (100 - percent as usize) / 100,
    );
    // A half rounds to the even length, as in gitleaks.
    let kept = whole + usize::from(hundredths > 50 || (hundredths == 50 && whole % 2 == 1));
    format!("{}{CUT}", &secret[..secret.floor_char_boundary(kept)])
}
