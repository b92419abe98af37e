//! Sorts 64 bytes at a time into bit masks, with the widest vectors that the processor has.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x16, u8x64};

use crate::vocabulary::FILTERS;
use crate::vocabulary::stem::{ASCII_FILTERS, Filter, STEM};

pub(super) const BLOCK: usize = 64;
pub(super) const BATCH: usize = 32;
/// A stem that starts in one block may end in the next.
const WITH_LOOKAHEAD: usize = BLOCK + STEM - 1;

/// The token characters besides letters and the range from `-` to `:`.
const SCATTERED_SYMBOLS: [u8; 16] = byte_set(b"@+|=~_");
const ESCAPE_STARTS: [u8; 16] = byte_set(b"\0%&\x1b\\");

/// A table in which each member stands at the index of its low four bits, and no other byte does.
const fn byte_set(members: &[u8]) -> [u8; 16] {
    let (mut table, mut index) = ([0xff; 16], 0);
    table[15] = 0;
    while index < members.len() {
        table[members[index] as usize % 16] = members[index];
        index += 1;
    }
    table
}

/// One bit for each byte of a batch of blocks. Index 0 holds the last block of the batch before.
pub(super) struct Masks {
    pub(super) lower: [u64; BATCH + 1],
    pub(super) upper: [u64; BATCH + 1],
    pub(super) digit: [u64; BATCH + 1],
    pub(super) token: [u64; BATCH + 1],
    /// What may be the start of a stem or an escape, each `@`, and each space before a dash.
    pub(super) spots: [u64; BATCH + 1],
}

impl Default for Masks {
    fn default() -> Self {
        let none = [0; BATCH + 1];
        Self {
            lower: none,
            upper: none,
            digit: none,
            token: none,
            spots: none,
        }
    }
}

// Every function here must be inlined into the caller that the processor's features were chosen for.
impl Masks {
    /// Takes the next batch from the start of `text`, which line breaks follow, and says how many blocks it has.
    #[inline(always)]
    pub(super) fn classify<S: Simd>(&mut self, simd: S, text: &[u8]) -> usize {
        for masks in [
            &mut self.lower,
            &mut self.upper,
            &mut self.digit,
            &mut self.token,
        ] {
            masks[0] = masks[BATCH];
        }
        let blocks = (text.len() / BLOCK + 1).min(BATCH);
        for index in 0..blocks {
            let rest = &text[index * BLOCK..];
            let mut padded;
            let block = match rest.first_chunk() {
                Some(block) => block,
                None => {
                    padded = [b'\n'; WITH_LOOKAHEAD];
                    padded[..rest.len()].copy_from_slice(rest);
                    &padded
                }
            };
            self.set(simd, index + 1, block);
        }
        blocks
    }

    #[inline(always)]
    fn set<S: Simd>(&mut self, simd: S, index: usize, block: &[u8; WITH_LOOKAHEAD]) {
        let (bytes, next) = (load(simd, block, 0), load(simd, block, 1));
        let (lower, upper) = (within(bytes, b'a', b'z'), within(bytes, b'A', b'Z'));
        let letter = lower | upper;
        let token =
            letter | within(bytes, b'-', b':') | look_up(SCATTERED_SYMBOLS, bytes).simd_eq(bytes);
        let window = [bytes, next, load(simd, block, 2), load(simd, block, 3)];
        let ascii_stems =
            stems(FILTERS[0], window) | stems(FILTERS[1], window) | stems(FILTERS[2], window);
        let other_stems = stems(FILTERS[ASCII_FILTERS], window);
        let spots = (letter & !ascii_stems.simd_eq(0))
            | (within(bytes, 0x80, 0xff) & !other_stems.simd_eq(0))
            | look_up(ESCAPE_STARTS, bytes).simd_eq(bytes)
            | bytes.simd_eq(b'@')
            | (bytes.simd_eq(b' ') & next.simd_eq(b'-'));
        self.lower[index] = lower.to_bitmask();
        self.upper[index] = upper.to_bitmask();
        self.digit[index] = within(bytes, b'0', b'9').to_bitmask();
        self.token[index] = token.to_bitmask();
        self.spots[index] = spots.to_bitmask();
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, block: &[u8; WITH_LOOKAHEAD], ahead: usize) -> u8x64<S> {
    u8x64::from_slice(simd, &block[ahead..ahead + BLOCK])
}

/// For each byte, the stems of `filter` that may start there. Only low four bits are compared, so case does not count.
#[inline(always)]
fn stems<S: Simd>(filter: Filter, window: [u8x64<S>; STEM]) -> u8x64<S> {
    look_up(filter[0], window[0])
        & look_up(filter[1], window[1])
        & look_up(filter[2], window[2])
        & look_up(filter[3], window[3])
}

#[inline(always)]
fn within<S: Simd>(bytes: u8x64<S>, first: u8, last: u8) -> mask8x64<S> {
    (bytes - first).simd_le(last - first)
}

/// The entry of `table` for each byte's low four bits.
#[inline(always)]
fn look_up<S: Simd>(table: [u8; 16], bytes: u8x64<S>) -> u8x64<S> {
    u8x64::block_splat(u8x16::load_array(bytes.simd, table)).swizzle_dyn_within_blocks(bytes & 15)
}
