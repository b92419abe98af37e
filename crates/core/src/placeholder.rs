//! Values that stand where a secret would, and are none: placeholders, references, hashes, public keys
//! and the passwords that everybody knows.

use super::bytes::{Bytes, is_word_byte, words};
use super::randomness::{evidence, is_random};
use super::reason::Reason;
use super::vocabulary::List;

/// How a template opens and closes.
const TEMPLATES: [(&str, u8); 8] = [
    ("${", b'}'),
    ("{{", b'}'),
    ("$(", b')'),
    ("#{", b'}'),
    ("<%", b'>'),
    ("%(", b')'),
    ("{%", b'}'),
    ("%{", b'}'),
];
/// The first and last characters of a slot to fill in.
const SLOTS: [&[u8; 2]; 7] = [b"<>", b"{}", b"[]", b"%%", b"()", b"@@", b"__"];

/// Why `value` is no secret whatever it is called. The build script compiles this file too.
pub(super) fn excuse(value: &[u8]) -> Option<Reason> {
    if is_reference(value) {
        Some(Reason::Reference)
    } else if is_hash(value) {
        Some(Reason::Hash)
    } else if is_published(value) {
        Some(Reason::Published)
    } else if is_made_up(value) {
        Some(Reason::MadeUp)
    } else {
        (is_stock(value) || is_famous(value)).then_some(Reason::Stock)
    }
}

/// A much narrower test, for a value that the user put in their own `.env`: there, `Hidden-Valley-8812` and
/// `$GraniteOtter47` are passwords.
pub(super) fn is_stand_in(value: &[u8]) -> bool {
    let is_variable = value.strip_prefix(b"$").is_some_and(|name| {
        name.iter()
            .all(|byte| byte.is_ascii_uppercase() || *byte == b'_')
    });
    let is_template = [("${", "}"), ("$(", ")"), ("{{", "}}"), ("<", ">")]
        .iter()
        .any(|(open, close)| value.starts_with_folded(open) && value.holds(close));
    let is_request = || {
        !value.iter().any(u8::is_ascii_digit)
            && value.iter().any(|byte| b"-_ ".contains(byte))
            && words(value).any(|word| List::MadeUpWord.has(word))
    };
    value.is_empty()
        || is_variable
        || is_template
        || has_prefix(
            value,
            "op:// vault: ref+ encrypted: enc[ pk_live_ pk_test_".split(' '),
        )
        || is_filled_in(value)
        || (is_request() && !is_random(value))
        || is_stock(value)
}

/// The two passwords of the best-known comic about them.
fn is_famous(value: &[u8]) -> bool {
    value.starts_with_folded("tr0ub4dor")
        || ["correct", "horse", "battery"]
            .iter()
            .all(|word| value.holds_folded(word))
}

/// Filled in by hand to look like a secret: x-filled, elided, counting, repeating or saying so.
pub(super) fn is_made_up(value: &[u8]) -> bool {
    is_filled_in(value)
        || (words(without_reminder(value)).any(|word| List::MadeUpWord.has(word))
            && !is_random(value))
}

fn is_filled_in(value: &[u8]) -> bool {
    ["...", "\u{2026}", "****", "\u{2022}"]
        .iter()
        .any(|gap| value.holds(gap))
        || is_monotonous(value)
        || List::MadeUpFragment
            .entries()
            .any(|fragment| holds_as_typed(without_reminder(value), fragment))
        || value
            .split(|byte| b"_- .".contains(byte))
            .any(|piece| piece.is_one_of("your here"))
}

/// A password of someone's own that ends in "ChangeMe" is in use until it is changed.
fn without_reminder(value: &[u8]) -> &[u8] {
    const REMINDER: &str = "changeme";
    let end = value.skip_back(value.len(), 2, |byte| byte.is_ascii_punctuation());
    let own = &value[..end.saturating_sub(REMINDER.len())];
    let is_own = || own.iter().any(u8::is_ascii_digit) && words(own).count() > 1 && !is_stock(own);
    if value[..end].ends_with_folded(REMINDER) && is_own() {
        own
    } else {
        value
    }
}

/// Whether `word` occurs in lower case, in upper case or with a capital, as a person would type it.
fn holds_as_typed(value: &[u8], word: &str) -> bool {
    let initial = word.as_bytes()[0];
    memchr::memchr2_iter(initial, initial.to_ascii_uppercase(), value).any(|start| {
        let found = value
            .get(start..start + word.len())
            .filter(|found| found.eq_ignore_ascii_case(word.as_bytes()));
        found.is_some_and(|found| {
            !found[1..].iter().any(u8::is_ascii_uppercase)
                || !found.iter().any(u8::is_ascii_lowercase)
        })
    })
}

/// Nearly every character repeats or counts on from an earlier one: `0000`, `abc123abc123`, `1234567890abcdef`.
fn is_monotonous(value: &[u8]) -> bool {
    let body = value
        .splitn(2, |byte| *byte == b'_')
        .max_by_key(|piece| piece.len())
        .unwrap_or(value);
    let plain: Vec<u8> = body
        .iter()
        .filter(|byte| byte.is_ascii_alphanumeric())
        .map(u8::to_ascii_lowercase)
        .take(128)
        .collect();
    let follows = |[earlier, later]: &[u8; 2]| {
        later.abs_diff(*earlier) <= 1 || (*earlier, *later) == (b'9', b'0')
    };
    let counting = plain.array_windows().filter(|pair| follows(pair)).count();
    let has_period = |period: usize| {
        plain
            .iter()
            .zip(&plain[period..])
            .all(|(left, right)| left == right)
    };
    plain.len() >= 6
        && (counting * 10 >= (plain.len() - 1) * 7 || (1..=plain.len() / 3).any(has_period))
}

/// A variable, a template or a pointer into a secret store.
fn is_reference(value: &[u8]) -> bool {
    let [first, name @ ..] = value else {
        return true;
    };
    let is_slot = SLOTS
        .iter()
        .any(|[open, close]| first == open && value.last() == Some(close));
    let is_variable = b"$@:".contains(first)
        && name
            .iter()
            .all(|byte| is_word_byte(*byte) || b".:".contains(byte));
    // A generated password can hold a template's marks by chance, but seldom both, and not around a word.
    let interpolates = |(open, close): &(&str, u8)| {
        memchr::memmem::find(value, open.as_bytes()).is_some_and(|start| {
            let inside = value[start + 2..]
                .split(|byte| byte == close)
                .next()
                .unwrap_or_default();
            let is_closed = start + 2 + inside.len() < value.len();
            let is_name = inside
                .iter()
                .all(|byte| is_word_byte(*byte) || b" .:-".contains(byte));
            (is_closed && is_name) || evidence(inside) < -3.0 || (start == 0 && !is_random(value))
        })
    };
    ((is_slot || is_variable) && !is_random(name))
        || TEMPLATES.iter().any(interpolates)
        || value.holds("://")
        || has_prefix(value, List::ReferencePrefix.entries())
}

fn is_hash(value: &[u8]) -> bool {
    // MySQL's and Postgres's stored passwords.
    has_prefix(value, List::HashPrefix.entries())
        || is_hex_after(value, "*", 40)
        || is_hex_after(value, "md5", 32)
}

/// A public key, a public identifier or ciphertext.
fn is_published(value: &[u8]) -> bool {
    // The ciphertext of a SealedSecret starts with the length of its RSA block.
    let is_sealed = value.starts_with(b"Ag") && value.len() > 340;
    let is_an_id = is_hex_after(value, "0x", 40) || value.ends_with(b".apps.googleusercontent.com");
    is_sealed || is_an_id || has_prefix(value, List::PublicPrefix.entries())
}

fn is_hex_after(value: &[u8], prefix: &str, digits: usize) -> bool {
    value
        .strip_prefix(prefix.as_bytes())
        .is_some_and(|hex| hex.len() == digits && hex.iter().all(u8::is_ascii_hexdigit))
}

/// Made of stock words alone, give or take digits, symbols and their use as letters.
fn is_stock(value: &[u8]) -> bool {
    let as_letter = |byte: &u8| match byte {
        b'0' => b'o',
        b'1' | b'!' => b'i',
        b'3' => b'e',
        b'4' | b'@' => b'a',
        b'5' | b'$' => b's',
        b'7' => b't',
        other => other.to_ascii_lowercase(),
    };
    if value.len() > 48 || value.iter().filter(|byte| byte.is_ascii_digit()).count() > 10 {
        return false;
    }
    let letters: Vec<u8> = value.iter().map(as_letter).collect();
    // Which prefixes of the value are explained by stock words and non-letters.
    let mut explained = vec![false; value.len() + 1];
    explained[0] = true;
    for start in 0..value.len() {
        if explained[start] {
            explained[start + 1] |= !value[start].is_ascii_alphabetic() || value[start] == b'v';
            for word in List::Stock
                .entries()
                .filter(|word| letters[start..].starts_with(word.as_bytes()))
            {
                explained[start + word.len()] = true;
            }
        }
    }
    explained[value.len()]
}

fn has_prefix<'a>(value: &[u8], mut prefixes: impl Iterator<Item = &'a str>) -> bool {
    prefixes.any(|prefix| value.starts_with_folded(prefix))
}

#[cfg(test)]
mod tests {
    use crate::is_placeholder;
    use crate::tests::template::render;

    #[test]
    fn stand_ins_are_placeholders() {
        for value in [
            "PLACEHOLDER_S3_SECRET",
            "<your-api-key>",
            "${DB_PASSWORD}",
            "$DB_PASSWORD2",
            "%TOKEN%",
            "{{ vault_db_password }}",
            "op://Production/db/password",
            "your_api_key_here",
            "change-me-in-production",
            "P@ssw0rd123!",
            "SuperSecret2024",
            "1234567890abcdef1234567890abcdef",
            "00000000-0000-0000-0000-000000000000",
            "",
        ] {
            assert!(is_placeholder(value.as_bytes()), "{value}");
        }
    }

    #[test]
    fn generated_values_are_not() {
        for template in [
            "{alnum:16}",
            "{hex:32}",
            "{uuid}",
            "{b64:600}",
            "{url:40}",
            "Granite{}Otter{digit:2}!",
        ] {
            let missed = (0..1000)
                .filter(|seed| is_placeholder(render(template, *seed).as_bytes()))
                .count();
            assert!(missed <= 1, "{template}: {missed} of 1000");
        }
    }
}
