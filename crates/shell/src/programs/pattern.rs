//! The regular expressions of grep and sed, compiled only once a secret is known to pass through them.

use regex::bytes::{Regex, RegexBuilder};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Fixed,
    Basic,
    Extended,
}

/// `None` for a pattern that is not known or uses what the regex crate lacks: assume that it matches.
pub(super) fn compile(pattern: &str, dialect: Dialect, ignore_case: bool) -> Option<Regex> {
    if !crate::model::value::is_known(pattern) {
        return None;
    }
    let source = match dialect {
        Dialect::Fixed => regex::escape(pattern),
        Dialect::Basic => from_basic(pattern),
        Dialect::Extended => pattern.to_owned(),
    };
    RegexBuilder::new(&source).unicode(false).case_insensitive(ignore_case).size_limit(1 << 20).build().ok()
}

/// A basic expression has its operators escaped and its literals bare.
fn from_basic(pattern: &str) -> String {
    let is_operator = |character: char| "(){}|+?".contains(character);
    let mut extended = String::with_capacity(pattern.len());
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        match (character, (character == '\\').then(|| characters.next()).flatten()) {
            (_, Some(escaped)) if is_operator(escaped) => extended.push(escaped),
            (_, Some(escaped)) => extended.extend(['\\', escaped]),
            (literal, None) if is_operator(literal) => extended.extend(['\\', literal]),
            (other, None) => extended.push(other),
        }
    }
    extended
}

/// The words in a pattern that could be variables' names.
pub(super) fn names_in(pattern: &str) -> impl Iterator<Item = &str> {
    pattern.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| word.len() > 2).take(32)
}
