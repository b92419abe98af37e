//! A sentence in one note that says it replaces another.

use std::ops::Range;

use super::series::{order, series};
use super::{NOTE_WORDS, names_in, refers_to_note};
use crate::compare::{shared, sorted};
use crate::model::index::name_key;
use crate::model::locate::file_stem;
use crate::model::{Kind, Note};
use crate::text::lexicon::{Class, Term, push_terms};
use crate::text::{Sentence, find_date, terms_among};

/// What is replaced follows these.
const REPLACES: &str = "supersedes|replaces|obsoletes|superseding|replacing|ersetzt|remplace|reemplaza|取代, \
    takes over from, ^ use|read|trust this note|one? instead of";
/// What is replaced stands before these.
const IS_REPLACED: &str = "is|are now? obsolete|superseded|outdated, is|are now? replaced by this";
const OBSOLETE: &str = "obsolete|redundant $";
/// With a note's own noun, all that may stand before a verb whose subject is the note itself.
const ITSELF: &str = "this it it's one is only just now also fully and which";
const EARLIER: &str = "earlier previous prior older old last first original";

/// What a note goes by and what it says it replaces, read once because every pair of notes is compared.
#[derive(Debug)]
pub(crate) struct Replacing {
    names: Vec<String>,
    name_terms: Vec<Term>,
    announcements: Vec<Announcement>,
}

#[derive(Debug, Default)]
struct Announcement {
    /// The position of the sentence.
    at: usize,
    /// What is replaced: the notes that it may name, and the words that describe it.
    names: Vec<String>,
    terms: Vec<Term>,
    /// Whether it is called a note, a checkpoint or the like.
    is_of_notes: bool,
}

/// Whether one of two notes says that it replaces the other. They are then meant to overlap and to differ.
pub(crate) fn are_successive(one: &Note, other: &Note) -> bool {
    announcement(one, other)
        .or_else(|| announcement(other, one))
        .is_some()
}

/// Whether `newer` replaces `note` by name, which leaves no doubt about which note is meant.
pub(crate) fn is_replaced_by_name(note: &Note, newer: &Note) -> bool {
    newer
        .replacing()
        .announcements
        .iter()
        .any(|it| it.names(note))
}

/// The sentence of `newer` that says it replaces `note`.
pub(crate) fn announcement<'a>(newer: &'a Note, note: &Note) -> Option<&'a Sentence> {
    let is_about_note = |it: &&Announcement| {
        let (own, sentence) = (note.replacing(), &newer.document.sentences[it.at]);
        // "Supersedes the morning checkpoint": each word must be in the older note's names.
        let describes = shared(&it.terms, &own.name_terms) == it.terms.len();
        let has_its_date = || {
            find_date(file_stem(&note.path))
                .is_some_and(|date| sentence.text.contains(&date.to_string()))
        };
        let is_forerunner = || {
            (it.is_of_notes && describes && series(note) == series(newer))
                || (note.is_checkpoint()
                    && ((describes && it.terms.len() >= 2)
                        || (it.is_of_notes && newer.is_checkpoint() && has_its_date())))
        };
        it.names(note) || (is_forerunner() && order(note) < order(newer))
    };
    let announcements = &newer.replacing().announcements;
    if announcements.is_empty() || newer.kind != Kind::Note || !note.is_read_with(newer) {
        return None;
    }
    announcements
        .iter()
        .find(is_about_note)
        .map(|it| &newer.document.sentences[it.at])
}

impl Announcement {
    fn names(&self, note: &Note) -> bool {
        self.names
            .iter()
            .any(|name| note.replacing().names.contains(name))
    }

    fn read((at, sentence): (usize, &Sentence)) -> Option<Self> {
        let tokens = sentence.tokens();
        let object = object_of(sentence)?;
        let words = &tokens[object.clone()];
        // "The pensioner paragraph of fees.md" is a part, and "the plan in fees.md" is the whole.
        let is_part = words.windows(2).any(|pair| {
            pair[1].is_among("of in on about")
                && matches!(pair[0].class, Class::Content | Class::Like(_))
                && !pair[0].is_among(NOTE_WORDS)
                && !pair[0].is_among("md")
        });
        let described = words
            .iter()
            .enumerate()
            .take_while(|(at, it)| *at == 0 || it.pause.is_none())
            .map(|(_, it)| it);
        let described: Vec<_> = described.filter(|it| !it.is_among(EARLIER)).collect();
        (!is_part).then(|| Self {
            at,
            names: names_in(sentence.text_of(object)).collect(),
            terms: terms_among(
                described
                    .iter()
                    .copied()
                    .filter(|it| !it.is_among("note notes memory file entry")),
            ),
            is_of_notes: described.iter().any(|it| it.is_among(NOTE_WORDS)),
        })
    }
}

/// The tokens that say what `sentence` replaces.
fn object_of(sentence: &Sentence) -> Option<Range<usize>> {
    let tokens = sentence.tokens();
    let is_hedged = |words: Range<usize>| {
        tokens[words]
            .iter()
            .any(|it| it.class == Class::Negator || it.is_among("partly partially part parts some"))
    };
    let Some(verb) = tokens.find(REPLACES).next() else {
        let subject = tokens
            .find(IS_REPLACED)
            .map(|verb| tokens.clause_at(verb.start).start..verb.start);
        let made = tokens.find("^ this note|one? makes|renders");
        let object = made.filter_map(|verb| {
            Some(verb.end..tokens.find(OBSOLETE).find(|it| it.start > verb.end)?.start)
        });
        // "This note is obsolete" is a mark, and replaces nothing.
        return subject
            .chain(object)
            .find(|words| !is_hedged(words.clone()) && !tokens[words.start].is_among("this it"));
    };
    let subject = tokens.clause_at(verb.start).start..verb.start;
    let end = (verb.end..tokens.len())
        .find(|at| matches!(tokens[*at].pause, Some(';' | '；')))
        .unwrap_or(tokens.len());
    let object = verb.end..end;
    // "Envoy replaces the rate-limiter" is about the product, whatever a note is called.
    let is_about_notes = tokens.pauses_at(verb.start)
        || tokens[subject.clone()]
            .iter()
            .all(|it| it.is_among(ITSELF) || it.is_among(NOTE_WORDS))
        || refers_to_note(&sentence.text[tokens[verb.start].span.end..])
        || sentence.says("note|checkpoint|handoff|memory|plan");
    (is_about_notes && !is_hedged(subject)).then_some(object)
}

impl Note {
    fn replacing(&self) -> &Replacing {
        self.replacing.get_or_init(|| {
            let (document, mut name_terms) = (&self.document, Vec::new());
            let titles = [Some(file_stem(&self.path)), document.field("name")];
            let words = titles
                .into_iter()
                .flatten()
                .flat_map(|title| title.split(|c: char| !c.is_alphabetic()));
            words
                .filter(|word| !word.is_empty())
                .for_each(|word| push_terms(word, &mut name_terms));
            let declared = document
                .frontmatter
                .as_ref()
                .and_then(|it| it.field("supersedes"))
                .and_then(|field| {
                    let at = document
                        .sentences
                        .iter()
                        .position(|sentence| sentence.line == field.line)?;
                    let names = field
                        .text()
                        .split(',')
                        .map(name_key)
                        .filter(|key| !key.is_empty())
                        .collect();
                    Some(Announcement {
                        at,
                        names,
                        ..Announcement::default()
                    })
                });
            let said = document
                .sentences
                .iter()
                .enumerate()
                .filter_map(Announcement::read);
            Replacing {
                names: self.name_keys().collect(),
                name_terms: sorted(name_terms),
                announcements: declared.into_iter().chain(said).collect(),
            }
        })
    }
}
