//! Tells generated strings from ones that people wrote.
//!
//! Shannon entropy cannot: `OAuth2AccessTokenResponse` scores like a key. Here two models each price a
//! string in bits, one for identifiers and prose and one for dice, and the cheaper explanation wins.

/// Bits for a letter after another, as hexadecimal digits. `examples/letter_pairs.rs` makes the table.
static LETTER_PAIR_BITS: &[u8; 26 * ROW] = include_bytes!("../vocabulary/letter-pairs.txt");
/// A digit for each letter, and a line break.
const ROW: usize = 27;
const FIRST_LETTER_BITS: f32 = 4.5;
const DIGIT_BITS: f32 = 3.3;
/// Dice produce a string that words explain better by this many bits about once in 2^12 throws.
const CLEARLY_WORDS: f32 = -12.0;
const CLEARLY_RANDOM: f32 = 5.0;
const LONG_PIECE: usize = 16;
/// Few words have this many letters of one case in a row.
pub(super) const LONG_WORD: usize = 15;
/// Sizes, versions and years have fewer digits.
pub(super) const LONG_NUMBER: usize = 5;
/// A judgement needs no more of a value than this.
const SAMPLE: usize = 256;

pub(super) fn reads_as_words(value: &[u8]) -> bool {
    evidence(value) < CLEARLY_WORDS
}

/// Whether a person seems to have typed `value`. The shorter it is, the less evidence it can give.
pub(super) fn looks_typed(value: &[u8]) -> bool {
    /// A wallet's recovery phrase is words, but nobody chose them.
    const RECOVERY_PHRASE: usize = 12;
    let is_phrase = value.split(|byte| *byte == b' ').count() >= RECOVERY_PHRASE;
    let bound = (4.0 - 0.75 * value.len() as f32).max(CLEARLY_WORDS);
    evidence(value) < bound && !is_random(value) && !is_phrase
}

/// Whether `value` was generated, or has a long generated part. A name with a short random suffix, such
/// as a pod's, does not count.
pub(super) fn is_random(value: &[u8]) -> bool {
    let value = &value[..value.len().min(SAMPLE)];
    let is_clear = |piece: &[u8]| {
        piece.iter().any(u8::is_ascii_alphabetic) && evidence(piece) >= CLEARLY_RANDOM
    };
    if !value.iter().all(u8::is_ascii_graphic) {
        return false;
    }
    if !value.iter().any(|byte| is_separator(*byte)) {
        return is_clear(value);
    }
    value
        .split(|byte| is_separator(*byte))
        .any(|piece| piece.len() >= LONG_PIECE && is_clear(piece))
        || value.windows(36).any(is_uuid)
        || (evidence(value) >= 0.6 * value.len() as f32 && is_clear(value))
}

/// Both jumbled and random, which rules out a short abbreviation where a name is expected.
pub(super) fn is_token_like(text: &[u8]) -> bool {
    is_jumbled(text) && is_random(text)
}

pub(super) fn is_uuid(value: &[u8]) -> bool {
    let fits = |(index, byte): (usize, &u8)| {
        if [8, 13, 18, 23].contains(&index) {
            *byte == b'-'
        } else {
            byte.is_ascii_hexdigit()
        }
    };
    value.len() == 36 && value.iter().enumerate().all(fits)
}

/// A much cheaper test that nearly every generated token passes, as does any text that contains one.
pub(super) fn is_jumbled(run: &[u8]) -> bool {
    oddities(run).nth(3).is_some()
}

/// Whether `run` is anything but short words and numbers with symbols or capitals between them. Nearly all
/// long names in source code are just that, and hardly any generated token is.
pub(super) fn is_irregular(run: &[u8]) -> bool {
    let kind = |byte: &u8| KINDS[usize::from(*byte)];
    let is_long = |alike: &[u8]| match kind(&alike[0]) {
        LOWER | UPPER => alike.len() >= LONG_WORD,
        DIGIT => alike.len() >= LONG_NUMBER,
        _ => false,
    };
    oddities(run).next().is_some()
        || run
            .chunk_by(|left, right| kind(left) == kind(right))
            .any(is_long)
}

fn oddities(run: &[u8]) -> impl Iterator<Item = &u8> {
    // The kinds of the last three characters, two bits each.
    let mut recent = 0;
    run.iter().filter(move |byte| {
        recent = (recent << 2 | KINDS[usize::from(**byte)]) & 63;
        ODD_TRIPLES >> recent & 1 == 1
    })
}

const LOWER: u8 = 1;
const UPPER: u8 = 2;
const DIGIT: u8 = 3;

static KINDS: [u8; 256] = {
    let (mut kinds, mut byte) = ([0; 256], 0);
    while byte < 128 {
        kinds[byte as usize] = match byte {
            b'a'..=b'z' => LOWER,
            b'A'..=b'Z' => UPPER,
            b'0'..=b'9' => DIGIT,
            _ => 0,
        };
        byte += 1;
    }
    kinds
};

/// One bit for each three kinds in a row that words seldom have: a digit against a letter, `aBC`, `AbC`.
const ODD_TRIPLES: u64 = {
    let (mut odd, mut triple) = (0, 0);
    while triple < 64u8 {
        let is_odd = matches!(
            (triple >> 4, triple >> 2 & 3, triple & 3),
            (_, DIGIT, LOWER | UPPER)
                | (_, LOWER | UPPER, DIGIT)
                | (LOWER, UPPER, UPPER)
                | (UPPER, LOWER, UPPER)
        );
        odd |= (is_odd as u64) << triple;
        triple += 1;
    }
    odd
};

/// By how many bits dice explain `value` better than words do.
pub(super) fn evidence(value: &[u8]) -> f32 {
    let value = &value[..value.len().min(SAMPLE)];
    let bits_by_dice = log2(alphabet_size(value).max(1.0));
    let (mut bits, mut previous, mut word_length) = (0.0, b' ', 0);
    for &byte in value {
        let (bits_as_words, continues_word) = step(previous, byte, word_length);
        // Numbers are as much at home in tokens as in names.
        if !(previous.is_ascii_digit() && byte.is_ascii_digit()) {
            bits += bits_as_words - bits_by_dice;
        }
        word_length = if continues_word {
            word_length + 1
        } else {
            usize::from(byte.is_ascii_alphabetic())
        };
        previous = byte;
    }
    bits
}

/// The price of `byte` after `previous`, and whether it continues a word that has `word_length` letters.
fn step(previous: u8, byte: u8, word_length: usize) -> (f32, bool) {
    let pair = || {
        let index = |letter: u8| usize::from(letter.to_ascii_lowercase() - b'a');
        char::from(LETTER_PAIR_BITS[index(previous) * ROW + index(byte)])
            .to_digit(16)
            .unwrap_or(12) as f32
    };
    let is_first = word_length == 1;
    match (previous, byte) {
        (b'a'..=b'z', b'a'..=b'z') => (pair() + 0.3, true),
        (b'A'..=b'Z', b'a'..=b'z') => (pair() + if is_first { 0.6 } else { 3.0 }, true),
        (b'A'..=b'Z', b'A'..=b'Z') => (pair() + if is_first { 1.6 } else { 0.4 }, true),
        (b'a'..=b'z', b'A'..=b'Z') => (
            FIRST_LETTER_BITS + if word_length < 3 { 5.0 } else { 2.5 },
            false,
        ),
        (b'0'..=b'9', b'a'..=b'z' | b'A'..=b'Z') => (FIRST_LETTER_BITS + 3.5, false),
        (_, b'a'..=b'z' | b'A'..=b'Z') => (FIRST_LETTER_BITS + 0.5, false),

        (b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9') => (DIGIT_BITS + 4.7, false),
        (_, b'0'..=b'9') => (DIGIT_BITS + 2.5, false),
        _ if is_separator(byte) => (3.5, false),
        _ => (8.0, false),
    }
}

/// The smallest of the usual alphabets that `value` could have been drawn from.
fn alphabet_size(value: &[u8]) -> f32 {
    let size_if =
        |size: f32, test: fn(&u8) -> bool| if value.iter().any(test) { size } else { 0.0 };
    let letters = if value
        .iter()
        .all(|byte| byte.is_ascii_hexdigit() || *byte == b'-')
    {
        6.0
    } else {
        26.0
    };
    size_if(letters, u8::is_ascii_lowercase)
        + size_if(letters, u8::is_ascii_uppercase)
        + size_if(10.0, u8::is_ascii_digit)
        + size_if(2.0, |byte| !byte.is_ascii_alphanumeric())
        + size_if(16.0, |byte| {
            !byte.is_ascii_alphanumeric() && !is_separator(*byte) && !b"+=".contains(byte)
        })
}

/// To within 0.01. The real one is in libm, and loading that takes longer than a hook's whole scan.
fn log2(number: f32) -> f32 {
    let whole = (number as u32).ilog2();
    let fraction = number / (1 << whole) as f32 - 1.0;
    whole as f32 + fraction + 0.3466 * fraction * (1.0 - fraction)
}

fn is_separator(byte: u8) -> bool {
    matches!(byte, b'_' | b'-' | b'.' | b'/' | b':' | b' ')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::template::render;

    #[test]
    fn the_logarithm_is_close_enough() {
        assert!(
            (1..=128u8)
                .map(f32::from)
                .all(|size| (log2(size) - size.log2()).abs() < 0.01)
        );
    }

    #[test]
    fn identifiers_are_not_random() {
        for name in [
            "OAuth2AccessTokenResponse",
            "Base64EncodedString",
            "AWS4-HMAC-SHA256",
            "ECDHE-RSA-AES128-GCM-SHA256",
            "/run/secrets/harbor_2024_ed25519",
            "x86_64-unknown-linux-gnu",
            "postgres-credentials-7f9k2m4xq8",
        ] {
            assert!(!is_random(name.as_bytes()), "{name}");
        }
    }

    #[test]
    fn long_names_are_regular_and_generated_values_are_not() {
        for name in [
            "self.past_key_values_length",
            "AbstractSingletonProxyFactory",
            "https://example.com/2024/docs",
            "MAX_RETRY_COUNT=3",
        ] {
            assert!(!is_irregular(name.as_bytes()), "{name}");
        }
        for template in [
            "{alnum:24}",
            "{hex:16}",
            "{lower:16}",
            "{b32:16}",
            "{digit:16}",
            "{url:32}",
            "{uuid}",
        ] {
            let missed = (0..10_000)
                .filter(|seed| !is_irregular(render(template, *seed).as_bytes()))
                .count();
            assert!(missed <= 1, "{template}: {missed} of 10,000");
        }
    }

    #[test]
    fn nearly_every_generated_value_is_random() {
        for template in [
            "{alnum:16}",
            "{hex:20}",
            "{lowdig:20}",
            "{lower:20}",
            "{updig:20}",
            "{b64:24}",
            "{url:32}",
        ] {
            let missed = (0..1000)
                .filter(|seed| !is_random(render(template, *seed).as_bytes()))
                .count();
            assert!(missed <= 20, "{template}: {missed} of 1000");
        }
    }
}
