//! A sentence taken apart into clauses, each of which affirms or denies its terms.

use std::borrow::Cow;

use super::clauses;
use crate::text::Sentence;
use crate::text::lexicon::{Term, term_of};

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
    pub(super) pliant: Vec<usize>,
}

impl Statement {
    pub(crate) fn of(sentence: &Sentence) -> &Self {
        sentence
            .statement
            .get_or_init(|| Box::new(clauses::read(sentence, &[])))
    }

    /// A verb such as "suppress" blurs nothing when the `other` sentence has it too.
    pub(super) fn beside<'a>(sentence: &'a Sentence, other: &Sentence) -> Cow<'a, Self> {
        let is_shared = |at: &usize| {
            term_of(&sentence.tokens()[*at].word).is_none_or(|term| other.terms().contains(&term))
        };
        match Self::of(sentence) {
            alone if alone.pliant.iter().any(is_shared) => {
                Cow::Owned(clauses::read(sentence, other.tokens()))
            }
            alone => Cow::Borrowed(alone),
        }
    }

    pub(crate) fn with(&self, polarity: Polarity) -> impl Iterator<Item = &Clause> {
        self.clauses
            .iter()
            .filter(move |clause| clause.polarity == polarity)
    }

    pub(crate) fn has(&self, term: &Term) -> bool {
        self.clauses
            .iter()
            .any(|clause| clause.terms.contains(term))
    }

    /// Whether it names something that `terms` lack.
    pub(crate) fn names_other_than(&self, terms: &[Term]) -> bool {
        self.names
            .iter()
            .any(|name| terms.binary_search(name).is_err())
    }
}
