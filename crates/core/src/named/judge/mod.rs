//! Stage three: decides whether one name and one value make a secret, and under which rule.

mod evidence;
mod password;
pub(crate) mod public;
pub(crate) mod value;

use std::borrow::Cow;
use std::ops::Range;

use super::leads::{holds_jumbled_run, literal_follows};
use super::name::{Head, Kind, Name};
use super::read::Site;
use super::read::literal::{Form, Literal, Tie, open_quote};
use super::{MAX_NAME, vendors};
use crate::bytes::{Bytes, is_name_byte, is_token_byte, is_word_byte, words};
use crate::grams::MIN_RUN;
use crate::randomness::{is_jumbled, is_random, is_uuid, looks_typed, reads_as_words};
use crate::reason::Reason;
use crate::tables::{AUTHORIZATION_HEADER, GENERIC_API_KEY, GENERIC_PASSWORD};
use crate::verdict::Verdict;
use crate::vocabulary::List;
use crate::{Confidence, Finding, formats};

/// A name and one value that a reader found for it.
pub(super) struct Binding<'a> {
    pub(super) site: &'a Site<'a>,
    pub(super) name: &'a Name<'a>,
    pub(super) kind: Result<Kind, Reason>,
    pub(super) literal: Literal,
}

/// The rule, and the secret part of the value.
type Secret = (u16, Range<usize>);

/// A quick test that every secret in source code passes.
pub(super) fn could_be_secret_in_code(text: &[u8], literal: &Literal) -> bool {
    let written = &text[literal.range.clone()];
    written.len() >= value::MIN_LENGTH && (literal.form != Form::Bare || is_unlike_a_name(written))
}

fn is_unlike_a_name(value: &[u8]) -> bool {
    value.iter().any(u8::is_ascii_digit) || is_jumbled(value) || is_random(value)
}

/// What Java prints for an array in place of its content: `[C@1b6d3586`.
fn is_array_identity(value: &[u8]) -> bool {
    matches!(value, [b'[', b'A'..=b'Z', b'@', hash @ ..] if hash.iter().all(u8::is_ascii_hexdigit))
}

impl Binding<'_> {
    pub(super) fn judge(mut self) -> Verdict {
        self.drop_scheme();
        let text = self.site.text;
        let (rule, range) = self
            .secret()
            .map_err(|reason| reason.at(self.literal.range.clone()))?;
        if self.is_authorization() {
            return Ok(Finding::builtin(
                AUTHORIZATION_HEADER,
                Confidence::Certain,
                text,
                range,
            ));
        }
        Ok(Finding {
            specificity: usize::from(rule != GENERIC_API_KEY && rule != GENERIC_PASSWORD),
            ..Finding::builtin(rule, Confidence::Likely, text, range)
        })
    }

    fn secret(&self) -> Result<Secret, Reason> {
        Reason::TooShort.when(self.value().len() < value::MIN_LENGTH)?;
        Reason::Expression.unless(self.is_data() && !is_array_identity(self.value()))?;
        let is_in_reach =
            holds_jumbled_run(self.site.text, &self.literal.range, self.site.name.start);
        let has_stem = self.name.head().is_some_and(|head| head != Head::Minor);
        Reason::TooFarFromName.unless(has_stem || is_in_reach)?;
        let by_vendor = || is_in_reach.then(|| self.by_vendor()).flatten();
        let by_call = || is_in_reach.then(|| self.by_setup_call()).flatten();
        let secret = match self.by_pair().or_else(by_vendor) {
            Some(secret) => secret,
            None => self.by_kind().or_else(|reason| by_call().ok_or(reason))?,
        };
        evidence::check(self)?;
        Ok(secret)
    }

    fn value(&self) -> &[u8] {
        &self.site.text[self.literal.range.clone()]
    }

    fn is_call(&self) -> bool {
        self.site.text.at(self.site.name.end) == b'('
    }

    /// `"Bearer TOKEN"` holds the token.
    fn drop_scheme(&mut self) {
        let value = self.value();
        let Some(space) = memchr::memchr(b' ', &value[..value.len().min(20)]) else {
            return;
        };
        if List::Scheme.has(&value[..space]) || self.site.word().ends_with_folded("authorization") {
            self.literal.range.start += space + 1;
        }
    }

    fn is_authorization(&self) -> bool {
        let name = &self.site.name;
        let before = &self.site.text[name.start..self.literal.range.start.max(name.end)];
        // A column's heading can be far above its value.
        before[..before.len().min(2 * MAX_NAME)].holds_folded("authorization")
            || before.ends_with_folded("bearer ")
    }

    /// Whether a value without quotes is data. In source code it is an expression, but for strings and comments.
    fn is_data(&self) -> bool {
        let (text, value, range) = (self.site.text, self.value(), &self.literal.range);
        if self.literal.form != Form::Bare {
            return true;
        }
        // An escaped string is read again when it has been decoded.
        if value.starts_with(b"&quot;") || value.starts_with(b"&#") {
            return false;
        }
        let has_brackets = value.iter().any(|byte| b"()[]{}<>".contains(byte));
        if !self.site.origin.is_code {
            // Output may be source code too.
            if has_brackets {
                let is_spaced = !b",;.({".contains(&text.before(self.site.name.start));
                let closed = text.skip(range.end, 3, |byte| b")]}>.:|,;".contains(&byte));
                return is_spaced && text.at(closed).is_ascii_whitespace();
            }
            let follows_name = text.skip_blanks(self.site.name.end) == range.start;
            let is_operand = !follows_name
                && text.before(range.start) == b' '
                && b",;)".contains(&text.at(range.end));
            let is_variable = || value.iter().all(|byte| is_word_byte(*byte)) && !is_random(value);
            return !(self.literal.tie == Tie::Firm && is_operand && is_variable());
        }
        if has_brackets || !is_unlike_a_name(value) {
            return false;
        }
        let is_member = value.contains(&b'.')
            && value
                .iter()
                .all(|byte| is_word_byte(*byte) || b".$?!&*:".contains(byte));
        if value.len() >= 20 && is_jumbled(value) && !is_member && !value.contains(&b',') {
            return true;
        }
        let before = text[text.line_around(range.start).start..range.start].trim_ascii_start();
        let is_comment = ["#", "//", "/*", "* ", "-- "]
            .iter()
            .any(|mark| before.starts_with(mark.as_bytes()));
        is_comment || open_quote(text, range.start).is_some()
    }

    fn by_kind(&self) -> Result<Secret, Reason> {
        let (site, tie) = (self.site, self.literal.tie);
        let kind = match self.kind? {
            Kind::NotHash if self.value().len() >= MIN_RUN && self.is_about_access() => {
                Kind::Generated
            }
            kind => kind,
        };
        if kind >= Kind::Generated {
            // The prefilter sees a weak name only near a run of token characters, or before a literal.
            let has_run = self
                .value()
                .split(|byte| !is_token_byte(*byte))
                .any(|run| run.len() >= MIN_RUN && is_jumbled(run));
            Reason::NotGenerated.unless(has_run || literal_follows(site.text, site.name.end))?;
        }
        let is_code_name = site.word().iter().any(u8::is_ascii_lowercase);
        Reason::CouldBeAnId
            .when(self.name.trails_off() && is_code_name && value::could_be_hash(self.value()))?;
        match self.literal.form {
            Form::Bytes => value::check_bytes(self.value(), site.origin)?,
            Form::Whole => {
                Reason::Pattern.when(self.value().starts_with(b"&quot;"))?;
                password::check_generated(self.value(), tie)?;
                value::check(kind, self.value(), tie, site.origin)?;
            }
            Form::Quoted | Form::Bare => {
                value::check(kind, &unescape_xml(self.value()), tie, site.origin)?
            }
        }
        let rule = if kind == Kind::Password {
            GENERIC_PASSWORD
        } else {
            GENERIC_API_KEY
        };
        Ok((rule, self.literal.range.clone()))
    }

    /// Whether a bare "key" is a query parameter, or stands just after talk of an API or a vendor.
    fn is_about_access(&self) -> bool {
        let (text, start) = (self.site.text, self.site.name.start);
        let is_vendor = |word: &[u8]| {
            word.len() >= 5
                && vendors::vendor_rules(&word.to_ascii_lowercase())
                    .next()
                    .is_some()
        };
        let is_telling = |word: &[u8]| {
            word.is_one_of("api auth credentials secret secrets aes cipher encrypt hmac")
                || is_vendor(word)
        };
        matches!(text.before(start), b'?' | b'&')
            || words(&text[start.saturating_sub(64)..start]).any(is_telling)
    }

    /// `user:password`, plain or in base64, or a password after a user.
    fn by_pair(&self) -> Option<Secret> {
        let (text, name, range) = (self.site.text, &self.site.name, self.literal.range.clone());
        if !self.name.takes_pair() || !matches!(self.literal.form, Form::Quoted | Form::Bare) {
            return None;
        }
        let is_password =
            |value: &[u8], tie| value::check(Kind::Password, value, tie, self.site.origin).is_ok();
        let decoded = value::decoded_text(self.value());
        let pair = decoded.as_deref().unwrap_or(self.value());
        let Some(colon) = pair.iter().position(|byte| b":/".contains(byte)) else {
            let between = text.get(name.end..range.start)?;
            let separator = between
                .skip_back(between.len(), 4, |byte| !b",/".contains(&byte))
                .saturating_sub(1);
            let follows_user = between.len() - separator <= 3
                && between[..separator].iter().any(u8::is_ascii_alphanumeric);
            return (follows_user && is_password(pair, self.literal.tie.max(Tie::Loose)))
                .then_some((GENERIC_PASSWORD, range));
        };
        let (user, password) = (&pair[..colon], &pair[colon + 1..]);
        let is_user = !user.is_empty()
            && user.iter().all(|byte| is_name_byte(*byte) || *byte == b'@')
            && !is_random(user);
        // Under a password's own name, a generated one may well hold a colon.
        let is_one_password = || self.kind == Ok(Kind::Password) && !looks_typed(user);
        let (tie, start) = match decoded {
            Some(_) => (Tie::Firm, range.start),
            None if is_one_password() && self.by_kind().is_ok() => return None,
            None => (self.literal.tie.max(Tie::Loose), range.start + colon + 1),
        };
        (is_user && value::excuse(pair).is_none() && is_password(password, tie))
            .then_some((GENERIC_PASSWORD, start..range.end))
    }

    fn by_vendor(&self) -> Option<Secret> {
        let (value, origin, range) = (self.value(), self.site.origin, self.literal.range.clone());
        let rules = vendors::rules_named_by(self.name);
        let Some(rule) = rules
            .iter()
            .copied()
            .find(|rule| formats::is_shaped_like(*rule, value))
        else {
            // Vendors change their formats.
            let is_key = !rules.is_empty()
                && value::check(Kind::NotHash, value, self.literal.tie, origin).is_ok();
            return is_key.then_some((GENERIC_API_KEY, range));
        };
        // A vendor's name alone also stands before its commits and its object ids.
        let is_announced = self.is_call() || (self.kind.is_ok() && !self.name.trails_off());
        let could_be_id = is_uuid(value) || value::could_be_hash(value);
        let is_fake = reads_as_words(value)
            || value::excuse(value).is_some()
            || (origin.tolerates_passwords && is_uuid(value));
        let is_tied = self.literal.tie != Tie::Remote;
        (is_tied && !is_fake && (is_announced || !could_be_id)).then_some((rule, range))
    }

    fn by_setup_call(&self) -> Option<Secret> {
        let is_key = self.is_call() && self.name.sets_up_access() && self.value().len() >= 24;
        let is_generated =
            || value::check(Kind::Generated, self.value(), Tie::Loose, self.site.origin).is_ok();
        (is_key && is_generated()).then(|| (GENERIC_API_KEY, self.literal.range.clone()))
    }
}

fn unescape_xml(value: &[u8]) -> Cow<'_, [u8]> {
    if !value.contains(&b';') {
        return value.into();
    }
    let entities = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&apos;", "'"),
        ("&quot;", "\""),
        ("&amp;", "&"),
    ];
    let text = String::from_utf8_lossy(value).into_owned();
    entities
        .iter()
        .fold(text, |text, (entity, plain)| text.replace(entity, plain))
        .into_bytes()
        .into()
}
