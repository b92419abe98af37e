//! One file of memory: a note, an index or an instruction file.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use hookward_agents::places::memory::Place;
use jiff::Timestamp;

use super::{Allowance, Index, Reader};
use crate::locate::{file_name, file_stem};
use crate::text::{Document, Role, Sentence, find_date, is_among};

const CHECKPOINT_WORDS: &str = "checkpoint handoff handover session resume wip progress snapshot";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// One topic, in a folder of notes.
    Note,
    /// A folder's `MEMORY.md`.
    Index,
    /// A dated record of one sitting, under `sessions/`. It is history, so it cannot go stale.
    Journal,
    /// `CLAUDE.md` and its kin, rules, and what they import.
    Instructions,
    /// Under a path that config adds. No format is expected of it.
    Added,
}

/// Which conversations a file applies to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// Those in any project, so this project's code cannot refute it.
    Everywhere,
    Project,
    /// Those that touch one subfolder or the files that a rule names.
    Part,
}

/// A secret in a note.
#[derive(Debug)]
pub(crate) struct Secret {
    pub(crate) line: usize,
    pub(crate) found: hookward_core::Finding,
    /// Tells one secret from another within a run.
    pub(crate) identity: usize,
}

#[derive(Debug)]
pub(crate) struct Note {
    pub(crate) path: PathBuf,
    pub(crate) kind: Kind,
    pub(crate) reach: Reach,
    /// The folder of notes that it is in, if it is in one.
    pub(crate) folder: Option<PathBuf>,
    /// Whether the client loads it into every conversation.
    pub(crate) always_loaded: bool,
    /// The content with `\n` line ends and its secrets masked, so any of it is safe to quote.
    /// Never write it back.
    pub(crate) text: String,
    pub(crate) document: Document,
    pub(crate) modified: Option<Timestamp>,
    pub(crate) secrets: Vec<Secret>,
    index: OnceCell<Index>,
    allowances: OnceCell<Vec<Allowance>>,
}

impl Note {
    /// `content` has `\n` line ends.
    pub(crate) fn new(path: &Path, place: &Place, content: String, reader: &Reader) -> Self {
        let (text, secrets) = reader.mask(content);
        let document = Document::parse(&text);
        let (kind, folder) = match place {
            Place::Notes(folder) => (kind_in(folder, path), Some(folder.clone())),
            Place::Instructions => (Kind::Instructions, None),
            Place::Added => (Kind::Added, None),
        };
        let is_conditional = kind == Kind::Instructions
            && ["paths", "globs"]
                .iter()
                .any(|key| document.field(key).is_some());
        Self {
            path: path.to_owned(),
            kind,
            reach: if is_conditional {
                Reach::Part
            } else {
                Reach::Project
            },
            folder,
            always_loaded: false,
            text,
            document,
            modified: None,
            secrets,
            index: OnceCell::new(),
            allowances: OnceCell::new(),
        }
    }

    pub(crate) fn file_name(&self) -> &str {
        file_name(&self.path)
    }

    /// `None` if it is in no folder of notes.
    pub(crate) fn path_in_folder(&self) -> Option<&Path> {
        self.path.strip_prefix(self.folder.as_ref()?).ok()
    }

    pub(crate) fn allowances(&self) -> &[Allowance] {
        self.allowances.get_or_init(|| Allowance::all_in(self))
    }

    /// The text after the frontmatter.
    pub(crate) fn body(&self) -> &str {
        &self.text[self
            .document
            .frontmatter
            .as_ref()
            .map_or(0, |frontmatter| frontmatter.end)..]
    }

    /// `user`, `feedback`, `project` or `reference`, if the frontmatter is right.
    pub(crate) fn declared_type(&self) -> Option<&str> {
        self.document
            .field("type")?
            .split(" #")
            .next()
            .map(|value| value.trim().trim_matches(['"', '\'']))
    }

    /// Its entries and its size as the client loads it, if it is a `MEMORY.md`.
    pub(crate) fn index(&self) -> Option<&Index> {
        (self.kind == Kind::Index).then(|| self.index.get_or_init(|| Index::of(self)))
    }

    /// Whether its name says that it records the state of unfinished work.
    pub(crate) fn is_checkpoint(&self) -> bool {
        let names = [
            file_stem(&self.path),
            self.document.field("name").unwrap_or_default(),
        ];
        let is_dated = find_date(names[0]).is_some();
        let words: Vec<_> = names
            .iter()
            .flat_map(|name| name.split(|c: char| !c.is_alphabetic()))
            .collect();
        let has = |list| words.iter().any(|word| is_among(word, list));
        // "Session" and "progress" also name features.
        let is_state = has("checkpoint handoff handover wip")
            || (has(CHECKPOINT_WORDS)
                && (is_dated || has("last latest current state status here notes")))
            || (is_dated && has("status state"))
            || is_numbered_state(names[0]);
        self.kind == Kind::Note
            && is_state
            && self
                .declared_type()
                .is_none_or(|it| !is_among(it, "feedback user reference"))
    }

    /// What a reader sees, code blocks included. An index's entries are left out: they repeat their notes.
    pub(crate) fn visible(&self) -> impl Iterator<Item = &Sentence> {
        let is_shown = |it: &&Sentence| !matches!(it.role, Role::Comment | Role::Metadata);
        self.document
            .sentences
            .iter()
            .filter(is_shown)
            .filter(|it| !self.is_entry(it))
    }

    /// Whether `sentence` is on a line of an index that lists a note.
    pub(crate) fn is_entry(&self, sentence: &Sentence) -> bool {
        self.index()
            .is_some_and(|index| !index.entries_on(sentence.line).is_empty())
    }

    /// A frontmatter value.
    pub(crate) fn field_sentence(&self, key: &str) -> Option<&Sentence> {
        let line = self.document.frontmatter.as_ref()?.field(key)?.line;
        self.document
            .sentences
            .iter()
            .find(|sentence| sentence.line == line)
    }

    /// What it says in words.
    pub(crate) fn prose(&self) -> impl Iterator<Item = &Sentence> {
        self.visible()
            .filter(|sentence| sentence.role != Role::Code)
    }

    /// What it asserts: its prose without headings, reasons and advice on applying it.
    pub(crate) fn claims(&self) -> impl Iterator<Item = &Sentence> {
        self.visible().filter(|sentence| sentence.is_claim())
    }

    /// Whether an agent could have both files in its context at once.
    pub(crate) fn is_read_with(&self, other: &Self) -> bool {
        let are_apart =
            self.folder.is_some() && other.folder.is_some() && self.folder != other.folder;
        self.path.as_os_str() != other.path.as_os_str() && !are_apart
    }
}

/// `import_progress_2` and `status_day3`, but not `progress_bar_2` or `status_404`.
fn is_numbered_state(stem: &str) -> bool {
    let unnumbered = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    let mut words = unnumbered
        .rsplit(['_', '-'])
        .filter(|word| !word.is_empty() && !is_among(word, "day week part v"));
    matches!(stem.len() - unnumbered.len(), 1 | 2)
        && words
            .next()
            .is_some_and(|last| is_among(last, "progress status"))
}

fn kind_in(folder: &Path, path: &Path) -> Kind {
    let inside = path.strip_prefix(folder).unwrap_or(path);
    if inside.as_os_str().eq_ignore_ascii_case("MEMORY.md") {
        Kind::Index
    } else if inside.starts_with("sessions") && find_date(&inside.to_string_lossy()).is_some() {
        Kind::Journal
    } else if hookward_agents::places::memory::is_markdown(path) {
        Kind::Note
    } else {
        Kind::Added
    }
}
