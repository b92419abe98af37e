//! Picks the four characters of a shape by which the prefilter will find it.

use crate::grams::{GRAM, MIN_RUN, TOKEN_SYMBOLS};
use crate::pattern::Step;

const MAX_GRAMS: usize = 4096;
/// From common to rare in source code. Anything else is rarer still.
const COMMON_BYTES: &[u8] = b"etrinsao.lcdp_um/fh-gby";

pub(crate) struct Anchor {
    /// Every spelling of the four characters.
    pub(crate) grams: Vec<[u8; GRAM]>,
    /// How far the anchor can be from the start of a match.
    pub(crate) min_offset: usize,
    pub(crate) max_offset: usize,
}

pub(crate) fn choose(steps: &[Step]) -> Result<Anchor, String> {
    // One cell for each character that every match has, holding the index of its step.
    let cells: Vec<usize> = steps
        .iter()
        .enumerate()
        .flat_map(|(index, step)| vec![index; step.min])
        .collect();
    let slack = |window: &[usize]| {
        steps[..=window[0]]
            .iter()
            .map(|step| step.max - step.min)
            .sum::<usize>()
    };
    let spellings = |window: &[usize]| -> usize {
        window
            .iter()
            .map(|index| steps[*index].class.count_ones() as usize)
            .product()
    };
    let commonness = |window: &[usize]| -> usize {
        let rank = |index: &usize| {
            COMMON_BYTES
                .iter()
                .rev()
                .rposition(|byte| steps[*index].class >> byte & 1 == 1)
        };
        window.iter().filter_map(rank).sum()
    };
    let (offset, window) = cells
        .windows(GRAM)
        .enumerate()
        .filter(|(_, window)| {
            is_usable(steps, window[0], window[GRAM - 1]) && spellings(window) <= MAX_GRAMS
        })
        .min_by_key(|(_, window)| spellings(window) * 100 + slack(window) * 10 + commonness(window))
        .ok_or(format!(
            "needs a few literal characters inside {MIN_RUN} or more token characters"
        ))?;

    let mut grams = vec![[0; GRAM]];
    for (position, index) in window.iter().enumerate() {
        let with = |mut gram: [u8; GRAM], byte| {
            gram[position] = byte;
            gram
        };
        grams = grams
            .iter()
            .flat_map(|gram| members(steps[*index].class).map(|byte| with(*gram, byte)))
            .collect();
    }
    Ok(Anchor {
        grams,
        min_offset: offset,
        max_offset: offset + slack(window),
    })
}

/// Whether the steps `first..=last` always give adjacent characters, inside a run that the prefilter sees.
fn is_usable(steps: &[Step], first: usize, last: usize) -> bool {
    let is_token_byte = |byte: u8| byte.is_ascii_alphanumeric() || TOKEN_SYMBOLS.contains(&byte);
    let is_token = |step: &&Step| members(step.class).all(is_token_byte);
    let before = steps[..first].iter().rev().take_while(is_token);
    let run: usize = before
        .chain(steps[first..].iter().take_while(is_token))
        .map(|step| step.min)
        .sum();
    let is_rigid = (first + 1..last).all(|index| steps[index].min == steps[index].max);
    is_rigid && steps[first..=last].iter().all(|step| is_token(&step)) && run >= MIN_RUN
}

fn members(class: u128) -> impl Iterator<Item = u8> {
    (0..128).filter(move |byte| class >> byte & 1 == 1)
}
