//! A sentence taken apart into clauses, each of which affirms or denies its terms.

use std::borrow::Cow;

use super::negation::WITHHOLDING;
use super::sorted;
use crate::text::lexicon::{Class, Term, push_terms, term_of};
use crate::text::words::{Setting, is_wide};
use crate::text::{Sentence, Token};

const CONJUNCTIONS: &str = "but whereas however so because although though aber mais pero mas";
const CONDITIONS: &str = "if when whenever unless once after before until to";
/// A negator after one of these belongs to a condition or a description, not to the main verb.
const SUBORDINATORS: &str = "if when whenever unless that which who where while until";
/// With the verbs that withhold, these turn or narrow a clause in a way that word order does not reveal.
const BLURRING: &str = "without only unless except until prevent prevents block blocks omit fails rarely impossible \
    unable against ohne nur sans sauf sin solo";
const ENDING: &str = "close closes expire expires lapse lapses";
const PREFERRING: &str = "prefer prefers preferred favour favours favor favors choose";
/// As the verb of an order, these all mean the same.
const ADDING: &str = "write put include includes insert attach append contain contains place keep";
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
    /// Its first term, which in an order is the verb.
    pub(crate) lead: Option<Term>,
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

/// Whether an order not to do something opens at `at` without a negator: "stop adding", "leave hints off".
fn gives_up_at(tokens: &[Token], at: usize) -> bool {
    let mut rest = tokens[at + 1..].iter().take(4).take_while(|token| token.pause.is_none());
    (tokens[at].pause.is_some() || tokens[at].word == "stops")
        && match tokens[at].word.as_str() {
            "stop" | "stops" => rest.next().is_some_and(|next| next.word.ends_with("ing")),
            "skip" | "omit" => rest.next().is_some_and(|next| !next.is_among("to it this them")),
            "leave" => rest.any(|token| token.is_among("off out")),
            _ => false,
        }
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
            let gives_up = gives_up_at(tokens, index);
            let is_bound =
                tokens.precedes(index, "more fewer less later earlier") && tokens.precedes(index + 1, "than");
            let negates = gives_up
                || (token.class == Class::Negator
                    && token.setting == Setting::Plain
                    && !is_hyphenated
                    && !is_bound);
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
                        || (clause.polarity == Polarity::Denies
                            && tokens.precedes(index, "never doesn't don't won't"))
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
            let is_preposition = token.word == "against" && clause.terms.len() > 1;
            let is_verb_of_refusal = !gives_up && (token.is_among(WITHHOLDING) || token.is_among(ENDING));
            if is_verb_of_refusal {
                statement.pliant.push(index);
            }
            let is_in_other = || other.iter().any(|it| term_of(&it.word) == term_of(&token.word));
            let blurs = (token.is_among(BLURRING) && !is_preposition && !gives_up)
                || (is_verb_of_refusal && !is_in_other());
            clause.polarity = match clause.polarity {
                _ if rejects => Polarity::Rejects,
                _ if negates && precedes("all every everything always only just") => Polarity::Unclear,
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
            let is_verb = known == 0 || (clause.polarity == Polarity::Denies && clause.head.is_none());
            if is_verb && has_object && token.is_among(ADDING) && !is_in_other() {
                word = "add";
                statement.pliant.push(index);
            }
            push_terms(word, &mut clause.terms);
            in_scope |= token.class == Class::Preposition;
            let Some(term) = clause.terms.get(known).copied() else { continue };
            if clause.polarity != Polarity::Affirms && word != "longer" {
                clause.head.get_or_insert(term);
            }
            clause.lead.get_or_insert(term);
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

    pub(crate) fn has(&self, term: &Term) -> bool {
        self.clauses.iter().any(|clause| clause.terms.contains(term))
    }

    /// Whether it names something that `terms` lack.
    pub(crate) fn names_other_than(&self, terms: &[Term]) -> bool {
        self.names.iter().any(|name| terms.binary_search(name).is_err())
    }
}
