//! A `MEMORY.md`: the notes that it lists, and how much of it the client loads.

use std::path::{Path, PathBuf};

use hookward_base::paths::normalize;
use percent_encoding::percent_decode_str;

use super::Note;
use crate::locate::{file_name, file_stem};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) line: usize,
    /// As written, without an anchor.
    pub(crate) target: String,
    /// Where a Markdown link leads. A wiki link has no path: it may mean a note's `name`.
    pub(crate) path: Option<PathBuf>,
}

#[derive(Debug)]
pub(crate) struct Index {
    /// In line order.
    pub(crate) entries: Vec<Entry>,
    /// The size that counts against the limits: without frontmatter and block comments.
    pub(crate) lines: usize,
    pub(crate) characters: usize,
    /// The first line that the client drops.
    pub(crate) cut_at: Option<usize>,
    /// The part that it loads.
    pub(crate) loaded: String,
}

impl Index {
    pub(crate) const MAX_LINES: usize = 200;
    pub(crate) const MAX_CHARACTERS: usize = 25_000;

    pub(super) fn of(note: &Note) -> Self {
        let counted = loaded_lines(note);
        let (mut characters, mut cut_at, mut loaded) = (0, None, String::new());
        for (position, (number, line)) in counted.iter().enumerate() {
            characters += line.encode_utf16().count() + usize::from(position > 0);
            if position >= Self::MAX_LINES || characters > Self::MAX_CHARACTERS {
                cut_at.get_or_insert(*number);
            } else {
                loaded.extend([line, "\n"]);
            }
        }
        Self {
            entries: entries(note),
            lines: counted.len(),
            characters,
            cut_at,
            loaded,
        }
    }

    pub(crate) fn entries_on(&self, line: usize) -> &[Entry] {
        let start = self.entries.partition_point(|entry| entry.line < line);
        &self.entries[start..self.entries.partition_point(|entry| entry.line <= line)]
    }
}

impl Entry {
    pub(crate) fn leads_to(&self, note: &Note) -> bool {
        match &self.path {
            Some(path) => path.as_os_str() == note.path.as_os_str(),
            None => note.answers_to(&self.target),
        }
    }
}

impl Note {
    /// Whether a wiki link to `name` means this note. The client turns names into kebab case.
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        let wanted = name_key(name);
        !wanted.is_empty() && self.name_keys().any(|own| own == wanted)
    }

    /// Its names, as [`name_key`] spells them.
    pub(crate) fn name_keys(&self) -> impl Iterator<Item = String> {
        [Some(file_stem(&self.path)), self.document.field("name")]
            .into_iter()
            .flatten()
            .map(letters)
    }

    /// What the client puts in the agent's context when it loads this file.
    pub(crate) fn as_loaded(&self) -> String {
        match self.index() {
            Some(index) => index.loaded.clone(),
            None => loaded_lines(self)
                .into_iter()
                .flat_map(|(_, line)| [line, "\n"])
                .collect(),
        }
    }
}

/// The numbered lines of the body that are outside block comments, without blank lines at either end.
fn loaded_lines(note: &Note) -> Vec<(usize, &str)> {
    let first = note.text.lines().count() - note.body().lines().count() + 1;
    let (mut lines, mut in_comment, mut in_fence) = (Vec::new(), false, false);
    for (number, line) in (first..).zip(note.body().trim_end().lines()) {
        in_fence ^= !in_comment && line.trim_start().starts_with("```");
        in_comment |= !in_fence && line.trim_start().starts_with("<!--");
        match line.split_once("-->").filter(|_| in_comment) {
            Some((_, rest)) => {
                in_comment = false;
                lines.extend((!rest.trim().is_empty()).then_some((number, rest)));
            }
            None if in_comment || (lines.is_empty() && line.trim().is_empty()) => {}
            None => lines.push((number, line)),
        }
    }
    lines
}

fn entries(note: &Note) -> Vec<Entry> {
    let folder = note.path.parent().unwrap_or(&note.path);
    let linked = |line: usize, destination: &str| {
        let target = percent_decode_str(destination.split('#').next()?)
            .decode_utf8_lossy()
            .into_owned();
        let is_file = target.ends_with(".md") && !target.contains(':');
        is_file.then(|| Entry {
            line,
            path: Some(normalize(&folder.join(&target))),
            target,
        })
    };
    let mut entries: Vec<_> = note
        .document
        .links
        .iter()
        .filter_map(|(line, destination)| linked(*line, destination))
        .collect();
    for sentence in note.document.sentences.iter().filter(|it| {
        !matches!(
            it.role,
            crate::text::Role::Code | crate::text::Role::Comment
        )
    }) {
        let plain: String = sentence.text.split('`').step_by(2).collect();
        let between = |open: &'static str, close: &'static str| {
            plain
                .split(open)
                .skip(1)
                .filter_map(move |rest| Some(rest.split_once(close)?.0))
        };
        // Markdown does not allow a space in a destination, but the agent can follow one.
        entries.extend(
            between("](", ")").filter_map(|destination| linked(sentence.line, destination)),
        );
        let names = between("[[", "]]").filter_map(|link| link.split(['|', '#']).next());
        entries.extend(names.map(|name| Entry {
            line: sentence.line,
            target: name.to_owned(),
            path: None,
        }));
    }
    entries.sort_by_key(|entry| entry.line);
    entries
}

/// What is left of a reference to a note without its folder, extension, case and punctuation.
pub(crate) fn name_key(name: &str) -> String {
    letters(file_name(Path::new(name)).trim_end_matches(".md"))
}

fn letters(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}
