//! Finds many long literals at once without building an automaton, by sampling every eighth position.

use std::sync::OnceLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;

use crate::grams::{GRAM, filter_slot};

const STRIDE: usize = 8;
/// Any stretch of this length covers a whole sample.
pub(super) const MIN_NEEDLE: usize = STRIDE + GRAM - 1;
const FILTER_BITS_LOG2: u32 = 16;

pub(super) struct Needle {
    pub(super) bytes: Vec<u8>,
    /// Which value this is a form of.
    pub(super) owner: usize,
}

#[derive(Default)]
pub(super) struct Needles {
    needles: Vec<Needle>,
    filter: Vec<u64>,
    /// Sorted. Most texts pass the filter nowhere, so it is built on the first that does.
    places: OnceLock<Vec<Place>>,
}

/// A gram, the needle that has it, and where.
type Place = (u32, usize, usize);

impl Needles {
    /// Base64 spells a value in one of three ways, by where it starts. The characters that it shares with
    /// its neighbours are left out.
    pub(super) fn add_base64(&mut self, value: &[u8], owner: usize) {
        for shift in 0..3 {
            let encoded = BASE64_STANDARD_NO_PAD.encode([&[0; 2][..shift], value].concat());
            let core = &encoded[(shift * 4).div_ceil(3)..(shift + value.len()) * 4 / 3];
            if core.contains(['+', '/']) {
                self.add_exact(core.replace('+', "-").replace('/', "_").into_bytes(), owner);
            }
            self.add_exact(core.into(), owner);
        }
    }

    /// Adds `value` as it is, percent-encoded, and with its letters beyond ASCII escaped.
    pub(super) fn add(&mut self, value: &[u8], owner: usize) {
        self.add_exact(value.to_vec(), owner);
        if !value.is_ascii() {
            self.add_escaped(&String::from_utf8_lossy(value), owner);
        }
        // The scanner decodes escaped ASCII by itself; that leaves other bytes, and "+" for a space.
        if value.iter().any(|byte| !byte.is_ascii_graphic()) {
            for space in ["+", "%20"] {
                let escape = |byte: &u8| match byte {
                    b' ' => space.to_owned(),
                    _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(byte) => {
                        char::from(*byte).into()
                    }
                    _ => format!("%{byte:02X}"),
                };
                self.add_exact(
                    value.iter().map(escape).collect::<String>().into_bytes(),
                    owner,
                );
            }
        }
    }

    /// As JSON writers spell them, in either case, and as Python prints bytes.
    fn add_escaped(&mut self, value: &str, owner: usize) {
        let spellings: [fn(&str) -> String; 3] = [
            |letter| {
                letter
                    .encode_utf16()
                    .map(|unit| format!("\\u{unit:04x}"))
                    .collect()
            },
            |letter| {
                letter
                    .encode_utf16()
                    .map(|unit| format!("\\u{unit:04X}"))
                    .collect()
            },
            |letter| letter.as_bytes().escape_ascii().to_string(),
        ];
        for escape in spellings {
            let spell = |letter: char| match letter.is_ascii() {
                true => letter.to_string(),
                false => escape(letter.encode_utf8(&mut [0; 4])),
            };
            self.add_exact(
                value.chars().map(spell).collect::<String>().into_bytes(),
                owner,
            );
        }
    }

    fn add_exact(&mut self, bytes: Vec<u8>, owner: usize) {
        let Some(head) = bytes.get(..MIN_NEEDLE) else {
            return;
        };
        self.filter.resize((1 << FILTER_BITS_LOG2) / 64, 0);
        for (word, bits) in head.array_windows().map(slot) {
            self.filter[word] |= bits;
        }
        self.needles.push(Needle { bytes, owner });
    }

    /// Each occurrence, with where it starts.
    pub(super) fn find<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = (usize, &'a Needle)> {
        let searched = if self.needles.is_empty() { &[] } else { text };
        let (strides, rest) = searched.as_chunks::<STRIDE>();
        let grams = strides
            .iter()
            .filter_map(|stride| stride.first_chunk())
            .chain(rest.first_chunk());
        let mut samples = Vec::new();
        grams.enumerate().for_each(|(index, gram)| {
            let (word, bits) = slot(gram);
            if self.filter[word] & bits == bits {
                samples.push((index * STRIDE, gram));
            }
        });
        samples.into_iter().flat_map(move |(position, gram)| {
            self.places_of(u32::from_le_bytes(*gram))
                .filter_map(move |(_, needle, offset)| {
                    let (start, needle) = (position.checked_sub(*offset)?, &self.needles[*needle]);
                    text[start..]
                        .starts_with(&needle.bytes)
                        .then_some((start, needle))
                })
        })
    }

    fn places_of(&self, gram: u32) -> impl Iterator<Item = &Place> {
        let places = self.places.get_or_init(|| {
            let mut places = Vec::new();
            for (index, needle) in self.needles.iter().enumerate() {
                let grams = needle.bytes[..MIN_NEEDLE].array_windows().enumerate();
                places
                    .extend(grams.map(|(offset, gram)| (u32::from_le_bytes(*gram), index, offset)));
            }
            places.sort_unstable();
            places
        });
        places[places.partition_point(|place| place.0 < gram)..]
            .iter()
            .take_while(move |place| place.0 == gram)
    }
}

fn slot(gram: &[u8; GRAM]) -> (usize, u64) {
    filter_slot(*gram, FILTER_BITS_LOG2)
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_value_is_found_wherever_it_stands(before in ".{0,20}", value in ".{12,30}", after in ".{0,5}") {
            let mut needles = Needles::default();
            needles.add(value.as_bytes(), 0);
            needles.add_base64(value.as_bytes(), 0);
            let plain = format!("{before}{value}{after}");
            prop_assert!(needles.find(plain.as_bytes()).any(|(start, _)| start == before.len()));
            for encoded in [BASE64_STANDARD.encode(&plain), BASE64_URL_SAFE.encode(&plain)] {
                prop_assert!(needles.find(encoded.as_bytes()).next().is_some());
            }
        }
    }
}
