//! Secrets that only their name gives away, found in three stages.
//!
//! 1. [`frame`] takes off what tools put around lines.
//! 2. [`read`] finds the values that a name is given.
//! 3. [`judge`] decides on each, by what [`name`] says that the name announces.
//!
//! [`leads`] keeps all of it away from most of a text.

pub(crate) mod frame;
pub(crate) mod judge;
pub(crate) mod leads;
pub(crate) mod name;
pub(crate) mod read;
pub(crate) mod sheet;
pub(crate) mod variable;
mod vendors;

use std::ops::Range;

use self::judge::{Binding, value};
use self::name::{Head, Kind, Name};
use self::read::Site;
use self::read::literal::{Form, Literal, Tie};
use crate::bytes::{Bytes, last_word, words};
use crate::randomness::is_token_like;
use crate::reason::Reason;
use crate::verdict::{Verdict, Verdicts};
use crate::vocabulary::List;
use crate::{Confidence, Finding, Origin};

const MAX_NAME: usize = 96;
/// How many times over a text may be read as the rows of tables. This keeps a text of nothing but headings linear.
const TABLE_READINGS: usize = 16;

/// Looks at the names of one text.
pub(crate) struct Search<'a> {
    text: &'a [u8],
    origin: Origin,
    table_budget: usize,
}

impl<'a> Search<'a> {
    pub(crate) fn new(text: &'a [u8], origin: Origin) -> Self {
        Self {
            text,
            origin,
            table_budget: TABLE_READINGS * text.len(),
        }
    }

    /// Judges the values of `identifier`. Vendors and minor words are tried only `near_run`.
    /// Returns what the name announces if no secret was found for it, as a frame may be hiding one.
    pub(crate) fn inspect(
        &mut self,
        identifier: Range<usize>,
        near_run: bool,
        verdicts: &mut Verdicts,
    ) -> Option<Kind> {
        let site = Site {
            text: self.text,
            origin: self.origin,
            name: identifier,
        };
        // Source code is full of telling names, and few of them are given a literal.
        let is_routine = self.origin.is_code && !near_run && !verdicts.is_explaining();
        let read_early = is_routine.then(|| site.values(&mut self.table_budget));
        let could_be_secret =
            |literal: &Literal| judge::could_be_secret_in_code(self.text, literal);
        if read_early
            .as_ref()
            .is_some_and(|values| !values.iter().any(could_be_secret))
        {
            return None;
        }
        let word = site.word();
        let head = Head::of(word);
        let is_bare_lead = || {
            self.text.at(site.name.end) == b'('
                || (vendors::mentions_vendor(word) && !is_file_name(word))
        };
        let by_setting = near_run.then(|| kind_by_setting(&site)).flatten();
        let is_telling = match head {
            Some(Head::Minor) => near_run,
            Some(_) => true,
            None => near_run && (by_setting.is_some() || is_bare_lead()),
        };
        if !is_telling || is_no_name(&site) {
            return None;
        }
        let name = Name::new(lead(&site), meant_name(&site));
        let kind = name.kind().or_else(|reason| by_setting.ok_or(reason));
        let may_be_secret = kind.is_ok() || name.takes_pair() || near_run;
        if !may_be_secret && !verdicts.is_explaining() {
            return None;
        }
        let found_before = verdicts.findings.len();
        for literal in read_early.unwrap_or_else(|| site.values(&mut self.table_budget)) {
            // Nobody wonders why the next word of a sentence was passed.
            let is_word = literal.form == Form::Bare && literal.tie != Tie::Firm;
            let is_plain_word = is_word
                && self.text[literal.range.clone()]
                    .iter()
                    .all(u8::is_ascii_lowercase)
                && literal.range.len() < 16;
            if is_plain_word || literal.range.is_empty() {
                continue;
            }
            let verdict = Binding {
                site: &site,
                name: &name,
                kind,
                literal,
            }
            .judge();
            // A vendor's word or a call is no candidate until its value fits.
            if head.is_some() || verdict.is_ok() {
                verdicts.add(verdict);
            }
        }
        kind.ok()
            .filter(|_| verdicts.findings.len() == found_before && site.may_go_on_elsewhere())
    }
}

/// A closing tag, a test's result, or generated text that spells `Pw` by chance.
fn is_no_name(site: &Site) -> bool {
    let (text, word) = (site.text, site.word());
    let next = text.at(text.skip(site.name.end, 2, |byte| b" \"'".contains(&byte)));
    let is_test_result = word == b"PASS" && next != b'=';
    let is_data =
        !word.iter().any(|byte| b"_-.".contains(byte)) && word.len() >= 16 && is_token_like(word);
    is_test_result || is_data || text[..site.name.start].ends_with(b"</")
}

/// grep puts `vercel.json:` before each line of that file, whatever the line holds.
fn is_file_name(word: &[u8]) -> bool {
    memchr::memrchr(b'.', word).is_some_and(|dot| List::FileSuffix.has(&word[dot + 1..]))
}

/// The few plain words before a name.
fn lead<'a>(site: &Site<'a>) -> &'a [u8] {
    let text = site.text;
    let start = (0..3).fold(site.name.start, |start, _| match text.before(start) {
        b' ' if text.before(start - 1).is_ascii_alphanumeric() => {
            text.skip_back(start - 1, 24, |byte| byte.is_ascii_alphanumeric())
        }
        _ => start,
    });
    &text[start..site.name.start]
}

/// In `set(API_KEY_HEADER, "...")` the constant holds the name, and so the value is an API key.
fn meant_name<'a>(site: &Site<'a>) -> &'a [u8] {
    let word = &site.text[site.name.clone()];
    let last = last_word(word);
    let held = &word[..word.len() - last.len()];
    let holds_a_name =
        || List::HoldsAName.has(last) && Head::of(held).is_some_and(|head| head <= Head::Key);
    let is_an_argument = site.text.at(site.name.end) == b',';
    if is_an_argument && holds_a_name() && read::call::is_paired(site.text, site.name.start) {
        held
    } else {
        word
    }
}

/// Names that are a secret's only where they stand: a session's cookie, and a host in Bundler's config.
fn kind_by_setting(site: &Site) -> Option<Kind> {
    let (text, word) = (site.text, site.word());
    if word.starts_with(b"BUNDLE_") && word.holds("__") {
        return Some(Kind::Token);
    }
    let is_session =
        text.at(site.name.end) == b'=' && words(word).any(|word| List::SessionCookie.has(word));
    let is_cookie = || {
        let line = text.line_around(site.name.start);
        let (before, after) = (
            &text[line.start..site.name.start],
            &text[site.name.end..line.end],
        );
        let is_set = after.holds_folded("; path=") || after.holds_folded("; httponly");
        // Express signs its cookies so.
        let is_signed = after.starts_with(b"=s%3A");
        is_set || is_signed || before.holds_folded("cookie") || before.holds(" -b ")
    };
    let is_forgery_guard = || words(word).any(|word| List::Derived.has(word));
    (is_session && !is_forgery_guard() && is_cookie()).then_some(Kind::Generated)
}

/// The verdict on a value whose place says that it is a password.
pub(crate) fn judge_password(
    rule: u16,
    text: &[u8],
    range: Range<usize>,
    tie: Tie,
    origin: Origin,
) -> Verdict {
    match value::check(Kind::Password, &text[range.clone()], tie, origin) {
        Ok(()) => Ok(Finding::builtin(rule, Confidence::Likely, text, range)),
        Err(reason) => Err(reason.at(range)),
    }
}

/// The verdict on a value, perhaps in base64, whose place says that it is a secret.
pub(crate) fn judge_secret(rule: u16, text: &[u8], range: Range<usize>, origin: Origin) -> Verdict {
    let written = &text[range.clone()];
    let decoded = value::decoded_text(written);
    value::check(
        Kind::Secret,
        decoded.as_deref().unwrap_or(written),
        Tie::Loose,
        origin,
    )
    .map_err(|reason: Reason| reason.at(range.clone()))?;
    Ok(Finding::builtin(rule, Confidence::Likely, text, range))
}
