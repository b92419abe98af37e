//! Writes that the agent proposed and that have not landed, kept for `hookward memory review`.

use std::path::{Path, PathBuf};

use hookward_base::Environment;
use serde::{Deserialize, Serialize};

use crate::lifecycle::provenance::digest_of;
use crate::lifecycle::{At, Error, digest, store};
use crate::locate::{auto_memory_folder, children, file_name};
use crate::model::{Note, Workspace};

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
    /// What the gate had to say about it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) remarks: Vec<String>,
    /// The person was asked, so if it never landed they declined it.
    #[serde(default)]
    pub(crate) was_shown: bool,
}

impl Proposal {
    /// `None` if it holds a secret, which must not be stored.
    pub(crate) fn new(
        after: &Note,
        existing: Option<&str>,
        content: &str,
        workspace: &Workspace,
    ) -> Option<Self> {
        after.secrets.is_empty().then_some(Self {
            file: after.path.clone(),
            folder: after.folder.clone(),
            project: auto_memory_folder(workspace.env, workspace.root()).ok()?,
            created: format!("{:.6}", store::now(workspace.env)),
            base: existing.map(|text| digest(text.as_bytes())),
            content: content.to_owned(),
            index_line: None,
            remarks: Vec::new(),
            was_shown: false,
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

    /// Takes the place of earlier proposals for its file. It must be `durable` if the agent is to be told that it is saved.
    pub(crate) fn save(mut self, env: &Environment, durable: bool) -> Result<(), Error> {
        // A write that the person may yet decline must not cost one that they have not seen.
        let mut earlier = Self::all_for(&self.file, env);
        earlier.retain(|it| it.was_shown || !self.was_shown);
        self.index_line = self
            .index_line
            .or_else(|| earlier.iter().rev().find_map(|it| it.index_line.clone()));
        let path = self.path(env)?;
        store::put(&path, &store::encode(&self, &path)?, durable).at(&path)?;
        for old in earlier.iter().filter(|it| it.id() != self.id()) {
            // If it stays, accepting this one drops it.
            let _ = std::fs::remove_file(old.path(env)?);
        }
        Ok(())
    }

    pub(crate) fn all_for(file: &Path, env: &Environment) -> Vec<Self> {
        Self::all(env)
            .into_iter()
            .flatten()
            .filter(|it| it.file == file)
            .collect()
    }

    /// The newest one that nobody has seen and that still fits `current`, the text of `file`.
    pub(crate) fn waiting_for(
        file: &Path,
        current: Option<&str>,
        env: &Environment,
    ) -> Option<Self> {
        let base = current.map(|text| digest(text.as_bytes()));
        Self::all_for(file, env)
            .into_iter()
            .rfind(|it| it.base == base && !it.was_shown)
    }

    /// Forgets the proposal that has landed as `text`.
    pub(crate) fn forget(env: &Environment, file: &Path, text: &str) {
        if let Ok(folder) = home(env) {
            let _ = std::fs::remove_file(folder.join(id_for(file, text) + ".json"));
        }
    }

    /// If the write only lists notes that are still proposals: those, each with its line.
    pub(crate) fn listed_by(
        before: Option<&Note>,
        after: &Note,
        env: &Environment,
    ) -> Option<Vec<Self>> {
        let index = after.index().filter(|_| after.secrets.is_empty())?;
        let mut waiting: Vec<_> = Self::all(env).into_iter().flatten().collect();
        let mut listed = Vec::new();
        for (line, number) in added_lines(before, after)? {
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

/// The numbered lines that the write adds, apart from a new file's title. `None` if it also removes any.
pub(crate) fn added_lines<'a>(
    before: Option<&Note>,
    after: &'a Note,
) -> Option<Vec<(&'a str, usize)>> {
    let mut old_lines = before
        .iter()
        .flat_map(|note| note.text.lines())
        .filter(|line| !line.trim().is_empty())
        .peekable();
    let is_added = |(line, number): &(&str, usize)| {
        let is_title = before.is_none()
            && *number == 1
            && line.starts_with("# ")
            && line.split(' ').count() <= 4;
        !line.trim().is_empty() && old_lines.next_if(|old| old == line).is_none() && !is_title
    };
    let added = after.text.lines().zip(1..).filter(is_added).collect();
    old_lines.next().is_none().then_some(added)
}

/// How many proposals that nobody has seen wait in the project around `folder`.
pub fn waiting_proposals(env: &Environment, folder: &Path) -> usize {
    let mut unseen = Proposal::all(env)
        .into_iter()
        .flatten()
        .filter(|it| !it.was_shown)
        .peekable();
    let project = unseen
        .peek()
        .and_then(|_| auto_memory_folder(env, hookward_base::paths::project_root(folder)).ok());
    unseen
        .filter(|it| Some(&it.project) == project.as_ref())
        .count()
}

/// The line that reminds the person of `waiting` proposals.
pub fn reminder(waiting: usize) -> Option<String> {
    let verb = if waiting == 1 { "waits" } else { "wait" };
    let proposals = hookward_base::text::count(waiting, "proposal");
    (waiting > 0)
        .then(|| format!("{proposals} for memory {verb} for you: `hookward memory review`"))
}
