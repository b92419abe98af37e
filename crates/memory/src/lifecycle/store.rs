//! Our own records on disk: versioned JSON, and the lock that keeps two commands apart.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use hookward_base::Environment;
use hookward_base::files::{create_private_dir, open_record, read_regular};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::change::Change;
use super::error::{At, Error};
use super::snapshot::{MAX_BYTES, Snapshot};

/// In seconds.
pub(crate) const DAY: i64 = 24 * 60 * 60;
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u32,
    #[serde(flatten)]
    record: &'a T,
}

pub(crate) fn encode(record: &impl Serialize, path: &Path) -> Result<String, Error> {
    let json = serde_json::to_string_pretty(&Versioned {
        version: FORMAT_VERSION,
        record,
    });
    Ok(json.map_err(|error| Error::unusable(path, error))? + "\n")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8], path: &Path) -> Result<T, Error> {
    #[derive(Deserialize)]
    struct Header {
        version: u32,
    }
    // The parser's own message may quote the file.
    let damaged = |error: serde_json::Error| {
        Error::unusable(path, format!("damaged at line {}", error.line()))
    };
    match serde_json::from_slice::<Header>(bytes)
        .map_err(damaged)?
        .version
    {
        FORMAT_VERSION => serde_json::from_slice(bytes).map_err(damaged),
        other => Err(Error::unusable(
            path,
            format!("this hookward reads version {FORMAT_VERSION}, not {other}"),
        )),
    }
}

pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    decode(&read_regular(path, MAX_BYTES).at(path)?, path)
}

/// Plans to write a record as part of `change`.
pub(crate) fn plan(change: &mut Change, path: &Path, record: &impl Serialize) -> Result<(), Error> {
    change.plan(
        path,
        Snapshot::read(path).at(path)?,
        Some(Snapshot::new(encode(record, path)?)),
    );
    Ok(())
}

/// Writes a record at once. The gate cannot afford to wait for the disk unless it must be `durable`.
pub(crate) fn put(path: &Path, text: &str, durable: bool) -> io::Result<()> {
    let unfinished = path.with_extension(format!("{}.tmp", std::process::id()));
    create_private_dir(path.parent().unwrap_or(path))?;
    let written = Snapshot::new(text)
        .write_new(&unfinished, durable)
        .and_then(|()| fs::rename(&unfinished, path));
    written.inspect_err(|_| drop(fs::remove_file(&unfinished)))
}

pub(crate) fn now(env: &Environment) -> jiff::Timestamp {
    jiff::Timestamp::try_from(env.now()).unwrap_or_default()
}

/// The time, in seconds since 1970.
pub(crate) fn seconds(env: &Environment) -> i64 {
    now(env).as_second()
}

/// A name for `parts` that is the same in every run and every release.
pub(crate) fn name_for(parts: &[&str]) -> String {
    hookward_base::digest::sha256_hex(parts.join("\0").as_bytes(), 32)
}

/// Writes a record that has its own `version` field.
pub(crate) fn save(path: &Path, record: &impl Serialize) -> io::Result<()> {
    put(path, &serde_json::to_string(record)?, true)
}

pub(crate) fn load<T: DeserializeOwned>(path: &Path) -> io::Result<T> {
    Ok(serde_json::from_slice(&read_regular(path, MAX_BYTES)?)?)
}

/// Held while memory is changed. The system releases it if the process dies.
pub(super) struct Lock {
    _file: File,
}

impl Lock {
    /// Waits for any other holder, then tidies up after a command that was killed.
    pub(super) fn take(env: &Environment) -> Result<Self, Error> {
        let folder = super::backup::home(env)?;
        create_private_dir(&folder).at(&folder)?;
        let path = folder.with_file_name("memory.lock");
        let file = open_record(&path, File::options().write(true)).at(&path)?;
        file.lock().at(&path)?;
        super::journal::recover(&folder)?;
        Ok(Self { _file: file })
    }
}
