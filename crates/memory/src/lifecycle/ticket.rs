//! The stored form of a ticket: a note that a person must decide on.

use std::path::{Path, PathBuf};

use hookward_base::Environment;
use serde::{Deserialize, Serialize};

use super::{Error, digest, store};

/// Its dates are of the form `2026-01-31`, so they sort as text.
#[derive(Debug, Serialize, Deserialize)]
pub struct Ticket {
    pub id: String,
    pub file: PathBuf,
    pub reason: String,
    /// The start of the note, with secrets masked.
    pub excerpt: String,
    pub opened: String,
    pub due: String,
    pub closed: Option<String>,
    pub(crate) project: PathBuf,
    /// Of the text that was judged.
    pub(crate) digest: String,
    /// The check behind the reason, if it is one that every audit runs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) check: Option<String>,
}

impl Ticket {
    pub(crate) fn home(env: &Environment) -> Result<PathBuf, Error> {
        Ok(env.data_dir()?.join("parked"))
    }

    pub(crate) fn id_for(note: &Path) -> String {
        digest(note.as_os_str().as_encoded_bytes())
    }

    pub(crate) fn path_for(env: &Environment, note: &Path) -> Result<PathBuf, Error> {
        Ok(Self::home(env)?.join(format!("{}.json", &Self::id_for(note)[..16])))
    }

    pub(crate) fn find(env: &Environment, note: &Path) -> Result<Option<Self>, Error> {
        let path = Self::path_for(env, note)?;
        path.exists().then(|| store::read(&path)).transpose()
    }

    /// Whether `note` has changed while a ticket asks the person to change it.
    pub(crate) fn is_answered(env: &Environment, note: &Path) -> bool {
        let time = |path: &Path| path.metadata().and_then(|it| it.modified()).ok();
        let opened = Self::path_for(env, note).ok().and_then(|path| time(&path));
        opened.is_some_and(|opened| time(note) > Some(opened))
            && Self::find(env, note)
                .is_ok_and(|ticket| ticket.is_some_and(|it| it.closed.is_none()))
    }
}
