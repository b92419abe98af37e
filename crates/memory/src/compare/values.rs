//! Whether two sentences give different values for one thing.

use super::conflict::{Conflict, Strictness};
use super::quantity::{Quantity, Value};
use crate::text::lexicon::Term;
use crate::text::{Sentence, terms_among};

/// Words that tie an event to its time, and so do not tell one event from another.
const SCHEDULING: &str =
    "scheduled booked planned set due start starts begins happens held takes place currently";
const CONDITIONAL: &str = "if|when|unless|except|otherwise|also|too|or|sometimes|while|during";

/// A value that only `ours` gives, against one for the same thing that only `theirs` gives. A value that a
/// `nearby` sentence states is no conflict.
pub(super) fn other_value(
    ours: &Sentence,
    theirs: &Sentence,
    nearby: &[&Sentence],
    strictness: Strictness,
) -> Option<Conflict> {
    let (our_rest, their_rest) = unmatched(ours, theirs, nearby);
    let is_only_difference = matches!((&our_rest[..], &their_rest[..]), ([our], [_]) if strictness == Strictness::Copy
        || ours.terms() == theirs.terms()
        || matches!(our.value, Value::Literal(_) | Value::Weekday(_)));
    first_pair(&our_rest, &their_rest, |our, their| {
        let has_like_unit =
            strictness == Strictness::Copy || our.unit == their.unit || our.has_unit_of(their);
        (our.is_same_measure(their) && has_like_unit)
            || (is_only_difference && our.is_same_kind(their) && !our.is_weak && !their.is_weak)
    })
}

/// The same for sentences that have little else in common, so the values must follow the same word and have
/// the same unit: "and rotated every six months" against "they are rotated every 90 days".
pub(crate) fn other_value_in_place(
    ours: &Sentence,
    theirs: &Sentence,
    nearby: &[&Sentence],
) -> Option<Conflict> {
    let (our_rest, their_rest) = unmatched(ours, theirs, nearby);
    first_pair(&our_rest, &their_rest, |our, their| {
        our.before.is_some() && our.before == their.before && our.has_unit_of(their)
    })
}

/// Sentences that open by giving one event two dates, times or weekdays, however they go on.
pub(super) fn other_setting(
    ours: &Sentence,
    theirs: &Sentence,
    nearby: &[&Sentence],
) -> Option<Conflict> {
    let (our_rest, their_rest) = unmatched(ours, theirs, nearby);
    first_pair(&our_rest, &their_rest, |our, their| {
        matches!(our.value, Value::Literal(_) | Value::Weekday(_))
            && our.is_same_kind(their)
            && event_of(ours, our).is_some_and(|event| Some(event) == event_of(theirs, their))
    })
}

/// The terms of the opening clause, if `time` is in it and nothing qualifies it.
fn event_of(sentence: &Sentence, time: &Quantity) -> Option<Vec<Term>> {
    let tokens = sentence.tokens();
    let end =
        (1..=tokens.len()).find(|at| tokens.pauses_at(*at) || tokens[*at].is_among("and so"))?;
    let event = terms_among(
        tokens[..end]
            .iter()
            .filter(|token| !token.is_among(SCHEDULING)),
    );
    let is_plain = !sentence.has_negator() && !sentence.says(CONDITIONAL);
    (time.tokens.end <= end && event.len() >= 2 && is_plain).then_some(event)
}

pub(super) fn weekdays(sentence: &Sentence) -> Vec<Value> {
    let values = Quantity::all_in(sentence)
        .into_iter()
        .map(|quantity| quantity.value);
    values
        .filter(|value| matches!(value, Value::Weekday(_)))
        .collect()
}

/// The values of each sentence that the other does not give.
fn unmatched(
    ours: &Sentence,
    theirs: &Sentence,
    nearby: &[&Sentence],
) -> (Vec<Quantity>, Vec<Quantity>) {
    let our_values = Quantity::all_in(ours);
    if our_values.is_empty() {
        return Default::default();
    }
    let their_values = Quantity::all_in(theirs);
    let without = |values: &[Quantity], others: &[Quantity]| -> Vec<Quantity> {
        values
            .iter()
            .filter(|value| !others.iter().any(|other| value.agrees_with(other)))
            .cloned()
            .collect()
    };
    let (mut our_rest, their_rest) = (
        without(&our_values, &their_values),
        without(&their_values, &our_values),
    );
    if !our_rest.is_empty() && !their_rest.is_empty() {
        for stated in nearby
            .iter()
            .flat_map(|sentence| Quantity::all_in(sentence))
        {
            our_rest.retain(|it| {
                !(it.agrees_with(&stated) && (it.unit == stated.unit || it.has_unit_of(&stated)))
            });
        }
    }
    (our_rest, their_rest)
}

fn first_pair(
    ours: &[Quantity],
    theirs: &[Quantity],
    are_counterparts: impl Fn(&Quantity, &Quantity) -> bool,
) -> Option<Conflict> {
    let mut pairs = ours
        .iter()
        .flat_map(|our| theirs.iter().map(move |their| (our, their)));
    let (our, their) = pairs.find(|(our, their)| are_counterparts(our, their))?;
    Some(Conflict::Value(our.shown.clone(), their.shown.clone()))
}
