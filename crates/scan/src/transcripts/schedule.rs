//! The scheduled search, which reads only what is new. All that it stores is when it last ran.

use std::io;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use hookward_agents::places::records::Holds;
use hookward_base::Environment;
use hookward_base::files::{create_private_dir, read_regular, remove_if_present, write_atomic};
use hookward_core::Confidence;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::inventory::Inventory;

const VERSION: u32 = 1;
const MAX_STATE_BYTES: u64 = 4096;

#[derive(Serialize, Deserialize)]
struct State {
    version: u32,
    /// Milliseconds since 1970.
    last_run: u64,
}

/// How many secrets have reached an agent since the last call. A mere guess is not worth interrupting anybody for.
pub fn count_new(env: &Environment) -> io::Result<usize> {
    let path = state_file(env)?;
    let stored = read_regular(&path, MAX_STATE_BYTES)
        .ok()
        .and_then(|it| serde_json::from_slice::<State>(&it).ok());
    let last_run = stored
        .filter(|it| it.version == VERSION)
        .map(|it| SystemTime::UNIX_EPOCH + Duration::from_millis(it.last_run));
    // A last run in the future means that the clock was wrong.
    let since = last_run
        .filter(|time| *time <= env.now())
        .unwrap_or(SystemTime::UNIX_EPOCH);
    let mut inventory = Inventory::take(env).map_err(io::Error::other)?;
    // The audit of memory reports a secret in a note itself.
    inventory
        .records
        .retain(|it| it.modified >= since && it.is_history() && it.holds != Holds::Notes);
    let found = super::find_in(inventory, env, &|_, _| {});
    // What could not be read is tried again next time.
    if found.unreadable.is_empty() {
        let last_run = env.since_1970().as_millis() as u64;
        create_private_dir(&env.state_dir().map_err(io::Error::other)?)?;
        write_atomic(
            &path,
            &serde_json::to_vec(&State {
                version: VERSION,
                last_run,
            })?,
            0o600,
        )?;
    }
    let since = Timestamp::try_from(since).unwrap_or_default();
    Ok(found
        .leaks
        .iter()
        .filter(|it| it.last >= since && it.confidence == Confidence::Certain)
        .count())
}

pub fn forget(env: &Environment) -> io::Result<()> {
    remove_if_present(&state_file(env)?)
}

fn state_file(env: &Environment) -> io::Result<PathBuf> {
    Ok(env
        .state_dir()
        .map_err(io::Error::other)?
        .join("leaks.json"))
}
