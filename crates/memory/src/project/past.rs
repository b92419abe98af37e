//! What files once held, and the commit that changed it.

use std::fmt;

use foldhash::HashMap;
use hookward_git::BlobReader;
use hookward_git::history::{Commit, Edit, History};

use super::{Effort, Project};
use crate::finding::Finding;

/// A larger file is generated, or data.
const MAX_FILE_BYTES: u64 = 4 << 20;
/// How many versions of one manifest or document are read.
const MAX_VERSIONS: usize = 200;
const MAX_VERSIONS_AT_GATE: usize = 20;

/// The commit that took something away, and what it put in its place.
#[derive(Debug, Clone)]
pub(crate) struct Removal {
    pub(crate) commit: Commit,
    /// The file that it was, or was in.
    pub(crate) path: String,
    pub(crate) replacement: Option<String>,
}

/// "1a2b3c4 (2026-01-31)".
impl fmt::Display for Removal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{:.7} ({})",
            self.commit.id,
            crate::text::day_at(self.commit.time)
        )
    }
}

impl Finding {
    pub(crate) fn proved_by(mut self, removal: Removal) -> Self {
        if let Some(new) = &removal.replacement {
            self.fix = format!("Write {new}.");
        }
        self.evidence.commit = Some(removal.commit.id);
        self.evidence.commit_subject = Some(removal.commit.subject);
        self.evidence.replacement = removal.replacement;
        self
    }
}

impl Project {
    pub(crate) fn history(&self) -> &History {
        let limit = if self.effort == Effort::Quick {
            300
        } else {
            5000
        };
        self.history.get_or_init(|| {
            let history = self
                .git
                .as_ref()
                .and_then(|git| self.answer(History::recent(git, limit)))
                .unwrap_or_default();
            if history.commits.len() == limit {
                self.notices.limit(format!(
                    "only the last {limit} commits were searched for removals"
                ));
            }
            history
        })
    }

    /// The positions of the edits that replaced or deleted each file, newest first.
    pub(super) fn versions(&self) -> &HashMap<String, Vec<usize>> {
        self.versions.get_or_init(|| {
            let mut by_path = HashMap::<String, Vec<usize>>::default();
            for (at, edit) in self
                .history()
                .edits
                .iter()
                .enumerate()
                .filter(|(_, it)| it.before.is_some())
            {
                by_path.entry(edit.path.clone()).or_default().push(at);
            }
            by_path
        })
    }

    /// Empty if there is no such content, or it is no text in UTF-8.
    pub(super) fn content(&self, id: Option<&String>) -> String {
        use std::io::Read;
        let (Some(git), Some(id)) = (&self.git, id) else {
            return String::new();
        };
        let mut reader = self.blobs.borrow_mut();
        let blobs = reader.get_or_insert_with(|| BlobReader::new(git.clone()));
        let mut bytes = Vec::new();
        let answer = blobs.read(id, |blob| blob.take(MAX_FILE_BYTES).read_to_end(&mut bytes));
        if !matches!(answer, Ok(Some(_))) {
            self.notice_gap("an object could not be read");
        }
        String::from_utf8(bytes).unwrap_or_default()
    }

    pub(super) fn removal_by(&self, edit: &Edit, replacement: Option<String>) -> Removal {
        Removal {
            commit: self.history().commits[edit.commit].clone(),
            path: edit.path.clone(),
            replacement,
        }
    }

    /// Each past text of the file at `path`, newest first, with the commit that ended it.
    pub(crate) fn past_texts(
        &self,
        path: &str,
    ) -> impl Iterator<Item = (String, Removal)> + use<'_> {
        let limit = if self.effort == Effort::Quick {
            MAX_VERSIONS_AT_GATE
        } else {
            MAX_VERSIONS
        };
        let edits = self
            .versions()
            .get(path)
            .into_iter()
            .flatten()
            .take(limit)
            .map(|at| &self.history().edits[*at]);
        edits.map(|edit| {
            (
                self.content(edit.before.as_ref()),
                self.removal_by(edit, None),
            )
        })
    }

    /// The commit after which `holds` was no longer true of the file at `path`, if it ever was.
    pub(crate) fn ended(&self, path: &str, holds: impl Fn(&str) -> bool) -> Option<Removal> {
        self.past_texts(path)
            .find(|(text, _)| holds(text))
            .map(|(_, removal)| removal)
    }
}
