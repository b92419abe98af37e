//! The install record: everything that uninstall must undo. Git hook files act only while it exists.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::SetupError;
use crate::error::AtPath;
use crate::places::read;
use hookward_base::platform;

const VERSION: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    version: u32,
    pub(crate) bin_dir: Option<PathBuf>,
    pub(crate) files: Vec<Entry>,
    /// Folders that we put git hooks in. Hook managers rename those, so the files are not listed.
    pub(crate) hook_folders: BTreeSet<StoredPath>,
    /// Folders that were searched for repositories.
    pub(crate) searched: BTreeSet<StoredPath>,
    pub(crate) created_folders: BTreeSet<StoredPath>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) path: StoredPath,
    #[serde(flatten)]
    pub(crate) part: Part,
    /// There was no such file before us.
    pub(crate) created: bool,
    /// The digest of what we last wrote.
    pub(crate) written: String,
    /// The name of the backup from before our first edit. Uninstall restores it if the file is still what we last wrote.
    pub(crate) original: Option<String>,
}

impl Entry {
    /// For a file that is wholly ours, so that there is no original to bring back.
    pub(crate) fn whole(path: &Path, part: Part, written: String) -> Self {
        Self {
            path: path.into(),
            part,
            created: true,
            written,
            original: None,
        }
    }
}

/// How much of a file is ours.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "part", rename_all = "kebab-case")]
pub(crate) enum Part {
    Binary,
    /// All of it.
    File,
    /// The marked block, as far as it consists of these lines.
    Block {
        lines: Vec<String>,
    },
    /// Our hooks, and these `permissions.deny` rules.
    Settings {
        deny_rules: Vec<String>,
    },
    /// Our handlers, in the list of hooks of the agent with this id.
    Hooks {
        agent: String,
    },
}

impl Record {
    /// `None` when hookward is not installed.
    pub(crate) fn load(path: &Path) -> Result<Option<Self>, SetupError> {
        let Some(bytes) = read(path).at(path)? else {
            return Ok(None);
        };
        let cause = match serde_json::from_slice::<Self>(&bytes) {
            Ok(record) if record.version == VERSION => return Ok(Some(record)),
            Ok(record) => format!(
                "it has version {}, and this hookward reads {VERSION}",
                record.version
            ),
            Err(error) => error.to_string(),
        };
        Err(SetupError::Record {
            path: path.to_owned(),
            cause,
        })
    }

    pub(crate) fn new() -> Self {
        Self {
            version: VERSION,
            ..Self::default()
        }
    }

    pub(crate) fn entry(&self, path: &Path) -> Option<&Entry> {
        self.files.iter().find(|entry| entry.path.0 == path)
    }

    /// Whether `content` is what we last wrote to `path`.
    pub(crate) fn is_as_written(&self, path: &Path, content: &[u8]) -> bool {
        self.entry(path)
            .is_some_and(|entry| entry.written == super::digest(content))
    }

    pub(crate) fn set(&mut self, entry: Entry) {
        match self.files.iter_mut().find(|old| old.path == entry.path) {
            Some(old) => *old = entry,
            None => self.files.push(entry),
        }
    }

    /// Every folder that we write in.
    pub(crate) fn folders(&self) -> impl Iterator<Item = &Path> {
        let of_files = self.files.iter().filter_map(|entry| entry.path.0.parent());
        of_files.chain(self.hook_folders.iter().map(|folder| folder.0.as_path()))
    }

    /// The searched folders that still exist.
    pub(crate) fn roots(&self) -> Vec<PathBuf> {
        self.searched
            .iter()
            .map(|root| root.0.clone())
            .filter(|root| root.is_dir())
            .collect()
    }
}

/// A path that is stored as a string, or as a list of bytes when it is not UTF-8.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "PathInJson", into = "PathInJson")]
pub(crate) struct StoredPath(pub(crate) PathBuf);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum PathInJson {
    Text(String),
    Bytes(Vec<u8>),
}

impl From<&Path> for StoredPath {
    fn from(path: &Path) -> Self {
        Self(path.to_owned())
    }
}

impl From<PathInJson> for StoredPath {
    fn from(stored: PathInJson) -> Self {
        Self(match stored {
            PathInJson::Text(text) => text.into(),
            PathInJson::Bytes(bytes) => platform::path_from_bytes(&bytes).into(),
        })
    }
}

impl From<StoredPath> for PathInJson {
    fn from(path: StoredPath) -> Self {
        path.0
            .into_os_string()
            .into_string()
            .map_or_else(|raw| Self::Bytes(raw.into_encoded_bytes()), Self::Text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_1_record_is_read_and_written_unchanged() {
        let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/install-v1.json");
        let record = Record::load(&sample).unwrap().unwrap();
        let stored: serde_json::Value =
            serde_json::from_slice(&read(&sample).unwrap().unwrap()).unwrap();
        assert_eq!(serde_json::to_value(record).unwrap(), stored);
    }
}
