//! What stands beside a value and shows it to be a hash, an id or a public fingerprint.

use super::value::could_be_hash;
use super::{Binding, public};
use crate::bytes::{Bytes, is_name_byte, is_quote, is_word_byte, last_word, line_before, words};
use crate::named::MAX_NAME;
use crate::named::name::{Head, Kind};
use crate::named::read::Site;
use crate::named::read::literal::open_bracket;
use crate::origin::Layout;
use crate::randomness::is_uuid;
use crate::reason::Reason;
use crate::vocabulary::List;

const MAX_BLOCK: usize = 2048;

pub(super) fn check(binding: &Binding) -> Result<(), Reason> {
    let (site, value) = (binding.site, binding.value());
    let unprefixed = value.strip_prefix(b"0x").unwrap_or(value);
    let is_hex = unprefixed.iter().all(u8::is_ascii_hexdigit);
    if is_hex {
        Reason::Hash.when(
            names_a_file_or_type(site, binding.literal.range.start) || names_a_digest(binding),
        )?;
        Reason::Hash.when(site.origin.layout == Layout::Checksums && could_be_hash(value))?;
        Reason::PgpKeyId.when([16, 40].contains(&unprefixed.len()) && names_a_pgp_key(site))?;
    }
    if is_hex || is_uuid(value) {
        let block = block_name(site.text, site.name.start);
        Reason::IdBlock.when(List::IdBlock.has(last_word(block)))?;
    }
    let is_key = !matches!(binding.kind, Ok(Kind::Password | Kind::Secret));
    Reason::PublicByDesign.when(is_key && public::is_by_design(site.text, &binding.literal.range))
}

/// In a list of checksums: `"src/auth/token": "9f86d0..."`, `"AWS::AppSync::ApiKey": "83c7..."`.
fn names_a_file_or_type(site: &Site, value: usize) -> bool {
    let (text, start) = (site.text, site.name.start);
    let is_file = text.before(start) == b'/' && is_word_byte(text.before(start - 1));
    // Puppet's keys have the same colons, and no capitals.
    let is_type_name =
        text[start].is_ascii_uppercase() && site.word().iter().all(u8::is_ascii_alphanumeric);
    let is_type =
        text[..start].ends_with(b"::") && is_quote(text.at(site.name.end)) && is_type_name;
    // In `"Name": "/prod/db/password", "Value": ...` the path is a secret's own.
    let is_listed = text.skip(site.name.end, 96, |byte| !is_word_byte(byte)) == value;
    is_type || (is_file && is_listed)
}

/// `SHA256_OF_TOKEN` and `md5Password` are computed from a secret. `SHA256_KEY` is one to compute with.
fn names_a_digest(binding: &Binding) -> bool {
    let mut words = words(binding.site.word()).skip_while(|word| !List::DigestWord.has(word));
    let is_of = words.nth(1).is_some_and(|word| word.is_one_of("of for"));
    let is_first = crate::bytes::words(binding.site.word())
        .next()
        .is_some_and(|word| List::DigestWord.has(word));
    let is_hashed_password =
        binding.kind == Ok(Kind::Password) && binding.site.word().holds_folded("sha256");
    let is_key = matches!(binding.name.head(), Some(Head::Key | Head::Secret));
    [32, 40, 64, 128].contains(&binding.value().len())
        && (is_of || is_hashed_password || (is_first && !is_key))
}

/// The public id or fingerprint by which a key is fetched or chosen: `gpg --recv-keys 5BE8A3F6...`.
fn names_a_pgp_key(site: &Site) -> bool {
    let name = site.word();
    if name == b"signingkey"
        || name.ends_with_folded("user.signingkey")
        || name.starts_with(b"--recv-key")
    {
        return true;
    }
    let start = site
        .text
        .skip_back(site.name.start, MAX_NAME, |byte| !b"\n;&|,".contains(&byte));
    let is_about_pgp = words(&site.text[start..site.name.end])
        .any(|word| word.is_one_of("gpg pgp gnupg openpgp gpgkey keyserver"));
    let opens_something =
        !name.starts_with(b"-") && words(name).any(|word| word.is_one_of("api access secret"));
    is_about_pgp && List::Key.has(last_word(name)) && !opens_something
}

/// The name of the block around `position`, by its bracket or else by indentation. Empty if there is none.
pub(super) fn block_name(text: &[u8], position: usize) -> &[u8] {
    let indent = |line: &std::ops::Range<usize>| text.skip_blanks(line.start) - line.start;
    let line = text.line_around(position);
    let opening = open_bracket(text, line.start, position).or_else(|| {
        let above = std::iter::successors(line_before(text, &line), |line| line_before(text, line));
        let mut nearby = above.take_while(|above| position - above.start < MAX_BLOCK);
        let parent = nearby.find(|above| !above.is_empty() && indent(above) < indent(&line))?;
        Some(text.trimmed(parent).end)
    });
    let end = text.skip_back(opening.unwrap_or(0), 8, |byte| {
        !is_word_byte(byte) && byte != b'\n'
    });
    &text[text.skip_back(end, MAX_NAME, is_name_byte)..end]
}
