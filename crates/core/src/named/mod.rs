//! Secrets that only their name gives away: a telling name, a literal value, and a value to match.

mod binding;
mod columns;
mod fields;
mod head;
pub(super) mod literal;
pub(super) mod name;
mod prose;
mod syntax;
mod value;
mod vendors;
mod vocabulary;

use std::ops::Range;

use self::binding::Binding;
pub(super) use self::columns::could_be_heading;
use self::head::Head;
pub(super) use self::head::Promise;
use self::literal::{Literal, Tie, open_quote};
use self::name::{Demand, Name};

use super::bytes::{Bytes, is_base64_byte, is_name_byte, is_token_byte, is_word_byte, stretches};
use super::formats::grams::MIN_RUN;
use super::randomness::{is_jumbled, is_random};
use super::{Finding, Origin};

pub(super) const MAX_NAME: usize = 96;
/// How far before its value a name can start if it holds none of the prefilter's keywords.
pub(super) const REACH: usize = 80;

/// The identifier that covers `position`, unless it is too long to be a name.
pub(super) fn identifier_at(text: &[u8], position: usize) -> Option<Range<usize>> {
    let start = text.skip_back(position, MAX_NAME + 1, is_name_byte);
    let end = text.skip(position, MAX_NAME + 1, is_name_byte);
    as_identifier(text, start..end)
}

/// The identifiers that end in `within`, which does not itself end inside one.
pub(super) fn identifiers_in(
    text: &[u8],
    within: Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let start = text.skip_back(within.start, MAX_NAME + 1, is_name_byte);
    stretches(text, start..within.end, is_name_byte).filter_map(|name| as_identifier(text, name))
}

fn as_identifier(text: &[u8], name: Range<usize>) -> Option<Range<usize>> {
    let end = text.skip_back(name.end, name.len(), |byte| !is_word_byte(byte));
    (name.len() <= MAX_NAME && end > name.start).then_some(name.start..end)
}

/// Whether `value` could be a password that a person chose or a generated one.
pub(super) fn is_password(value: &[u8], tie: Tie, origin: Origin) -> bool {
    value::meets(Demand::Password, value, tie, origin)
}

/// Whether `value` is a secret when its place says that it is one, such as a Kubernetes Secret.
pub(super) fn is_secret_value(value: &[u8], origin: Origin) -> bool {
    let decoded = value::decoded_text(value);
    value::meets(
        Demand::Secret,
        decoded.as_deref().unwrap_or(value),
        Tie::Loose,
        origin,
    )
}

/// Whether the value that the user gave a variable called `name` should be kept secret. A password may be
/// anything, but `STORAGE_KEY=app_settings` and `AUTH=ldap_provider` are settings.
pub(super) fn is_kept_secret(name: &str, value: &[u8]) -> bool {
    let is_path = ["/", "./", "../", "~/"]
        .iter()
        .any(|start| value.starts_with(start.as_bytes()))
        || value::has_file_suffix(value);
    let is_generated = || is_random(value) && !value::is_location(value);
    name::is_secret_name(name)
        && !value.holds("://")
        && match Name::new(b"", name.as_bytes()).demand() {
            _ if is_path => is_generated(),
            Some(Demand::Password | Demand::Secret) => true,
            Some(Demand::Token)
                if !name.as_bytes().ends_with_folded("auth")
                    && !value.iter().any(|byte| b"_.:".contains(byte)) =>
            {
                true
            }
            _ => is_generated() || is_password(value, Tie::Loose, Origin::TEXT),
        }
}

/// Reports the secrets that `identifier` names. Vendors and minor words are tried only `near_run`.
pub(super) fn inspect(
    text: &[u8],
    origin: Origin,
    identifier: Range<usize>,
    near_run: bool,
    findings: &mut Vec<Finding>,
) {
    let word = &text[identifier.clone()];
    let head = Head::of(word);
    let has_keyword = head.is_some_and(|head| head != Head::Minor);
    let is_telling = has_keyword
        || (near_run
            && (head.is_some()
                || text.at(identifier.end) == b'('
                || vendors::mentions_vendor(word)));
    let is_closing_tag = text[..identifier.start].ends_with(b"</");
    let is_test_result = word == b"PASS"
        && text.at(text.skip(identifier.end, 2, |byte| b" \"'".contains(&byte))) != b'=';
    if !is_telling || is_closing_tag || is_test_result {
        return;
    }
    for literal in syntax::values_of(text, origin, identifier.clone()) {
        let literal = without_scheme(
            text,
            literal,
            text[identifier.clone()].ends_with_folded("authorization"),
        );
        let is_in_reach = || holds_jumbled_run(text, &literal.range, identifier.start);
        let written = &text[literal.range.clone()];
        // Keys and tokens are long, and `"key": "user:42"` is on every line of some logs.
        let is_too_short = written.len() < 12
            && matches!(head, Some(Head::Key | Head::Token))
            && !written.contains(&b'!')
            && !word.holds_folded("secret");
        if !is_too_short
            && value::is_plausible(written)
            && (has_keyword || is_in_reach())
            && is_data(text, origin, &literal)
        {
            let name = Name::new(
                &text[lead_start(text, identifier.start)..identifier.start],
                &text[identifier.clone()],
            );
            findings.extend(
                Binding {
                    text,
                    origin,
                    identifier: &identifier,
                    name,
                    literal: &literal,
                }
                .judge(is_in_reach()),
            );
        }
    }
}

/// The secrets in the columns of a sheet, however far below their headings.
pub(super) fn in_sheet(text: &[u8], origin: Origin) -> Vec<Finding> {
    let mut findings = Vec::new();
    let preamble = text.skip(
        text.len().min(columns::MAX_PREAMBLE),
        MAX_NAME,
        is_name_byte,
    );
    for heading in identifiers_in(text, 0..preamble) {
        inspect(text, origin, heading, false, &mut findings);
    }
    findings
}

/// Whether a name that holds no keyword is worth reading: an operator, "is" or a long value comes next.
/// This is what keeps a log with an id on every line cheap.
pub(super) fn could_bind(text: &[u8], identifier: &Range<usize>) -> bool {
    let next = text.skip(identifier.end, 8, |byte| byte == b' ');
    let is_operator = b"=:(\"'`>|,]*{".contains(&text.at(next));
    let is_spaced = || {
        text.tail(next).starts_with(b"is ")
            || text.skip(next, MIN_RUN, is_base64_byte) == next + MIN_RUN
    };
    !text[identifier.start].is_ascii_digit()
        && (is_operator || (next > identifier.end && is_spaced()))
        && !name::ends_in_other_thing(&text[identifier.clone()])
        && !(identifier.len() >= MIN_RUN && is_jumbled(&text[identifier.clone()]))
}

/// What the prefilter guarantees to have seen, for a name that starts at `name`.
pub(super) fn holds_jumbled_run(text: &[u8], value: &Range<usize>, name: usize) -> bool {
    stretches(text, value.clone(), is_token_byte).any(|run| {
        run.len() >= MIN_RUN && (name..=name + REACH).contains(&run.start) && is_jumbled(&text[run])
    })
}

/// The start of the few plain words before an identifier.
fn lead_start(text: &[u8], identifier: usize) -> usize {
    (0..3).fold(identifier, |start, _| match text.before(start) {
        b' ' if text.before(start - 1).is_ascii_alphanumeric() => {
            text.skip_back(start - 1, 24, |byte| byte.is_ascii_alphanumeric())
        }
        _ => start,
    })
}

/// `"Bearer TOKEN"` holds the token.
fn without_scheme(text: &[u8], literal: Literal, is_any_scheme: bool) -> Literal {
    let word_end = text.skip(literal.range.start, literal.range.len().min(20), |byte| {
        byte != b' '
    });
    if word_end < literal.range.end
        && text[word_end] == b' '
        && (is_any_scheme || prose::is_scheme(&text[literal.range.start..word_end]))
    {
        return Literal {
            range: word_end + 1..literal.range.end,
            ..literal
        };
    }
    literal
}

/// Whether a value without quotes is data. In source code it is an expression, but for strings and comments.
fn is_data(text: &[u8], origin: Origin, literal: &Literal) -> bool {
    let (value, next) = (&text[literal.range.clone()], text.at(literal.range.end));
    if literal.is_quoted {
        return true;
    }
    if value.iter().any(|byte| b"()[]{}<>".contains(byte)) {
        return !origin.is_code
            && next.is_ascii_whitespace()
            && value.len() >= MIN_RUN
            && is_jumbled(value);
    }
    let is_identifier = value
        .iter()
        .all(|byte| is_word_byte(*byte) || b".$?!&*:".contains(byte));
    if !origin.is_code {
        let is_operand = literal.tie == Tie::Firm
            && b",;)".contains(&next)
            && text.before(literal.range.start) == b' ';
        return !(is_operand && value.iter().all(|byte| is_word_byte(*byte)) && !is_random(value));
    }
    if value.len() >= 20
        && (!is_identifier || !value.contains(&b'.'))
        && is_jumbled(value)
        && !value.contains(&b',')
    {
        return true;
    }
    let before =
        text[text.line_around(literal.range.start).start..literal.range.start].trim_ascii_start();
    let is_comment = ["#", "//", "/*", "* ", "-- "]
        .iter()
        .any(|mark| before.starts_with(mark.as_bytes()));
    (value.iter().any(u8::is_ascii_digit) || is_jumbled(value))
        && (is_comment || open_quote(text, literal.range.start).is_some())
}
