//! What a name says about its value, read word by word.

use crate::secrets::bytes::{Bytes, numbered_words, words};
use crate::secrets::tables::{VENDOR_STARTS, VENDORS};

/// After the telling word, these make it a name of something else: `TOKEN_URL`, `password_hash`.
const OTHER_THINGS: &str = "id ids identifier uuid guid url uri urls endpoint host hostname domain address addr path \
    file filename dir directory folder name names label title ref reference arn alias type kind format length len size \
    count limit max min version revision rev commit sha md hash hashed digest checksum fingerprint thumbprint etag \
    integrity field fields param header prefix suffix pattern regex regexp policy algorithm algo alg method mode \
    scheme provider issuer audience scope scopes expiry expires expiration ttl timeout age time date at env var variable \
    enabled required error message text hint help prompt placeholder description template class selector input icon \
    image color user username email account project org organization region bucket index command cmd helper store \
    vault manager backend location source mint contract program chars charset alphabet characters map list table \
    kid public pub encrypted enc cipher ciphertext iv nonce signature tag branch build release trace request event sid app \
    tenant zone workspace database page space site team client merchant cert certificate";
/// Anywhere in the name, these mean that the value is published or is not the secret itself.
const NOT_SECRET: &str = "publishable hashed hash encrypted sealed masked redacted example sample placeholder anon \
    csrf xsrf antiforgery idempotency";
/// Just before "key" or "token", these name the many keys and tokens that open nothing.
const ORDINARY_QUALIFIERS: &str = "public pub site cache sort partition foreign row range object idempotence dedup \
    dedupe deduplication unique lookup map index shard translation i18n message query hot host gpg pgp apt \
    verify verifying verification file blob record item entity node state task job lock lease page pagination next \
    prev previous continuation cursor sync resume change cancel cancellation request trace correlation device push \
    max min num total input output prompt completion fcm apns component issue asset image content socket s tenant authenticity action update bos eos pad unk mask color design";
const OPENING_QUALIFIERS: &str = "api secret access private priv auth authentication authorization master signing \
    sign encryption encrypt decryption crypto cipher aes hmac jwt license licence app application client service admin \
    account subscription consumer write ingest ingestion integration routing deploy session shared preshared webhook \
    server sdk developer dev rest management root unseal recovery security functions";
/// Before "pass", these make it a round of some work.
const ROUNDS: &str = "first second third last final next one two single multi render shadow depth compute forward \
    backward compiler optimization lint low high band boarding result";
/// After the telling word, these change nothing: `DB_PASSWORD_PROD`, `secret_key_base`.
const NEUTRAL: &str = "value val str string raw plain plaintext data bytes hex b base v old new current default prod \
    production live staging stage dev development test local qa uat sandbox primary secondary backup ro rw admin \
    confirm confirmation equals phrase wo";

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
        lower.copy_from_slice(word);
        lower.make_ascii_lowercase();
        let ends_in = |suffix: &str| lower.ends_with(suffix.as_bytes());
        Some(match &*lower {
            b"pass" | b"pw" | b"passwort" | b"passe" | b"passcode" | b"passphrase" | b"passwords"
            | b"requirepass" | b"storepass" | b"keypass" | b"sshpass" | b"dbpass" | b"userpass"
            | b"adminpass" | b"bindpw" | b"rootpw" | b"masterauth" => Self::Password,
            b"key" | b"keys" => Self::Key,
            b"secrets" => Self::Secret,
            b"tokens" | b"apikeys" | b"skey" => Self::Token,
            b"auth" | b"authorization" | b"authentication" | b"cred" | b"creds" | b"credential"
            | b"credentials" => Self::Credentials,
            b"login" => Self::Login,
            b"bearer" | b"basic" | b"pat" | b"jwt" | b"psk" | b"pepper" | b"cookie" | b"sessionid"
            | b"jsessionid" | b"phpsessid" | b"sig" | b"sas" | b"appid" | b"hmac" | b"sk" | b"api" => {
                Self::Minor
            }
            _ if ends_in("password") || ends_in("passwd") || ends_in("pwd") => Self::Password,
            _ if ends_in("secret") => Self::Secret,
            _ if ends_in("token") => Self::Token,
            _ if ends_in("key") && lower[..lower.len() - 3].is_one_of(OPENING_QUALIFIERS) => Self::Token,
            _ if ends_in("apikey") || ends_in("accesskey") || ends_in("secretkey") => Self::Token,
            _ => return None,
        })
    }

    /// The last telling word of an identifier, a minor one only if there is no other.
    pub(super) fn of(identifier: &[u8]) -> Option<Self> {
        locate(words(identifier)).map(|(_, head)| head)
    }
}

fn locate<'a>(words: impl Iterator<Item = &'a [u8]>) -> Option<(usize, Head)> {
    let heads = words.enumerate().filter_map(|(index, word)| Some((index, Head::of_word(word)?)));
    heads.max_by_key(|(index, head)| (!matches!(head, Head::Minor | Head::Login), *index))
}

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
        let owner = &identifier[..identifier.iter().rposition(|byte| *byte == b'.').unwrap_or(0)];
        let lead_words = words(lead).count();
        let words_before_member = lead_words + words(owner).count();
        Self {
            words: words(lead).chain(words(identifier)).collect(),
            numbered: numbered_words(lead).chain(numbered_words(identifier)).collect(),
            lead: lead_words,
            member: words_before_member,
        }
    }

    /// `None` if the name does not announce a secret.
    pub(super) fn demand(&self) -> Option<Demand> {
        let (index, head) = self.head()?;
        let (before, after) = (&self.words[..index], &self.words[index + 1..]);
        let is_exact = after.iter().all(|word| word.is_one_of(NEUTRAL));
        let follows = |list: &str| before.last().is_some_and(|word| word.is_one_of(list));
        let is_public = self.is_public() && !matches!(head, Head::Password | Head::Secret);
        if self.names_something_else(index + 1) || (is_public && !follows("secret private")) {
            return None;
        }
        match head {
            Head::Token if follows("job node verification verify") => Some(Demand::Token),
            Head::Token if follows("client") && self.words[index].is_one_of("token") => None,
            Head::Key | Head::Token if follows(ORDINARY_QUALIFIERS) => None,
            Head::Password if self.words[index].is_one_of("pass") && follows(ROUNDS) => None,
            _ if !is_exact && index < self.member => None,
            Head::Password if is_exact => Some(Demand::Password),
            Head::Secret if is_exact => Some(Demand::Secret),
            Head::Key if is_exact && follows("secret") => Some(Demand::Secret),
            Head::Key if is_exact && follows(OPENING_QUALIFIERS) => Some(Demand::Token),
            Head::Token | Head::Credentials if is_exact => Some(Demand::Token),
            Head::Key if follows(OPENING_QUALIFIERS) || (is_exact && index > self.lead) => {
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
            word.is_one_of("client authenticator authenticate authorize sdk init initialize configure")
        };
        self.words.last().is_some_and(is_setup) && !self.names_something_else(self.words.len())
    }

    /// Whether words follow the telling one that may well make it something else: `OnePasswordExtension`.
    pub(super) fn trails_off(&self) -> bool {
        self.head()
            .is_some_and(|(index, _)| !self.words[index + 1..].iter().all(|word| word.is_one_of(NEUTRAL)))
    }

    /// Whether a user and a password may follow the name.
    pub(super) fn takes_pair(&self) -> bool {
        self.head().is_some_and(|(index, head)| {
            index + 1 == self.words.len()
                && matches!(head, Head::Credentials | Head::Login | Head::Minor | Head::Password)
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
        let is_public =
            self.is_public() || self.words[self.lead..].iter().any(|word| word.is_one_of("pub site"));
        if is_public || (self.head().is_some_and(|(_, head)| head == Head::Key) && self.demand().is_none()) {
            rules.clear();
        }
        rules
    }

    /// "the public API key" is, and `public string ApiKey` is not.
    fn is_public(&self) -> bool {
        let is_phrase = self.words.len() == self.lead + 1
            && !self.words.iter().any(|word| word.is_one_of("string static readonly const"));
        self.words[if is_phrase { 0 } else { self.lead }..].iter().any(|word| word.is_one_of("public"))
    }

    fn head(&self) -> Option<(usize, Head)> {
        locate(self.words[self.lead..].iter().copied()).map(|(index, head)| (self.lead + index, head))
    }

    fn names_something_else(&self, from: usize) -> bool {
        self.words[from..].iter().any(|word| is_other_thing(word))
            || self.words[self.lead.saturating_sub(1)..].iter().any(|word| word.is_one_of(NOT_SECRET))
    }
}

pub(super) fn is_other_thing(word: &[u8]) -> bool {
    word.is_one_of(OTHER_THINGS)
}

/// A cheap test that passes if any word of `identifier` starts a vendor's name.
pub(super) fn mentions_vendor(identifier: &[u8]) -> bool {
    // For each first two letters, the third letters that some vendor has.
    let could_start = |word: &&[u8]| match word {
        [first, second, rest @ ..] => {
            let thirds = VENDOR_STARTS[usize::from(first & 31) * 32 + usize::from(second & 31)];
            rest.first().map_or(thirds, |third| thirds & 1 << (third & 31)) != 0
        }
        _ => false,
    };
    words(identifier).filter(could_start).any(|word| {
        let lower = || word.iter().map(u8::to_ascii_lowercase);
        let first = VENDORS.partition_point(|(name, _)| name.text().bytes().lt(lower()));
        VENDORS.get(first).is_some_and(|(name, _)| name.text().bytes().take(word.len()).eq(lower()))
    })
}

/// The rules that list the lower-case `word` among their names.
pub(super) fn vendor_rules(word: &[u8]) -> impl Iterator<Item = u16> {
    let first = VENDORS.partition_point(|(name, _)| name.text().as_bytes() < word);
    VENDORS[first..].iter().take_while(move |(name, _)| name.text().as_bytes() == word).map(|(_, rule)| *rule)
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
    !is_shell_state && !is_minor && parsed.demand().is_some_and(|demand| demand != Demand::NotHash)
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
        ] {
            assert!(!is_secret_name(name), "{name}");
        }
    }
}
