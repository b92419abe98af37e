//! Writes the word lists, their hash table and the prefilter's stems as Rust source.

use std::collections::BTreeMap;

use super::files::{Stems, Tables};
use super::list::{SLOTS, first_slot, tail};
use super::stem::{ASCII_FILTERS, Filter, STEM};
use crate::emit::array;

pub(super) fn source(tables: &Tables, stems: &Stems) -> Result<String, String> {
    let last_bytes = |stem: &String| stem.as_bytes()[stem.len().saturating_sub(STEM)..].to_vec();
    let ascii: Vec<Vec<u8>> = stems.ascii.iter().map(last_bytes).collect();
    let other: Vec<Vec<u8>> = stems.other.iter().map(last_bytes).collect();
    let stems = [ascii.clone(), other.clone()].concat();

    let (mut text, mut entries, mut lists) = (String::new(), Vec::new(), Vec::new());
    let mut phrases = vec![Vec::new(); stems.len()];
    let mut tails = Vec::new();
    let mut words: BTreeMap<&str, (String, u64)> = BTreeMap::new();
    for (list, table) in tables {
        let first = entries.len();
        for entry in table.all() {
            if entry != entry.to_ascii_lowercase() {
                return Err(format!("{list:?}: {entry:?} must be in lower case"));
            }
            let (span, on_lists) = words.entry(entry).or_insert_with(|| {
                text += entry;
                (
                    format!("Span({}, {})", text.len() - entry.len(), text.len()),
                    0,
                )
            });
            *on_lists |= 1 << *list as u32;
            entries.push(span.clone());
            tails.push(tail(entry.as_bytes()));
            if table.anchored {
                let (stem, offset) =
                    stem_in(entry, &stems).ok_or(format!("{list:?}: {entry:?} holds no stem"))?;
                if table.phrases.iter().any(|phrase| phrase == entry) {
                    phrases[stem].push(format!(
                        "Phrase {{ text: {span}, list: List::{list:?}, offset: {offset} }}"
                    ));
                }
            }
        }
        lists.push(format!("Span({first}, {})", entries.len()));
    }

    let mut slots = vec![u16::MAX; SLOTS];
    for (index, word) in words.keys().enumerate() {
        let mut order = (first_slot(word.as_bytes())..)
            .take(SLOTS)
            .map(|slot| slot % SLOTS);
        let free = order
            .find(|slot| slots[*slot] == u16::MAX)
            .ok_or("too many words")?;
        slots[free] = index as u16;
    }
    let words: Vec<String> = words
        .values()
        .map(|(span, lists)| format!("({span}, {lists})"))
        .collect();
    let mut end = 0;
    let phrases_of_stems = Vec::from_iter(phrases.iter().map(|of_stem| {
        end += of_stem.len();
        format!("Span({}, {end})", end - of_stem.len())
    }));
    let filters = [filters(&ascii, ASCII_FILTERS), filters(&other, 1)].concat();
    Ok([
        format!("static TEXT: &str = {text:?};\n"),
        format!(
            "pub(crate) const FILTERS: [stem::Filter; {}] = {filters:?};\n",
            filters.len()
        ),
        array("ENTRIES", "Span", &entries),
        array("TAILS", "u16", &tails),
        array("LISTS", "Span", &lists),
        array("WORDS", "(Span, u64)", &words),
        array("WORD_SLOTS", "u16", &slots),
        array("PHRASES", "Phrase", &phrases.concat()),
        array("PHRASES_OF_STEMS", "Span", &phrases_of_stems),
        array(
            "STEMS",
            "Stem",
            &Vec::from_iter(stems.iter().map(|stem| stem_source(stem))),
        ),
    ]
    .concat()
    .replace("pub(crate) static", "static"))
}

/// The first stem that `entry` holds, and where.
fn stem_in(entry: &str, stems: &[Vec<u8>]) -> Option<(usize, usize)> {
    stems
        .iter()
        .enumerate()
        .find_map(|(index, stem)| Some((index, memchr::memmem::find(entry.as_bytes(), stem)?)))
}

fn stem_source(stem: &[u8]) -> String {
    let mut bytes = [0; STEM];
    bytes[..stem.len()].copy_from_slice(stem);
    let mask = u32::MAX >> (8 * (STEM - stem.len()));
    format!(
        "Stem {{ bytes: {}, mask: {mask} }}",
        u32::from_le_bytes(bytes)
    )
}

/// Stems that share a bit match in any mix of their bytes, so it is the last, rarest ones that share.
fn filters(stems: &[Vec<u8>], count: usize) -> Vec<Filter> {
    let low_bits = |stem: &[u8]| Vec::from_iter(stem.iter().map(|byte| byte % 16));
    let mut distinct: Vec<Vec<u8>> = stems.iter().map(|stem| low_bits(stem)).collect();
    distinct.dedup();
    let mut filters = vec![[[0; 16]; STEM]; count];
    for (index, stem) in distinct.iter().enumerate() {
        let bit = index.min((2 * 8 * count - 1).saturating_sub(index));
        for (place, allowed) in filters[bit / 8].iter_mut().enumerate() {
            for (value, stems) in (0..).zip(allowed) {
                *stems |= u8::from(stem.get(place).is_none_or(|bits| *bits == value)) << (bit % 8);
            }
        }
    }
    filters
}
