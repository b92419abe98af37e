//! Lists the candidates that were passed, each with the exit that its heuristic took.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::ops::Range;

use crate::builtin::Plan;
use crate::named::judge::value::excuse;
use crate::reason::Reason;
use crate::scanner::{MAX_DECODE_DEPTH, OVERLAP, WINDOW};
use crate::verdict::{Pass, Verdicts};
use crate::{Origin, Scanned, Scanner, text_reader};

/// Something that could have been a secret. It holds nothing of the value.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Passed {
    /// Counts from 1.
    pub line: usize,
    reason: Reason,
}

impl Passed {
    /// The candidates in a file's `content` that are not among the findings of its scan.
    pub fn in_file(content: &[u8], origin: Origin, scanned: &Scanned) -> io::Result<Vec<Self>> {
        let mut text = Vec::new();
        if let (mut reader, false) = text_reader(content)? {
            reader.read_to_end(&mut text)?;
        }
        let (marked, found): (Vec<_>, Vec<_>) = scanned
            .findings
            .iter()
            .partition(|located| located.is_marked);
        let mut passed = Self::in_text(&text, origin);
        // A project's own rule may take what the built-in ones pass.
        let taken = found
            .iter()
            .filter(|located| !located.finding.rule.is_builtin());
        let taken = BTreeSet::from_iter(taken.map(|located| located.line));
        passed.retain(|passed| !taken.contains(&passed.line));
        let allowed = scanned.allowed.iter().chain(marked);
        passed.extend(allowed.map(|located| Self {
            line: located.line,
            reason: Reason::Allowed,
        }));
        // What they find and the scan does not report is under a rule that is switched off.
        let reported = BTreeSet::from_iter(
            scanned
                .findings
                .iter()
                .chain(&scanned.allowed)
                .map(|located| located.line),
        );
        let unreported = Scanner::builtin()
            .locate(&text, origin)
            .into_iter()
            .filter(|located| !reported.contains(&located.line));
        passed.extend(unreported.map(|located| Self {
            line: located.line,
            reason: Reason::Allowed,
        }));
        Ok(passed)
    }

    /// What the built-in detectors pass: at most one of each reason on a line.
    fn in_text(text: &[u8], origin: Origin) -> Vec<Self> {
        let mut passes = Vec::new();
        for start in (0..text.len()).step_by(WINDOW) {
            let first = start.saturating_sub(OVERLAP);
            let around = &text[first..text.len().min(start + WINDOW + OVERLAP)];
            let origin = Origin {
                is_continued: start > 0,
                ..origin
            };
            let in_text = passes_in(around, origin)
                .into_iter()
                .map(|pass| (first + pass.range.start, pass.reason));
            passes
                .extend(in_text.filter(|(position, _)| (start..start + WINDOW).contains(position)));
        }
        passes.sort();
        let line_end = if text.contains(&b'\n') { b'\n' } else { b'\r' };
        let mut line_ends = memchr::memchr_iter(line_end, text).peekable();
        let mut line = 1;
        let on_its_line = |(position, reason)| {
            line += std::iter::from_fn(|| line_ends.next_if(|end| *end < position)).count();
            Self { line, reason }
        };
        let mut passed: Vec<Self> = passes.into_iter().map(on_its_line).collect();
        passed.sort();
        passed.dedup();
        passed
    }

    /// The reason's name, such as `too-short`.
    pub fn reason(&self) -> &'static str {
        self.reason.id()
    }

    pub fn description(&self) -> &'static str {
        self.reason.description()
    }
}

/// In order, one for each place, and none that another reading took for a secret.
fn passes_in(text: &[u8], origin: Origin) -> Vec<Pass> {
    let (found, mut passes) = verdicts_in(text, origin, MAX_DECODE_DEPTH);
    let mut is_secret = vec![false; text.len()];
    found
        .into_iter()
        .for_each(|range| is_secret[range].fill(true));
    passes.retain(|pass| !is_secret[pass.range.clone()].contains(&true));
    passes.sort_by_key(|pass| pass.range.start);
    passes.dedup_by(|later, earlier| later.range.start < earlier.range.end);
    passes
}

fn verdicts_in(text: &[u8], origin: Origin, depth: usize) -> (Vec<Range<usize>>, Vec<Pass>) {
    let mut verdicts = Verdicts {
        findings: Vec::new(),
        passes: Some(Vec::new()),
    };
    let layer = Plan::with_every_name(text).run(text, origin, depth > 0, &mut verdicts);
    let mut found: Vec<_> = verdicts
        .findings
        .into_iter()
        .map(|finding| finding.range)
        .collect();
    let mut passes = verdicts.passes.unwrap_or_default();
    passes.retain(|pass| !pass.range.is_empty());
    // The detectors try their cheapest exit first, but that a value is a stand-in says the most.
    for pass in &mut passes {
        let value = &text[pass.range.clone()];
        if pass.reason > Reason::Expression && value.iter().any(u8::is_ascii_alphabetic) {
            pass.reason = excuse(value).unwrap_or(pass.reason);
        }
    }
    if !layer.text.is_empty() {
        let in_text = |range: &Range<usize>| layer.source_of(range, text);
        let (found_below, passes_below) = verdicts_in(&layer.text, origin, depth - 1);
        found.extend(found_below.iter().map(in_text));
        passes.extend(
            passes_below
                .iter()
                .map(|pass| pass.reason.at(in_text(&pass.range))),
        );
    }
    (found, passes)
}
