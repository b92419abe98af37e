//! Reads a sentence word by word into the clauses of a [`Statement`].

use super::negation::WITHHOLDING;
use super::sorted;
use super::statement::{Clause, Polarity, Statement};
use crate::text::lexicon::{Class, push_terms, term_of};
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

/// `other` are the words of the sentence that this one is compared with, if any.
pub(super) fn read(sentence: &Sentence, other: &[Token]) -> Statement {
    let mut reader = Reader {
        sentence,
        other,
        statement: Statement::default(),
        open: OpenClause::default(),
    };
    (0..sentence.tokens().len()).for_each(|at| reader.take(at));
    reader.close();
    reader.statement
}

struct Reader<'a> {
    sentence: &'a Sentence,
    other: &'a [Token],
    statement: Statement,
    open: OpenClause,
}

#[derive(Default)]
struct OpenClause {
    clause: Clause,
    is_condition: bool,
    has_preposition: bool,
    has_subordinator: bool,
}

impl Reader<'_> {
    fn take(&mut self, at: usize) {
        let tokens = self.sentence.tokens();
        let (token, gives_up) = (&tokens[at], gives_up_at(tokens, at));
        let (negates, rejects) = (gives_up || self.is_negator(at), self.rejects(at));
        if rejects || self.opens_clause(at, negates) {
            self.close();
            self.open.is_condition = token.is_among(CONDITIONS);
        }
        self.open.has_subordinator |= token.is_among(SUBORDINATORS);
        // A Chinese negator stands inside a run of characters.
        let split = || {
            WIDE_NEGATORS
                .split(' ')
                .find_map(|it| token.word.split_once(it))
        };
        let around_negator = token.word.starts_with(is_wide).then(split).flatten();
        if let Some((before, _)) = around_negator {
            push_terms(before, &mut self.open.clause.terms);
        }
        let blurs = !gives_up && self.blurs(at);
        let clause = &mut self.open.clause;
        clause.polarity = match clause.polarity {
            _ if rejects => Polarity::Rejects,
            _ if negates && tokens.precedes(at, "all every everything always only just") => {
                Polarity::Unclear
            }
            _ if blurs && (clause.head.is_some() || clause.polarity != Polarity::Denies) => {
                Polarity::Unclear
            }
            Polarity::Affirms if negates && self.open.has_subordinator => Polarity::Unclear,
            Polarity::Affirms if negates || around_negator.is_some() => Polarity::Denies,
            Polarity::Denies if negates && !token.is_among("jamais aucun aucune") => {
                Polarity::Unclear
            }
            unchanged => unchanged,
        };
        if !gives_up {
            self.add_terms(at, around_negator.map_or(&token.word, |(_, after)| after));
        }
    }

    /// "No-op" and "no more than two" negate nothing.
    fn is_negator(&self, at: usize) -> bool {
        let tokens = self.sentence.tokens();
        tokens[at].class == Class::Negator
            && tokens[at].setting == Setting::Plain
            && !self.sentence.text[tokens[at].span.end..].starts_with('-')
            && !(tokens.precedes(at, "more fewer less later earlier")
                && tokens.precedes(at + 1, "than"))
    }

    /// Whether the loser of a choice follows: "A, not B", "A instead of B", "prefer A over B".
    fn rejects(&self, at: usize) -> bool {
        let tokens = self.sentence.tokens();
        match tokens[at].word.as_str() {
            "without" => {
                self.open.clause.polarity == Polarity::Affirms
                    && tokens
                        .get(at + 1)
                        .is_some_and(|next| next.word.ends_with("ing"))
            }
            "over" => tokens[..at].iter().any(|it| it.is_among(PREFERRING)),
            "to" => {
                tokens
                    .get(at + 1)
                    .is_some_and(|next| next.word.ends_with("ing"))
                    && tokens[..at]
                        .windows(2)
                        .any(|it| it[0].is_among(PREFERRING) && it[1].word.ends_with("ing"))
            }
            "rather" | "instead" => tokens.precedes(at, "than of"),
            "not" | "never" => {
                (self.sentence.text[..tokens[at].span.start]
                    .trim_end()
                    .ends_with(',')
                    || tokens[at].pause == Some(',')
                    || tokens.follows(at, "and"))
                    && !self.open.is_condition
            }
            _ => false,
        }
    }

    fn opens_clause(&self, at: usize, negates: bool) -> bool {
        let tokens = self.sentence.tokens();
        let token = &tokens[at];
        let comma_ends_clause = || {
            self.open.is_condition
                || negates
                || (self.open.clause.polarity == Polarity::Denies
                    && tokens.precedes(at, "never doesn't don't won't"))
                || token.is_among("and which then while")
                || token.word.starts_with(is_wide)
        };
        let follows_and = || {
            tokens.follows(at, "and")
                || (tokens.follows(at, "is are do does must may") && tokens.follows(at - 1, "and"))
        };
        token
            .pause
            .is_some_and(|pause| pause != ',' || comma_ends_clause())
            || token.is_among(CONJUNCTIONS)
            || (negates && follows_and())
    }

    fn blurs(&mut self, at: usize) -> bool {
        let token = &self.sentence.tokens()[at];
        if token.is_among(WITHHOLDING) || token.is_among(ENDING) {
            self.statement.pliant.push(at);
            return !self.is_in_other(token);
        }
        // "Counts against the limit" blurs nothing; "advise against" does.
        token.is_among(BLURRING) && !(token.word == "against" && self.open.clause.terms.len() > 1)
    }

    fn add_terms(&mut self, at: usize, word: &str) {
        let tokens = self.sentence.tokens();
        let token = &tokens[at];
        let Clause {
            terms,
            polarity,
            head,
            ..
        } = &self.open.clause;
        let is_verb = terms.is_empty() || (*polarity == Polarity::Denies && head.is_none());
        let has_object = tokens
            .get(at + 1)
            .is_some_and(|next| next.class != Class::Preposition);
        let means_add = is_verb && has_object && token.is_among(ADDING) && !self.is_in_other(token);
        self.statement.pliant.extend(means_add.then_some(at));
        self.open.has_preposition |= token.class == Class::Preposition;

        let clause = &mut self.open.clause;
        let known = clause.terms.len();
        push_terms(if means_add { "add" } else { word }, &mut clause.terms);
        let Some(term) = clause.terms.get(known).copied() else {
            return;
        };
        clause.lead.get_or_insert(term);
        if clause.polarity != Polarity::Affirms && word != "longer" {
            clause.head.get_or_insert(term);
        }
        clause
            .scopes
            .extend(self.open.has_preposition.then_some(term));
        // A capital after a strong pause shows nothing.
        let mut letters = self.sentence.text[token.span.clone()]
            .chars()
            .skip(usize::from(token.pause.is_some_and(|it| it != ',')));
        if token.setting == Setting::Code || letters.any(char::is_uppercase) {
            self.statement.names.push(term);
        }
    }

    fn is_in_other(&self, token: &Token) -> bool {
        self.other
            .iter()
            .any(|it| term_of(&it.word) == term_of(&token.word))
    }

    fn close(&mut self) {
        let mut clause = std::mem::take(&mut self.open).clause;
        clause.terms = sorted(clause.terms);
        if !clause.terms.is_empty() {
            self.statement.clauses.reserve_exact(1);
            self.statement.clauses.push(clause);
        }
    }
}

/// Whether an order not to do something opens at `at` without a negator: "stop adding", "keep logs out".
fn gives_up_at(tokens: &[Token], at: usize) -> bool {
    let mut rest = tokens[at + 1..]
        .iter()
        .take(4)
        .take_while(|token| token.pause.is_none());
    (tokens[at].pause.is_some() || tokens[at].word == "stops")
        && match tokens[at].word.as_str() {
            "stop" | "stops" => rest.next().is_some_and(|next| next.word.ends_with("ing")),
            "skip" | "omit" => rest
                .next()
                .is_some_and(|next| !next.is_among("to it this them")),
            "keep" => rest.any(|token| token.word == "out"),
            "leave" => rest.any(|token| token.is_among("off out")),
            _ => false,
        }
}
