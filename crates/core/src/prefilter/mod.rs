//! One vectorised pass that finds the few places worth a closer look: long runs of token characters that
//! are not just words, the stems of the names of secrets that can be short, and escapes. It may point at too much,
//! never at too little.

mod block;

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use self::block::{BATCH, BLOCK, Masks};
use super::bytes::{Bytes, is_token_byte};
use super::grams::MIN_RUN;
use super::randomness::{LONG_NUMBER, LONG_WORD};

#[derive(Debug, Default, PartialEq)]
pub(super) struct Leads {
    /// Maximal runs of at least [`MIN_RUN`] token characters that [are irregular](super::randomness::is_irregular).
    pub(super) runs: Vec<Range<usize>>,
    /// What may be the start of a stem or an escape, each `@`, and each space before a dash.
    pub(super) spots: Vec<usize>,
}

pub(super) fn find(text: &[u8]) -> Leads {
    find_at(Level::new(), text)
}

fn find_at(level: Level, text: &[u8]) -> Leads {
    dispatch!(level, simd => find_with(simd, text))
}

// The passes are apart so that each stays in registers, and the second is vectorised too.
#[inline(always)]
fn find_with<S: Simd>(simd: S, text: &[u8]) -> Leads {
    let mut leads = Leads {
        runs: Vec::new(),
        spots: Vec::with_capacity(text.len() / BLOCK),
    };
    let (mut masks, mut is_irregular) = (Masks::default(), false);
    let (mut irregular, mut after_long_run) = ([0; BATCH], [0; BATCH]);
    // One block past the end, so that the last run is closed by padding.
    for first in (0..=text.len()).step_by(BATCH * BLOCK) {
        let blocks = masks.classify(simd, &text[first..]).min(BATCH);
        for block in 0..blocks {
            irregular[block] = irregular_bytes(&masks, block);
            after_long_run[block] = after_streak(pair(&masks.token, block), MIN_RUN as u32);
        }
        for block in 0..blocks {
            let (base, token, spots) = (
                first + block * BLOCK,
                masks.token[block + 1],
                masks.spots[block + 1],
            );
            // Adding any of a run's own bits to it carries a one to the place after it.
            let sum;
            (sum, is_irregular) = token.carrying_add(irregular[block], is_irregular);
            let ends = sum & !token & after_long_run[block];
            if ends | spots != 0 {
                for bit in set_bits(spots) {
                    leads.spots.push(base + bit);
                }
                for bit in set_bits(ends) {
                    leads.runs.push(
                        text.skip_back(base + bit - MIN_RUN, usize::MAX, is_token_byte)..base + bit,
                    );
                }
            }
        }
    }
    leads
}

/// The bytes at which [`is_irregular`](super::randomness::is_irregular) would stop.
#[inline(always)]
fn irregular_bytes(masks: &Masks, block: usize) -> u64 {
    let (lower, upper, digit) = (
        pair(&masks.lower, block),
        pair(&masks.upper, block),
        pair(&masks.digit, block),
    );
    let (after_lower, after_upper, after_digit) =
        (shifted(lower, 1), shifted(upper, 1), shifted(digit, 1));
    let is_odd = (after_digit & (lower.1 | upper.1))
        | (digit.1 & (after_lower | after_upper))
        | (upper.1 & after_upper & shifted(lower, 2))
        | (upper.1 & after_lower & shifted(upper, 2));
    let is_alike = (lower.1 & after_lower) | (upper.1 & after_upper) | (digit.1 & after_digit);
    let was_alike = (lower.0 & lower.0 << 1) | (upper.0 & upper.0 << 1) | (digit.0 & digit.0 << 1);
    let is_long_number =
        (1..LONG_NUMBER as u32).fold(digit.1, |digits, by| digits & shifted(digit, by));
    is_odd | is_long_number | (is_alike & after_streak((was_alike, is_alike), LONG_WORD as u32 - 2))
}

/// The mask of the block before, and this block's.
type Pair = (u64, u64);

#[inline(always)]
fn pair(masks: &[u64; BATCH + 1], block: usize) -> Pair {
    (masks[block], masks[block + 1])
}

/// The mask moved `by` places on, with the last bits of the block before it coming in.
#[inline(always)]
fn shifted((previous, mask): Pair, by: u32) -> u64 {
    mask << by | previous >> (u64::BITS - by)
}

/// The places that come straight after `length` ones in a row, which is 8 to 16.
#[inline(always)]
fn after_streak(masks: Pair, length: u32) -> u64 {
    streak_ends(shifted(masks, 1), length) | streak_ends(shifted(masks, 33), length) >> 32
}

#[inline(always)]
fn streak_ends(mask: u64, length: u32) -> u64 {
    let two = mask & mask << 1;
    let four = two & two << 2;
    let eight = four & four << 4;
    eight & eight << (length - 8)
}

#[inline(always)]
fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(bit)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::bytes::stretches;

    use crate::randomness::is_irregular;

    fn text() -> impl Strategy<Value = Vec<u8>> {
        let piece = prop_oneof![
            "[a-z]{0,14}_|[A-Z][a-z]{2,9}|[A-Z]{1,16}|[0-9]{1,16}|[-+./:=@_|~]{1,70}"
                .prop_map(String::into_bytes),
            "(?i)key|token|secret|cred|pass|pw|auth|login|identified|mnemonic|connect| -"
                .prop_map(String::into_bytes),
            any::<u8>().prop_map(|byte| vec![byte]),
        ];
        // Some texts cross from one batch into the next.
        let indent = prop_oneof![Just(0), BATCH * BLOCK - 200..BATCH * BLOCK];
        (indent, prop::collection::vec(piece, 0..40))
            .prop_map(|(indent, pieces)| [vec![b' '; indent], pieces.concat()].concat())
    }

    proptest! {
        #[test]
        fn runs_are_those_of_a_plain_loop(text in text()) {
            let is_lead = |run: &Range<usize>| run.len() >= MIN_RUN && is_irregular(&text[run.clone()]);
            let expected: Vec<_> = stretches(&text, 0..text.len(), is_token_byte).filter(is_lead).collect();
            prop_assert_eq!(find(&text).runs, expected);
        }

        #[test]
        fn a_processor_without_wide_vectors_finds_the_same(text in text()) {
            prop_assert_eq!(find_at(Level::baseline(), &text), find(&text));
        }
    }
}
