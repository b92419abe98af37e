//! Whether two sentences that are near copies differ in a value or a negation.

use super::value::{Amount, Assignment, Value, values};
use super::{shared, similarity};
use crate::text::lexicon::{Class, term_of};
use crate::text::words::Setting;
use crate::text::{Sentence, Token, terms_among};

/// How alike two clauses must be for one to deny the other.
const SAME_CLAUSE: f32 = 0.75;
/// Words that rule something out without a negator, or take part of a negation back.
const HEDGES: &str = "without unless until except only instead rather other than less fewer more stop skip skips \
    skipped exclude excluded suppress suppressed reject rejects rejected off disabled yet just if when";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Difference {
    /// Each side's value, as written: "5 times" and "8 times".
    Value(String, String),
    Date(String, String),
    /// One affirms what the other denies.
    Negation,
}

/// A sentence, and those around it. A value that they give too is no difference.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub(crate) sentence: &'a Sentence,
    pub(crate) around: &'a [Sentence],
}

pub(crate) fn difference(ours: Side, theirs: Side) -> Option<Difference> {
    if ours.sentence.text == theirs.sentence.text
        || are_of_two_kinds(ours.sentence, theirs.sentence)
    {
        return None;
    }
    let (our, their) = (ours.sentence, theirs.sentence);
    if our.has_negator() == their.has_negator()
        && let Some(found) = other_setting(ours, theirs).or_else(|| other_value(ours, theirs))
    {
        return Some(found);
    }
    // "Never deploy on Fridays" does not deny "deploy on Tuesdays".
    let is_negated = denies(our, their) || denies(their, our);
    (is_negated && other_value(ours, theirs).is_none()).then_some(Difference::Negation)
}

/// "Internal transfers take 1 day" and "International transfers take 3" are about different things.
fn are_of_two_kinds(ours: &Sentence, theirs: &Sentence) -> bool {
    let subject = |sentence: &Sentence| {
        let tokens = sentence.tokens();
        let at = tokens.iter().position(|it| term_of(&it.word).is_some())?;
        Some((
            term_of(&tokens[at].word)?,
            term_of(&tokens.get(at + 1)?.word)?,
        ))
    };
    let (Some((our_kind, our_thing)), Some((their_kind, their_thing))) =
        (subject(ours), subject(theirs))
    else {
        return false;
    };
    our_thing == their_thing
        && !theirs.terms().contains(&our_kind)
        && !ours.terms().contains(&their_kind)
}

/// Both name one setting, and give it different values.
pub(crate) fn other_setting(ours: Side, theirs: Side) -> Option<Difference> {
    let has_one_sense = ours.sentence.has_negator() == theirs.sentence.has_negator();
    has_one_sense.then(|| {
        other_assignment(ours, theirs).or_else(|| other_name(ours.sentence, theirs.sentence))
    })?
}

/// A value that the other's passage also gives is no difference.
fn other_assignment(ours: Side, theirs: Side) -> Option<Difference> {
    let is_given = |wanted: &Assignment, side: Side| {
        let mut all = side
            .around
            .iter()
            .flat_map(|it| Assignment::all_in(&it.text));
        all.any(|it| it.name == wanted.name && it.has_value_of(wanted))
    };
    Assignment::all_in(&ours.sentence.text)
        .iter()
        .find_map(|our| {
            let their = Assignment::all_in(&theirs.sentence.text)
                .into_iter()
                .find(|it| it.name == our.name)?;
            let shown = |it: &Assignment| format!("{} = {}", it.name, it.value);
            (!is_given(our, theirs) && !is_given(&their, ours))
                .then(|| Difference::Value(shown(our), shown(&their)))
        })
}

fn other_value(ours: Side, theirs: Side) -> Option<Difference> {
    fn own<'a>(side: Side<'a>, other: Side) -> Vec<Value<'a>> {
        let mut own = values(side.sentence);
        own.retain(|it| {
            !other
                .around
                .iter()
                .flat_map(values)
                .any(|known| it.agrees_with(&known))
        });
        own
    }
    let their_own = own(theirs, ours);
    own(ours, theirs).iter().find_map(|our| {
        let their = their_own.iter().find(|it| our.measures_the_same_as(it))?;
        let kind = if matches!(our.amount, Amount::Date(_)) {
            Difference::Date
        } else {
            Difference::Value
        };
        Some(kind(our.shown.to_owned(), their.shown.to_owned()))
    })
}

/// "The default branch is `main`" and "Our default branch is `develop`".
fn other_name(ours: &Sentence, theirs: &Sentence) -> Option<Difference> {
    let parts = |sentence: &Sentence| match &sentence.tokens()[..] {
        [subject @ .., verb, name] if verb.is_among("is are") && name.setting == Setting::Code => {
            Some((terms_among(subject), name.word.clone()))
        }
        _ => None,
    };
    let ((our_subject, our), (their_subject, their)) = (parts(ours)?, parts(theirs)?);
    let is_other = our_subject.len() >= 2
        && our_subject == their_subject
        && !our.ends_with(&their)
        && !their.ends_with(&our);
    is_other.then_some(Difference::Value(our, their))
}

/// Whether a clause of `denier` has one negator, and is otherwise a clause of `other`.
fn denies(denier: &Sentence, other: &Sentence) -> bool {
    let is_negator = |it: &Token| it.class == Class::Negator && it.setting == Setting::Plain;
    let is_hedged = |sentence: &Sentence| {
        sentence
            .tokens()
            .iter()
            .any(|it| it.is_among(HEDGES) && !both_have(it, denier, other))
    };
    clauses(denier).any(|clause| {
        let Some(at) = clause.iter().position(is_negator) else {
            return false;
        };
        let is_condition = clause[..at]
            .iter()
            .any(|it| it.is_among("if when that which who"));
        // "A, not B" is a contrast.
        let is_contrast = at > 0 && clause[at].pause.is_some();
        let is_double = clause[at + 1..]
            .iter()
            .any(|it| is_negator(it) || it.is_among("without unless until except"));
        let (terms, denied) = (
            terms_among(clause),
            clause[at + 1..].iter().find_map(|it| term_of(&it.word)),
        );
        let is_affirmed = |theirs: &[Token]| {
            let their_terms = terms_among(theirs);
            // "Mock it in unit tests" and "never mock it in load tests" each have a word of their own.
            let is_within = shared(&terms, &their_terms) == terms.len().min(their_terms.len());
            denied.is_some_and(|it| their_terms.contains(&it))
                && is_within
                && similarity(&terms, &their_terms) >= SAME_CLAUSE
        };
        let is_plain_denial = !is_condition && !is_contrast && !is_double && terms.len() >= 2;
        is_plain_denial
            && !other.has_negator()
            && clauses(other).any(is_affirmed)
            && !is_hedged(other)
            && !is_hedged(denier)
    })
}

/// Whether both sentences have the word, so that it cannot be what tells them apart.
fn both_have(word: &Token, one: &Sentence, other: &Sentence) -> bool {
    [one, other]
        .iter()
        .all(|it| it.tokens().iter().any(|token| token.word == word.word))
}

fn clauses(sentence: &Sentence) -> impl Iterator<Item = &[Token]> {
    let opens_clause = |it: &Token| {
        it.pause.is_some_and(|pause| ";:—.；".contains(pause)) || it.is_among("but because so")
    };
    sentence
        .tokens()
        .chunk_by(move |_, next| !opens_clause(next))
}
