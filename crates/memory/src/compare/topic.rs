//! Whether a title only says what a text is about, or adds to it.
//!
//! One word is enough to add something: under the name `annex-renewals`, a rule about renewals holds at the annex.
//! No list of such words could be complete, so every word must be the text's own or be known to say nothing.

use super::stated::{DISOWNS, TAKES_BACK};
use super::terms_of;
use super::wording::wording;
use crate::text::lexicon::{Class, Term, term_of};
use crate::text::wording::list;
use crate::text::{Sentence, Token, is_among, terms_among};

const WORDING: &str = include_str!("../../data/wording/copies.txt");
const CLAIMS: &str = list(WORDING, "claims");
const VERBS: &str = list(WORDING, "verbs");
const IN_ANY_TITLE: &str = list(WORDING, "in-any-title");
const QUESTION_WORDS: &str = "how what when where which who why";
/// A title with more terms than this is a sentence.
const TOPIC_TERMS: usize = 4;

/// A text with its headings.
pub(crate) struct Topic<'a> {
    sentences: Vec<&'a Sentence>,
    terms: Vec<Term>,
}

impl<'a> Topic<'a> {
    pub(crate) fn of(sentences: impl IntoIterator<Item = &'a Sentence>) -> Self {
        let sentences = Vec::from_iter(sentences);
        Self {
            terms: terms_of(sentences.iter().copied()),
            sentences,
        }
    }

    /// Whether `title` repeats a sentence or a heading of the text, or names its topic and no more.
    pub(crate) fn has_title(&self, title: &Sentence) -> bool {
        let wanted = wording(title);
        self.sentences.iter().any(|it| wording(it) == wanted)
            || (is_neutral(title) && self.word_added_by(title).is_none())
    }

    /// The first word of `title` that says something which the text does not.
    pub(crate) fn word_added_by<'t>(&self, title: &'t Sentence) -> Option<&'t str> {
        let tokens = title.tokens();
        let empty: Vec<_> = tokens.find(IN_ANY_TITLE).flatten().collect();
        let telling = tokens
            .iter()
            .enumerate()
            .filter(|(at, _)| !empty.contains(at));
        // `note-7` counts notes, and `branch-7` names a branch.
        let mut words = telling.map(|(_, it)| it).skip_while(|it| is_counter(it));
        words.find(|it| !self.has(it)).map(|it| it.word.as_str())
    }

    fn has(&self, word: &Token) -> bool {
        let is_known = |term: &Term| self.terms.binary_search(term).is_ok();
        let is_same = |own: &Token| {
            own.word == word.word || (own.class, word.class) == (Class::Negator, Class::Negator)
        };
        let terms = terms_among([word]);
        // Stems do not join "renewals" to "renew".
        let verb = word.word.trim_end_matches('s').strip_suffix("al");
        (!terms.is_empty() && terms.iter().all(is_known))
            || verb.and_then(term_of).is_some_and(|it| is_known(&it))
            || self
                .sentences
                .iter()
                .any(|it| it.tokens().iter().any(is_same))
    }
}

/// `b`, `07`, `n12` or `copy2`, but not the version `v2` or the year `2031`.
fn is_counter(word: &Token) -> bool {
    let letters = word.word.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = &word.word[letters.len()..];
    let is_short = digits.len() <= 2 || digits.starts_with('0');
    is_short && letters != "v" && (letters.len() <= 1 || is_among(letters, "note copy dup"))
}

/// Whether `title` is worded as the name of a topic, and not as a statement or a judgement.
fn is_neutral(title: &Sentence) -> bool {
    let first = title.tokens().first();
    let is_question = first.is_some_and(|it| it.is_among(QUESTION_WORDS));
    let is_statement = title.says(VERBS) || title.terms().len() > TOPIC_TERMS;
    let takes_a_side = title.has_negator()
        || [CLAIMS, DISOWNS, TAKES_BACK]
            .iter()
            .any(|it| title.says(it));
    let has_sign = title
        .text
        .contains(['~', '<', '>', '=', '?', '❌', '✗', '⚠']);
    let has_number = title.tokens().iter().any(Token::is_number);
    !has_number && !takes_a_side && !has_sign && (is_question || !is_statement)
}
