//! Runs the built-in detectors over the places that the prefilter points at, then over what is encoded.

use std::ops::Range;

use super::bytes::{Bytes, stretches};
use super::decode::{Decoded, base64, escapes};
use super::formats::{self, Candidate};
use super::named::{self, REACH, could_bind, identifier_at, is_name_byte};
use super::places::{command_line, connection_string, kubernetes, private_key, secret_file};
use super::randomness::is_jumbled;
use super::{Finding, Origin, prefilter};

/// Everything in one layer of text that the detectors are asked about.
#[derive(Default)]
pub(super) struct Plan {
    pub(super) candidates: Vec<Candidate>,
    /// Identifiers, and whether each could give its name to a generated-looking run soon after it.
    pub(super) names: Vec<(Range<usize>, bool)>,
    /// Each `@`, and each space before a flag.
    pub(super) marks: Vec<usize>,
    pub(super) jumbled_runs: Vec<Range<usize>>,
}

impl Plan {
    pub(super) fn by_prefilter(text: &[u8]) -> Self {
        let leads = prefilter::find(text);
        let mut plan = Self::default();
        let mut named_up_to = 0;
        for run in leads.runs {
            formats::candidates_in(text, run.clone(), &mut plan.candidates);
            if is_jumbled(&text[run.clone()]) {
                let before = run.start.saturating_sub(REACH).max(named_up_to)..run.end;
                let names = stretches(text, before, is_name_byte)
                    .filter(|name| {
                        !text[name.start].is_ascii_digit() || is_name_byte(text.before(name.start))
                    })
                    .filter_map(|name| identifier_at(text, name.start));
                plan.names.extend(names.filter(|name| could_bind(text, name)).map(|name| (name, true)));
                named_up_to = run.end;
                plan.jumbled_runs.push(run);
            }
        }
        let mut keyword_end = 0;
        for position in leads.keywords {
            if !text[position].is_ascii_alphabetic() {
                plan.marks.push(position);
            } else if position >= keyword_end {
                keyword_end = text.skip(position, usize::MAX, is_name_byte);
                plan.names.extend(identifier_at(text, position).map(|name| (name, false)));
            }
        }
        if !plan.jumbled_runs.is_empty() {
            plan.names.sort_by_key(|(name, near_run)| (name.start, !near_run));
            plan.names.dedup_by_key(|(name, _)| name.start);
        }
        plan
    }

    /// Adds this layer's findings, and returns the layer below if `decode` is set.
    pub(super) fn run(
        self,
        text: &[u8],
        origin: Origin,
        decode: bool,
        findings: &mut Vec<Finding>,
    ) -> Decoded {
        formats::confirm(text, self.candidates, findings);
        for (name, near_run) in self.names {
            match &text[name.clone()] {
                [_] => findings.extend(private_key::inspect_field(text, name.start)),
                b"Secret" => kubernetes::inspect(text, origin, name.start, findings),
                [b'K', b'E', b'Y', ..] | b"key" | [b'P', b'u', b'T', ..] => {
                    findings.extend(private_key::inspect_header(text, name.clone()));
                }
                b"IDENTIFIED" | b"identified" if text.at(name.end) == b' ' => {
                    findings.extend(command_line::inspect_sql(text, origin, name.end));
                }
                _ => {}
            }
            named::inspect(text, origin, name, near_run, findings);
        }
        findings.extend(self.marks.into_iter().filter_map(|mark| match text[mark..] {
            [b'@', ..] => connection_string::inspect(text, origin, mark),
            [b' ', b'-', ..] => command_line::inspect_flag(text, origin, mark + 1),
            _ => None,
        }));
        findings.extend(secret_file::inspect(text, origin));
        let mut decoded = Decoded::default();
        if decode {
            escapes::decode(text, &mut decoded);
            base64::decode_runs(text, &self.jumbled_runs, &mut decoded, findings);
        }
        decoded
    }
}
