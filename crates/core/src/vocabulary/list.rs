//! The names of the word lists. The build script compiles this file too.

use super::{ending_in, entries_of, lists_of};
use crate::bytes::Bytes;

/// The size of the table in which a word is looked up.
pub(super) const SLOTS: usize = 4096;

/// One table of `vocabulary/*.toml`, where each is explained.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
pub(crate) enum List {
    Password,
    PasswordEnding,
    PasswordLabel,
    NotAPassword,
    Secret,
    Token,
    TokenEnding,
    Key,
    Credentials,
    Minor,
    MinorVariable,
    SessionCookie,
    OtherThing,
    NotSecret,
    Derived,
    Owner,
    Ordinary,
    Opening,
    SecretSalt,
    Neutral,
    Setup,
    MadeUpFragment,
    MadeUpWord,
    Stock,
    ReferencePrefix,
    HashPrefix,
    PublicPrefix,
    ValueField,
    NameField,
    Pairing,
    HoldsAName,
    TypeWord,
    Storing,
    PasswordCommand,
    PasswordIsSecondArgument,
    PasswordIsThirdArgument,
    Link,
    Opener,
    Scheme,
    Talk,
    Filler,
    FileSuffix,
    VersionTag,
    IdBlock,
    DigestWord,
    FirebaseMark,
    BrowserMark,
    PublicRemark,
}

impl List {
    /// Whether `word` is on the list, ignoring case.
    pub(crate) fn has(self, word: &[u8]) -> bool {
        Lists::of(word).has(self)
    }

    /// Whether `word` ends in one of the entries, ignoring case.
    pub(crate) fn ends(self, word: &[u8]) -> bool {
        ending_in(self, tail(word)).any(|entry| word.ends_with_folded(entry))
    }

    pub(crate) fn entries(self) -> impl Iterator<Item = &'static str> {
        entries_of(self)
    }
}

/// All the lists that one word is on.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Lists(u64);

impl Lists {
    pub(crate) fn of(word: &[u8]) -> Self {
        Self(lists_of(word))
    }

    pub(crate) fn has(self, list: List) -> bool {
        self.0 >> list as u32 & 1 == 1
    }
}

/// Where the search for `word` starts, whatever its case.
pub(super) fn first_slot(word: &[u8]) -> usize {
    let [first, ..] = word else { return 0 };
    let sample = [
        *first,
        word[word.len() / 2],
        word[word.len() - 1],
        word.len() as u8,
    ];
    let hash = (u32::from_le_bytes(sample) | 0x2020_2020).wrapping_mul(0x9e37_79b1);
    (hash >> (32 - SLOTS.ilog2())) as usize
}

/// The last two bytes of `word`, whatever their case.
pub(super) fn tail(word: &[u8]) -> u16 {
    word.last_chunk()
        .map_or(0, |bytes| u16::from_le_bytes(*bytes) | 0x2020)
}
