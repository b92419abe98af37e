//! The telling word of a name: "password", "token" and their like.

use crate::bytes::{Bytes, words};
use crate::vocabulary::{List, Lists};

/// A longer word is data that happens to end like a name.
const LONGEST_WORD: usize = 32;

/// From the most telling to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Head {
    Password,
    Secret,
    Token,
    Key,
    Salt,
    /// A user and a password, or a token: "credentials", "auth".
    Credentials,
    Login,
    /// A word that the prefilter does not know. It counts only next to a long generated value.
    Minor,
}

impl Head {
    pub(crate) fn of_word(word: &[u8]) -> Option<Self> {
        Self::of_listed(word, Lists::of(word))
    }

    pub(super) fn of_listed(word: &[u8], lists: Lists) -> Option<Self> {
        const WHOLE_WORDS: [(List, Head); 7] = [
            (List::Password, Head::Password),
            (List::PasswordLabel, Head::Password),
            (List::Secret, Head::Secret),
            (List::Token, Head::Token),
            (List::Key, Head::Key),
            (List::Credentials, Head::Credentials),
            (List::Minor, Head::Minor),
        ];
        match WHOLE_WORDS.iter().find(|(list, _)| lists.has(*list)) {
            Some((_, head)) => Some(*head),
            None if word.len() > LONGEST_WORD => None,
            None if word.eq_ignore_ascii_case(b"login") => Some(Self::Login),
            None if word.eq_ignore_ascii_case(b"salt") => Some(Self::Salt),
            None => Self::by_ending(word),
        }
    }

    /// Words that are run together: `PGPASS`, `authtoken`, `masterkey`.
    fn by_ending(word: &[u8]) -> Option<Self> {
        let before = |ending: &str| {
            word.ends_with_folded(ending)
                .then(|| &word[..word.len() - ending.len()])
        };
        if List::PasswordEnding.ends(word) {
            let is_other_word = before("pass").is_some_and(|start| List::NotAPassword.has(start));
            return (!is_other_word).then_some(Self::Password);
        }
        if List::TokenEnding.ends(word) {
            let is_derived = word.len() > "token".len()
                && List::Derived
                    .entries()
                    .any(|start| word.starts_with_folded(start));
            return (!is_derived).then_some(Self::Token);
        }
        if before("secret").is_some() {
            return Some(Self::Secret);
        }
        before("key")
            .filter(|start| List::Opening.has(start))
            .map(|_| Self::Token)
    }

    /// The last telling word of an identifier, a weak one only if there is no other.
    pub(crate) fn of(identifier: &[u8]) -> Option<Self> {
        if is_label(identifier) {
            return Self::of_word(identifier);
        }
        Self::strongest(words(identifier).map(Self::of_word)).map(|(_, head)| head)
    }

    pub(super) fn strongest(heads: impl Iterator<Item = Option<Self>>) -> Option<(usize, Self)> {
        let heads = heads
            .enumerate()
            .filter_map(|(index, head)| Some((index, head?)));
        heads.max_by_key(|(index, head)| (!matches!(head, Self::Minor | Self::Login), *index))
    }
}

/// Whether a name is a phrase of the vocabulary, which is looked up whole: "Key Content", "пароль".
pub(super) fn is_label(name: &[u8]) -> bool {
    (!name.is_ascii() || name.contains(&b' ')) && List::PasswordLabel.has(name)
}
