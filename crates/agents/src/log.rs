//! The record of what the hooks stopped: one JSON object a line, never a value or a whole fingerprint.
//!
//! Each writer appends whole lines under a lock. At [`MAX_FILE_BYTES`] the file replaces the one older
//! file, so the log cannot grow past twice that.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use hookward_base::files::{create_private_dir, is_absent, open_record, read_regular};
use hookward_base::paths::project_root;
use hookward_base::platform;
use hookward_base::text::printable_path;
use hookward_base::{Config, Environment, NoHome};
use hookward_core::redact;
use serde::{Deserialize, Serialize};

use crate::verdict::{Cause, Subject, Verdict};

const FORMAT_VERSION: u32 = 1;
const FILES_OLDEST_FIRST: [&str; 2] = ["log.1.jsonl", "log.jsonl"];
const MAX_FILE_BYTES: u64 = 1 << 20;
/// Enough to tell a project's findings apart, and too few to confirm a guessed password.
const FINGERPRINT_DIGITS_KEPT: usize = 4;
/// A commit may have thousands of findings.
const MAX_RECORDS_PER_RULE: usize = 5;
const LOCK_ATTEMPTS: u32 = 100;
const LOCK_PAUSE: Duration = Duration::from_millis(2);

#[derive(Debug, thiserror::Error)]
pub enum LogError {
    #[error(transparent)]
    NoHome(#[from] NoHome),
    #[error("cannot read {}: {source}", printable_path(.path))]
    Unreadable { path: PathBuf, source: io::Error },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Deny,
    Ask,
    Redact,
    /// The secret could not be kept from the model.
    Leak,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Record {
    version: u32,
    /// Seconds since 1970.
    pub time: u64,
    pub project: String,
    pub hook: String,
    pub decision: Decision,
    pub rule: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<Subject>,
    /// The start of a finding's fingerprint, by which `hookward allow` learns of a write that never reached the disk.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<String>,
}

#[derive(Debug, Default)]
pub struct Log {
    /// Oldest first.
    pub records: Vec<Record>,
    pub damaged_lines: usize,
}

pub(crate) fn record_verdict(env: &Environment, folder: &Path, hook: &str, verdict: &Verdict) {
    let (decision, reason) = match verdict {
        Verdict::Pass => return,
        Verdict::Deny(reason) => (Decision::Deny, reason),
        Verdict::Ask(reason) => (Decision::Ask, reason),
        Verdict::Redact { reason, .. } => (Decision::Redact, reason),
        Verdict::Leaked(reason) => (Decision::Leak, reason),
    };
    record(env, folder, hook, decision, &reason.causes);
}

/// Records a decision made in `folder`. The verdict stands whether or not this works.
pub fn record(env: &Environment, folder: &Path, hook: &str, decision: Decision, causes: &[Cause]) {
    let root = project_root(folder);
    if causes.is_empty()
        || env.var("HOOKWARD_CANARY").is_some()
        || !Config::for_root(env, root).user.protect.log
    {
        return;
    }
    let time = env.since_1970().as_secs();
    let project = redact(&root.to_string_lossy());
    let mut lines = String::new();
    let distinct = Vec::from_iter(BTreeSet::from_iter(causes));
    let by_rule = distinct.chunk_by(|left, right| left.rule == right.rule);
    for cause in by_rule.flat_map(|causes| causes.iter().take(MAX_RECORDS_PER_RULE)) {
        let record = Record {
            version: FORMAT_VERSION,
            time,
            project: project.clone(),
            hook: hook.into(),
            decision,
            rule: cause.rule.as_str().into(),
            about: cause.about.clone().map(|subject| subject.map(redact)),
            finding: cause
                .fingerprint
                .as_ref()
                .map(|digits| digits.chars().take(FINGERPRINT_DIGITS_KEPT).collect()),
        };
        lines.extend(serde_json::to_string(&record).map(|line| line + "\n"));
    }
    if let Ok(state) = env.state_dir() {
        let _ = append(&state, &lines);
    }
}

fn append(state: &Path, lines: &str) -> io::Result<()> {
    create_private_dir(state)?;
    let [older, current] = FILES_OLDEST_FIRST.map(|name| state.join(name));
    let mut file = open_record(&current, File::options().read(true).append(true))?;
    let is_locked = lock_briefly(&file);
    let metadata = file.metadata()?;
    // A full disk may have cut the last line short; that must not take this one with it.
    let mut last = [b'\n'];
    if metadata.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    file.write_all(
        [if last == [b'\n'] { "" } else { "\n" }, lines]
            .concat()
            .as_bytes(),
    )?;
    // Whoever waited for the lock while the file was renamed has just appended to the older one.
    if is_locked
        && metadata.len() >= MAX_FILE_BYTES
        && platform::identity(&fs::metadata(&current)?) == platform::identity(&metadata)
    {
        fs::rename(current, older)?;
    }
    Ok(())
}

/// A stuck process must not hold up a verdict, and one append is whole even without the lock.
fn lock_briefly(file: &File) -> bool {
    (0..LOCK_ATTEMPTS).any(|_| {
        file.try_lock()
            .inspect_err(|_| std::thread::sleep(LOCK_PAUSE))
            .is_ok()
    })
}

pub fn read(env: &Environment) -> Result<Log, LogError> {
    let (state, mut log) = (env.state_dir()?, Log::default());
    for path in FILES_OLDEST_FIRST.map(|name| state.join(name)) {
        let content = match read_regular(&path, 64 * MAX_FILE_BYTES) {
            Err(error) if is_absent(&error) => continue,
            content => content.map_err(|source| LogError::Unreadable { path, source })?,
        };
        for line in content
            .split(|byte| *byte == b'\n')
            .filter(|line| !line.trim_ascii().is_empty())
        {
            match serde_json::from_slice(line) {
                Ok(record) => log.records.push(record),
                Err(_) => log.damaged_lines += 1,
            }
        }
    }
    log.records.sort_by_key(|record| record.time);
    Ok(log)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parallel_writers_keep_the_log_whole_and_bounded() {
        let home = tempfile::tempdir().unwrap();
        let env = Environment::empty(home.path()).with_var("HOME", home.path());
        let long_rule = [crate::RuleId::new(&"r".repeat(2000)).into()];
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    (0..250)
                        .for_each(|_| record(&env, home.path(), "hook", Decision::Ask, &long_rule))
                });
            }
        });
        let log = read(&env).unwrap();
        assert_eq!(log.damaged_lines, 0);
        assert!(
            (450..1100).contains(&log.records.len()),
            "{}",
            log.records.len()
        );
    }
}
