//! Runs the built-in detectors over the places that the prefilter points at, then over what is encoded.

use std::ops::Range;

use super::bytes::{Bytes, is_name_byte, last_word};
use super::decode::{Decoded, base64, escapes};
use super::formats::{self, Candidate};
use super::named::{
    self, Promise, REACH, could_be_heading, could_bind, identifier_at, identifiers_in,
};
use super::places::{
    calls, command_line, connection_string, kubernetes, password_tools, private_key, secret_file,
    seed_phrase,
};
use super::randomness::is_jumbled;
use super::{Finding, Origin, prefilter};

/// How far from its name a value can stand, but for one in a table's column.
const VALUE_BEFORE: usize = 256;
const VALUE_AFTER: usize = 1024;

/// Everything in one layer of text that the detectors are asked about.
#[derive(Default)]
pub(super) struct Plan {
    pub(super) candidates: Vec<Candidate>,
    /// Identifiers, and whether each could give its name to a generated-looking run soon after it.
    pub(super) names: Vec<(Range<usize>, bool)>,
    /// Each `@`, and each space before a flag.
    pub(super) marks: Vec<usize>,
    /// Each byte that could start an escape.
    pub(super) escapes: Vec<usize>,
    pub(super) jumbled_runs: Vec<Range<usize>>,
}

impl Plan {
    pub(super) fn by_prefilter(text: &[u8]) -> Self {
        let leads = prefilter::find(text);
        let mut plan = Self::default();
        plan.add_runs(text, leads.runs);
        plan.add_spots(text, leads.spots);
        if !plan.jumbled_runs.is_empty() {
            plan.names
                .sort_by_key(|(name, near_run)| (name.start, !near_run));
            plan.names.dedup_by_key(|(name, _)| name.start);
        }
        plan
    }

    fn add_runs(&mut self, text: &[u8], runs: Vec<Range<usize>>) {
        let (mut searched, mut named) = (0, 0);
        for run in runs {
            formats::candidates_in(text, run.clone(), searched, &mut self.candidates);
            searched = run.end;
            if is_jumbled(&text[run.clone()]) {
                let names =
                    identifiers_in(text, run.start.saturating_sub(REACH).max(named)..run.end);
                self.names.extend(
                    names
                        .filter(|name| could_bind(text, name))
                        .map(|name| (name, true)),
                );
                named = run.end;
                self.jumbled_runs.push(run);
            }
        }
    }

    fn add_spots(&mut self, text: &[u8], spots: Vec<usize>) {
        let mut named = 0;
        for position in spots {
            match text[position] {
                b'@' => self.marks.push(position),
                b' ' if command_line::could_be_flag(text, position + 1) => {
                    self.marks.push(position)
                }
                b' ' => {}
                byte if !byte.is_ascii_alphabetic() => {
                    self.escapes
                        .extend(escapes::starts_at(text, position).then_some(position));
                }
                _ if position >= named && self.is_promising(text, position) => {
                    let name = identifier_at(text, position);
                    named = name.as_ref().map_or_else(
                        || text.skip(position, usize::MAX, is_name_byte),
                        |name| name.end,
                    );
                    self.names.extend(name.map(|name| (name, false)));
                }
                _ => {}
            }
        }
    }

    fn is_promising(&self, text: &[u8], keyword: usize) -> bool {
        match Promise::at(text, keyword) {
            Promise::Nothing => false,
            Promise::Anything => true,
            Promise::Generated => {
                let runs = &self.jumbled_runs;
                let next = runs.get(runs.partition_point(|run| run.end + VALUE_BEFORE < keyword));
                next.is_some_and(|run| {
                    run.start < keyword + VALUE_AFTER || could_be_heading(text, keyword)
                })
            }
        }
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
                [b'K', b'E', b'Y', ..] | b"key" | [b'P', b'u', b'T', ..] | b"Private-MAC" => {
                    findings.extend(private_key::inspect_armour(text, name.clone()));
                }
                b"chpasswd" | b"htpasswd" => {
                    findings.extend(password_tools::inspect(text, origin, name.clone()))
                }
                b"IDENTIFIED" | b"Identified" | b"identified" if text.at(name.end) == b' ' => {
                    findings.extend(command_line::inspect_sql(text, origin, name.end));
                }
                b"--password-stdin" | b"--with-token" => {
                    findings.extend(password_tools::inspect_piped(text, origin, name.start));
                }
                _ if text.at(name.end) == b'(' => {
                    findings.extend(calls::inspect(text, origin, name.clone(), near_run))
                }
                word if word.ends_with_folded("mnemonic")
                    && last_word(word).is_one_of("mnemonic") =>
                {
                    findings.extend(seed_phrase::inspect(text, origin, name.end));
                }
                _ => {}
            }
            named::inspect(text, origin, name, near_run, findings);
        }
        findings.extend(
            self.marks
                .into_iter()
                .filter_map(|mark| match text[mark..] {
                    [b'@', ..] => connection_string::inspect(text, origin, mark),
                    [b' ', b'-', b'A', b's', ..] => {
                        password_tools::inspect_plain_text(text, origin, mark)
                    }
                    [b' ', b'-', b'S', ..] if text[..mark].ends_with(b"sudo") => {
                        password_tools::inspect_piped(text, origin, mark)
                    }
                    [b' ', b'-', ..] => command_line::inspect_flag(text, origin, mark + 1),
                    _ => None,
                }),
        );
        findings.extend(secret_file::inspect(text, origin));
        let mut decoded = Decoded::default();
        if decode {
            escapes::decode(text, &self.escapes, &mut decoded);
            base64::decode_runs(text, &self.jumbled_runs, &mut decoded, findings);
        }
        decoded
    }
}
