//! What a name says about its value, read word by word. The build script compiles this folder too.

mod head;

pub(crate) use self::head::Head;
use crate::bytes::{Bytes, words};
use crate::reason::Reason;
use crate::vocabulary::{List, Lists};

/// What a value under a name must be to count, from the least that is asked to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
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

#[derive(Clone, Copy, Default)]
struct Word<'a> {
    text: &'a [u8],
    lists: Lists,
}

impl Word<'_> {
    fn is(&self, words: &str) -> bool {
        self.text.is_one_of(words)
    }

    fn is_on(&self, list: List) -> bool {
        self.lists.has(list)
    }
}

/// An identifier, with the few words before it when it ends a phrase: "Datadog API key".
pub(crate) struct Name<'a> {
    pub(crate) lead: &'a [u8],
    pub(crate) identifier: &'a [u8],
    words: Vec<Word<'a>>,
    /// The index of the identifier's first word.
    own: usize,
    /// The telling word and its index.
    head: Option<(usize, Head)>,
}

impl<'a> Name<'a> {
    pub(crate) fn new(lead: &'a [u8], identifier: &'a [u8]) -> Self {
        let listed = |text| Word {
            text,
            lists: Lists::of(text),
        };
        let mut all = Vec::with_capacity(8);
        all.extend(words(lead).map(listed));
        let own = all.len();
        if head::is_label(identifier) {
            all.push(listed(identifier));
        } else {
            all.extend(words(identifier).map(listed));
        }
        let heads = all[own..]
            .iter()
            .map(|word| Head::of_listed(word.text, word.lists));
        let head = Head::strongest(heads).map(|(index, head)| (own + index, head));
        Self {
            lead,
            identifier,
            words: all,
            own,
            head,
        }
    }

    pub(crate) fn head(&self) -> Option<Head> {
        self.head.map(|(_, head)| head)
    }

    /// What the name announces, or why it announces nothing.
    pub(crate) fn kind(&self) -> Result<Kind, Reason> {
        let (index, head) = self.head.ok_or(Reason::OrdinaryName)?;
        let has_owner = matches!(self.words[index + 1..], [owner] if owner.is_on(List::Owner))
            && self.is_member(index);
        Reason::NamesSomethingElse
            .when(self.names_something_else(index + 1 + usize::from(has_owner)))?;
        let is_private =
            matches!(head, Head::Password | Head::Secret) || self.qualifier().is("secret private");
        Reason::PublicName.when(!is_private && self.is_public())?;
        if has_owner {
            let is_secret = match head {
                Head::Password | Head::Secret => true,
                Head::Token => !self.qualifier().is_on(List::Ordinary),
                _ => false,
            };
            return is_secret
                .then_some(Kind::NotHash)
                .ok_or(Reason::NamesSomethingElse);
        }
        let kind = self.kind_by_head(index, head)?;
        if !self.trails_off() {
            return Ok(kind);
        }
        // In `token.expiry` the telling word names the object, not the value.
        Reason::NamesSomethingElse.unless(self.is_member(index))?;
        match head {
            Head::Password | Head::Secret | Head::Token => Ok(Kind::Generated),
            Head::Key if kind < Kind::Generated => Ok(Kind::Generated),
            Head::Key => Ok(Kind::NotHash),
            _ => Err(Reason::NamesSomethingElse),
        }
    }

    /// What the telling word and the one before it announce.
    fn kind_by_head(&self, index: usize, head: Head) -> Result<Kind, Reason> {
        let (word, qualifier) = (self.words[index], self.qualifier());
        let is_qualified = index > self.own;
        match head {
            Head::Password
                if word.is("pass")
                    && qualifier.is_on(List::NotAPassword)
                    && !qualifier.is("test") =>
            {
                Err(Reason::OrdinaryName)
            }
            Head::Password => Ok(Kind::Password),
            Head::Secret => Ok(Kind::Secret),
            Head::Token if self.is_access_token(index) => Ok(Kind::Token),
            // A UUID that makes a request repeatable, or a vault's token.
            Head::Token if qualifier.is("client") && word.is("token") => Ok(Kind::NotHash),
            Head::Key | Head::Token if qualifier.is_on(List::Ordinary) => Err(Reason::OrdinaryKey),
            Head::Token | Head::Credentials => Ok(Kind::Token),
            // An object's key in S3, or an access key.
            Head::Key if qualifier.is("s") => Ok(Kind::NotHash),
            Head::Key if qualifier.is("secret") => Ok(Kind::Secret),
            Head::Key if qualifier.is_on(List::Opening) => Ok(Kind::Token),
            Head::Key if is_qualified => Ok(Kind::Generated),
            Head::Key => Ok(Kind::NotHash),
            Head::Salt if qualifier.is_on(List::SecretSalt) => Ok(Kind::Generated),
            Head::Login if qualifier.is("sonar") => Ok(Kind::Generated),
            Head::Salt | Head::Login => Err(Reason::OrdinaryName),
            Head::Minor => Ok(Kind::Generated),
        }
    }

    /// Tokens whose qualifier would make a key an ordinary one.
    fn is_access_token(&self, index: usize) -> bool {
        let is_for_a_repository = |word: &Word| word.is("git docker registry repo image package");
        let is_for_pushing =
            self.qualifier().is("push") && self.words[..index].iter().any(is_for_a_repository);
        is_for_pushing || self.qualifier().is("job node verification verify")
    }

    /// The word before the telling one, which is empty if there is none.
    fn qualifier(&self) -> Word<'a> {
        let before = self.head.and_then(|(index, _)| index.checked_sub(1));
        before.map(|index| self.words[index]).unwrap_or_default()
    }

    /// Whether the word at `index` comes after the identifier's last dot.
    fn is_member(&self, index: usize) -> bool {
        let dot = memchr::memrchr(b'.', self.identifier).unwrap_or(0);
        index >= self.own + words(&self.identifier[..dot]).count()
    }

    /// Whether words follow the telling one that may well make it something else: `OnePasswordExtension`.
    pub(crate) fn trails_off(&self) -> bool {
        self.head.is_some_and(|(index, _)| {
            !self.words[index + 1..]
                .iter()
                .all(|word| word.is_on(List::Neutral))
        })
    }

    /// Whether a user and a password may follow the name.
    pub(crate) fn takes_pair(&self) -> bool {
        let is_last = self
            .head
            .is_some_and(|(index, _)| index + 1 == self.words.len());
        is_last
            && matches!(
                self.head(),
                Some(Head::Credentials | Head::Login | Head::Minor | Head::Password)
            )
    }

    /// Whether this, when called, sets up access to a service: `AcmeClient`, `sdk.init`.
    pub(crate) fn sets_up_access(&self) -> bool {
        self.words
            .last()
            .is_some_and(|word| word.is_on(List::Setup))
            && !self.names_something_else(self.words.len())
    }

    /// Whether the value may be the key of a vendor whose name ends with the word at `last`.
    pub(crate) fn may_name_key_of(&self, last: usize) -> bool {
        let named_until = self.head.map_or(last, |(index, _)| index.max(last));
        // `STRIPE_PUBLIC_KEY` stays public, although the vendor's secret keys look the same.
        let is_public = self.is_public()
            || self.words[self.own..]
                .iter()
                .any(|word| word.is("pub site"));
        let is_ordinary_key = self.head() == Some(Head::Key) && self.kind().is_err();
        !(is_public || is_ordinary_key || self.names_something_else(named_until + 1))
    }

    /// Whether a variable of this name should be taken to hold a secret, whatever its value.
    pub(crate) fn is_secret_variable(&self) -> bool {
        let is_too_weak = self.head.is_some_and(|(index, head)| match head {
            Head::Minor => !self.words[index].is_on(List::MinorVariable),
            _ => false,
        });
        let is_shell_state =
            self.identifier.is_one_of("pwd oldpwd") || self.identifier.ends_with(b"_SOCK");
        !is_too_weak && !is_shell_state && self.kind().is_ok_and(|kind| kind != Kind::NotHash)
    }

    /// "the public API key" is, and `public string ApiKey` is not.
    fn is_public(&self) -> bool {
        let is_declaration = self
            .words
            .iter()
            .any(|word| word.is("string static readonly const"));
        let is_phrase = self.words.len() == self.own + 1 && !is_declaration;
        let first = if is_phrase { 0 } else { self.own };
        self.words[first..].iter().any(|word| word.is("public"))
    }

    fn names_something_else(&self, from: usize) -> bool {
        let nearby = &self.words[self.own.saturating_sub(1)..];
        let has = |list: List| nearby.iter().any(|word| word.is_on(list));
        // Postgres: WITH ENCRYPTED PASSWORD 'plain text'.
        let is_sql = self.lead.ends_with_folded("with encrypted ");
        let is_derived = has(List::Derived) && !nearby.iter().any(|word| word.is("secret salt"));
        let is_other_thing = self.words[from..]
            .iter()
            .any(|word| word.is_on(List::OtherThing));
        is_other_thing || is_derived || (has(List::NotSecret) && !is_sql)
    }
}
