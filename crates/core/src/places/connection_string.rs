//! Passwords before an `@`: in URLs, Go's MySQL addresses and Oracle's logins.

use crate::bytes::{Bytes, is_quote, is_word_byte};
use crate::named::is_password;
use crate::named::literal::Tie;
use crate::placeholder::is_placeholder;
use crate::randomness::{is_random, is_token_like};
use crate::tables::CONNECTION_STRING_PASSWORD;
use crate::{Confidence, Finding, Origin};

const MAX_USER_INFO: usize = 320;

/// `at` is the position of an `@`.
pub(crate) fn inspect(text: &[u8], origin: Origin, at: usize) -> Option<Finding> {
    let is_part = |byte: u8| byte.is_ascii_graphic() && !is_quote(byte) && !b"\\<>".contains(&byte);
    if !is_part(text.before(at))
        || !(is_word_byte(text.at(at + 1)) || b"/([".contains(&text.at(at + 1)))
    {
        return None;
    }
    let host_end = text.skip(at + 1, 255, |byte| {
        is_word_byte(byte) || b".-".contains(&byte)
    });
    // A password may itself hold an `@`; the last one comes before the host.
    if text.at(text.skip(host_end, 64, |byte| {
        is_part(byte) && !b"@/:?,;".contains(&byte)
    })) == b'@'
    {
        return None;
    }
    let word = text.skip_back(at, MAX_USER_INFO, is_part);
    let after = |mark: &str| {
        memchr::memmem::rfind(&text[word..at], mark.as_bytes())
            .map(|found| word + found + mark.len())
    };
    let (user, separator) = match &text[at + 1..host_end] {
        b"tcp" | b"unix" if text.at(host_end) == b'(' => (after("=").unwrap_or(word), b':'),
        _ if text[..word].ends_with(b"sqlplus ") => (word, b'/'),
        _ => after("://")
            .map(|user| (user, b':'))
            .or_else(|| after(":thin:").map(|user| (user, b'/')))?,
    };
    let user_end = text.skip(user, at - user, |byte| {
        byte != separator && !b"/?".contains(&byte)
    });
    let (name, host) = (&text[user..user_end], &text[at + 1..host_end]);
    let range = match text[user_end] {
        // A token in the user's place: https://TOKEN@host. Sentry's is public.
        b'@' if name.len() >= 20 && is_token_like(name) && !is_sentry(text, host, host_end) => {
            user..at
        }
        byte if byte == separator => user_end + 1..at,
        _ => return None,
    };
    let password = &text[range.clone()];
    let port_end = password.skip(0, 5, |byte| byte.is_ascii_digit());
    if port_end > 0 && matches!(password.at(port_end), b'/' | b'?') && !is_random(password) {
        return None;
    }
    if password.is_one_of("x-oauth-basic x") || password.is_empty() {
        let is_token = is_token_like(name) && !is_placeholder(name);
        return is_token.then(|| {
            Finding::builtin(
                CONNECTION_STRING_PASSWORD,
                Confidence::Certain,
                text,
                user..user_end,
            )
        });
    }
    // Beside a made-up host, only a generated password is taken for real.
    let is_example = host
        .split(|byte| *byte == b'.')
        .any(|label| label.is_one_of("example host hostname myhost server"));
    let origin = Origin {
        tolerates_passwords: origin.tolerates_passwords || is_example,
        ..origin
    };
    let is_remote = host.contains(&b'.') && !host.starts_with(b"127.") && !host.starts_with(b"0.");
    let is_plain_word =
        password.len() >= 8 && password.iter().all(u8::is_ascii_alphabetic) && password != name;
    let is_real = is_password(password, Tie::Firm, origin)
        || (is_remote
            && is_plain_word
            && !origin.tolerates_passwords
            && !password.holds_folded("pass")
            && !is_placeholder(password));
    is_real.then(|| Finding::builtin(CONNECTION_STRING_PASSWORD, Confidence::Certain, text, range))
}

/// A DSN ends in the project's number, wherever Sentry is hosted.
fn is_sentry(text: &[u8], host: &[u8], host_end: usize) -> bool {
    host.holds("sentry") || (text.at(host_end) == b'/' && text.at(host_end + 1).is_ascii_digit())
}
