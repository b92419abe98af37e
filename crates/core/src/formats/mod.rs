//! Credentials that are known by their own shape.

pub(super) mod matcher;

use std::collections::BTreeMap;
use std::ops::Range;

use self::matcher::Matcher;
use super::bytes::{Bytes, is_token_byte};
use super::grams::{FILTER_BITS_LOG2, GRAM, filter_slot};
use super::placeholder::is_made_up;
use super::randomness::{is_irregular, reads_as_words};
use super::reason::Reason;
use super::structure;
use super::tables::{GRAM_FILTER, GRAM_SHAPES, GRAMS, RULES, SHAPES, STEPS, Shape};
use super::verdict::{Verdict, Verdicts};
use super::vocabulary::List;
use super::{Confidence, Finding};

/// The longest prefix that a masked value shows.
const MAX_PUBLIC_PREFIX: usize = 14;
/// How much of a URL or connection string can stand between a format's anchor and its generated part.
const MAX_ADDRESS: usize = 512;

/// A shape that may match from `start`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    pub(super) start: usize,
    pub(super) shape: u16,
}

/// Adds a candidate for each shape whose anchor lies in `run`, or in the address that leads up to it.
/// The text before `searched` has had its turn.
pub(super) fn candidates_in(
    text: &[u8],
    run: Range<usize>,
    searched: usize,
    candidates: &mut Vec<Candidate>,
) {
    let is_joined = |byte: u8| is_token_byte(byte) || b"?&;$!%".contains(&byte);
    let run = text.skip_back(run.start, MAX_ADDRESS.min(run.start - searched), is_joined)..run.end;
    for (offset, window) in text[run.clone()].array_windows::<GRAM>().enumerate() {
        let (word, bits) = filter_slot(*window, FILTER_BITS_LOG2);
        if GRAM_FILTER[word] & bits == bits {
            add_anchored(
                text,
                run.start + offset,
                u32::from_le_bytes(*window),
                candidates,
            );
        }
    }
}

#[cold]
fn add_anchored(text: &[u8], anchor: usize, gram: u32, candidates: &mut Vec<Candidate>) {
    let first = GRAMS.partition_point(|known| *known < gram);
    for index in (first..GRAMS.len()).take_while(|index| GRAMS[*index] == gram) {
        let shape = GRAM_SHAPES[index];
        let Shape {
            min_offset,
            max_offset,
            steps,
            ..
        } = SHAPES[usize::from(shape)];
        let Some(latest) = anchor.checked_sub(min_offset.into()) else {
            continue;
        };
        let first_step = &STEPS[steps.range().start];
        let starts = (anchor.saturating_sub(max_offset.into())..=latest).filter(|start| {
            starts_token(text, *start) && (first_step.min == 0 || first_step.accepts(text[*start]))
        });
        candidates.extend(starts.map(|start| Candidate { start, shape }));
    }
}

/// A token does not start in the middle of a word, but it may follow a terminal's colour code.
pub(super) fn starts_token(text: &[u8], position: usize) -> bool {
    let follows_colour = || {
        let parameters = text.skip_back(position - 1, 16, |byte| {
            byte.is_ascii_digit() || byte == b';'
        });
        text[..parameters].ends_with(b"\x1b[")
    };
    !text.before(position).is_ascii_alphanumeric()
        || (matches!(text.before(position), b'm' | b'K') && follows_colour())
}

pub(super) fn confirm(
    text: &[u8],
    mut candidates: Vec<Candidate>,
    is_public: IsPublic,
    verdicts: &mut Verdicts,
) {
    candidates.sort_unstable();
    candidates.dedup();
    let mut matcher = Matcher::new(text);
    let mut matched_up_to: BTreeMap<u16, usize> = BTreeMap::new();
    for Candidate {
        start,
        shape: index,
    } in candidates
    {
        let shape = &SHAPES[usize::from(index)];
        if matched_up_to.get(&index).is_none_or(|end| *end <= start)
            && let Some(edges) = matcher.at(shape, start)
        {
            matched_up_to.insert(index, edges[edges.len() - 1]);
            verdicts.add(judge(text, shape, edges, is_public));
        }
    }
}

/// Whether all of `value` has one of the rule's shapes.
pub(super) fn is_shaped_like(rule: u16, value: &[u8]) -> bool {
    let mut matcher = Matcher::new(value);
    SHAPES[RULES[usize::from(rule)].shapes.range()]
        .iter()
        .any(|shape| {
            matcher
                .at(shape, 0)
                .is_some_and(|edges| edges.last() == Some(&value.len()))
        })
}

/// Whether the setting around a key shows it to be public by design.
pub(super) type IsPublic = fn(&[u8], &Range<usize>) -> bool;

fn judge(text: &[u8], shape: &Shape, edges: &[usize], is_public: IsPublic) -> Verdict {
    let (steps, secret) = (&STEPS[shape.steps.range()], shape.secret.range());
    let range = edges[secret.start]..edges[secret.end];
    let value = &text[range.clone()];
    if !is_irregular(&text[edges[0]..edges[edges.len() - 1]]) {
        return Err(Reason::PlainWords.at(range));
    }
    let varying: Vec<u8> = (secret.clone())
        .filter(|step| !steps[*step].is_literal())
        .flat_map(|step| &text[edges[step]..edges[step + 1]])
        .copied()
        .collect();
    let checksum_holds = RULES[usize::from(shape.rule)]
        .checksum
        .is_some_and(|kind| structure::holds(kind, value));
    let is_elided = text.tail(range.end).starts_with(b"...")
        && steps[secret.end - 1].max as usize > value.len();
    if !checksum_holds {
        check_unproven(text, &range, &varying, is_elided, is_public)
            .map_err(|reason| reason.at(range.clone()))?;
    }
    let fixed_steps = steps[secret.clone()]
        .iter()
        .take_while(|step| step.is_literal())
        .count();
    // A prefix that many vendors share says no more than a name does.
    if RULES[usize::from(shape.rule)]
        .id
        .text()
        .starts_with("generic-")
    {
        return Ok(Finding::builtin(
            shape.rule,
            Confidence::Likely,
            text,
            range,
        ));
    }
    Ok(Finding {
        checksum_holds,
        public_prefix: (edges[secret.start + fixed_steps] - range.start).min(MAX_PUBLIC_PREFIX),
        specificity: 1 + steps.iter().filter(|step| step.is_literal()).count(),
        ..Finding::builtin(shape.rule, Confidence::Certain, text, range)
    })
}

/// The ways in which a match without a checksum is no secret. `varying` is its part that is not fixed.
fn check_unproven(
    text: &[u8],
    range: &Range<usize>,
    varying: &[u8],
    is_elided: bool,
    is_public: IsPublic,
) -> Result<(), Reason> {
    let value = &text[range.clone()];
    Reason::MadeUp.when(is_made_up(varying) || (is_elided && varying.len() < 32))?;
    Reason::PlainWords.when(reads_as_words(varying))?;
    Reason::HarmlessJwt.when(structure::is_harmless_jwt(value))?;
    // `favicon.ico-<hash>.png`: the prefix ends a longer name, and a suffix follows.
    let continues_a_name = b".-_".contains(&text.before(range.start))
        && text.before(range.start - 1).is_ascii_alphanumeric();
    let suffix = &text[range.end..text.skip(range.end, 8, |byte| {
        byte == b'.' || byte.is_ascii_alphanumeric()
    })];
    let has_suffix = suffix
        .strip_prefix(b".")
        .is_some_and(|suffix| List::FileSuffix.has(suffix));
    let is_an_asset =
        has_suffix && suffix[1..].is_one_of("png jpg jpeg gif webp svg ico css js woff woff2");
    // Builds put hashes into file names, but nothing does that to a note.
    let is_built = continues_a_name && has_suffix && suffix != b".md";
    Reason::PartOfAFileName.when(is_an_asset || is_built)?;
    Reason::PublicByDesign.when(value.starts_with(b"AIza") && is_public(text, range))
}
