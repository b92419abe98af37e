//! Runs the built-in detectors over the places that the prefilter points at, then over what is encoded.

use std::ops::Range;

use super::bytes::{Bytes, is_name_byte, last_word};
use super::decode::{Decoded, base64, escapes};
use super::formats::{self, Candidate};
use super::named::judge::public::is_by_design;
use super::named::leads::{
    Promise, REACH, could_be_heading, could_bind, identifier_at, identifiers_in,
};
use super::named::name::Kind;
use super::named::{Search, frame};
use super::places::{
    calls, command_line, connection_string, kubernetes, password_tools, private_key, secret_file,
    seed_phrase,
};
use super::randomness::is_jumbled;
use super::verdict::{Verdict, Verdicts};
use super::vocabulary::{List, phrase_at, stem_at};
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
    /// The commands and calls that take a password by position.
    pub(super) phrases: Vec<(Range<usize>, List)>,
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
                .sort_by_key(|(name, near_run)| (name.start, name.end, !near_run));
            plan.names
                .dedup_by(|(later, _), (earlier, _)| later == earlier);
        }
        plan
    }

    /// Asks about every name and phrase, with no prefilter.
    pub(super) fn with_every_name(text: &[u8]) -> Self {
        let names =
            identifiers_in(text, 0..text.len()).map(|name| (name.clone(), could_bind(text, &name)));
        let mut plan = Self {
            names: names.collect(),
            phrases: Vec::new(),
            ..Self::by_prefilter(text)
        };
        for position in 0..text.len() {
            plan.add_phrase(
                stem_at(text, position).and_then(|stem| phrase_at(text, position, stem)),
            );
        }
        plan.names.sort_by_key(|(name, _)| name.start);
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
                byte if byte.is_ascii() && !byte.is_ascii_alphabetic() => {
                    self.escapes
                        .extend(escapes::starts_at(text, position).then_some(position));
                }
                byte => {
                    let Some(stem) = stem_at(text, position) else {
                        continue;
                    };
                    self.add_phrase(phrase_at(text, position, stem));
                    if position >= named && byte.is_ascii() && self.is_promising(text, position) {
                        named = text.skip(position, usize::MAX, is_name_byte);
                        self.names
                            .extend(identifier_at(text, position).map(|name| (name, false)));
                    }
                }
            }
        }
    }

    pub(super) fn add_phrase(&mut self, phrase: Option<(Range<usize>, List)>) {
        match phrase {
            Some((label, List::PasswordLabel)) => self.names.push((label, false)),
            other => self.phrases.extend(other),
        }
    }

    fn is_promising(&self, text: &[u8], stem: usize) -> bool {
        match Promise::at(text, stem) {
            Promise::Nothing => false,
            Promise::Anything => true,
            Promise::Generated => self
                .next_run(stem)
                .is_some_and(|run| run < stem + VALUE_AFTER || could_be_heading(text, stem)),
        }
    }

    /// The start of the first generated-looking run that a name at `position` could be given.
    fn next_run(&self, position: usize) -> Option<usize> {
        let runs = &self.jumbled_runs;
        runs.get(runs.partition_point(|run| run.end + VALUE_BEFORE < position))
            .map(|run| run.start)
    }

    /// Adds this layer's verdicts, and returns the layer below if `decode` is set.
    pub(super) fn run(
        mut self,
        text: &[u8],
        origin: Origin,
        decode: bool,
        verdicts: &mut Verdicts,
    ) -> Decoded {
        formats::confirm(
            text,
            std::mem::take(&mut self.candidates),
            is_by_design,
            verdicts,
        );
        let (mut search, mut unanswered) = (Search::new(text, origin), Vec::new());
        for (name, near_run) in &self.names {
            inspect_place(text, origin, name.clone(), *near_run, verdicts);
            let is_near_run = || {
                self.next_run(name.start)
                    .is_some_and(|run| run < name.start + VALUE_AFTER)
            };
            let kind = search.inspect(name.clone(), *near_run, verdicts);
            if kind.is_some_and(|kind| kind < Kind::Generated || is_near_run()) && !origin.is_code {
                unanswered.push(name.clone());
            }
        }
        verdicts.extend(self.phrases.iter().filter_map(|(phrase, list)| match list {
            List::PasswordCommand => password_tools::inspect_operands(text, origin, phrase.clone()),
            List::PasswordIsSecondArgument => calls::inspect_argument(text, origin, phrase.end, 1),
            _ => calls::inspect_argument(text, origin, phrase.end, 2),
        }));
        verdicts.extend(
            self.marks
                .iter()
                .filter_map(|mark| inspect_mark(text, origin, *mark)),
        );
        secret_file::inspect(text, origin, verdicts);
        if !decode {
            return Decoded::default();
        }
        let mut layer = self.decode(text, &mut verdicts.findings);
        frame::unframe(text, &unanswered, &mut layer);
        layer
    }

    /// What is encoded in `text`. The private keys among that go to `findings`.
    pub(super) fn decode(&self, text: &[u8], findings: &mut Vec<Finding>) -> Decoded {
        let mut decoded = Decoded::default();
        escapes::decode(text, &self.escapes, &mut decoded);
        base64::decode_runs(text, &self.jumbled_runs, &mut decoded, |run, bytes| {
            if private_key::is_binary_key(bytes) {
                findings.push(private_key::finding(run.clone(), bytes));
            }
        });
        decoded
    }
}

/// Asks the detector, if there is one, that knows the place where `name` stands.
fn inspect_place(
    text: &[u8],
    origin: Origin,
    name: Range<usize>,
    near_run: bool,
    verdicts: &mut Verdicts,
) {
    let verdict = match &text[name.clone()] {
        [_] => private_key::inspect_field(text, name.start),
        b"Secret" => return kubernetes::inspect(text, origin, name.start, verdicts),
        [b'K', b'E', b'Y', ..] | b"key" | [b'P', b'u', b'T', ..] | b"Private-MAC" => {
            private_key::inspect_armour(text, name)
        }
        b"chpasswd" | b"htpasswd" => password_tools::inspect(text, origin, name),
        b"IDENTIFIED" | b"Identified" | b"identified" if text.at(name.end) == b' ' => {
            command_line::inspect_sql(text, origin, name.end)
        }
        b"--password-stdin" | b"--with-token" => {
            password_tools::inspect_piped(text, origin, name.start)
        }
        _ if text.at(name.end) == b'(' => calls::inspect(text, origin, name, near_run),
        word if word.ends_with_folded("mnemonic") && last_word(word).is_one_of("mnemonic") => {
            seed_phrase::inspect(text, origin, name.end)
        }
        _ => None,
    };
    verdicts.extend(verdict);
}

fn inspect_mark(text: &[u8], origin: Origin, mark: usize) -> Option<Verdict> {
    match text[mark..] {
        [b'@', ..] => connection_string::inspect(text, origin, mark),
        [b' ', b'-', b'A', b's', ..] => password_tools::inspect_plain_text(text, origin, mark),
        [b' ', b'-', b'S', ..] if text[..mark].ends_with(b"sudo") => {
            password_tools::inspect_piped(text, origin, mark)
        }
        [b' ', b'-', ..] => command_line::inspect_flag(text, origin, mark + 1),
        _ => None,
    }
}
