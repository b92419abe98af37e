//! Writes that the agent proposed and that have not landed, kept for `hookward memory review`.

use std::path::{Path, PathBuf};

use hookward_base::Environment;
use serde::{Deserialize, Serialize};

use crate::lifecycle::{At, Error, digest, store};
use crate::model::locate::{auto_memory_folder, children, file_name};
use crate::model::{Note, Workspace};
use crate::provenance::digest_of;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Proposal {
    pub(crate) file: PathBuf,
    /// The folder of notes that it belongs in, if any, and its project's auto-memory folder.
    pub(crate) folder: Option<PathBuf>,
    pub(crate) project: PathBuf,
    pub(crate) created: String,
    /// The digest of the text that it replaces. `None` for a new file.
    pub(crate) base: Option<String>,
    pub(crate) content: String,
    /// The line that the agent wanted for it in `MEMORY.md`.
    pub(crate) index_line: Option<String>,
}

impl Proposal {
    /// `None` if it holds a secret, which must not be stored.
    pub(super) fn new(
        after: &Note,
        existing: Option<&str>,
        content: &str,
        workspace: &Workspace,
    ) -> Option<Self> {
        after.secrets.is_empty().then_some(Self {
            file: after.path.clone(),
            folder: after.folder.clone(),
            project: auto_memory_folder(workspace.env, workspace.root()).ok()?,
            created: format!("{:.0}", store::now(workspace.env)),
            base: existing.map(|text| digest(text.as_bytes())),
            content: content.to_owned(),
            index_line: None,
        })
    }

    /// The oldest first. One that cannot be read is an error in its place.
    pub(crate) fn all(env: &Environment) -> Vec<Result<Self, Error>> {
        let files = home(env)
            .map(|folder| children(&folder))
            .unwrap_or_default();
        let mut all: Vec<Result<Self, _>> = files
            .iter()
            .filter(|path| file_name(path).ends_with(".json"))
            .map(|path| store::read(path))
            .collect();
        all.sort_by_key(|proposal| proposal.as_ref().ok().map(|it| it.created.clone()));
        all
    }

    pub(crate) fn id(&self) -> String {
        id_for(&self.file, &self.content)
    }

    pub(crate) fn path(&self, env: &Environment) -> Result<PathBuf, Error> {
        Ok(home(env)?.join(self.id() + ".json"))
    }

    /// It must be `durable` if the agent is to be told that it is saved.
    pub(super) fn save(&self, env: &Environment, durable: bool) -> Result<(), Error> {
        let path = self.path(env)?;
        store::put(&path, &store::encode(self, &path)?, durable).at(&path)
    }

    /// Forgets the proposal that has landed as `text`.
    pub(super) fn forget(env: &Environment, file: &Path, text: &str) {
        if let Ok(folder) = home(env) {
            let _ = std::fs::remove_file(folder.join(id_for(file, text) + ".json"));
        }
    }

    /// If the write only lists notes that are still proposals: those, each with its line.
    pub(super) fn listed_by(
        before: Option<&Note>,
        after: &Note,
        env: &Environment,
    ) -> Option<Vec<Self>> {
        let index = after.index().filter(|_| after.secrets.is_empty())?;
        let mut waiting: Vec<_> = Self::all(env).into_iter().flatten().collect();
        let mut listed = Vec::new();
        for (line, number) in super::added_lines(before, after)? {
            let entry = index.entries.iter().find(|entry| entry.line == number)?;
            let at = waiting
                .iter()
                .rposition(|proposal| entry.path.as_ref() == Some(&proposal.file))?;
            listed.push(Self {
                index_line: Some(line.to_owned()),
                ..waiting.remove(at)
            });
        }
        Some(listed).filter(|listed| !listed.is_empty())
    }
}

/// The same for the text that was proposed and for what the client makes of it.
pub(crate) fn id_for(file: &Path, text: &str) -> String {
    digest(format!("{}\n{}", file.display(), digest_of(text)).as_bytes())[..10].to_owned()
}

fn home(env: &Environment) -> Result<PathBuf, Error> {
    Ok(env.state_dir()?.join("proposals"))
}
