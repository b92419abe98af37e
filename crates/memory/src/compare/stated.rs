//! Whether a document states a sentence, so surely that the sentence can be thrown away.
//!
//! It must have all of the sentence's meaningful words, in order and close together. A paraphrase fails, and
//! so does a sentence whose words are merely scattered over a long table.

use std::ops::Range;

use super::terms_of;
use crate::text::lexicon::{Class, Term, hash, push_terms};
use crate::text::{Document, Role, Sentence, Token};

/// Small words that change what a rule says.
const QUALIFIERS: &str = "only unless until without if from must may all";
/// What makes a title more than the name of a topic.
const CLAIMING: &str = "only|except|unless|but|always|must|now|still|instead";
/// A sentence may join this many of the source's.
const JOINED: usize = 3;
const NOT: Term = 0;

pub(crate) struct Stated<'a> {
    /// The sentences that bind, each with its meaningful words in order.
    sentences: Vec<(&'a Sentence, Vec<Term>)>,
    terms: Vec<Term>,
}

impl<'a> Stated<'a> {
    pub(crate) fn new(source: &'a Document) -> Self {
        let binds = |it: &&Sentence| !it.text.contains("~~") && !source.is_background(it);
        let sentences = source.sentences.iter().filter(binds);
        Self {
            sentences: sentences.map(|it| (it, meaning(it))).collect(),
            terms: terms_of(&source.sentences),
        }
    }

    pub(crate) fn has(&self, sentence: &Sentence) -> bool {
        if sentence.role == Role::Code {
            return self.has_text(&sentence.text);
        }
        let wanted = meaning(sentence);
        let is_in_run = |start: usize| {
            let (first, _) = self.sentences[start];
            let run = self.sentences[start..].iter().take(JOINED);
            let run: Vec<_> = run
                .take_while(|(it, _)| it.paragraph == first.paragraph)
                .collect();
            let words: Vec<_> = run.iter().flat_map(|(_, words)| words).copied().collect();
            // "Never ..." before the match, or "not" inside it, turns the meaning round.
            let has_same_sense =
                |found: Range<usize>| negations(&words[..found.end]) == negations(&wanted);
            let has_signs = || {
                signs(&sentence.text).all(|sign| run.iter().any(|(it, _)| it.text.contains(sign)))
            };
            find_in_order(&wanted, &words).is_some_and(has_same_sense) && has_signs()
        };
        (0..self.sentences.len()).any(is_in_run)
            && sentence.code().iter().all(|code| self.has_text(code))
    }

    /// Whether `title` only names a topic of the source, with at most `own_terms` words that the source lacks.
    pub(crate) fn has_topic(&self, title: &Sentence, own_terms: usize) -> bool {
        let is_word =
            |it: &Token| !it.is_number() && it.word.chars().all(|c| c.is_alphabetic() || c == '\'');
        let unknown = title
            .terms()
            .iter()
            .filter(|it| self.terms.binary_search(it).is_err());
        unknown.count() <= own_terms
            && title.tokens().iter().all(is_word)
            && !title.has_negator()
            && !title.says(CLAIMING)
    }

    fn has_text(&self, text: &str) -> bool {
        self.sentences
            .iter()
            .any(|(it, _)| it.text.contains(text.trim()))
    }
}

fn meaning(sentence: &Sentence) -> Vec<Term> {
    let mut words = Vec::new();
    for token in sentence.tokens().iter() {
        match token.class {
            Class::Negator => words.push(NOT),
            Class::Number(number) => words.push(hash(number.to_string().as_bytes())),
            Class::Digits | Class::Weekday => words.push(hash(token.word.as_bytes())),
            _ if token.is_among(QUALIFIERS) => words.push(hash(token.word.as_bytes())),
            _ => push_terms(&token.word, &mut words),
        }
    }
    words
}

fn negations(words: &[Term]) -> usize {
    words.iter().filter(|it| **it == NOT).count()
}

/// Characters that are no words and yet say something, such as `<`, `%` and a tick in a table.
fn signs(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| {
        !c.is_alphanumeric()
            && !c.is_whitespace()
            && !".,;:!?'\"`()[]|/-_–—‘’“”，。：；".contains(*c)
    })
}

/// The first stretch of `words` that has all of `wanted` in order, and few others between them.
fn find_in_order(wanted: &[Term], words: &[Term]) -> Option<Range<usize>> {
    let Some(first) = wanted.first() else {
        return Some(0..0);
    };
    let longest = wanted.len() + wanted.len() / 2 + 2;
    (0..words.len())
        .filter(|at| words[*at] == *first)
        .find_map(|start| {
            let mut rest = words.iter().enumerate().skip(start).take(longest);
            let last = wanted
                .iter()
                .try_fold(start, |_, word| Some(rest.find(|(_, it)| *it == word)?.0))?;
            Some(start..last + 1)
        })
}
