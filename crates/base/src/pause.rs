//! The pause that `hookward pause` sets: a record of when the guards come back by themselves.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Environment;
use crate::files::{create_private_dir, read_regular, remove_if_present, write_atomic};

pub const LONGEST: Duration = Duration::from_secs(8 * 60 * 60);
const FORMAT_VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 1024;

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    /// Seconds since 1970.
    until: u64,
}

/// How long the pause still lasts. A damaged record, or one that reaches too far, is no pause.
pub fn remaining(env: &Environment) -> Option<Duration> {
    // Doctor's trial calls must show what the hooks do once the pause is over.
    if env.var("HOOKWARD_CANARY").is_some() {
        return None;
    }
    let content = read_regular(&file(env).ok()?, MAX_FILE_BYTES).ok()?;
    let record: Record = serde_json::from_slice(&content).ok()?;
    let left = Duration::from_secs(record.until).checked_sub(env.since_1970())?;
    (record.version == FORMAT_VERSION && left <= LONGEST).then_some(left)
}

pub fn start(env: &Environment, length: Duration) -> io::Result<()> {
    let path = file(env)?;
    path.parent().map(create_private_dir).transpose()?;
    let record = Record {
        version: FORMAT_VERSION,
        until: (env.since_1970() + length).as_secs(),
    };
    write_atomic(&path, &serde_json::to_vec(&record)?, 0o600)
}

pub fn end(env: &Environment) -> io::Result<()> {
    remove_if_present(&file(env)?)
}

/// "10 minutes", rounded up.
pub fn in_words(length: Duration) -> String {
    crate::text::count(length.as_secs().div_ceil(60).max(1) as usize, "minute")
}

fn file(env: &Environment) -> io::Result<PathBuf> {
    Ok(env
        .state_dir()
        .map_err(io::Error::other)?
        .join("pause.json"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_ends_by_itself_and_cannot_be_made_longer_by_hand() {
        let home = tempfile::tempdir().unwrap();
        let env = Environment::empty("/").with_var("HOME", home.path());
        let after = |seconds| {
            remaining(
                &env.clone()
                    .with_now(env.now() + Duration::from_secs(seconds)),
            )
        };
        start(&env, Duration::from_secs(600)).unwrap();
        assert_eq!(
            (after(500), after(601)),
            (Some(Duration::from_secs(100)), None)
        );
        start(&env, LONGEST * 2).unwrap();
        assert_eq!(after(0), None);
    }
}
