//! Which settings of an env file are plainly harmless.
//!
//! The scanner asks whether a value is likely to be a secret. This asks the opposite, and any doubt is a no.

use crate::bytes::Bytes;
use crate::is_secret_name;
use crate::placeholder::is_stand_in;
use crate::randomness::{is_random, looks_typed};

const FLAGS: &str = "true false yes no on off none null enabled disabled 0 1";
/// Too short for the scanner's own test of a placeholder.
const REMINDERS: &str = "x xx xxx xxxx xxxxx todo tbd fixme";
/// Frameworks build these variables into the page that every visitor gets.
const PUBLIC_PREFIXES: &str =
    "NEXT_PUBLIC_ NUXT_PUBLIC_ EXPO_PUBLIC_ PUBLIC_ VITE_ REACT_APP_ VUE_APP_ GATSBY_ NG_APP_";
/// With one of these in its name, a public prefix is more likely a mistake.
const NEVER_PUBLIC: &str = "secret password passwd pass pwd private admin service master";
/// Too weak for the scanner as the last word of a name, but enough for doubt.
const DOUBTFUL_ENDINGS: &str = "pw pwd pass passcode pin otp totp salt seed mnemonic phrase code license licence \
    cookie session login creds auth signature cvv";
const LOCAL_HOSTS: &str = "localhost 127.0.0.1 0.0.0.0 host.docker.internal";
const PLAIN_SYMBOLS: &str = " -_./:,@+*~'\"()[]<>|\\";
const MAX_NUMBER_DIGITS: usize = 12;
/// `sha256` and `postgres16` are names. Longer mixtures of letters and digits may be anything.
const MAX_MIXED_LENGTH: usize = 10;
/// `HS256` and `512Mi` look random, and are too short to be a key.
const MAX_ABBREVIATION: usize = 5;
/// A run of letters this long must read as words.
const LONG_RUN: usize = 16;
/// More words than this may be a recovery phrase.
const MAX_WORDS: usize = 11;

pub(super) fn is_harmless(name: &str, value: &str) -> bool {
    let value = without_references(value);
    if is_placeholder(&value) || is_listed(&value, FLAGS) || is_listed(&value, REMINDERS) {
        return true;
    }
    if !logins_are_placeholders(&value) {
        return false;
    }
    if is_public(name) {
        return true;
    }
    let is_place = value.contains("://")
        || ["/", "./", "../", "~/"]
            .iter()
            .any(|start| value.starts_with(start));
    (is_place || !may_name_secret(name)) && is_plain(&value)
}

/// Whether a comment is only prose, and no note of an old password.
pub(super) fn is_harmless_prose(text: &str) -> bool {
    let words: Vec<&str> = text.split_whitespace().collect();
    let labels_secret = match words[..] {
        [.., label, "is" | "was" | "=", value] => {
            may_name_secret(label)
                && !is_listed(
                    value.trim_end_matches('.'),
                    "required optional empty unset set",
                )
                && !is_placeholder(value)
        }
        [.., label, value] => label
            .strip_suffix(':')
            .is_some_and(|name| may_name_secret(name) && !is_harmless(name, value)),
        _ => false,
    };
    let is_plain_word = |word: &&str| {
        let word = word.trim_matches(|c: char| !c.is_alphanumeric());
        let (address, _anchor) = word.split_once('#').unwrap_or((word, ""));
        has_plain_runs(word) && is_harmless("", &address.replace(['`', '|', '’'], " "))
    };
    !labels_secret && words.iter().all(is_plain_word)
}

/// `value` with nothing for each `${NAME}`, and the default for each `${NAME:-default}`.
fn without_references(value: &str) -> String {
    let mut parts = value.split("${");
    let mut rest = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (inside, after) = part.split_once('}').unwrap_or(("", part));
        let default = inside.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        rest += default.trim_start_matches([':', '-', '=']);
        rest += after;
    }
    rest
}

/// `changeme` and `<your-oauth2-key>` are. `admin123` is somebody's password, however poor.
fn is_placeholder(value: &str) -> bool {
    let digits = value.matches(|c: char| c.is_ascii_digit());
    let has_few_digits = match value.contains(['-', '_']) {
        true => digits.filter(|digit| *digit != "0").count() <= 2,
        false => digits.count() == 0,
    };
    // A stand-in within a longer text says nothing of the rest.
    let is_one_value = !value.contains(['\n', '=', '@', ';']);
    let is_generated = || {
        runs(value).any(|run| {
            let is_filler = run.bytes().all(|byte| byte == run.as_bytes()[0]);
            run.len() >= LONG_RUN && !is_filler && is_random(run.as_bytes())
        })
    };
    has_few_digits && is_one_value && is_stand_in(value.as_bytes()) && !is_generated()
}

/// Whether each `user:password@host` has no password, a slot for one, or a stock one for this machine.
fn logins_are_placeholders(value: &str) -> bool {
    value.split("://").all(|address| {
        let Some((login, place)) = address.rsplit_once('@') else {
            return true;
        };
        let host = place.split([':', '/']).next().unwrap_or_default();
        let is_local = !host.contains('.') || is_listed(host, LOCAL_HOSTS);
        login.split_once(':').is_none_or(|(_, password)| {
            let is_slot = password == "password"
                || !password.starts_with(|first: char| first.is_ascii_lowercase());
            is_placeholder(password) && (is_local || is_slot)
        })
    })
}

fn is_public(name: &str) -> bool {
    let has_prefix = PUBLIC_PREFIXES
        .split(' ')
        .any(|prefix| name.starts_with(prefix));
    (has_prefix || name.contains("PUBLISHABLE"))
        && !name.split('_').any(|word| is_listed(word, NEVER_PUBLIC))
}

fn may_name_secret(name: &str) -> bool {
    let last = name
        .trim_end_matches(|c: char| !c.is_ascii_alphabetic())
        .rsplit(['_', '-', '.'])
        .next()
        .unwrap_or_default();
    let counts_tokens =
        last.eq_ignore_ascii_case("tokens") && name.to_ascii_lowercase().contains("max");
    let is_region = name
        .to_ascii_lowercase()
        .split('_')
        .any(|word| is_listed(word, "country language currency locale"));
    !counts_tokens && (is_secret_name(name) || (is_listed(last, DOUBTFUL_ENDINGS) && !is_region))
}

/// Words, numbers, paths and addresses. The fields of a query or a connection string are judged by their own names.
fn is_plain(value: &str) -> bool {
    value.split_whitespace().count() <= MAX_WORDS
        && value
            .split(['?', '&', ';'])
            .all(|field| match field.split_once('=') {
                Some((name, inner)) => {
                    let last = name.rsplit([' ', ',']).next().unwrap_or(name);
                    let is_key = last.eq_ignore_ascii_case("key") && !is_placeholder(inner);
                    // A value that is itself a list of fields is not followed further.
                    !is_key
                        && !inner.contains('=')
                        && is_plain_text(name)
                        && is_harmless(last, inner)
                }
                None => is_plain_text(field),
            })
}

fn is_plain_text(text: &str) -> bool {
    let is_colour = text.strip_prefix('#').is_some_and(|hex| {
        matches!(hex.len(), 3 | 6) && hex.bytes().all(|byte| byte.is_ascii_hexdigit())
    });
    let has_plain_symbols = text
        .chars()
        .all(|c| c.is_alphanumeric() || PLAIN_SYMBOLS.contains(c));
    is_colour
        || (has_plain_symbols
            && has_plain_runs(text)
            && !text.split([' ', ',']).any(is_password_shaped))
}

/// `Hidden-Valley-8812`, or `admin:walnut`.
fn is_password_shaped(word: &str) -> bool {
    let count = |class: fn(&u8) -> bool| word.bytes().filter(class).count();
    let is_mixed = count(u8::is_ascii_uppercase) > 0
        && count(u8::is_ascii_lowercase) > 2
        && count(u8::is_ascii_digit) > 1;
    let is_login = word
        .split_once(':')
        .is_some_and(|(_, after)| after.starts_with(char::is_alphabetic));
    (is_mixed || is_login) && !word.contains('/')
}

fn has_plain_runs(text: &str) -> bool {
    let is_plain_run = |run: &str| {
        let bytes = run.as_bytes();
        let stretches = bytes
            .chunk_by(|left, right| left.is_ascii_digit() == right.is_ascii_digit())
            .count();
        match stretches {
            _ if bytes.len() <= 3 => true,
            1 if bytes[0].is_ascii_digit() => bytes.len() <= MAX_NUMBER_DIGITS,
            1 if bytes.len() >= LONG_RUN => looks_typed(bytes),
            1 => is_word(bytes),
            2 if bytes.len() <= MAX_ABBREVIATION => true,
            2 => {
                bytes.len() <= MAX_MIXED_LENGTH
                    && is_word(run.trim_matches(char::is_numeric).as_bytes())
            }
            _ => is_listed(run, "utf8mb4 i18n l10n a11y"),
        }
    };
    runs(text).all(is_plain_run)
        && !text
            .split(['/', ' ', ','])
            .any(|piece| piece.len() >= LONG_RUN && is_random(piece.as_bytes()))
}

/// A short name such as `sqlx` or `mailgun` is in no dictionary, and may pass for random.
fn is_word(letters: &[u8]) -> bool {
    let vowels = letters
        .iter()
        .filter(|letter| b"aeiou".contains(letter))
        .count();
    let can_be_spoken = letters.len() <= MAX_MIXED_LENGTH && vowels * 3 >= letters.len();
    let is_short_name = letters.iter().all(u8::is_ascii_lowercase)
        && (letters.len() < MAX_ABBREVIATION || can_be_spoken);
    is_short_name || !is_random(letters)
}

fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|run| !run.is_empty())
}

fn is_listed(word: &str, list: &str) -> bool {
    word.to_ascii_lowercase().as_bytes().is_one_of(list)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::template::render;

    fn misjudged(settings: &str, expected: bool) -> Vec<String> {
        let lines = (1..=20).flat_map(|seed| {
            settings
                .split(" | ")
                .map(move |line| render(line.trim(), seed))
        });
        let is_wrong = |line: &String| {
            let verdict = match line.strip_prefix("# ") {
                Some(comment) => is_harmless_prose(comment),
                None => line
                    .split_once('=')
                    .is_some_and(|(name, value)| is_harmless(name, value)),
            };
            verdict != expected
        };
        let mut wrong: Vec<String> = lines.filter(is_wrong).collect();
        wrong.sort();
        wrong.dedup();
        wrong
    }

    #[test]
    fn settings_and_placeholders_are_harmless() {
        let settings = "A= | PORT=3000 | DEBUG=True | NODE_ENV=development | TZ=Europe/Berlin | AWS_REGION=eu-west-1 \
            | JWT_EXPIRES_IN=7d | JWT_ALGORITHM=HS256 | MAX_TOKENS=4096 | TOKEN_TTL=3600 | MODEL=gpt-4o-mini | RATE=0.25 \
            | API_KEY=<YOUR_API_KEY> | API_KEY=your-api-key-here | DB_PASSWORD=changeme | API_KEY=PLACEHOLDER_AWS_S3_KEY \
            | API_KEY=sk-xxxxxxxxxxxxxxxx | SECRET=$OTHER_SECRET | REQUIRE_AUTH=false | APP_NAME=Corner Shop | COUNTRY_CODE=DE \
            | URL=https://api-staging.example.org/v2/items?page=1&sort=name | REDIS_URL=redis://cache:6379/0 \
            | DATABASE_URL=postgres://localhost:5432/shop_dev?sslmode=disable | DATABASE_URL=file:./dev.db \
            | DATABASE_URL=postgres://postgres:postgres@localhost/shop | ORIGINS=http://localhost:3000,http://127.0.0.1:5173 \
            | MAIL_FROM=Shop <hello@example.org> | GOOGLE_APPLICATION_CREDENTIALS=./keys/account.json | CRON=*/5 * * * * \
            | NEXT_PUBLIC_MAPS_KEY={alnum:32} | COLOUR=#ff00aa | LANG=en_US.UTF-8 | MEMORY=512Mi | DB_USER=shop \
            | DJANGO_SETTINGS_MODULE=mysite.settings.local | COMPOSE_PROJECT_NAME=myapp | LOG_LEVEL=info | DB_HOST=db \
            | SMTP_HOST=smtp.mailgun.org | RUST_LOG=info,sqlx=warn | BROKERS=kafka1:9092,kafka2:9092 | API_KEY=xxx | API_KEY=TODO \
            | URL=postgres://user:password@db.example.org/shop | FEATURES=cart|search \
            | # Get a key at https://example.org/docs/keys#new (see `README.md`), and don't commit it! | # --- Database ---";
        assert_eq!(misjudged(settings, true), [""; 0]);
        assert!(is_harmless(
            "DATABASE_URL",
            "postgres://${DB_USER}:${DB_PASSWORD}@db.example.org/shop"
        ));
    }

    #[test]
    fn any_doubt_is_a_no() {
        let settings = "DB_PASSWORD=sunflower | DB_PASSWORD=admin123 | ADMIN_PIN=4821 | DB_PW=otter | PASSWORD=481516 \
            | THING={hex:32} | THING={alnum:20} | THING={uuid} | THING=Hidden-Valley-8812 | THING=w!nter#sky | SALT=pepperpot \
            | ADMIN=root:walnut | URL=https://example.org/hook/{alnum:24} | URL=https://example.org/?key=walnut \
            | URL=https://example.org/?a=1&token=walnut | URL=mysql://app:walnut@localhost/shop | DSN=app:walnut@tcp(db)/shop \
            | URL=postgres://admin:admin@db.example.org/shop | DB=Server=db;Password=walnut | DSN=https://{hex:32}@example.org/1 \
            | NEXT_PUBLIC_CLIENT_SECRET={alnum:32} | VITE_DB=mysql://app:walnut@db/shop | DB=host=db password=walnut \
            | WORDS=one apple river stone cloud tiger maple north glass piano lemon brick \
            | # old: {alnum:24} | # the password is walnut | # admin password: walnut | # was Hidden-Valley-8812";
        assert_eq!(misjudged(settings, false), [""; 0]);
        assert!(!is_harmless("PASSWORD", "${PASSWORD:-walnut}"));
    }
}
