//! The numbers, durations, dates and weekdays in a sentence, in a form that can be compared.

use crate::text::Sentence;
use crate::text::is_among;
use crate::text::lexicon::{Class, Term, WEEKDAYS, push_terms};

/// Words after which a number is a label, not an amount.
const LABELS: &str =
    "section sections chapter step phase ticket issue pr adr rfc dec item rule lesson line figure";

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Value {
    Number(f64),
    Seconds(f64),
    Weekday(usize),
    /// A date, a time or a version.
    Literal(String),
}

#[derive(Debug, Clone)]
pub(crate) struct Quantity {
    pub(crate) value: Value,
    /// As written, with its unit.
    pub(crate) shown: String,
    pub(crate) before: Option<Term>,
    pub(crate) unit: Option<Term>,
    /// "One" is as often a pronoun as a number.
    pub(crate) is_weak: bool,
}

impl Quantity {
    pub(crate) fn all_in(sentence: &Sentence) -> Vec<Self> {
        let (tokens, mut found, mut next) = (sentence.tokens(), Vec::new(), 0);
        let terms = |index: usize| {
            let mut terms = Vec::new();
            push_terms(&tokens[index].word, &mut terms);
            terms
        };
        for (index, token) in tokens.iter().enumerate() {
            let is_label = sentence.text[..token.span.start].trim_end().ends_with(['§', '#'])
                || (index > 0 && tokens[index - 1].is_among(LABELS));
            // "After an hour" is a duration, and "twice an hour" is not.
            let is_one = token.is_among("a an")
                && tokens.follows(index, "for after within is lasts")
                && tokens.get(index + 1).is_some_and(|next| seconds_in(&next.word).is_some());
            let class = if is_one { Class::Number(1) } else { token.class };
            let Some((mut value, suffix)) = read(&token.word, class).filter(|_| index >= next && !is_label)
            else {
                continue;
            };
            next = index + 1;
            if let (Class::Number(first), Some(Class::Number(second))) =
                (token.class, tokens.get(next).map(|it| it.class))
            {
                value = Value::Number(f64::from(if second == 100 { first * second } else { first + second }));
                next += 1;
            }
            let is_unit = |at: &usize| {
                suffix.is_empty()
                    && tokens.get(*at).is_some_and(|it| it.pause.is_none())
                    && !terms(*at).is_empty()
            };
            let unit = Some(next).filter(is_unit).filter(|_| matches!(value, Value::Number(_)));
            if let (Value::Number(number), Some(seconds)) =
                (&value, seconds_in(unit.map_or(suffix, |at| &tokens[at].word)))
            {
                value = Value::Seconds(number * seconds);
            }
            let mut suffix_terms = Vec::new();
            push_terms(if token.word == "twice" { "times" } else { suffix }, &mut suffix_terms);
            found.push(Self {
                value,
                shown: crate::text::shorten(sentence.text_of(index..unit.map_or(next, |at| at + 1)), 30),
                before: (index.saturating_sub(4)..index).rev().find_map(|at| terms(at).pop()),
                unit: suffix_terms.first().copied().or_else(|| terms(unit?).first().copied()),
                is_weak: token.word == "one",
            });
        }
        found
    }

    pub(crate) fn is_same_kind(&self, other: &Self) -> bool {
        match (&self.value, &other.value) {
            (Value::Literal(ours), Value::Literal(theirs)) => {
                let separator = |text: &str| text.chars().find(char::is_ascii_punctuation);
                separator(ours) == separator(theirs)
            }
            (ours, theirs) => std::mem::discriminant(ours) == std::mem::discriminant(theirs),
        }
    }

    /// Whether both seem to measure the same thing, going by the words beside them.
    pub(crate) fn is_same_measure(&self, other: &Self) -> bool {
        let same_unit = self.unit.is_some() && self.unit == other.unit;
        let same_lead = self.before.is_some() && self.before == other.before;
        let is_pronoun = (self.is_weak || other.is_weak) && !same_unit;
        self.is_same_kind(other) && (same_unit || same_lead) && !is_pronoun
    }

    /// "30 days" agrees with "30 calendar days" and with "one month".
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        let number = |quantity: &Self| quantity.shown.split([' ', '-']).next().map(str::to_lowercase);
        match (&self.value, &other.value) {
            (Value::Seconds(ours), Value::Seconds(theirs)) if ours.min(*theirs) > 3e7 => {
                (ours / theirs - 1.0).abs() < 0.015
            }
            (Value::Seconds(_), Value::Number(_)) | (Value::Number(_), Value::Seconds(_)) => {
                number(self) == number(other)
            }
            (ours, theirs) => ours == theirs,
        }
    }
}

/// A word's value, and the unit written against it, as in `30s`.
fn read(word: &str, class: Class) -> Option<(Value, &str)> {
    match class {
        Class::Number(number) => Some((Value::Number(f64::from(number)), "")),
        Class::Digits => {
            let (digits, suffix) = word.split_at(word.find(char::is_alphabetic).unwrap_or(word.len()));
            let is_grouped = digits
                .split(',')
                .skip(1)
                .all(|group| group.split('.').next().is_some_and(|it| it.len() == 3));
            let number =
                digits.replace(',', if is_grouped { "" } else { "." }).replace('_', "").parse::<f64>();
            match (number, suffix) {
                _ if suffix.contains(|c: char| c.is_ascii_digit()) => None,
                (Ok(number), "k") => Some((Value::Number(number * 1000.0), "")),
                (Ok(number), _) => Some((Value::Number(number), suffix)),
                (Err(_), _) => Some((Value::Literal(digits.trim_start_matches('0').to_owned()), "")),
            }
        }
        _ => WEEKDAYS
            .split(' ')
            .position(|day| day == word.trim_end_matches('s'))
            .map(|day| (Value::Weekday(day), "")),
    }
}

fn seconds_in(unit: &str) -> Option<f64> {
    let day = 86_400.0;
    let units = [
        ("ms millisecond milliseconds", 0.001),
        ("s sec secs second seconds", 1.0),
        ("min mins minute minutes", 60.0),
        ("h hr hrs hour hours", 3600.0),
        ("d day days", day),
        ("week weeks", 7.0 * day),
        ("month months", 30.0 * day),
        ("year years", 365.0 * day),
    ];
    units.into_iter().find(|(names, _)| is_among(unit, names)).map(|(_, seconds)| seconds)
}
