//! Whether a document states a sentence, so surely that the sentence can be thrown away.
//!
//! It must have the whole sentence word for word, in a place where it means it: not struck out, and not under
//! "Rejected alternatives" or "Never:". A paraphrase fails.

use super::terms_of;
use super::wording::wording;
use crate::text::lexicon::Term;
use crate::text::wording::list;
use crate::text::{Document, Role, Sentence, Token, terms_among};

const WORDING: &str = include_str!("../../data/wording/copies.txt");
const DISOWNS: &str = list(WORDING, "disowns");
const TAKES_BACK: &str = list(WORDING, "takes-back");
const CONDITIONS: &str = list(WORDING, "conditions");
const CLAIMS: &str = list(WORDING, "claims");
const VERBS: &str = list(WORDING, "verbs");
const STRIKES: [&str; 4] = ["~~", "<del>", "<s>", "<strike>"];
const QUESTION_WORDS: &str = "how what when where which who why";
/// Words that any title may have.
const TITLE_WORDS: &str =
    "notes rules policy summary overview spec copy feedback project reference";
/// A title with more terms than this is a sentence.
const TOPIC_TERMS: usize = 4;
/// A name, or a title such as "How retries behave", may have this many terms that the source lacks.
const OWN_TERMS: usize = 2;
/// A sentence may join this many of the source's.
const JOINED: usize = 3;

pub(crate) struct Stated<'a> {
    source: &'a Document,
    copy: &'a Document,
    /// Of each sentence of the source.
    wordings: Vec<Vec<Term>>,
    terms: Vec<Term>,
}

impl<'a> Stated<'a> {
    pub(crate) fn new(source: &'a Document, copy: &'a Document) -> Self {
        Self {
            source,
            copy,
            wordings: source.sentences.iter().map(wording).collect(),
            terms: terms_of(&source.sentences),
        }
    }

    pub(crate) fn has(&self, sentence: &Sentence) -> bool {
        self.find(sentence, 0).is_some()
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
                    && self.means(*at, sentence)
                    && self.is_under_same_heading(*at, sentence)
            })
        })
    }

    /// Whether `title` only names a topic of the source.
    pub(crate) fn has_topic(&self, title: &Sentence) -> bool {
        let allowed = if is_question(title) { OWN_TERMS } else { 0 };
        is_topic(title) && own_terms(title, &self.terms) <= allowed
    }

    /// Like [`Self::has_topic`], for a name, which is seldom made of the source's words alone.
    pub(crate) fn has_name(&self, name: &Sentence) -> bool {
        is_topic(name) && own_terms(name, &self.terms) <= OWN_TERMS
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

    /// Whether the source stands behind its sentence at `at`. A caveat that the copy has too changes nothing.
    fn means(&self, at: usize, ours: &Sentence) -> bool {
        let theirs = &self.source.sentences[at];
        let is_hidden = theirs.role == Role::Comment && ours.role != Role::Comment;
        let turns = |it: &&Sentence| it.has_negator() || it.says(DISOWNS);
        let headings = self.headings_above(at);
        let above = headings.filter(|it| turns(it) || self.source.is_background(it));
        let beside =
            self.source.paragraph_of(theirs).iter().filter(|it| {
                it.says(TAKES_BACK) || STRIKES.iter().any(|mark| it.text.contains(mark))
            });
        let is_copied = |caveat: &Sentence| {
            let mut ours = self.copy.sentences.iter();
            ours.any(|it| wording(it) == wording(caveat))
        };
        let leads = self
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
        let terms = terms_of(section.chain(self.headings_above(at)));
        is_question(heading) || own_terms(heading, &terms) == 0
    }

    /// The heading of the section that `at` is in, and those of the sections around that.
    fn headings_above(&self, at: usize) -> impl Iterator<Item = &Sentence> {
        let mut inner = u8::MAX;
        let before = self.source.sentences[..=at].iter().rev();
        before.filter(move |it| match it.role {
            Role::Heading(level) if level < inner => {
                inner = level;
                true
            }
            _ => false,
        })
    }

    /// The labels, such as "Never:", that introduce the paragraph at `at` and each list around it.
    fn leads_of(&self, at: usize) -> impl Iterator<Item = &Sentence> {
        let sentences = &self.source.sentences;
        let before = sentences[at].paragraph.start.checked_sub(1);
        std::iter::successors(sentences[at].lead, move |lead| sentences[*lead].lead)
            .chain(before)
            .chain(at.checked_sub(1))
            .map(move |lead| &sentences[lead])
            .filter(|it| it.role != Role::Metadata)
            .filter(|it| it.text.ends_with(':') || it.text.ends_with(char::is_alphabetic))
    }
}

fn is_question(title: &Sentence) -> bool {
    let first = title.tokens().first();
    first.is_some_and(|it| it.is_among(QUESTION_WORDS))
}

fn is_topic(title: &Sentence) -> bool {
    let is_word =
        |it: &Token| !it.is_number() && it.word.chars().all(|c| c.is_alphabetic() || c == '\'');
    let is_statement = title.says(VERBS) || title.terms().len() > TOPIC_TERMS;
    let takes_a_side = title.has_negator()
        || [CLAIMS, DISOWNS, TAKES_BACK]
            .iter()
            .any(|it| title.says(it));
    let has_sign = title
        .text
        .contains(['~', '<', '>', '=', '?', '❌', '✗', '⚠']);
    title.tokens().iter().all(is_word)
        && !takes_a_side
        && !has_sign
        && (is_question(title) || !is_statement)
}

/// How many terms of `title` are not among `known`, which is sorted.
fn own_terms(title: &Sentence, known: &[Term]) -> usize {
    let terms = terms_among(title.tokens().iter().filter(|it| !it.is_among(TITLE_WORDS)));
    terms
        .iter()
        .filter(|it| known.binary_search(it).is_err())
        .count()
}
