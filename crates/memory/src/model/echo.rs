//! Finds where else the words of a passage stand: in a spec, or in other memory.

use std::path::Path;

use super::{Kind, Note, Workspace};
use crate::compare::{Library, Passage, TermIndex, ratio, shared, similarity, terms_of};
use crate::text::lexicon::Term;
use crate::text::{Document, Sentence};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Among {
    Specs,
    /// Other notes, and instruction files.
    Memory,
}

/// A passage of another file that has many of the words asked about.
#[derive(Clone, Copy)]
pub(crate) struct Echo<'a> {
    pub(crate) path: &'a Path,
    /// `None` for a spec.
    pub(crate) note: Option<&'a Note>,
    pub(crate) document: &'a Document,
    pub(crate) sentences: &'a [Sentence],
    /// How many of the terms it has, and what share of them that is.
    pub(crate) shared: usize,
    pub(crate) share: f32,
    /// Lower than `share` as far as it also has other terms.
    pub(crate) likeness: f32,
}

impl<'a> Echo<'a> {
    pub(crate) fn closest_to(&self, ours: &Sentence) -> &'a Sentence {
        let likeness = |it: &Sentence| similarity(ours.terms(), it.terms());
        let closest = self
            .sentences
            .iter()
            .rev()
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        closest.unwrap_or(&self.sentences[0])
    }
}

impl Workspace<'_> {
    /// The passages outside `note` that have at least `share` of `terms`, the most alike first.
    pub(crate) fn echoes(
        &self,
        among: Among,
        note: &Note,
        terms: &[Term],
        share: f32,
    ) -> Vec<Echo<'_>> {
        let library = match among {
            Among::Specs => &self.canon().library,
            Among::Memory => self.library.get_or_init(|| {
                let notes = self
                    .notes
                    .iter()
                    .enumerate()
                    .filter(|(_, it)| it.kind != Kind::Journal);
                Library::new(notes.map(|(at, it)| (at, &it.document)))
            }),
        };
        let echo = |passage: &Passage| {
            let other = (among == Among::Memory).then(|| &self.notes[passage.document]);
            let (path, document) = other.map_or_else(
                || {
                    let spec = &self.canon().files[passage.document];
                    (&spec.path, spec.document())
                },
                |it| (&it.path, &it.document),
            );
            let (sentences, shared) = (
                &document.sentences[passage.sentences.clone()],
                shared(terms, &passage.terms),
            );
            let is_other_text = other.map_or(path.as_os_str() != note.path.as_os_str(), |it| {
                note.is_read_with(it) && !it.is_entry(&sentences[0])
            });
            let share_found = ratio(shared, terms.len());
            (share_found >= share && is_other_text && !document.is_background(&sentences[0])).then(
                || Echo {
                    path,
                    note: other,
                    document,
                    sentences,
                    shared,
                    share: share_found,
                    likeness: ratio(2 * shared, terms.len() + passage.terms.len()),
                },
            )
        };
        let mut found: Vec<_> = library.candidates(terms, share).filter_map(echo).collect();
        found.sort_by(|a, b| b.likeness.total_cmp(&a.likeness));
        found
    }

    /// The section of a spec, or the file of memory, that `echo` is in.
    pub(crate) fn place_of(&self, echo: &Echo) -> String {
        match echo
            .note
            .is_none()
            .then(|| self.canon().file(echo.path))
            .flatten()
        {
            Some(spec) => spec.describe(echo.sentences[0].line, self.root()),
            None => self.show(echo.path),
        }
    }

    /// The other file that has most words in common with `note`.
    pub(crate) fn closest_note(&self, note: &Note) -> Option<&Note> {
        const SHARE: f32 = 0.2;
        let index = self
            .by_note
            .get_or_init(|| TermIndex::new(self.notes.iter().map(|it| terms_of(it.prose()))));
        let found = index.candidates(&terms_of(note.prose()), SHARE, 4);
        found
            .into_iter()
            .map(|at| &self.notes[at])
            .find(|other| note.is_read_with(other))
    }
}
