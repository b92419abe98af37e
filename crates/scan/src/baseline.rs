//! An earlier JSON report, ours or gitleaks', whose findings are not to be repeated.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_core::gitleaks::is_reported_as;
use hookward_core::{Finding, Rule, decode_text};
use serde::Deserialize;
use serde_json::Value;

use crate::gitleaks::Record;
use crate::{Entry, Report, ScanError};

#[derive(Deserialize)]
struct OurReport {
    version: Option<u32>,
    findings: Vec<OurFinding>,
}

#[derive(Deserialize)]
struct OurFinding {
    fingerprint: String,
}

#[derive(Default)]
pub struct Baseline {
    /// Absolute. Without `--redact` the file itself holds every secret that it lists.
    path: PathBuf,
    fingerprints: HashSet<String>,
    records_by_file: HashMap<PathBuf, Vec<Record>>,
}

impl Baseline {
    pub fn read(env: &Environment, path: &Path) -> Result<Self, ScanError> {
        let content = std::fs::read(path).map_err(|source| ScanError::Unreadable {
            path: path.to_owned(),
            source,
        })?;
        // Only the place is kept of an error, whose message may quote a value.
        let invalid = |cause: String| ScanError::NotABaseline {
            path: path.to_owned(),
            cause,
        };
        let other_shape = |_| invalid("it is JSON of another shape".into());
        let json = serde_json::from_str(decode_text(content).trim_start_matches('\u{feff}'))
            .map_err(|error| invalid(format!("line {} is not JSON", error.line())))?;
        let mut baseline = Self {
            path: env.resolve(path, env.cwd()),
            ..Self::default()
        };
        if let Value::Array(_) = json {
            for record in serde_json::from_value::<Vec<Record>>(json).map_err(other_shape)? {
                if record.rule_id.is_empty() {
                    return Err(invalid("an entry has no RuleID".into()));
                }
                baseline
                    .records_by_file
                    .entry(record.file.clone().into())
                    .or_default()
                    .push(record);
            }
        } else {
            let report: OurReport = serde_json::from_value(json).map_err(other_shape)?;
            if let Some(version @ 2..) = report.version {
                return Err(invalid(format!(
                    "it has version {version}, and this hookward reads version 1"
                )));
            }
            baseline.fingerprints = report
                .findings
                .into_iter()
                .map(|finding| finding.fingerprint)
                .collect();
        }
        Ok(baseline)
    }

    /// Takes the old findings out of `report`, and counts them.
    pub fn apply(&self, report: &mut Report) {
        let is_old = |entry: &mut Entry| !entry.rule.is_known_secret() && self.has_entry(entry);
        report.in_baseline += report.entries.extract_if(.., is_old).count();
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    fn has_entry(&self, entry: &Entry) -> bool {
        let absolute = entry.root.join(&entry.in_project);
        let has_value = |old: &Record| {
            let finding = Finding::new(
                entry.rule.clone(),
                entry.confidence,
                0..0,
                old.secret.as_bytes(),
            );
            finding.fingerprint(&entry.in_project) == entry.fingerprint
        };
        let mut records = [&entry.in_project, &entry.file, &absolute]
            .into_iter()
            .flat_map(|file| self.records(file));
        self.fingerprints.contains(&entry.fingerprint)
            || absolute == self.path
            || records
                .any(|old| has_value(old) || stands_at(old, &entry.rule, entry.line, entry.entropy))
    }

    /// For a user's rule, gitleaks' own test: everything must be equal. Our built-in rules have other
    /// descriptions and extents than gitleaks', so for them the value or its place is enough.
    pub(crate) fn has_record(&self, new: &Record, rule: &Rule, is_redacting: bool) -> bool {
        let place = |record: &Record| {
            (
                record.start_line,
                record.end_line,
                record.start_column,
                record.end_column,
            )
        };
        self.records(Path::new(&new.file))
            .filter(|old| old.commit == new.commit)
            .any(|old| match rule.is_builtin() {
                true => {
                    (old.start_line == new.start_line && old.secret == new.secret)
                        || stands_at(old, rule, new.start_line, new.entropy)
                }
                false => {
                    (&old.rule_id, &old.description, place(old))
                        == (&new.rule_id, &new.description, place(new))
                        && is_close(old.entropy, new.entropy)
                        && (is_redacting
                            || (&old.matched, &old.secret) == (&new.matched, &new.secret))
                }
            })
    }

    fn records(&self, file: &Path) -> impl Iterator<Item = &Record> {
        // JSON cannot hold a name that is not UTF-8.
        self.records_by_file
            .get(Path::new(&*file.to_string_lossy()))
            .into_iter()
            .flatten()
    }
}

/// Where the value is redacted, its entropy tells it from another that has taken its line. Of a secret that
/// spans lines, such as a key, the two programs take different parts.
fn stands_at(old: &Record, rule: &Rule, line: usize, entropy: f32) -> bool {
    let is_alike =
        old.end_line > old.start_line || (old.is_redacted() && is_close(old.entropy, entropy));
    old.start_line == line && is_alike && is_reported_as(&old.rule_id, rule)
}

fn is_close(left: f32, right: f32) -> bool {
    (left - right).abs() < 1e-5
}
