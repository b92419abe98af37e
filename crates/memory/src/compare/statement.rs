//! A sentence taken apart into clauses, each of which affirms or denies its terms.

use std::borrow::Cow;

use super::sorted;
use crate::text::lexicon::{Class, Term, push_terms, term_of};
use crate::text::words::{Setting, is_wide};
use crate::text::{Sentence, Token};

const CONJUNCTIONS: &str = "but whereas however so because although though aber mais pero mas";
const CONDITIONS: &str = "if when whenever unless once after before until to";
/// A negator after one of these belongs to a condition or a description, not to the main verb.
const SUBORDINATORS: &str = "if when whenever unless that which who where while until";
/// Words that turn or narrow a clause in a way that word order does not reveal.
const BLURRING: &str = "without only unless except until exempt exempted excluded exclude excludes skip skips \
    skipped reject rejects rejected refuse refuses refused stop stops prevent prevents blocked block blocks \
    ignored omit omitted suppressed paused denied fails rarely impossible unable against ohne nur sans sauf sin solo";
const PREFERRING: &str = "prefer prefers preferred favour favours favor favors choose";
/// As the verb of an order, these all mean the same.
const ADDING: &str = "write put include insert attach append";
const WIDE_NEGATORS: &str = "不要 不得 不能 不可 不会 禁止 严禁 切勿 不 ない ません";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Polarity {
    #[default]
    Affirms,
    Denies,
    /// The loser of "A, not B" or "A instead of B".
    Rejects,
    Unclear,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Clause {
    pub(crate) terms: Vec<Term>,
    pub(crate) polarity: Polarity,
    /// The first term after the negator: what is denied.
    pub(crate) head: Option<Term>,
    /// The terms that follow a preposition, and so say where the clause applies.
    pub(crate) scopes: Vec<Term>,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Statement {
    pub(crate) clauses: Vec<Clause>,
    /// The terms that are capitalised or set as code.
    pub(crate) names: Vec<Term>,
    /// The positions of the verbs that read differently beside a sentence that has them too.
    pliant: Vec<usize>,
}

impl Statement {
    pub(crate) fn of(sentence: &Sentence) -> &Self {
        sentence.statement.get_or_init(|| Box::new(Self::parse(sentence, &[])))
    }

    /// A verb such as "suppress" blurs nothing when the `other` sentence has it too.
    pub(super) fn beside<'a>(sentence: &'a Sentence, other: &Sentence) -> Cow<'a, Self> {
        let is_shared = |at: &usize| {
            term_of(&sentence.tokens()[*at].word).is_none_or(|term| other.terms().contains(&term))
        };
        match Self::of(sentence) {
            alone if alone.pliant.iter().any(is_shared) => Cow::Owned(Self::parse(sentence, other.tokens())),
            alone => Cow::Borrowed(alone),
        }
    }

    fn parse(sentence: &Sentence, other: &[Token]) -> Self {
        let tokens = sentence.tokens();
        let (mut statement, mut clause) = (Self::default(), Clause::default());
        let (mut in_scope, mut subordinate, mut in_condition) = (false, false, false);
        for (index, token) in tokens.iter().enumerate() {
            let is_hyphenated = sentence.text[token.span.end..].starts_with('-');
            let before_gerund = tokens.get(index + 1).is_some_and(|next| next.word.ends_with("ing"));
            let gives_up = token.word == "stop" && token.pause.is_some() && before_gerund;
            let negates = gives_up
                || (token.class == Class::Negator && token.setting == Setting::Plain && !is_hyphenated);
            let follows = |word: &str| index > 0 && tokens[index - 1].word == word;
            let precedes = |words: &str| tokens.get(index + 1).is_some_and(|next| next.is_among(words));
            let does_without =
                token.word == "without" && clause.polarity == Polarity::Affirms && before_gerund;
            let is_outranked =
                token.word == "over" && tokens[..index].iter().any(|it| it.is_among(PREFERRING));
            let rejects = does_without
                || is_outranked
                || (token.is_among("rather instead") && precedes("than of"))
                || (token.is_among("not never")
                    && index > 0
                    && (token.pause == Some(',') || follows("and"))
                    && !in_condition);
            let pauses = match token.pause {
                Some(',') => {
                    in_condition
                        || negates
                        || token.is_among("and which then")
                        || token.word.starts_with(is_wide)
                }
                pause => pause.is_some(),
            };
            let after_and = follows("and")
                || (tokens.follows(index, "is are do does must may") && tokens.follows(index - 1, "and"));
            if pauses || rejects || token.is_among(CONJUNCTIONS) || (negates && after_and) {
                statement.close(&mut clause);
                (in_scope, subordinate) = (false, false);
                in_condition = token.is_among(CONDITIONS);
            }
            subordinate |= token.is_among(SUBORDINATORS);
            let mut word = token.word.as_str();
            let wide_negator = word
                .starts_with(is_wide)
                .then(|| WIDE_NEGATORS.split(' ').find_map(|it| word.split_once(it)))
                .flatten();
            if let Some((before, after)) = wide_negator {
                push_terms(before, &mut clause.terms);
                word = after;
            }
            // "Counts against the limit" blurs nothing; "advise against" does.
            let is_shared_verb =
                || token.word.ends_with("ed") && other.iter().any(|it| it.word == token.word);
            let is_preposition = token.word == "against" && clause.terms.len() > 1;
            let blurs = token.is_among(BLURRING) && !is_preposition && !gives_up && !is_shared_verb();
            if blurs && token.word.ends_with("ed") {
                statement.pliant.push(index);
            }
            clause.polarity = match clause.polarity {
                _ if rejects => Polarity::Rejects,
                _ if blurs && clause.head.is_some() | (clause.polarity != Polarity::Denies) => {
                    Polarity::Unclear
                }
                Polarity::Affirms if negates && subordinate => Polarity::Unclear,
                Polarity::Affirms if negates || wide_negator.is_some() => Polarity::Denies,
                Polarity::Denies if negates && !token.is_among("jamais aucun aucune") => Polarity::Unclear,
                unchanged => unchanged,
            };
            if gives_up {
                continue;
            }
            let known = clause.terms.len();
            let has_object = tokens.get(index + 1).is_some_and(|next| next.class != Class::Preposition);
            if known == 0
                && has_object
                && token.is_among(ADDING)
                && !other.iter().any(|it| term_of(&it.word) == term_of(&token.word))
            {
                word = "add";
                statement.pliant.push(index);
            }
            push_terms(word, &mut clause.terms);
            in_scope |= token.class == Class::Preposition;
            let Some(term) = clause.terms.get(known).copied() else { continue };
            if clause.polarity != Polarity::Affirms && word != "longer" {
                clause.head.get_or_insert(term);
            }
            if in_scope {
                clause.scopes.push(term);
            }
            let capitals = sentence.text[token.span.clone()]
                .chars()
                .skip(usize::from(token.pause.is_some_and(|it| it != ',')));
            if token.setting == Setting::Code || capitals.into_iter().any(char::is_uppercase) {
                statement.names.push(term);
            }
        }
        statement.close(&mut clause);
        statement
    }

    fn close(&mut self, clause: &mut Clause) {
        let mut clause = std::mem::take(clause);
        clause.terms = sorted(clause.terms);
        if !clause.terms.is_empty() {
            self.clauses.reserve_exact(1);
            self.clauses.push(clause);
        }
    }

    pub(crate) fn with(&self, polarity: Polarity) -> impl Iterator<Item = &Clause> {
        self.clauses.iter().filter(move |clause| clause.polarity == polarity)
    }

    /// Whether it names something that `terms` lack.
    pub(crate) fn names_other_than(&self, terms: &[Term]) -> bool {
        self.names.iter().any(|name| terms.binary_search(name).is_err())
    }
}
