//! Decides whether one name and one value make a secret, and under which rule.

use std::ops::Range;

use super::literal::{Literal, Tie};
use super::name::{Demand, Name};
use super::{MAX_NAME, is_password, value, vendors};
use crate::bytes::{Bytes, is_name_byte, is_quote, is_word_byte, words};
use crate::origin::Layout;
use crate::placeholder::is_placeholder;
use crate::randomness::{is_random, is_uuid, reads_as_words};
use crate::tables::{AUTHORIZATION_HEADER, GENERIC_API_KEY, GENERIC_PASSWORD};
use crate::{Confidence, Finding, Origin, formats};

pub(super) struct Binding<'a> {
    pub(super) text: &'a [u8],
    pub(super) origin: Origin,
    pub(super) identifier: &'a Range<usize>,
    pub(super) name: Name<'a>,
    pub(super) literal: &'a Literal,
}

impl Binding<'_> {
    /// A vendor's rule is tried only if the value `is_in_reach` of its name.
    pub(super) fn judge(&self, is_in_reach: bool) -> Option<Finding> {
        if self.is_checksum() || self.is_pgp_key_id() {
            return None;
        }
        let by_vendor = || is_in_reach.then(|| self.by_vendor()).flatten();
        let by_call = || is_in_reach.then(|| self.by_setup_call()).flatten();
        let (rule, range) = self
            .by_pair()
            .or_else(by_vendor)
            .or_else(|| self.by_demand())
            .or_else(by_call)?;
        if self.is_authorization() {
            return Some(Finding::builtin(
                AUTHORIZATION_HEADER,
                Confidence::Certain,
                self.text,
                range,
            ));
        }
        let finding = Finding::builtin(rule, Confidence::Likely, self.text, range);
        Some(Finding {
            specificity: usize::from(rule != GENERIC_API_KEY && rule != GENERIC_PASSWORD),
            ..finding
        })
    }

    fn value(&self) -> &[u8] {
        &self.text[self.literal.range.clone()]
    }

    fn is_call(&self) -> bool {
        self.text.at(self.identifier.end) == b'('
    }

    /// Commit ids and checksums have these lengths too.
    fn could_be_hash(&self) -> bool {
        self.value().len() >= 40 && self.value().iter().all(u8::is_ascii_hexdigit)
    }

    fn by_setup_call(&self) -> Option<(u16, Range<usize>)> {
        let is_key = self.is_call() && self.name.sets_up_access() && self.value().len() >= 24;
        (is_key && value::meets(Demand::Generated, self.value(), Tie::Loose, self.origin))
            .then(|| (GENERIC_API_KEY, self.literal.range.clone()))
    }

    /// A list of them, by file or by type: `"src/auth/token": "9f86d0..."`, `"AWS::AppSync::ApiKey": "83c7..."`.
    fn is_checksum(&self) -> bool {
        let start = self.identifier.start;
        let names_a_file =
            self.text.before(start) == b'/' && is_word_byte(self.text.before(start - 1));
        let names_a_type = self.text[..start].ends_with(b"::")
            && is_quote(self.text.at(self.identifier.end))
            && self.text[self.identifier.clone()]
                .iter()
                .all(u8::is_ascii_alphanumeric);
        ((names_a_file || names_a_type) && self.value().iter().all(u8::is_ascii_hexdigit))
            || (self.origin.layout == Layout::Checksums && self.could_be_hash())
    }

    /// The public id or fingerprint by which a key is fetched or chosen: `gpg --recv-keys 5BE8A3F6...`.
    fn is_pgp_key_id(&self) -> bool {
        let value = self.value().strip_prefix(b"0x").unwrap_or(self.value());
        if ![16, 40].contains(&value.len()) || !value.iter().all(u8::is_ascii_hexdigit) {
            return false;
        }
        let is_about_pgp =
            |word: &[u8]| word.is_one_of("gpg pgp gnupg openpgp gpgkey keyserver recv");
        let name = &self.text[self.identifier.clone()];
        let before =
            &self.text[self.identifier.start.saturating_sub(MAX_NAME)..self.identifier.end];
        let in_this_command = before
            .rsplit(|byte| b"\n;&|,".contains(byte))
            .next()
            .unwrap_or(before);
        let is_git_setting = name == b"signingkey" || name.ends_with_folded("user.signingkey");
        let is_key = words(name)
            .last()
            .is_some_and(|word| word.is_one_of("key keys"))
            && (name.starts_with(b"-")
                || !words(name).any(|word| word.is_one_of("api access secret")));
        is_git_setting || (is_key && words(in_this_command).any(is_about_pgp))
    }

    fn is_authorization(&self) -> bool {
        let before =
            &self.text[self.identifier.start..self.literal.range.start.max(self.identifier.end)];
        // A column's heading can be far above its value.
        before[..before.len().min(2 * MAX_NAME)].holds_folded("authorization")
            || before.ends_with_folded("bearer ")
    }

    /// `user:password`, plain or in base64.
    fn by_pair(&self) -> Option<(u16, Range<usize>)> {
        if !self.name.takes_pair() {
            return None;
        }
        let (range, decoded) = (
            self.literal.range.clone(),
            value::decoded_text(self.value()),
        );
        let pair = decoded.as_deref().unwrap_or(self.value());
        let Some(colon) = pair.iter().position(|byte| b":/".contains(byte)) else {
            // Something, the user, must stand between the name and the separator.
            let between = self
                .text
                .get(self.identifier.end..range.start)
                .unwrap_or_default();
            let separator = between
                .skip_back(between.len(), 4, |byte| !b",/".contains(&byte))
                .saturating_sub(1);
            let follows_user = between.len() - separator <= 3
                && between[..separator].iter().any(u8::is_ascii_alphanumeric);
            return (follows_user && is_password(self.value(), Tie::Loose, self.origin))
                .then_some((GENERIC_PASSWORD, range));
        };
        let (user, password) = (&pair[..colon], &pair[colon + 1..]);
        let is_user = user.iter().all(|byte| is_name_byte(*byte) || *byte == b'@')
            && !is_random(user)
            && !pair.holds("://");
        let tie = if decoded.is_some() {
            Tie::Firm
        } else {
            Tie::Loose
        };
        let start = if decoded.is_some() {
            range.start
        } else {
            range.start + colon + 1
        };
        (is_user
            && !user.is_empty()
            && !is_placeholder(pair)
            && is_password(password, tie, self.origin))
        .then_some((GENERIC_PASSWORD, start..range.end))
    }

    fn by_vendor(&self) -> Option<(u16, Range<usize>)> {
        let value = self.value();
        let rules = self.name.vendor_rules();
        let Some(rule) = rules
            .iter()
            .copied()
            .find(|rule| formats::is_shaped_like(*rule, value))
        else {
            // Vendors change their formats.
            let is_key = !rules.is_empty()
                && value::meets(Demand::NotHash, value, self.literal.tie, self.origin);
            return is_key.then(|| (GENERIC_API_KEY, self.literal.range.clone()));
        };
        // A vendor's name alone also stands before its commits and its object ids.
        let is_announced = (self.name.demand().is_some() && !self.name.trails_off())
            || self.is_call()
            || !(is_uuid(value) || self.could_be_hash());
        let is_fake = reads_as_words(value)
            || is_placeholder(value)
            || (self.origin.tolerates_passwords && is_uuid(value));
        (is_announced && !is_fake).then(|| (rule, self.literal.range.clone()))
    }

    fn by_demand(&self) -> Option<(u16, Range<usize>)> {
        let mut demand = self.name.demand()?;
        if demand == Demand::NotHash && self.is_about_access() {
            demand = Demand::Generated;
        }
        if self.name.trails_off()
            && self.could_be_hash()
            && self.text[self.identifier.clone()]
                .iter()
                .any(u8::is_ascii_lowercase)
        {
            return None;
        }
        let is_encoded_pair = value::decoded_text(self.value()).is_some_and(|pair| {
            pair.iter()
                .position(|byte| *byte == b':')
                .is_some_and(|colon| {
                    !is_random(&pair[..colon]) && is_placeholder(&pair[colon + 1..])
                })
        });
        let rule = if demand == Demand::Password {
            GENERIC_PASSWORD
        } else {
            GENERIC_API_KEY
        };
        (!is_encoded_pair
            && value::meets(
                demand,
                &unescape_xml(self.value()),
                self.literal.tie,
                self.origin,
            ))
        .then(|| (rule, self.literal.range.clone()))
    }

    /// Whether a bare "key" is a query parameter, or stands just after talk of an API or a vendor.
    fn is_about_access(&self) -> bool {
        let start = self.identifier.start;
        let is_telling = |word: &[u8]| {
            word.is_one_of("api auth credentials secret secrets aes cipher encrypt hmac")
                || (word.len() >= 5
                    && vendors::vendor_rules(&word.to_ascii_lowercase())
                        .next()
                        .is_some())
        };
        matches!(self.text.before(start), b'?' | b'&')
            || words(&self.text[start.saturating_sub(64)..start]).any(is_telling)
    }
}

fn unescape_xml(value: &[u8]) -> std::borrow::Cow<'_, [u8]> {
    match value.holds("&amp;") {
        true => String::from_utf8_lossy(value)
            .replace("&amp;", "&")
            .into_bytes()
            .into(),
        false => value.into(),
    }
}
