//! Whether a document states a sentence, so surely that the sentence can be thrown away.
//!
//! It must have the whole sentence word for word, in a place where it means it: not quoted, not struck out, and not
//! under "Rejected alternatives" or "Never:". A paraphrase fails.

use super::Topic;
use super::wording::wording;
use crate::text::lexicon::Term;
use crate::text::wording::list;
use crate::text::{Document, Role, Sentence};

const WORDING: &str = include_str!("../../data/wording/copies.txt");
pub(super) const DISOWNS: &str = list(WORDING, "disowns");
pub(super) const TAKES_BACK: &str = list(WORDING, "takes-back");
const CONDITIONS: &str = list(WORDING, "conditions");
/// A sentence may join this many of the source's.
const JOINED: usize = 3;

pub(crate) struct Stated<'a> {
    source: &'a Document,
    copy: &'a Document,
    /// Of each sentence of the source.
    wordings: Vec<Vec<Term>>,
}

impl<'a> Stated<'a> {
    pub(crate) fn new(source: &'a Document, copy: &'a Document) -> Self {
        Self {
            source,
            copy,
            wordings: source.sentences.iter().map(wording).collect(),
        }
    }

    /// Whether `title` is a statement that the source makes, in its text or its frontmatter. A heading is none:
    /// it may be that of another section.
    pub(crate) fn has(&self, title: &Sentence) -> bool {
        let found = self
            .find(title, 0)
            .and_then(|at| self.source.sentences.get(at));
        found.is_some_and(|it| !matches!(it.role, Role::Heading(_)) && !it.text.ends_with(':'))
    }

    /// The number of the first sentence of the source, from `start` on, that states `sentence`.
    pub(crate) fn find(&self, sentence: &Sentence, start: usize) -> Option<usize> {
        let wanted = wording(sentence);
        if wanted.is_empty() {
            return Some(start);
        }
        (start..self.wordings.len()).find(|at| {
            self.run_at(*at, &wanted).is_some_and(|run| {
                let has_code = |code: &&str| run.iter().any(|it| it.text.contains(code));
                sentence.code().iter().all(has_code)
                    && self.is_quoted_alike(*at, sentence)
                    && self.means(*at, sentence)
                    && self.is_under_same_heading(*at, sentence)
            })
        })
    }

    /// The whole sentences from `start` on that together read `wanted`.
    fn run_at(&self, start: usize, wanted: &[Term]) -> Option<&[Sentence]> {
        let sentences = &self.source.sentences;
        let end = sentences[start]
            .paragraph
            .end
            .clamp(start + 1, start + JOINED);
        let mut rest = wanted;
        for at in start..end {
            rest = rest.strip_prefix(self.wordings[at].as_slice())?;
            if rest.is_empty() {
                return Some(&sentences[start..=at]);
            }
        }
        None
    }

    /// Words that only one side quotes are under discussion there. A source may set a rule off as a block quote.
    fn is_quoted_alike(&self, at: usize, ours: &Sentence) -> bool {
        let theirs = &self.source.sentences[at];
        self.copy.is_quoted(ours) == self.source.is_quoted(theirs)
            && (theirs.in_block_quote || !ours.in_block_quote)
    }

    /// Whether the source stands behind its sentence at `at`. A caveat that the copy has too changes nothing.
    fn means(&self, at: usize, ours: &Sentence) -> bool {
        let theirs = &self.source.sentences[at];
        let is_hidden = theirs.role == Role::Comment && ours.role != Role::Comment;
        let turns = |it: &&Sentence| it.has_negator() || it.says(DISOWNS);
        let headings = self.source.headings_above(at);
        let above = headings.filter(|it| turns(it) || self.source.is_background(it));
        let beside = self
            .source
            .paragraph_of(theirs)
            .iter()
            .filter(|it| it.says(TAKES_BACK) || it.has_strike());
        let is_copied = |caveat: &Sentence| {
            let mut ours = self.copy.sentences.iter();
            ours.any(|it| wording(it) == wording(caveat))
        };
        let leads = self
            .source
            .leads_of(at)
            .filter(|it| turns(it) || it.says(CONDITIONS));
        !is_hidden && above.chain(leads).chain(beside).all(is_copied)
    }

    /// What the source says under "Production" is not said under "Staging".
    fn is_under_same_heading(&self, at: usize, ours: &Sentence) -> bool {
        let Some(heading) = ours.heading.map(|it| &self.copy.sentences[it]) else {
            return true;
        };
        let sentences = &self.source.sentences;
        let section = sentences
            .iter()
            .filter(|it| it.heading == sentences[at].heading);
        let topic = Topic::of(section.chain(self.source.headings_above(at)));
        topic.word_added_by(heading).is_none()
    }
}
