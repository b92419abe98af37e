//! Finds phrases in a sentence. A regex would cost more to build than the gate may spend in all.

use std::cell::RefCell;
use std::ops::{Deref, Range};

use foldhash::HashMap;

use super::lexicon::{self, Class, Term};
use super::words::{Setting, Word, is_wide, words};

/// How many words `..` may stand for.
const GAP: usize = 5;
const CLAUSE_OPENERS: &str = "so which because but when otherwise";

#[derive(Debug)]
pub(crate) struct Token {
    /// In lower case, with a straight apostrophe.
    pub(crate) word: String,
    pub(crate) span: Range<usize>,
    pub(crate) setting: Setting,
    pub(crate) pause: Option<char>,
    pub(crate) class: Class,
}

#[derive(Debug)]
pub(crate) struct Tokens {
    tokens: Vec<Token>,
    openings: Openings,
}

impl Deref for Tokens {
    type Target = [Token];

    fn deref(&self) -> &[Token] {
        &self.tokens
    }
}

impl Tokens {
    pub(super) fn of(text: &str) -> Self {
        let read = |found: Word| {
            let mut word = found.text.to_lowercase();
            if !word.is_ascii() {
                word = word.replace('’', "'");
            }
            let span = found.start..found.start + found.text.len();
            Token {
                class: lexicon::class_of(&word),
                word,
                span,
                setting: found.setting,
                pause: found.pause,
            }
        };
        let (tokens, mut openings) = (
            words(text).map(read).collect::<Vec<_>>(),
            Openings::default(),
        );
        for token in &tokens {
            openings.add(&token.word);
            if token.is_number() {
                openings.add("#");
            }
        }
        Self { tokens, openings }
    }

    /// The tokens of each match of `phrases`, which are separated by commas or line breaks. Quoted words match nothing.
    ///
    /// | In a phrase | Matches |
    /// |---|---|
    /// | `a\|b*` | the word `a`, or a word that starts with `b`; Chinese matches inside a run |
    /// | `a?` | `a` or nothing |
    /// | `` `a `` | `a`, also when it is set as code |
    /// | `#` | a number, in digits or words |
    /// | `..` | up to five words, and no semicolon |
    /// | `^`, `$` | the start and the end of a clause |
    pub(crate) fn find(&self, phrases: &'static str) -> impl Iterator<Item = Range<usize>> {
        let possible = parsed(phrases).iter().filter(|phrase| {
            phrase.iter().all(|slot| match slot {
                Slot::Word(choices) if !choices.is_optional => {
                    choices.openings.meets(&self.openings)
                }
                _ => true,
            })
        });
        possible.flat_map(move |phrase| {
            (0..self.len()).filter_map(move |start| Some(start..self.match_at(start, phrase)?))
        })
    }

    /// The part of the sentence that the token at `position` is in, up to a strong pause or a word
    /// that starts a new thought.
    pub(crate) fn clause_at(&self, position: usize) -> Range<usize> {
        let is_conditional = self.first().is_some_and(|first| first.is_among("if when"));
        let condition_end = self
            .iter()
            .position(|token| is_conditional && token.pause == Some(','));
        let opens = |at: &usize| {
            condition_end == Some(*at)
                || self[*at].pause.is_some_and(|pause| ";.—；".contains(pause))
                || self[*at].is_among(CLAUSE_OPENERS)
        };
        let start = (0..self.len().min(position + 1)).rfind(opens).unwrap_or(0);
        start..(position + 1..self.len()).find(opens).unwrap_or(self.len())
    }

    /// Whether the token before `at` is one of `list`.
    pub(crate) fn follows(&self, at: usize, list: &str) -> bool {
        at > 0 && self[at - 1].is_among(list)
    }

    /// Whether the token after `at` is one of `list`, with no pause between them.
    pub(crate) fn precedes(&self, at: usize, list: &str) -> bool {
        self.get(at + 1)
            .is_some_and(|next| next.pause.is_none() && next.is_among(list))
    }

    /// Whether a pause, or the end of the sentence, comes before position `at`.
    pub(crate) fn pauses_at(&self, at: usize) -> bool {
        self.get(at).is_none_or(|token| token.pause.is_some())
    }

    fn match_at(&self, at: usize, phrase: &[Slot]) -> Option<usize> {
        let Some((slot, rest)) = phrase.split_first() else {
            return Some(at);
        };
        match slot {
            Slot::Pause => self.pauses_at(at).then(|| self.match_at(at, rest))?,
            Slot::Gap => {
                let is_unbroken =
                    |next: &usize| self.get(*next).is_none_or(|token| token.pause != Some(';'));
                (at..=self.len().min(at + GAP))
                    .take_while(is_unbroken)
                    .find_map(|next| self.match_at(next, rest))
            }
            Slot::Word(choices) => {
                let taken = self
                    .get(at)
                    .filter(|token| choices.fit(token))
                    .and_then(|_| self.match_at(at + 1, rest));
                taken.or_else(|| choices.is_optional.then(|| self.match_at(at, rest))?)
            }
        }
    }
}

/// The terms of some tokens, sorted, each once.
pub(crate) fn terms_among<'a>(tokens: impl IntoIterator<Item = &'a Token>) -> Vec<Term> {
    let mut terms = Vec::new();
    tokens
        .into_iter()
        .for_each(|token| lexicon::push_terms(&token.word, &mut terms));
    lexicon::sorted(terms)
}

impl Token {
    pub(crate) fn is_number(&self) -> bool {
        matches!(self.class, Class::Number(_) | Class::Digits)
    }

    /// Whether it has the form of a regular past tense or participle.
    pub(crate) fn ends_in_ed(&self) -> bool {
        self.word.len() > 4 && self.word.ends_with("ed") && !self.word.ends_with("eed")
    }

    /// `list` is in lower case.
    pub(crate) fn is_among(&self, list: &str) -> bool {
        list.contains(&self.word) && list.split(' ').any(|listed| listed == self.word)
    }
}

enum Slot {
    Pause,
    Gap,
    Word(Choices),
}

struct Choices {
    words: Vec<&'static str>,
    openings: Openings,
    is_optional: bool,
    may_be_code: bool,
}

/// Each list of phrases is parsed once, when it is first used.
fn parsed(phrases: &'static str) -> &'static [Vec<Slot>] {
    thread_local! {
        static PARSED: RefCell<HashMap<*const str, &'static [Vec<Slot>]>> = RefCell::default();
    }
    let parse = || {
        &*phrases
            .lines()
            .filter(|line| !line.starts_with("//"))
            .flat_map(|line| line.split(','))
            .map(|phrase| phrase.split_ascii_whitespace().map(Slot::parse).collect())
            .collect::<Vec<_>>()
            .leak()
    };
    PARSED.with_borrow_mut(|parsed| *parsed.entry(phrases).or_insert_with(parse))
}

impl Slot {
    fn parse(slot: &'static str) -> Self {
        match slot {
            "^" | "$" => Self::Pause,
            ".." => Self::Gap,
            _ => {
                let words: Vec<_> = slot
                    .trim_start_matches('`')
                    .trim_end_matches('?')
                    .split('|')
                    .collect();
                let mut openings = Openings::default();
                words.iter().for_each(|word| openings.add(word));
                Self::Word(Choices {
                    words,
                    openings,
                    is_optional: slot.ends_with('?'),
                    may_be_code: slot.starts_with('`'),
                })
            }
        }
    }
}

impl Choices {
    fn fit(&self, token: &Token) -> bool {
        let fits = |choice: &&str| match choice.strip_suffix('*') {
            Some(opening) => token.word.starts_with(opening),
            None if *choice == "#" => token.is_number(),
            None => {
                token.word == *choice
                    || (choice.starts_with(is_wide) && token.word.contains(choice))
            }
        };
        (token.setting == Setting::Plain || (token.setting == Setting::Code && self.may_be_code))
            && self.words.iter().any(fits)
    }
}

/// One bit for each way that a word can start, to rule most phrases out without a search.
#[derive(Debug, Default)]
struct Openings([u64; 8]);

impl Openings {
    fn add(&mut self, word: &str) {
        // A Chinese word may be anywhere in its run, so all of them share one bit.
        let opening = if word.starts_with(is_wide) { "" } else { word };
        let hash = opening
            .bytes()
            .take(3)
            .fold(0, |hash: usize, byte| hash * 31 + usize::from(byte))
            % 512;
        self.0[hash / 64] |= 1 << (hash % 64);
    }

    fn meets(&self, other: &Self) -> bool {
        self.0
            .iter()
            .zip(other.0)
            .any(|(ours, theirs)| ours & theirs != 0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_notation_matches_what_it_says() {
        for (phrases, text, expected) in [
            ("x, # day|days ago", "It broke three days ago", Some(2..5)),
            (
                "^ skip* the? hooks $",
                "If slow, skipping hooks.",
                Some(2..4),
            ),
            ("^ skip hooks", "We skip hooks", None),
            ("use .. `--force", "Use `git push --force`", Some(0..4)),
            ("next week", "The \"next week\" tab and `next week`", None),
            ("下周", "我们下周发布", Some(0..1)),
        ] {
            assert_eq!(Tokens::of(text).find(phrases).next(), expected, "{phrases}");
        }
    }
}
