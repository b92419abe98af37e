//! Which notes refer to which, worked out once so that no check compares every note with every other.

use std::ffi::OsString;

use foldhash::HashMap;

use super::index::name_key;
use super::{Entry, Note, Workspace, series};
use crate::text::{Role, Sentence};

#[derive(Default)]
pub(super) struct Links {
    /// The notes that answer to a name, as [`name_key`] spells it.
    named: HashMap<String, Vec<usize>>,
    /// The note and the sentence of each mention of such a name.
    mentions: HashMap<String, Vec<(usize, usize)>>,
    /// The lines of an index that list each note.
    listings: HashMap<OsString, Vec<String>>,
    /// Each checkpoint's successor.
    later: HashMap<OsString, usize>,
}

impl Links {
    fn of(notes: &[Note]) -> Self {
        let mut links = Self {
            later: series::successors(notes),
            ..Self::default()
        };
        for (number, note) in notes.iter().enumerate() {
            for name in note.name_keys() {
                links.named.entry(name).or_default().push(number);
            }
        }
        for (number, note) in notes.iter().enumerate() {
            for (at, sentence) in note
                .document
                .sentences
                .iter()
                .enumerate()
                .filter(|(_, it)| it.role != Role::Comment)
            {
                for name in names_in(&sentence.text)
                    .map(name_key)
                    .filter(|it| links.named.contains_key(it))
                {
                    links.mentions.entry(name).or_default().push((number, at));
                }
            }
            let Some(index) = note.index() else { continue };
            let lines: Vec<_> = note.text.lines().collect();
            for entry in &index.entries {
                let by_name = || {
                    links
                        .named
                        .get(&name_key(&entry.target))
                        .into_iter()
                        .flatten()
                        .map(|at| notes[*at].path.clone())
                        .collect()
                };
                let paths: Vec<_> = entry.path.clone().map_or_else(by_name, |path| vec![path]);
                for path in paths.into_iter().filter(|it| {
                    note.folder
                        .as_ref()
                        .is_some_and(|folder| it.starts_with(folder))
                }) {
                    links
                        .listings
                        .entry(path.into())
                        .or_default()
                        .extend(lines.get(entry.line - 1).map(|it| it.to_string()));
                }
            }
        }
        links
    }
}

/// The words of `text` that could name a note: file names, slugs and wiki links.
pub(crate) fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text
        .split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c))
        .map(|it| it.trim_end_matches('.'));
    let linked = text
        .split("[[")
        .skip(1)
        .filter_map(|rest| rest.split([']', '|', '#']).next());
    words
        .filter(|it| it.contains(['_', '-', '.']))
        .chain(linked)
}

impl Workspace<'_> {
    fn links(&self) -> &Links {
        self.links.get_or_init(|| Links::of(&self.notes))
    }

    pub(crate) fn target_of(&self, entry: &Entry) -> Option<&Note> {
        match &entry.path {
            Some(path) => self.note_at(path),
            None => Some(&self.notes[*self.links().named.get(&name_key(&entry.target))?.first()?]),
        }
    }

    pub(crate) fn index_lines_of(&self, note: &Note) -> Vec<&str> {
        let lines = self.links().listings.get(note.path.as_os_str());
        lines.into_iter().flatten().map(String::as_str).collect()
    }

    /// The sentences of other files that name `note`.
    pub(crate) fn mentions_of(&self, note: &Note) -> Vec<(&Note, &Sentence)> {
        let mut names: Vec<_> = note.name_keys().collect();
        names.dedup();
        let places = names
            .iter()
            .filter_map(|name| self.links().mentions.get(name))
            .flatten();
        let mentions = places.map(|(other, at)| {
            (
                &self.notes[*other],
                &self.notes[*other].document.sentences[*at],
            )
        });
        mentions
            .filter(|(other, _)| note.is_read_with(other))
            .collect()
    }

    /// The next checkpoint in the series of `note`.
    pub(crate) fn later_checkpoint(&self, note: &Note) -> Option<&Note> {
        Some(&self.notes[*self.links().later.get(note.path.as_os_str())?])
    }
}
