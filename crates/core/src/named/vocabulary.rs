//! The words that change what a name means.

use crate::word_list::WordList;

/// After the telling word, these make it a name of something else: `TOKEN_URL`, `password_hash`.
pub(super) static OTHER_THINGS: WordList = WordList::new(
    "id ids identifier uuid guid url uri urls endpoint host hostname domain address addr path \
    file filename dir directory folder name names label title ref reference arn alias type kind format length len size \
    count limit max min version revision rev commit sha md hash hashed digest checksum fingerprint thumbprint etag \
    integrity field fields param header prefix suffix pattern regex regexp policy algorithm algo alg method mode \
    scheme provider issuer audience scope scopes expiry expires expiration ttl timeout age time date at env var variable \
    enabled required error message text hint help prompt placeholder description template class selector input icon \
    image color user username email account project org organization region bucket index command cmd helper store \
    vault manager backend location source mint contract program chars charset alphabet characters map list table \
    kid public pub encrypted enc cipher ciphertext iv nonce signature tag branch build release trace request event sid app \
    tenant zone workspace database page space site team client merchant cert certificate",
);
/// Anywhere in the name, these mean that the value is published or is not the secret itself.
pub(super) static NOT_SECRET: WordList = WordList::new(
    "publishable hashed encrypted sealed masked redacted example sample placeholder anon",
);
/// These name a value that is sent around, and also the secret that it is made with: `CSRF_SECRET`.
pub(super) static DERIVED: WordList = WordList::new("hash csrf xsrf antiforgery idempotency");
/// After the telling word, these name a thing or say whose secret it is: `DB_PASSWORD_APP`.
pub(super) static OWNERS: WordList =
    WordList::new("user app database backend account client team site");
/// Just before "key" or "token", these name the many keys and tokens that open nothing.
pub(super) static ORDINARY_QUALIFIERS: WordList = WordList::new(
    "public pub site cache sort partition foreign row range object idempotence dedup \
    dedupe deduplication unique lookup map index shard translation i18n message query hot host gpg pgp apt \
    verify verifying verification file blob record item entity node state task job lock lease page pagination next \
    prev previous continuation cursor sync resume change cancel cancellation request trace correlation device push \
    max min num total input output prompt completion fcm apns component issue asset image content socket tenant authenticity action update bos eos pad unk mask color design",
);
pub(super) static OPENING_QUALIFIERS: WordList = WordList::new(
    "api secret access private priv auth authentication authorization master signing \
    sign encryption encrypt decryption crypto cipher aes hmac jwt license licence app application client service admin \
    account subscription consumer write ingest ingestion integration routing deploy session shared preshared webhook \
    server sdk developer dev rest management root unseal recovery security functions",
);
/// Before "pass", these make it a round of some work.
pub(super) static ROUNDS: WordList = WordList::new(
    "first second third last final next one two single multi render shadow depth compute forward \
    backward compiler optimization lint low high band boarding result",
);
/// After the telling word, these change nothing: `DB_PASSWORD_PROD`, `secret_key_base`.
pub(super) static NEUTRAL: WordList = WordList::new(
    "value val str string raw plain plaintext data bytes hex b base v old new current default prod \
    production live staging stage dev development test local qa uat sandbox primary secondary backup ro rw admin \
    root master readonly replica confirm confirmation equals phrase wo seed",
);
