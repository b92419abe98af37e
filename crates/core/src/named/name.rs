//! What a name says about its value, read word by word.

use super::head::{Head, locate};
use super::vendors::vendor_rules;
use super::vocabulary::{
    DERIVED, NEUTRAL, NOT_SECRET, OPENING_QUALIFIERS, ORDINARY_QUALIFIERS, OTHER_THINGS, OWNERS,
    ROUNDS,
};
use crate::bytes::{Bytes, numbered_words, word_at, words};
use crate::word_list::WordList;

/// How much it takes for a value under a name to be a secret, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Demand {
    /// Anything that could be a password.
    Password,
    /// A generated value, or an unmistakable password.
    Secret,
    /// A generated value or a UUID.
    Token,
    /// A long generated value.
    Generated,
    /// A long generated value that is not shaped like a hash.
    NotHash,
}

/// A name in words, with the few words before it when it ends a phrase: "Datadog API key".
pub(super) struct Name<'a> {
    words: Vec<&'a [u8]>,
    /// The same, with their digits, as vendors spell themselves: `auth0`.
    numbered: Vec<&'a [u8]>,
    /// How many of the words come before the identifier itself.
    lead: usize,
    /// The index of the first word after the identifier's last dot.
    member: usize,
}

impl<'a> Name<'a> {
    pub(super) fn new(lead: &'a [u8], identifier: &'a [u8]) -> Self {
        let owner = &identifier[..identifier
            .iter()
            .rposition(|byte| *byte == b'.')
            .unwrap_or(0)];
        let lead_words = words(lead).count();
        let words_before_member = lead_words + words(owner).count();
        Self {
            words: words(lead).chain(words(identifier)).collect(),
            numbered: numbered_words(lead)
                .chain(numbered_words(identifier))
                .collect(),
            lead: lead_words,
            member: words_before_member,
        }
    }

    /// `None` if the name does not announce a secret.
    pub(super) fn demand(&self) -> Option<Demand> {
        let (index, head) = self.head()?;
        let (before, after) = (&self.words[..index], &self.words[index + 1..]);
        let is_exact = after.iter().all(|word| NEUTRAL.has(word));
        let follows = |list: &str| before.last().is_some_and(|word| word.is_one_of(list));
        let follows_any = |list: &WordList| before.last().is_some_and(|word| list.has(word));
        let is_public = self.is_public() && !matches!(head, Head::Password | Head::Secret);
        let has_owner = matches!(after, [owner] if OWNERS.has(owner) && index >= self.member);
        if self.names_something_else(index + 1 + usize::from(has_owner))
            || (is_public && !follows("secret private"))
        {
            return None;
        }
        let is_for_pushing = follows("push")
            && before
                .iter()
                .any(|word| word.is_one_of("git docker registry repo image package"));
        match head {
            Head::Password | Head::Secret if has_owner => Some(Demand::NotHash),
            Head::Token if has_owner && !follows_any(&ORDINARY_QUALIFIERS) => Some(Demand::NotHash),
            _ if has_owner => None,
            Head::Token if is_for_pushing || follows("job node verification verify") => {
                Some(if is_exact {
                    Demand::Token
                } else {
                    Demand::Generated
                })
            }
            // An object's key, or an access key.
            Head::Key if index > 0 && self.numbered[index - 1].eq_ignore_ascii_case(b"s3") => {
                Some(Demand::NotHash)
            }
            Head::Token if follows("client") && self.words[index].is_one_of("token") => None,
            Head::Key | Head::Token if follows_any(&ORDINARY_QUALIFIERS) => None,
            Head::Password if self.words[index].is_one_of("pass") && follows_any(&ROUNDS) => None,
            _ if !is_exact && index < self.member => None,
            Head::Password if is_exact => Some(Demand::Password),
            Head::Secret if is_exact => Some(Demand::Secret),
            Head::Key if is_exact && follows("secret") => Some(Demand::Secret),
            Head::Key if is_exact && follows_any(&OPENING_QUALIFIERS) => Some(Demand::Token),
            Head::Token | Head::Credentials if is_exact => Some(Demand::Token),
            Head::Key if follows_any(&OPENING_QUALIFIERS) || (is_exact && index > self.lead) => {
                Some(Demand::Generated)
            }
            Head::Password | Head::Secret | Head::Token => Some(Demand::Generated),
            Head::Minor if is_exact => Some(Demand::Generated),
            Head::Key => Some(Demand::NotHash),
            Head::Credentials | Head::Login | Head::Minor => None,
        }
    }

    /// Whether this, when called, sets up access to a service: `AcmeClient`, `sdk.init`.
    pub(super) fn sets_up_access(&self) -> bool {
        let is_setup = |word: &&[u8]| {
            word.is_one_of(
                "client authenticator authenticate authorize sdk init initialize configure",
            )
        };
        self.words.last().is_some_and(is_setup) && !self.names_something_else(self.words.len())
    }

    /// Whether words follow the telling one that may well make it something else: `OnePasswordExtension`.
    pub(super) fn trails_off(&self) -> bool {
        self.head()
            .is_some_and(|(index, _)| !self.words[index + 1..].iter().all(|word| NEUTRAL.has(word)))
    }

    /// Whether a user and a password may follow the name.
    pub(super) fn takes_pair(&self) -> bool {
        self.head().is_some_and(|(index, head)| {
            index + 1 == self.words.len()
                && matches!(
                    head,
                    Head::Credentials | Head::Login | Head::Minor | Head::Password
                )
        })
    }

    /// The rules of the vendors that the name mentions.
    pub(super) fn vendor_rules(&self) -> Vec<u16> {
        let shortest = if self.head().is_some() { 2 } else { 5 };
        let mut rules = Vec::new();
        for first in 0..self.words.len() {
            let mut joined = Vec::new();
            for (last, word) in self.numbered.iter().enumerate().skip(first).take(3) {
                joined.extend(word.iter().map(u8::to_ascii_lowercase));
                let named_until = self.head().map_or(last, |(index, _)| index.max(last));
                if joined.len() >= shortest
                    && vendor_rules(&joined).next().is_some()
                    && !self.names_something_else(named_until + 1)
                {
                    rules.extend(vendor_rules(&joined));
                }
            }
        }
        // `STRIPE_PUBLIC_KEY` stays public, although the vendor's secret keys look the same.
        let is_public = self.is_public()
            || self.words[self.lead..]
                .iter()
                .any(|word| word.is_one_of("pub site"));
        if is_public
            || (self.head().is_some_and(|(_, head)| head == Head::Key) && self.demand().is_none())
        {
            rules.clear();
        }
        rules
    }

    /// "the public API key" is, and `public string ApiKey` is not.
    fn is_public(&self) -> bool {
        let is_phrase = self.words.len() == self.lead + 1
            && !self
                .words
                .iter()
                .any(|word| word.is_one_of("string static readonly const"));
        self.words[if is_phrase { 0 } else { self.lead }..]
            .iter()
            .any(|word| word.is_one_of("public"))
    }

    fn head(&self) -> Option<(usize, Head)> {
        locate(self.words[self.lead..].iter().copied())
            .map(|(index, head)| (self.lead + index, head))
    }

    fn names_something_else(&self, from: usize) -> bool {
        let own = &self.words[self.lead.saturating_sub(1)..];
        // Postgres: WITH ENCRYPTED PASSWORD 'plain text'.
        let is_sql = self.lead >= 2
            && self.words[self.lead - 2].is_one_of("with")
            && own[0].is_one_of("encrypted");
        self.words[from..].iter().any(|word| is_other_thing(word))
            || (!is_sql && own.iter().any(|word| NOT_SECRET.has(word)))
            || (own.iter().any(|word| DERIVED.has(word))
                && !own.iter().any(|word| word.is_one_of("secret")))
    }
}

pub(super) fn is_other_thing(word: &[u8]) -> bool {
    OTHER_THINGS.has(word)
}

/// `request_id`, `traceId`, `url`. A longer word could also be a vendor's name.
pub(super) fn ends_in_other_thing(identifier: &[u8]) -> bool {
    let last = &identifier[word_at(identifier, identifier.len().saturating_sub(1))];
    last.len() <= 4 && is_other_thing(last)
}

/// A much cheaper test that every secret's name passes.
pub(crate) fn mentions_secret(name: &str) -> bool {
    Head::of(name.as_bytes()).is_some()
}

/// Whether a variable called `name` should be taken to hold a secret, whatever its value.
pub fn is_secret_name(name: &str) -> bool {
    let parsed = Name::new(b"", name.as_bytes());
    let is_shell_state = name.as_bytes().is_one_of("pwd oldpwd") || name.ends_with("_SOCK");
    let is_minor = parsed.head().is_some_and(|(index, head)| {
        head == Head::Minor && !parsed.words[index].is_one_of("pat jwt psk pepper bearer")
    });
    !is_shell_state
        && !is_minor
        && parsed
            .demand()
            .is_some_and(|demand| demand != Demand::NotHash)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_announce_a_secret() {
        for name in [
            "DB_PASSWORD",
            "PGPASSWORD",
            "apiKey",
            "GH_TOKEN",
            "SECRET_KEY_BASE",
            "STRIPE_KEY",
            "AZURE_DEVOPS_PAT",
            "MYSQL_PWD",
            "K3S_TOKEN",
            "GIT_PUSH_TOKEN",
            "WTF_CSRF_SECRET_KEY",
        ] {
            assert!(is_secret_name(name), "{name}");
        }
    }

    #[test]
    fn names_that_do_not() {
        for name in [
            "TOKEN_URL",
            "PATH",
            "PWD",
            "PUBLIC_KEY",
            "KMS_KEY_ID",
            "SSH_AUTH_SOCK",
            "CACHE_KEY",
            "password_hash",
            "key",
            "MAX_TOKENS",
            "keyword",
            "tokenizer",
            "AUTHOR",
            "bypass",
            "BASE_API",
            "SECRET_NAME",
            "CSRF_TOKEN",
            "hashed_secret",
            "TOKEN_USER",
        ] {
            assert!(!is_secret_name(name), "{name}");
        }
    }
}
