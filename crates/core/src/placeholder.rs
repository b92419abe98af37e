//! Values that stand where a secret would, and are none: placeholders, references, hashes, public keys
//! and the passwords that everybody knows.

use super::bytes::{Bytes, is_word_byte, words};
use super::formats::structure::is_harmless_jwt;
use super::randomness::is_random;

/// Long enough that a generated value never spells one by chance.
const TELLING_FRAGMENTS: &str = "example placeholder changeme change_me change-me redacted replace xxxxx dummy \
                                 sample notreal yourkey yourapi yourtoken yoursecret deadbeef";
/// These count only as whole words of a value that is not random.
const TELLING_WORDS: &str = "your here todo fixme tbd insert enter paste fake mock dummy change xxx xxxx \
                             invalid wrong omitted hidden masked removed generate generated";
/// The words that default and documentation passwords are made of, and terms that look like passwords.
const STOCK_WORDS: &str = "password passwd passphrase pass pwd pw word secret sekret token key api admin administrator \
    root user guest default test testing demo dev development local my the a an is this not so some new old top super \
    very really strong secure insecure long random complex simple temp temporary db database app service foo bar baz \
    abc abcd abcdef qwerty asdf letmein welcome hunter hello world change me it postgres postgresql mysql mariadb mongo \
    mongodb redis rabbitmq rabbit minio elastic oracle tiger sa sql server neo grafana keycloak docker vagrant ubuntu \
    raspberry android keyboard cat sha md base utf argon aes rsa oauth bcrypt \
    scrypt pbkdf scram hmac hashed encoded encrypted varchar nvarchar char string id open sesame client jwt session \
    access auth priv private master none null true false required optional empty value";
const REFERENCE_PREFIXES: &str = "arn: vault: ref+ env: file: secret: secrets: sm: ssm: keychain: projects/ \
    enc[ enc( encrypted: {cipher} aqicah u2fsdgvkx1 @microsoft.keyvault process.env os.environ var. local. data. secrets. env.";
const HASH_PREFIXES: &str = "$1$ $2 $5$ $6$ $7$ $y$ $p$ $h$ $s$ $apr1$ $argon $pbkdf $scrypt $bcrypt $ansible_vault \
    argon2$ bcrypt$ bcrypt_ pbkdf2 scrypt$ scrypt: scram-sha md5$ md5: sha1$ sha1: sha1- sha256: sha256- sha256$ \
    sha256= sha256/ sha384- sha512: sha512- {sha {ssha {bcrypt} {crypt} {md5} h1:";
const PUBLIC_PREFIXES: &str = "pk_live_ pk_test_ pk_prod_ pk.ey pk-lf- pub_ pub- pubkey- public_ public- \
    sb_publishable_ phc_ age1 npub1 xpub ssh- ecdsa-sha2 aaaab3nza aaaac3nza aaaae2vj miibijan miicijan migfma0 \
    mfkwewyh mcowbqyd rzp_live_ rzp_test_ tok_ price_ cus_ data:";

/// Whether `value` is no secret whatever it is called.
pub fn is_placeholder(value: &[u8]) -> bool {
    is_reference(value)
        || is_published(value)
        || is_made_up(value)
        || is_stock(value)
        || is_famous(value)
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
            && words(value).any(|word| word.is_one_of(TELLING_WORDS))
    };
    value.is_empty()
        || is_variable
        || is_template
        || has_prefix(value, "op:// vault: ref+ encrypted: enc[ pk_live_ pk_test_")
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
        || (words(value).any(|word| word.is_one_of(TELLING_WORDS)) && !is_random(value))
}

fn is_filled_in(value: &[u8]) -> bool {
    ["...", "\u{2026}", "****", "\u{2022}"]
        .iter()
        .any(|gap| value.holds(gap))
        || is_monotonous(value)
        || TELLING_FRAGMENTS
            .split_ascii_whitespace()
            .any(|fragment| holds_as_typed(value, fragment))
        || value
            .split(|byte| b"_- .".contains(byte))
            .any(|piece| piece.is_one_of("your here"))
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
pub(super) fn is_reference(value: &[u8]) -> bool {
    let wrapped_in =
        |open: u8, close: u8| value.first() == Some(&open) && value.last() == Some(&close);
    let is_variable = || {
        let name = &value[1..];
        matches!(value[0], b'$' | b'@' | b':')
            && name
                .iter()
                .all(|byte| is_word_byte(*byte) || b".:".contains(byte))
            && !is_random(name)
    };
    // A generated password can hold any of these marks by chance, but not around a word.
    let interpolates = |opener: &&str| {
        memchr::memmem::find(value, opener.as_bytes())
            .is_some_and(|start| start == 0 || !is_random(&value[start..]))
    };
    value.is_empty()
        || [
            (b'<', b'>'),
            (b'{', b'}'),
            (b'[', b']'),
            (b'%', b'%'),
            (b'(', b')'),
            (b'@', b'@'),
            (b'_', b'_'),
        ]
        .iter()
        .any(|(open, close)| wrapped_in(*open, *close) && !is_random(&value[1..]))
        || is_variable()
        || ["${", "{{", "$(", "#{", "<%", "%(", "{%", "%{"]
            .iter()
            .any(interpolates)
        || value.holds("://")
        || has_prefix(value, REFERENCE_PREFIXES)
}

/// A hash, a public key or a public identifier.
fn is_published(value: &[u8]) -> bool {
    let is_hex_after = |prefix: &str, digits: usize| {
        value
            .strip_prefix(prefix.as_bytes())
            .is_some_and(|hex| hex.len() == digits && hex.iter().all(u8::is_ascii_hexdigit))
    };
    has_prefix(value, HASH_PREFIXES)
        || has_prefix(value, PUBLIC_PREFIXES)
        // The ciphertext of a SealedSecret starts with the length of its RSA block.
|| (value.starts_with(b"Ag") && value.len() > 340)
|| value.ends_with(b".apps.googleusercontent.com")
        || is_hex_after("0x", 40)
        || is_hex_after("*", 40)
        || is_hex_after("md5", 32)
        || is_harmless_jwt(value)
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
            for word in STOCK_WORDS
                .split_ascii_whitespace()
                .filter(|word| letters[start..].starts_with(word.as_bytes()))
            {
                explained[start + word.len()] = true;
            }
        }
    }
    explained[value.len()]
}

fn has_prefix(value: &[u8], prefixes: &str) -> bool {
    prefixes
        .split_ascii_whitespace()
        .any(|prefix| value.starts_with_folded(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;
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
