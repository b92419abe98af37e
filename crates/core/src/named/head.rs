//! The telling word of a name: "password", "token" and their like.

use super::MAX_NAME;
use super::vocabulary::{NEUTRAL, OPENING_QUALIFIERS};
use crate::bytes::{Bytes, is_name_byte, word_at, words};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Head {
    Password,
    Secret,
    Token,
    Key,
    /// A user and a password, or a token: "credentials", "auth".
    Credentials,
    /// Only a user and a password.
    Login,
    /// Words that the prefilter does not know. They count only next to a long generated value.
    Minor,
}

impl Head {
    fn of_word(word: &[u8]) -> Option<Self> {
        let mut buffer = [0; 32];
        let lower = buffer.get_mut(..word.len())?;
        lower
            .iter_mut()
            .zip(word)
            .for_each(|(lower, letter)| *lower = letter | 0x20);
        let ends_in = |suffix: &str| lower.ends_with(suffix.as_bytes());
        Some(match &*lower {
            b"pass" | b"pw" | b"passwort" | b"passe" | b"passcode" | b"passphrase"
            | b"passwords" | b"requirepass" | b"storepass" | b"keypass" | b"sshpass"
            | b"dbpass" | b"userpass" | b"adminpass" | b"bindpw" | b"rootpw" | b"masterauth" => {
                Self::Password
            }
            b"key" | b"keys" => Self::Key,
            b"secrets" => Self::Secret,
            b"tokens" | b"apikeys" | b"skey" => Self::Token,
            b"auth" | b"authorization" | b"authentication" | b"cred" | b"creds" | b"credential"
            | b"credentials" => Self::Credentials,
            b"login" => Self::Login,
            b"bearer" | b"basic" | b"pat" | b"jwt" | b"psk" | b"pepper" | b"cookie"
            | b"sessionid" | b"jsessionid" | b"phpsessid" | b"sig" | b"sas" | b"appid"
            | b"hmac" | b"sk" | b"api" | b"totp" => Self::Minor,
            _ if ends_in("password") || ends_in("passwd") || ends_in("pwd") => Self::Password,
            _ if ends_in("secret") => Self::Secret,
            _ if ends_in("token") => Self::Token,
            _ if ends_in("key") && OPENING_QUALIFIERS.has(&lower[..lower.len() - 3]) => Self::Token,
            _ if ends_in("apikey") || ends_in("accesskey") || ends_in("secretkey") => Self::Token,
            _ => return None,
        })
    }

    /// The last telling word of an identifier, a minor one only if there is no other.
    pub(super) fn of(identifier: &[u8]) -> Option<Self> {
        locate(words(identifier)).map(|(_, head)| head)
    }
}

pub(super) fn locate<'a>(words: impl Iterator<Item = &'a [u8]>) -> Option<(usize, Head)> {
    let heads = words
        .enumerate()
        .filter_map(|(index, word)| Some((index, Head::of_word(word)?)));
    heads.max_by_key(|(index, head)| (!matches!(head, Head::Minor | Head::Login), *index))
}

/// What the word at which the prefilter saw a few letters of a keyword could announce.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Promise {
    Nothing,
    /// Only a long generated value: `cache_key`, `token_type`.
    Generated,
    Anything,
}

impl Promise {
    /// Looks no further than the word's neighbours, and so may promise too much.
    pub(crate) fn at(text: &[u8], position: usize) -> Self {
        let word = word_at(text, position + 1);
        let Some(head) = Head::of_word(&text[word.clone()]) else {
            let is_call = text.at(word.end) == b'(';
            let has_detector = text[word].is_one_of(if is_call {
                "connect connection"
            } else {
                "identified mnemonic"
            });
            return if has_detector {
                Self::Anything
            } else {
                Self::Nothing
            };
        };
        let next = text.skip(word.end, MAX_NAME, |byte| {
            is_name_byte(byte) && !byte.is_ascii_alphabetic()
        });
        let trails_off =
            text.at(next).is_ascii_alphabetic() && !NEUTRAL.has(&text[word_at(text, next)]);
        let is_qualified = || {
            let end = text.skip_back(word.start, MAX_NAME, |byte| {
                (is_name_byte(byte) || byte == b' ') && !byte.is_ascii_alphabetic()
            });
            text.before(end).is_ascii_alphabetic()
                && OPENING_QUALIFIERS.has(&text[word_at(text, end - 1)])
        };
        if trails_off || (head == Head::Key && !is_qualified()) {
            Self::Generated
        } else {
            Self::Anything
        }
    }
}
