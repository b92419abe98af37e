//! A change to one file, and the file's text before and after it, so that a guard judges the result.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use hookward_base::files::read_regular;
use hookward_base::text::decode;

use crate::hunks::Hunks;
use crate::replacement::Replacement;

/// An edit to a larger file is judged by its fragments alone.
const MAX_FILE_BYTES: u64 = 64 << 20;

#[derive(Debug, Clone)]
pub struct Change {
    pub path: PathBuf,
    pub action: Action,
    pub text: NewText,
    /// False in a branch that the files on disk rule out, as in `[ -f a ] || cp b a`.
    pub reachable: bool,
    on_disk: OnceCell<Rc<str>>,
    /// The whole file after an append or a replacement. `None` inside if that cannot be worked out.
    result: OnceCell<Option<Rc<str>>>,
}

/// What a change writes.
#[derive(Debug, Clone)]
pub enum NewText {
    /// Exactly this: the whole file, or what is appended to it.
    Known(Rc<str>),
    /// Only known when it runs. This is what can be seen of it, such as the script given to `sed`.
    Unknown(String),
    Replacement(Replacement),
    Hunks(Hunks),
    /// One part of the file, such as a notebook's cell, before and after.
    Part {
        old: String,
        new: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action {
    Replace,
    Append,
    /// In place, keeping the rest.
    Edit,
    Remove,
    /// Removes a folder with all it holds, or a file.
    RemoveTree,
    /// `git clean` removes it, with all it holds, for being untracked.
    Clean,
    MoveTo(PathBuf),
    MoveFrom(PathBuf),
    /// The path becomes a link.
    Link,
    /// Another path becomes a link to this one.
    LinkTarget,
    /// Takes away the permission to run it.
    Disable,
    /// Takes away the permission to read it.
    Hide,
    /// git puts back a committed version.
    Restore,
    /// A copy under the same name, where nothing loads or obeys it.
    BackUp,
}

impl Action {
    pub fn verb(&self) -> &'static str {
        match self {
            Self::Replace | Self::MoveFrom(_) => "overwrites",
            Self::Append => "appends to",
            Self::Edit => "edits",
            Self::Remove | Self::RemoveTree | Self::Clean => "removes",
            Self::MoveTo(_) => "moves",
            Self::Link => "puts a link in place of",
            Self::LinkTarget => "links to",
            Self::Disable | Self::Hide => "takes permissions from",
            Self::Restore => "restores",
            Self::BackUp => "makes a copy at",
        }
    }

    /// Whether it gives the file new content.
    pub fn writes(&self) -> bool {
        self.overwrites() || matches!(self, Self::Append | Self::Edit)
    }

    /// Whether nothing of the old content stays, unless the new content repeats it.
    pub fn overwrites(&self) -> bool {
        matches!(self, Self::Replace | Self::MoveFrom(_))
    }

    /// Whether it goes through a symlink to the file behind it.
    pub fn follows_links(&self) -> bool {
        matches!(
            self,
            Self::Replace | Self::Append | Self::Edit | Self::Disable | Self::Hide
        )
    }

    /// Whether it takes away a folder's content along with the folder.
    pub fn takes_tree(&self) -> bool {
        matches!(self, Self::RemoveTree | Self::MoveTo(_))
    }
}

impl Change {
    pub fn new(path: PathBuf, action: Action, text: NewText) -> Self {
        Self {
            path,
            action,
            text,
            reachable: true,
            on_disk: OnceCell::new(),
            result: OnceCell::new(),
        }
    }

    /// The text that the call itself puts in, as far as it can be seen.
    pub fn written(&self) -> &str {
        match &self.text {
            NewText::Known(text) => text,
            NewText::Unknown(text) | NewText::Part { new: text, .. } => text,
            NewText::Replacement(replacement) => &replacement.new,
            NewText::Hunks(hunks) => &hunks.added,
        }
    }

    /// Whether [`Self::written`] is exactly what is written.
    pub fn is_exact(&self) -> bool {
        !matches!(self.text, NewText::Unknown(_))
    }

    /// The file as it is now. Empty if it is new or cannot be read, so that everything counts as added.
    pub fn on_disk(&self) -> &str {
        self.on_disk.get_or_init(|| text_of(&self.path).into())
    }

    /// The whole file as it would be, if that can be worked out.
    pub fn result(&self) -> Option<&str> {
        if let (NewText::Known(text), true) = (&self.text, self.action.overwrites()) {
            return Some(text);
        }
        self.result
            .get_or_init(|| self.applied_to(|| self.on_disk()).map(Rc::from))
            .as_deref()
    }

    /// The whole file as it would be if it now held `current`.
    pub fn applied_to<'a>(&self, current: impl FnOnce() -> &'a str) -> Option<String> {
        match (&self.text, &self.action) {
            (NewText::Known(text), Action::Append) => Some([current(), text].concat()),
            (NewText::Known(text), _) => Some(text.to_string()),
            (NewText::Replacement(replacement), _) => replacement.apply(current()),
            (NewText::Hunks(hunks), _) => hunks.apply(current()),
            (NewText::Unknown(_) | NewText::Part { .. }, _) => None,
        }
    }

    /// The result, or else the part of it that is known exactly.
    pub fn after(&self) -> Option<&str> {
        self.is_exact()
            .then(|| self.result().unwrap_or(self.written()))
    }

    /// What [`Self::after`] takes the place of.
    pub fn before(&self) -> &str {
        match &self.text {
            NewText::Part { old, .. } => old,
            NewText::Replacement(replacement) if self.result().is_none() => &replacement.old,
            NewText::Hunks(hunks) if self.result().is_none() => &hunks.removed,
            _ => self.on_disk(),
        }
    }
}

pub(crate) fn text_of(path: &Path) -> String {
    decode(&read_regular(path, MAX_FILE_BYTES).unwrap_or_default()).into_owned()
}
