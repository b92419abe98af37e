//! An earlier JSON report of gitleaks', whose findings are not to be repeated.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_base::text::{decode, printable_path};
use hookward_core::Rule;

use super::Record;
use crate::config::ids::is_reported_as;

#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    #[error("cannot read {}: {source}", printable_path(.path))]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("{} is no baseline: {cause}; give a JSON report of {whose}", printable_path(.path))]
    Invalid {
        path: PathBuf,
        cause: String,
        whose: &'static str,
    },
}

/// `whose` names the programs whose reports `parse` reads.
pub fn read_baseline<T>(
    path: &Path,
    whose: &'static str,
    parse: fn(&str) -> Result<T, String>,
) -> Result<T, BaselineError> {
    let path = path.to_owned();
    match std::fs::read(&path) {
        Ok(content) => {
            parse(&decode(&content)).map_err(|cause| BaselineError::Invalid { path, cause, whose })
        }
        Err(source) => Err(BaselineError::Unreadable { path, source }),
    }
}

#[derive(Default)]
pub struct Baseline {
    /// Absolute. Without `--redact` the file itself holds every secret that it lists.
    pub(super) path: PathBuf,
    records_by_file: HashMap<PathBuf, Vec<Record>>,
}

impl Baseline {
    pub(super) fn read(env: &Environment, path: &Path) -> Result<Self, BaselineError> {
        let baseline = read_baseline(path, "gitleaks'", Self::parse)?;
        Ok(Self {
            path: env.resolve(path, env.cwd()),
            ..baseline
        })
    }

    /// The error says what is wrong, and quotes nothing from the report.
    pub fn parse(json: &str) -> Result<Self, String> {
        let records: Vec<Record> = hookward_base::formats::parse_json(json)?;
        let mut baseline = Self::default();
        for record in records {
            if record.rule_id.is_empty() {
                return Err("an entry has no RuleID".into());
            }
            baseline
                .records_by_file
                .entry(record.file.clone().into())
                .or_default()
                .push(record);
        }
        Ok(baseline)
    }

    /// Whether it lists a finding of `hookward scan`: by a value that `is_value` accepts, or else by its place.
    pub fn lists(
        &self,
        file: &Path,
        rule: &Rule,
        line: usize,
        entropy: f32,
        is_value: impl Fn(&str) -> bool,
    ) -> bool {
        self.records(file)
            .any(|old| is_value(&old.secret) || stands_at(old, rule, line, entropy))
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
