//! The counts of past audits, one JSON line a run. No text of any note is kept.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hookward_base::files::{
    create_private_dir, is_absent, open_record, read_regular, write_atomic,
};
use hookward_base::{Environment, NoHome};
use serde::{Deserialize, Serialize};

use super::{Layers, Request, current_project};
use crate::checks::Report;
use crate::lifecycle::store::seconds;
use crate::rules::Severity;

const VERSION: u32 = 1;
/// Past this size the older half is dropped.
const MAX_BYTES: usize = 4 << 20;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    version: u32,
    /// Seconds since 1970.
    pub time: i64,
    /// `None` for a run over all projects.
    pub project: Option<String>,
    #[serde(flatten)]
    pub layers: Layers,
    pub critical: usize,
    pub warning: usize,
    pub minor: usize,
    pub loaded_tokens: usize,
}

impl Run {
    pub fn total(&self) -> usize {
        self.critical + self.warning + self.minor
    }
}

pub(super) fn file(env: &Environment) -> Result<PathBuf, NoHome> {
    Ok(env.state_dir()?.join("audit-history.jsonl"))
}

pub(super) fn project_key(env: &Environment, all_projects: bool) -> Option<String> {
    (!all_projects).then(|| current_project(env).to_string_lossy().into_owned())
}

/// An incomplete run is left out, since its counts would pass for an improvement.
pub(super) fn record(env: &Environment, request: &Request, report: &Report) {
    let count = |severity| {
        report
            .findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count()
    };
    let run = Run {
        version: VERSION,
        time: seconds(env),
        project: project_key(env, request.selection.all_projects),
        layers: request.layers,
        critical: count(Severity::Critical),
        warning: count(Severity::Warning),
        minor: count(Severity::Minor),
        loaded_tokens: report.cost.loaded_tokens,
    };
    if let (Ok(path), false) = (file(env), report.is_incomplete()) {
        // The audit's verdict stands even where the state folder cannot be written, as in CI.
        let _ = append(&path, &run);
    }
}

fn append(path: &Path, run: &Run) -> io::Result<()> {
    path.parent().map_or(Ok(()), create_private_dir)?;
    let mut file = open_record(path, OpenOptions::new().append(true))?;
    file.write_all(format!("{}\n", serde_json::to_string(run)?).as_bytes())?;
    if file.metadata()?.len() > MAX_BYTES as u64 {
        let all = std::fs::read(path)?;
        let newer = all[all.len() / 2..]
            .splitn(2, |byte| *byte == b'\n')
            .last()
            .unwrap_or_default();
        write_atomic(path, newer, 0o600)?;
    }
    Ok(())
}

/// The runs, and how many lines were torn or of another version.
pub(super) fn read(path: &Path) -> io::Result<(Vec<Run>, usize)> {
    let bytes = match read_regular(path, 4 * MAX_BYTES as u64) {
        Err(error) if is_absent(&error) => Vec::new(),
        other => other?,
    };
    let text = String::from_utf8_lossy(&bytes);
    let parse = |line| {
        serde_json::from_str::<Run>(line)
            .ok()
            .filter(|run| run.version == VERSION)
    };
    let runs: Vec<_> = text.lines().filter_map(parse).collect();
    let unread = text.lines().count() - runs.len();
    Ok((runs, unread))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_1_history_is_read_past_a_torn_line() {
        let (runs, unread) =
            read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/audit-history-v1.jsonl"))
                .unwrap();
        assert_eq!(
            (runs.iter().map(Run::total).collect::<Vec<_>>(), unread),
            (vec![6, 1], 1)
        );
    }
}
