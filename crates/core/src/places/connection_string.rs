//! Passwords beside an `@`: in URLs, drivers' addresses and Oracle's logins, and after an email address.

use std::ops::Range;

use crate::bytes::{Bytes, is_quote, is_word_byte, words};
use crate::named::judge::value::{check, excuse};
use crate::named::judge_password;
use crate::named::name::Kind;
use crate::named::read::literal::{Tie, emphasised};
use crate::randomness::{is_random, is_token_like};
use crate::reason::Reason;
use crate::tables::{CONNECTION_STRING_PASSWORD, GENERIC_PASSWORD};
use crate::verdict::Verdict;
use crate::{Confidence, Finding, Origin};

const MAX_USER_INFO: usize = 320;
const ORACLE_WORDS: &str = "oracle oracledb sqlplus sqlldr expdp impdp rman ora orcl";
const MADE_UP_HOSTS: &str = "example host hostname myhost server";
/// The endings of the hosts that tests make up.
const PRIVATE_ENDINGS: &str = "test local internal localhost invalid lan";

/// `at` is the position of an `@`.
pub(crate) fn inspect(text: &[u8], origin: Origin, at: usize) -> Option<Verdict> {
    let is_part = |byte: u8| byte.is_ascii_graphic() && !is_quote(byte) && byte != b'\\';
    let starts_host = is_word_byte(text.at(at + 1)) || b"/([".contains(&text.at(at + 1));
    if !is_part(text.before(at)) || !starts_host {
        return None;
    }
    let host = at + 1..text.skip(at + 1, 255, |byte| {
        is_word_byte(byte) || b".-".contains(&byte)
    });
    // A password may itself hold an `@`; the last one comes before the host.
    if text.at(text.skip(host.end, 64, |byte| {
        is_part(byte) && !b"@/:?,;<>".contains(&byte)
    })) == b'@'
    {
        return None;
    }
    let Some((user, separator)) =
        login_start(text, text.skip_back(at, MAX_USER_INFO, is_part)..at, &host)
    else {
        return after_email(text, origin, &host);
    };
    let user = user..text.skip(user, at - user, |byte| {
        byte != separator && !b"/?<>".contains(&byte)
    });
    let has_password = text[user.end] == separator;
    // In `{user:8}` the colon belongs to a template.
    let is_in_template = text[user.clone()].contains(&b'{') && !text[user.clone()].contains(&b'}');
    if is_in_template || (!has_password && user.end < at) {
        return None;
    }
    let (name, password) = (&text[user.clone()], (user.end + 1).min(at)..at);
    if password.is_empty() || text[password.clone()].is_one_of("x-oauth-basic x") {
        // A token in the user's place. Sentry's is public.
        let is_token =
            is_token_like(name) && (has_password || (name.len() >= 20 && !is_sentry(text, &host)));
        return is_token.then(|| verdict(text, user, excuse(name).map_or(Ok(()), Err)));
    }
    let written = &text[password.clone()];
    let port_end = written.skip(0, 5, |byte| byte.is_ascii_digit());
    let is_port = port_end > 0
        && matches!(written.at(port_end), b'/' | b'?' | b'<' | b'>')
        && !is_random(written);
    (!is_port && !written.holds("</")).then(|| {
        verdict(
            text,
            password,
            check_password(written, name, &text[host], origin),
        )
    })
}

/// Where the user starts in the `word` before an `@`, and what stands between it and the password.
fn login_start(text: &[u8], word: Range<usize>, host: &Range<usize>) -> Option<(usize, u8)> {
    let after = |mark: &str| {
        memchr::memmem::rfind(&text[word.clone()], mark.as_bytes())
            .map(|found| word.start + found + mark.len())
    };
    if matches!(&text[host.clone()], b"tcp" | b"unix") && text.at(host.end) == b'(' {
        return Some((after("=").unwrap_or(word.start), b':'));
    }
    if !text[word.clone()].iter().any(|byte| b":/".contains(byte)) {
        return None;
    }
    let by_scheme = after("://")
        .map(|user| (user, b':'))
        .or_else(|| after(":thin:").map(|user| (user, b'/')));
    by_scheme.or_else(|| {
        let user = after("=").unwrap_or(word.start);
        let user_end = text.skip(user, word.end - user, is_word_byte);
        let has_port = text.at(host.end) == b':' && text.at(host.end + 1).is_ascii_digit();
        let is_oracle = || {
            text.tail(host.end).starts_with(b":1521")
                || words(&text[text.line_around(user).start..user])
                    .chain(words(&text[host.clone()]))
                    .any(|word| word.is_one_of(ORACLE_WORDS))
        };
        let is_login = match text[user_end] {
            b'/' => !text[user_end + 1..word.end].contains(&b'/') && is_oracle(),
            b':' => {
                has_port
                    && !text[host.clone()].starts_with(b"sha")
                    && is_token_like(&text[user_end + 1..word.end])
            }
            _ => false,
        };
        (is_login && user_end > user).then_some((user, text[user_end]))
    })
}

fn check_password(password: &[u8], user: &[u8], host: &[u8], origin: Origin) -> Result<(), Reason> {
    let labels = || host.split(|byte| *byte == b'.');
    let is_remote = host.contains(&b'.') && !host.starts_with(b"127.") && !host.starts_with(b"0.");
    let is_made_up = labels().any(|label| label.is_one_of(MADE_UP_HOSTS));
    let is_public = is_remote
        && labels().next_back().is_some_and(|last| {
            last.at(0).is_ascii_alphabetic() && !last.is_one_of(PRIVATE_ENDINGS)
        });
    // A test that logs in to a host on the internet with a password of its own has a real one.
    let is_live = is_public
        && password.len() >= 10
        && password.iter().any(u8::is_ascii_uppercase)
        && password.iter().any(u8::is_ascii_digit);
    let tolerates_passwords = is_made_up || (origin.tolerates_passwords && !is_live);
    let is_plain_word = password.len() >= 8 && password.iter().all(u8::is_ascii_alphabetic);
    let is_own_word = is_plain_word && password != user && !password.holds_folded("pass");
    if is_remote && is_own_word && !tolerates_passwords {
        return excuse(password).map_or(Ok(()), Err);
    }
    check(
        Kind::Password,
        password,
        Tie::Firm,
        Origin {
            tolerates_passwords,
            ..origin
        },
    )
}

fn verdict(text: &[u8], range: Range<usize>, checked: Result<(), Reason>) -> Verdict {
    checked.map_err(|reason| reason.at(range.clone()))?;
    Ok(Finding::builtin(
        CONNECTION_STRING_PASSWORD,
        Confidence::Certain,
        text,
        range,
    ))
}

/// A DSN ends in the project's number, wherever Sentry is hosted.
fn is_sentry(text: &[u8], host: &Range<usize>) -> bool {
    text[host.clone()].holds("sentry") || matches!(text.tail(host.end), [b'/', b'0'..=b'9', ..])
}

/// `ann@shop.net / PASSWORD`.
fn after_email(text: &[u8], origin: Origin, host: &Range<usize>) -> Option<Verdict> {
    let end = text.skip(host.end, 3, |byte| is_quote(byte) || byte == b'*');
    let password = text
        .tail(end)
        .starts_with(b" / ")
        .then(|| emphasised(text, end + 3))??;
    let is_address = text[password.range.clone()].contains(&b'@')
        && text[password.range.clone()].contains(&b'.');
    let labels: Vec<&[u8]> = text[host.clone()].split(|byte| *byte == b'.').collect();
    let is_email = labels.len() > 1 && labels[labels.len() - 1].iter().all(u8::is_ascii_alphabetic);
    let tolerates_passwords =
        origin.tolerates_passwords || labels.iter().any(|label| label.is_one_of("example test"));
    let origin = Origin {
        tolerates_passwords,
        ..origin
    };
    (is_email && !is_address)
        .then(|| judge_password(GENERIC_PASSWORD, text, password.range, Tie::Loose, origin))
}
