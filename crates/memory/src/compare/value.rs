//! The values that a sentence gives: numbers, durations, days and named settings.

use crate::text::lexicon::{Class, Term, term_of};
use crate::text::words::Setting;
use crate::text::{Sentence, find_date, is_among};

/// A number after one of these is a name.
const NUMBERED: &str = "phase step plan stage iteration iter round part item pr issue ticket adr section chapter \
    sprint wave tier level option case line rule lesson session migration version task story day week";
/// What is counted afresh at each sitting, unless the sentence sets a limit on it.
const TALLIES: &str =
    "tests test specs lines files commits passed passing failed green errors warnings cases";
const LIMITS: &str =
    "max|maximum|min|minimum|limit|under|below|exceed|exceeds, at most|least, up to";
const DURATIONS: [(&str, f64); 8] = [
    ("ms millisecond milliseconds", 0.001),
    ("s sec secs second seconds", 1.0),
    ("min mins minute minutes", 60.0),
    ("h hr hrs hour hours", 3600.0),
    ("d day days", 86_400.0),
    ("week weeks", 604_800.0),
    ("month months", 2_629_800.0),
    ("year years", 31_557_600.0),
];
/// A month is 30 days to one writer and 31 to another.
const TOLERANCE: f64 = 0.02;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Amount {
    Number(f64),
    /// As written, and in seconds.
    Duration(f64, f64),
    Date(String),
    /// A weekday or a time of day.
    Moment(String),
}

#[derive(Debug)]
pub(super) struct Value<'a> {
    pub(super) amount: Amount,
    /// With its unit.
    pub(super) shown: &'a str,
    /// The meaningful words on either side.
    before: Option<Term>,
    after: Option<Term>,
}

impl Value<'_> {
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        match (&self.amount, &other.amount) {
            (Amount::Duration(_, ours), Amount::Duration(_, theirs)) => {
                (ours - theirs).abs() <= ours * TOLERANCE
            }
            // In "3, 10 and 21 days" only the last has its unit.
            (Amount::Duration(ours, _), Amount::Number(theirs))
            | (Amount::Number(ours), Amount::Duration(theirs, _)) => ours == theirs,
            (ours, theirs) => ours == theirs,
        }
    }

    pub(super) fn measures_the_same_as(&self, other: &Self) -> bool {
        let has_same_neighbour = match (self.after, other.after) {
            (Some(ours), Some(theirs)) => ours == theirs,
            _ => self.before.is_some() && self.before == other.before,
        };
        match (&self.amount, &other.amount) {
            (Amount::Number(_), Amount::Number(_)) => has_same_neighbour,
            (ours, theirs) => std::mem::discriminant(ours) == std::mem::discriminant(theirs),
        }
    }
}

pub(super) fn values(sentence: &Sentence) -> Vec<Value<'_>> {
    (0..sentence.tokens().len())
        .filter_map(|at| value_at(sentence, at))
        .collect()
}

fn value_at(sentence: &Sentence, at: usize) -> Option<Value<'_>> {
    let tokens = sentence.tokens();
    let token = Some(&tokens[at]).filter(|it| it.is_number() || it.class == Class::Weekday)?;
    let is_name = sentence.text[..token.span.start].ends_with(['#', '§', '-', '–', '/', '='])
        || (token.pause.is_none() && tokens.follows(at, NUMBERED));
    let is_tally = tokens.precedes(at, TALLIES) && !sentence.says(LIMITS);
    let starts_range = sentence.text[token.span.end..].starts_with('–');
    if is_name || is_tally || starts_range || token.setting == Setting::Quoted {
        return None;
    }
    let next = tokens.get(at + 1).filter(|it| it.pause.is_none());
    let after = next.and_then(|it| term_of(&it.word));
    let (digits, suffix) = token.word.split_at(
        token
            .word
            .find(char::is_alphabetic)
            .unwrap_or(token.word.len()),
    );
    let with_unit = |number: f64, unit: &str| {
        let length = DURATIONS.iter().find(|(names, _)| is_among(unit, names));
        length.map_or(Amount::Number(number), |(_, seconds)| {
            Amount::Duration(number, number * seconds)
        })
    };
    let next_word = next.map_or("", |it| &it.word);
    let amount = match token.class {
        Class::Weekday => Amount::Moment(token.word.trim_end_matches('s').to_owned()),
        // "One" is also a pronoun, and "twenty-five" is two words.
        Class::Number(_) if after.is_none() => return None,
        Class::Number(number) => with_unit(number.into(), next_word),
        _ if find_date(digits).is_some() => Amount::Date(digits.to_owned()),
        _ if digits.contains(':') => Amount::Moment(digits.trim_start_matches('0').to_owned()),
        _ => with_unit(
            digits.replace(',', "").parse().ok()?,
            if suffix.is_empty() { next_word } else { suffix },
        ),
    };
    let is_unit_attached = !digits.is_empty() && !suffix.is_empty();
    let has_unit_word = after.is_some()
        && !is_unit_attached
        && matches!(amount, Amount::Number(_) | Amount::Duration(..));
    Some(Value {
        amount,
        shown: sentence.text_of(at..at + 1 + usize::from(has_unit_word)),
        before: tokens[..at].iter().rev().find_map(|it| term_of(&it.word)),
        after: if is_unit_attached {
            term_of(suffix)
        } else {
            after
        },
    })
}

/// A name that is given a number or a truth value: `MAX_SIZE = 5`, `max_size: 5`, "`MAX_SIZE` is 5".
#[derive(Debug, PartialEq)]
pub(crate) struct Assignment<'a> {
    pub(crate) name: &'a str,
    pub(crate) value: &'a str,
}

impl<'a> Assignment<'a> {
    /// In a sentence or a line of code.
    pub(crate) fn all_in(text: &'a str) -> Vec<Self> {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let names = text
            .split(|c| !is_in_name(c))
            .filter(|it| it.starts_with(char::is_alphabetic) && it.contains('_'));
        let assignment = |name: &'a str| {
            let end = name.as_ptr().addr() - text.as_ptr().addr() + name.len();
            let value = scalar_after(text[end..].trim_start_matches(['`', '"', ' ']))?;
            Some(Self { name, value })
        };
        names.filter_map(assignment).collect()
    }

    /// What a line of code sets a constant to.
    pub(crate) fn of_constant(line: &'a str) -> Option<Self> {
        let (before, _) = line.split_once('=').filter(|_| {
            !line
                .trim_start()
                .starts_with(['/', '#', '*', '"', '\'', '('])
        })?;
        let is_constant =
            |it: &Self| !it.name.contains(char::is_lowercase) && before.contains(it.name);
        (before.contains('_') && before.contains(char::is_uppercase))
            .then(|| Self::all_in(line))?
            .into_iter()
            .next()
            .filter(is_constant)
    }

    /// `30_000`, `30,000` and `30000.0f` are one value.
    pub(crate) fn has_value_of(&self, other: &Self) -> bool {
        let number = |it: &Self| {
            it.value
                .replace(['_', ','], "")
                .trim_end_matches(['f', 'L'])
                .parse::<f64>()
                .ok()
        };
        self.value.eq_ignore_ascii_case(other.value)
            || (number(self).is_some() && number(self) == number(other))
    }
}

fn scalar_after(rest: &str) -> Option<&str> {
    // A type may stand before the equals sign: `MAX_SIZE: usize = 5`.
    let typed = rest
        .strip_prefix(':')
        .and_then(|it| it.split_once('='))
        .filter(|(kind, _)| kind.trim().chars().all(char::is_alphanumeric));
    let plain = || {
        ["=", ":", "is set to ", "is ", "defaults to "]
            .iter()
            .find_map(|sign| rest.strip_prefix(sign))
    };
    let rest = typed
        .map(|(_, rest)| rest)
        .or_else(plain)?
        .trim_start_matches([' ', '`']);
    let end = rest
        .find(|c: char| !c.is_ascii_alphanumeric() && !"_.,".contains(c))
        .unwrap_or(rest.len());
    let value = rest[..end].trim_end_matches(['.', ',']);
    let is_number = value
        .replace(['_', ','], "")
        .trim_end_matches(['f', 'L'])
        .parse::<f64>()
        .is_ok_and(f64::is_finite);
    let next = rest[end..].trim_start_matches([' ', '`']);
    let is_part_of_more =
        next.starts_with(['*', '+', '-', '/', '<', '×', '→', '–', '%']) && !next.starts_with("//");
    ((is_number || is_among(value, "true false")) && !is_part_of_more).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_value_is_assigned() {
        for (text, expected) in [
            ("pub const MAX_HOLDS: usize = 5;", Some("5")),
            ("`MAX_HOLDS` is 5.", Some("5")),
            ("max_holds: true // for now", Some("true")),
            ("MAX_HOLDS = 5 * 60", None),
            ("MAX_HOLDS == 5", None),
            ("`MAX_HOLDS = 5` → 8", None),
        ] {
            assert_eq!(
                Assignment::all_in(text).first().map(|it| it.value),
                expected,
                "{text}"
            );
        }
    }
}
