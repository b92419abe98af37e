//! The numbers, durations, dates and weekdays in a sentence, in a form that can be compared.

use std::ops::Range;

use crate::text::lexicon::{Class, Term, WEEKDAYS, term_of};
use crate::text::{Sentence, is_among, shorten, terms_among};

/// Words after which a number is a label, not an amount.
const LABELS: &str =
    "section sections chapter step phase ticket issue pr adr rfc dec item rule lesson line figure";
/// These may stand between a number and its unit of time.
const KINDS_OF_TIME: &str =
    "business working calendar consecutive full whole clear straight more further rolling";
const CURRENCIES: [char; 5] = ['$', '€', '£', '¥', '₹'];
const DAY: f64 = 86_400.0;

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
    pub(crate) tokens: Range<usize>,
    /// The nearest term before it.
    pub(crate) before: Option<Term>,
    pub(crate) unit: Option<Term>,
    /// "One" is as often a pronoun as a number.
    pub(crate) is_weak: bool,
}

impl Quantity {
    pub(crate) fn all_in(sentence: &Sentence) -> Vec<Self> {
        let (mut found, mut at) = (Vec::new(), 0);
        while at < sentence.tokens().len() {
            let read = Self::counted(sentence, at).or_else(|| Self::period(sentence, at));
            at = read.as_ref().map_or(at + 1, |quantity| quantity.tokens.end);
            found.extend(read);
        }
        found
    }

    fn new(sentence: &Sentence, tokens: Range<usize>, value: Value, unit: Option<Term>) -> Self {
        let earlier = &sentence.tokens()[tokens.start.saturating_sub(4)..tokens.start];
        Self {
            value,
            shown: shorten(sentence.text_of(tokens.clone()), 30),
            before: earlier
                .iter()
                .rev()
                .find_map(|token| terms_among([token]).pop()),
            unit,
            is_weak: false,
            tokens,
        }
    }

    /// A number with its unit, a date, a time or a weekday.
    fn counted(sentence: &Sentence, at: usize) -> Option<Self> {
        let (tokens, text) = (sentence.tokens(), &sentence.text);
        let (mut value, suffix) = read(&tokens[at].word, tokens[at].class)?;
        let (before, after) = (
            text[..tokens[at].span.start].trim_end(),
            &text[tokens[at].span.end..],
        );
        let is_era = before.ends_with('-') && tokens.follows(at, "pre post mid");
        if before.ends_with(['§', '#']) || tokens.follows(at, LABELS) || is_era {
            return None;
        }
        let mut end = at + 1;
        if let (Class::Number(first), Some(Class::Number(second))) = (
            tokens[at].class,
            tokens
                .get(end)
                .filter(|it| it.pause.is_none())
                .map(|it| it.class),
        ) {
            value = Value::Number(f64::from(if second == 100 {
                first * second
            } else {
                first + second
            }));
            end += 1;
        }
        let next_word = |at: usize| {
            tokens
                .get(at)
                .filter(|it| it.pause.is_none())
                .map(|it| it.word.as_str())
        };
        let half_of_day = Some(suffix)
            .filter(|it| !it.is_empty())
            .or(next_word(end))
            .unwrap_or_default();
        if let Some(time) = time_of_day(&tokens[at].word, half_of_day) {
            return Some(Self::new(
                sentence,
                at..end + usize::from(suffix.is_empty()),
                time,
                None,
            ));
        }
        let Value::Number(number) = value else {
            return Some(Self::new(sentence, at..end, value, None));
        };
        let unit = match next_word(end) {
            _ if before.ends_with(CURRENCIES) => "money",
            _ if after.starts_with('%') => "percent",
            _ if tokens[at].is_among("twice thrice") || suffix == "x" => "times",
            _ if !suffix.is_empty() => suffix,
            Some(kind)
                if is_among(kind, KINDS_OF_TIME)
                    && next_word(end + 1).and_then(seconds_in).is_some() =>
            {
                end += 2;
                &tokens[end - 1].word
            }
            Some(word) if !terms_among([&tokens[end]]).is_empty() => {
                end += 1;
                word
            }
            _ => "",
        };
        let value = seconds_in(unit).map_or(value, |seconds| Value::Seconds(number * seconds));
        let is_weak = tokens[at].word == "one" && !matches!(value, Value::Seconds(_));
        Some(Self {
            is_weak,
            ..Self::new(sentence, at..end, value, term_of(unit))
        })
    }

    /// A length of time without a number: "half an hour", "for a week", "rotated annually".
    fn period(sentence: &Sentence, at: usize) -> Option<Self> {
        let tokens = sentence.tokens();
        let (share, unit) = match tokens[at].word.as_str() {
            "half" if tokens.precedes(at, "a an") => (0.5, at + 2),
            "hourly" if tokens.follows(at, "half") => {
                return Some(Self::new(
                    sentence,
                    at - 1..at + 1,
                    Value::Seconds(1800.0),
                    None,
                ));
            }
            "quarter" if tokens.precedes(at, "of") && tokens.precedes(at + 1, "an") => {
                (0.25, at + 3)
            }
            // "Twice an hour" and "40 requests a minute" are rates.
            "a" | "an"
                if tokens.follows(
                    at,
                    "for after within inside in is last lasts has have gets with",
                ) =>
            {
                let is_rate = tokens.follows(at, "in")
                    && tokens[..at].iter().rev().take(4).any(|it| it.is_number());
                (1.0, Some(at + 1).filter(|_| !is_rate)?)
            }
            adverb => {
                let seconds = seconds_between(adverb).filter(|_| tokens.pauses_at(at + 1))?;
                return Some(Self::new(
                    sentence,
                    at..at + 1,
                    Value::Seconds(seconds),
                    None,
                ));
            }
        };
        let word = &tokens.get(unit)?.word;
        Some(Self::new(
            sentence,
            at..unit + 1,
            Value::Seconds(share * seconds_in(word)?),
            term_of(word),
        ))
    }

    /// Whether both are lengths of time, sums of money, percentages, or counts of one thing.
    pub(crate) fn has_unit_of(&self, other: &Self) -> bool {
        matches!(
            (&self.value, &other.value),
            (Value::Seconds(_), Value::Seconds(_))
        ) || (self.unit.is_some() && self.unit == other.unit)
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
        // "Beyond 38 hours" and "hours beyond 40" put the unit in different places.
        let lacks_unit = |bare: &Self, span: &Self| {
            matches!(
                (&bare.value, &span.value),
                (Value::Number(_), Value::Seconds(_))
            ) && bare.unit.is_none()
        };
        let is_comparable =
            self.is_same_kind(other) || lacks_unit(self, other) || lacks_unit(other, self);
        is_comparable && (same_unit || same_lead) && !is_pronoun
    }

    /// "30 days" agrees with a bare "30" and with "one month".
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        let number = |quantity: &Self| {
            quantity
                .shown
                .split([' ', '-'])
                .next()
                .map(str::to_lowercase)
        };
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
            let (digits, suffix) =
                word.split_at(word.find(char::is_alphabetic).unwrap_or(word.len()));
            let is_grouped = digits
                .split(',')
                .skip(1)
                .all(|group| group.split('.').next().is_some_and(|it| it.len() == 3));
            let number = digits
                .replace(',', if is_grouped { "" } else { "." })
                .replace('_', "")
                .parse::<f64>();
            match (number, suffix) {
                _ if suffix.contains(|c: char| c.is_ascii_digit()) => None,
                (Ok(number), "k") => Some((Value::Number(number * 1000.0), "")),
                (Ok(number), _) => Some((Value::Number(number), suffix)),
                (Err(_), _) => Some((
                    Value::Literal(digits.trim_start_matches('0').to_owned()),
                    "",
                )),
            }
        }
        _ => WEEKDAYS
            .split(' ')
            .position(|day| day == word.trim_end_matches('s'))
            .map(|day| (Value::Weekday(day), "")),
    }
}

/// "10pm" as "22:00".
fn time_of_day(word: &str, half_of_day: &str) -> Option<Value> {
    let shift = ["am", "pm"].iter().position(|half| *half == half_of_day)? * 12;
    let digits = word.trim_end_matches(half_of_day);
    let (hour, minute) = digits.split_once(':').unwrap_or((digits, "00"));
    let time = format!("{}:{minute}", hour.parse::<usize>().ok()? % 12 + shift);
    Some(Value::Literal(time.trim_start_matches('0').to_owned()))
}

fn seconds_between(adverb: &str) -> Option<f64> {
    match adverb {
        "hourly" => seconds_in("hour"),
        "daily" => Some(DAY),
        "weekly" => seconds_in("week"),
        "monthly" => seconds_in("month"),
        "quarterly" => Some(90.0 * DAY),
        "annually" | "yearly" => seconds_in("year"),
        _ => None,
    }
}

fn seconds_in(unit: &str) -> Option<f64> {
    let units = [
        ("ms millisecond milliseconds", 0.001),
        ("s sec secs second seconds", 1.0),
        ("min mins minute minutes", 60.0),
        ("h hr hrs hour hours", 3600.0),
        ("d day days", DAY),
        ("week weeks", 7.0 * DAY),
        ("fortnight", 14.0 * DAY),
        ("month months", 30.0 * DAY),
        ("year years yr yrs", 365.0 * DAY),
    ];
    units
        .into_iter()
        .find(|(names, _)| is_among(unit, names))
        .map(|(_, seconds)| seconds)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Role;

    fn values(text: &str) -> Vec<Value> {
        Quantity::all_in(&Sentence::new(text, 1, Role::Prose))
            .into_iter()
            .map(|it| it.value)
            .collect()
    }

    #[test]
    fn one_value_can_be_written_in_many_ways() {
        for (ours, theirs) in [
            ("within half an hour", "within 30 min"),
            ("a quarter of an hour", "15 consecutive minutes"),
            ("for a fortnight", "14 calendar days"),
            ("It is rotated annually.", "one year"),
            ("from 10pm to 7:30 am", "from 22:00 to 07:30"),
            ("40 requests in a minute", "forty"),
        ] {
            assert!(!values(ours).is_empty());
            assert_eq!(values(ours), values(theirs), "{ours}");
        }
    }
}
