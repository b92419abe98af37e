//! The regular expressions of grep and sed, compiled only once a secret is known to pass through them.

use regex::bytes::{Regex, RegexBuilder};

use crate::args::Args;
use crate::model::line::Line;
use crate::model::secret::may_hold_secret;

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
    RegexBuilder::new(&source)
        .unicode(false)
        .case_insensitive(ignore_case)
        .size_limit(1 << 20)
        .build()
        .ok()
}

/// A basic expression has its operators escaped and its literals bare.
fn from_basic(pattern: &str) -> String {
    let is_operator = |character: char| "(){}|+?".contains(character);
    let mut extended = String::with_capacity(pattern.len());
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        match (
            character,
            (character == '\\').then(|| characters.next()).flatten(),
        ) {
            (_, Some(escaped)) if is_operator(escaped) => extended.push(escaped),
            (_, Some(escaped)) => extended.extend(['\\', escaped]),
            (literal, None) if is_operator(literal) => extended.extend(['\\', literal]),
            (other, None) => extended.push(other),
        }
    }
    extended
}

/// A line for each secret that `pattern` names. Asking for one counts, even if the file as it stands here lacks it.
pub(super) fn secrets_named_in(pattern: &str) -> impl Iterator<Item = Line> {
    let words = pattern
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| word.len() > 2);
    words
        .take(32)
        .filter(|name| may_hold_secret(name))
        .map(Line::sample)
}

/// Which lines a grep prints.
pub(super) struct Matcher {
    /// `None` if any pattern could not be compiled.
    regexes: Option<Vec<Regex>>,
    inverted: bool,
    only_match: bool,
    context: usize,
    /// What ripgrep prints in place of each match. A long one is ignored, since it multiplies the text.
    replacement: Option<String>,
}

impl Matcher {
    pub(super) fn new(patterns: &[&str], dialect: Dialect, args: &Args) -> Self {
        let only_match = args.has("-o --only-matching");
        let one = |pattern: &str| {
            let folds = args.has("-i --ignore-case")
                || (args.has("-S --smart-case") && !pattern.contains(char::is_uppercase));
            // Without its look-ahead a pattern prints no less, and `^\w+(?==)` is how people list names.
            let pattern = pattern.strip_suffix("(?==)").unwrap_or(pattern);
            compile(pattern, dialect, folds)
        };
        let counts = args.values("-A -B -C --after-context --before-context --context");
        Self {
            regexes: patterns
                .iter()
                .flat_map(|pattern| pattern.split('\n'))
                .map(one)
                .collect(),
            inverted: args.has("-v --invert-match"),
            only_match,
            replacement: args
                .value("-r --replace")
                .filter(|text| text.len() <= 32)
                .map(str::to_owned),
            // `-3` is short for `-C 3`.
            context: match args.has("--passthru -1 -2 -3 -4 -5 -6 -7 -8 -9") {
                true => usize::MAX,
                false => counts
                    .filter_map(|count| count.parse().ok())
                    .max()
                    .unwrap_or(0),
            },
        }
    }

    pub(super) fn is_hit(&self, text: &str) -> bool {
        let matches =
            |regexes: &Vec<Regex>| regexes.iter().any(|regex| regex.is_match(text.as_bytes()));
        self.regexes
            .as_ref()
            .is_none_or(|regexes| matches(regexes) != self.inverted)
    }

    /// What is printed of `lines`.
    pub(super) fn select(&self, lines: Vec<Line>) -> Vec<Line> {
        let shown = self.shown(lines);
        let (Some([regex]), Some(replacement)) = (self.regexes.as_deref(), &self.replacement)
        else {
            return shown;
        };
        let replaced = |line: &Line| {
            let text = regex.replace_all(line.text.as_bytes(), replacement.as_bytes());
            line.with_text(String::from_utf8_lossy(&text).into_owned())
        };
        shown.iter().map(replaced).collect()
    }

    fn shown(&self, lines: Vec<Line>) -> Vec<Line> {
        let Some(regexes) = &self.regexes else {
            return lines;
        };
        if self.only_match {
            let matches = |line: &Line| {
                let found = regexes
                    .iter()
                    .flat_map(|regex| regex.find_iter(line.text.as_bytes()));
                line.with_text(
                    found
                        .map(|found| String::from_utf8_lossy(found.as_bytes()))
                        .collect(),
                )
            };
            return lines.iter().map(matches).collect();
        }
        let hits: Vec<usize> = (0..lines.len())
            .filter(|at| self.is_hit(&lines[*at].text))
            .collect();
        let is_shown = |at: usize| {
            let nearest = hits.partition_point(|hit| *hit < at.saturating_sub(self.context));
            hits.get(nearest)
                .is_some_and(|hit| hit.abs_diff(at) <= self.context)
        };
        lines
            .into_iter()
            .enumerate()
            .filter(|(at, _)| is_shown(*at))
            .map(|(_, line)| line)
            .collect()
    }
}
