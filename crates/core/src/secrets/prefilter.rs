//! One vectorised pass that finds the few places worth a closer look: long runs of token characters,
//! and the keywords of secrets that can be short. It may point at too much, never at too little.

use std::ops::Range;

use wide::u8x16;

use super::formats::grams::MIN_RUN;

const LANES: usize = 16;
const BLOCK: usize = 64;
/// A keyword that starts in one block may end in the next.
const LOOKAHEAD: usize = 3;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Leads {
    /// Maximal runs of at least [`MIN_RUN`] token characters.
    pub(super) runs: Vec<Range<usize>>,
    /// Positions inside a keyword, of an `@`, or of the space before a flag.
    pub(super) keywords: Vec<usize>,
}

pub(super) fn find(text: &[u8]) -> Leads {
    let mut leads = Leads::default();
    // Where the run that reaches the current block began. Equal to the block's start if there is none.
    let mut run_start = 0;
    // One block past the end, so that the last run is closed by padding.
    for base in (0..=text.len()).step_by(BLOCK) {
        let (tokens, keywords) = match text[base..].first_chunk() {
            Some(block) => classify(block),
            None => {
                let mut padded = [b'\n'; BLOCK + LOOKAHEAD];
                padded[..text.len() - base].copy_from_slice(&text[base..]);
                classify(&padded)
            }
        };
        leads.keywords.extend(set_bits(keywords).map(|bit| base + bit));
        if tokens == u64::MAX {
            continue;
        }
        let (head, tail) = (tokens.trailing_ones() as usize, tokens.leading_ones() as usize);
        if base + head - run_start >= MIN_RUN {
            leads.runs.push(run_start..base + head);
        }
        let inner = tokens & (u64::MAX << head) & (u64::MAX >> tail);
        for bit in set_bits(long_run_starts(inner)) {
            leads.runs.push(base + bit..base + bit + (inner >> bit).trailing_ones() as usize);
        }
        run_start = base + BLOCK - tail;
    }
    leads
}

fn long_run_starts(mask: u64) -> u64 {
    const { assert!(MIN_RUN == 16) };
    let sixteen_ahead = [1, 2, 4, 8].iter().fold(mask, |ones, shift| ones & ones >> shift);
    sixteen_ahead & !(mask << 1)
}

fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(bit)
    })
}

/// One bit per byte: is it a token character, and does a keyword start there?
#[inline]
fn classify(block: &[u8; BLOCK + LOOKAHEAD]) -> (u64, u64) {
    let (mut tokens, mut keywords) = (0, 0);
    for offset in (0..BLOCK).step_by(LANES) {
        let load = |ahead: usize| {
            u8x16::from_array(block[offset + ahead..].first_chunk().copied().unwrap_or_default())
        };
        let bytes = load(0);
        let folded = [bytes, load(1), load(2), load(3)].map(|bytes| bytes | u8x16::splat(0x20));
        tokens |= u64::from(token_lanes(bytes, folded[0]).to_bitmask()) << offset;
        keywords |= u64::from((keyword_lanes(folded) | equal(bytes, b'@')).to_bitmask()) << offset;
    }
    (tokens, keywords)
}

#[inline(always)]
fn token_lanes(bytes: u8x16, folded: u8x16) -> u8x16 {
    let within = |bytes: u8x16, first: u8, last: u8| {
        let distance = bytes - u8x16::splat(first);
        distance.min(u8x16::splat(last - first)).simd_eq(distance)
    };
    within(folded, b'a', b'z')
        | within(bytes, b'-', b':')
        | equal(bytes, b'_')
        | equal(bytes, b'+')
        | equal(bytes, b'=')
        | equal(bytes, b'@')
        | equal(bytes, b'|')
        | equal(bytes, b'~')
}

/// The rarest few letters of: key, token, secret, pass, pw, auth, credential, login, "identified by";
/// and the start of a flag.
#[inline(always)]
fn keyword_lanes([first, second, third, fourth]: [u8x16; 4]) -> u8x16 {
    let two = |word: &[u8]| equal(first, word[0]) & equal(second, word[1]);
    let three = |word: &[u8]| two(word) & equal(third, word[2]);
    let four = |word: &[u8]| three(word) & equal(fourth, word[3]);
    three(b"key")
        | three(b"tok")
        | three(b"ecr")
        | three(b"pas")
        | two(b"pw")
        | three(b"uth")
        | four(b"cred")
        | three(b"ogi")
        | four(b"ied ")
        | (two(b" -") & !equal(third, b' '))
}

#[inline(always)]
fn equal(bytes: u8x16, byte: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(byte))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::secrets::bytes::stretches;
    use crate::secrets::formats::grams::is_token_byte;

    proptest! {
        #[test]
        fn runs_are_those_of_a_plain_loop(pieces in prop::collection::vec((0..90usize, any::<u8>()), 0..12)) {
            let text: Vec<u8> =
                pieces.iter().flat_map(|(length, byte)| [vec![b'a'; *length], vec![*byte]].concat()).collect();
            let expected: Vec<_> =
                stretches(&text, 0..text.len(), is_token_byte).filter(|run| run.len() >= MIN_RUN).collect();
            prop_assert_eq!(find(&text).runs, expected);
        }
    }
}
