//! An earlier JSON report, ours or gitleaks', whose findings are not to be repeated.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_base::formats::parse_json;
use hookward_core::Finding;
use hookward_gitleaks::{BaselineError, read_baseline};
use serde::Deserialize;

use crate::{Entry, Report};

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
    /// Absolute. A report of gitleaks' holds every secret that it lists.
    path: PathBuf,
    fingerprints: HashSet<String>,
    of_gitleaks: hookward_gitleaks::Baseline,
}

impl Baseline {
    pub fn read(env: &Environment, path: &Path) -> Result<Self, BaselineError> {
        let baseline = read_baseline(path, "hookward's or gitleaks'", Self::parse)?;
        Ok(Self {
            path: env.resolve(path, env.cwd()),
            ..baseline
        })
    }

    fn parse(json: &str) -> Result<Self, String> {
        if json.trim_start().starts_with('[') {
            return Ok(Self {
                of_gitleaks: hookward_gitleaks::Baseline::parse(json)?,
                ..Self::default()
            });
        }
        let report: OurReport = parse_json(json)?;
        if let Some(version @ 2..) = report.version {
            return Err(format!(
                "it has version {version}, and this hookward reads version 1"
            ));
        }
        let fingerprints = report
            .findings
            .into_iter()
            .map(|finding| finding.fingerprint)
            .collect();
        Ok(Self {
            fingerprints,
            ..Self::default()
        })
    }

    /// Takes the old findings out of `report`, and counts them.
    pub fn apply(&self, report: &mut Report) {
        let is_old = |entry: &mut Entry| !entry.rule.is_known_secret() && self.has_entry(entry);
        report.in_baseline += report.entries.extract_if(.., is_old).count();
    }

    fn has_entry(&self, entry: &Entry) -> bool {
        let absolute = entry.root.join(&entry.in_project);
        let is_value = |secret: &str| {
            let finding = Finding::new(
                entry.rule.clone(),
                entry.confidence,
                0..0,
                secret.as_bytes(),
            );
            finding.fingerprint(&entry.in_project) == entry.fingerprint
        };
        let is_listed_under = |file: &PathBuf| {
            self.of_gitleaks
                .lists(file, &entry.rule, entry.line, entry.entropy, is_value)
        };
        self.fingerprints.contains(&entry.fingerprint)
            || absolute == self.path
            || [&entry.in_project, &entry.file, &absolute]
                .into_iter()
                .any(is_listed_under)
    }
}
