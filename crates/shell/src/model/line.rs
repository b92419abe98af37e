//! One line of a secret file or an environment, and whether what a filter leaves of it still gives a value away.

use std::path::Path;
use std::rc::Rc;

use hookward_base::files::read_regular;
use hookward_core::{Origin, is_placeholder};

use super::Context;
use super::secret::{is_connection_name, is_secret_variable};
use super::value::mark_index;
use crate::syntax::is_name;

pub(crate) const MAX_FILE_BYTES: u64 = 1 << 20;
/// Showing fewer characters of a value than this gives away no more than its vendor's prefix.
pub(crate) const TELLING_LENGTH: usize = 11;

/// Whether `count` is a number of characters too small to tell anything.
pub(crate) fn is_few(count: &str) -> bool {
    matches!(count.trim().parse(), Ok(0..TELLING_LENGTH))
}

#[derive(Clone)]
pub(crate) struct Line {
    pub text: String,
    /// The secret that the line held when it was read.
    secret: Option<Rc<str>>,
}

impl Line {
    /// `NAME=value`, with a made-up value.
    pub(crate) fn sample(name: &str) -> Self {
        let secret = made_up_value();
        let text = match is_connection_name(name) {
            true => format!("{name}=scheme://user:{secret}@host/name"),
            false => format!("{name}={secret}"),
        };
        Self {
            text,
            secret: Some(secret.into()),
        }
    }

    /// `text` with a made-up value in place of each secret: one in a single run, and one in parts.
    pub(crate) fn samples_in(text: &str) -> [Self; 2] {
        let secret = made_up_value();
        [secret.clone(), format!("{secret}.-_:/@{secret}")].map(|value| Self {
            text: text.replace(|c| mark_index(c).is_some(), &value),
            secret: Some(secret.as_str().into()),
        })
    }

    /// A line that holds no secret.
    pub(crate) fn plain(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            secret: None,
        }
    }

    /// In a file that the user calls secret, every value is, and so is every line that sets none.
    fn of_listed_file(text: &str) -> Self {
        let line = Self::plain(text);
        let secret = line.assignment().map_or(text.trim(), |(_, value)| value);
        Self {
            secret: (!secret.is_empty()).then(|| secret.into()),
            ..line
        }
    }

    pub(crate) fn with_text(&self, text: String) -> Self {
        Self {
            text,
            secret: self.secret.clone(),
        }
    }

    pub(crate) fn leaks(&self) -> bool {
        self.secret.as_deref().is_some_and(|secret| {
            let width = secret.len().min(TELLING_LENGTH);
            let mut pieces = (0..=secret.len() - width)
                .take(256)
                .filter_map(|at| secret.get(at..at + width));
            pieces.any(|piece| self.text.contains(piece))
        })
    }

    /// The name and value, if the line is `NAME=value` or `name: value`.
    pub(crate) fn assignment(&self) -> Option<(&str, &str)> {
        let (name, value) = self.text.split_once(['=', ':'])?;
        let name = name
            .trim_start_matches(['#', ' ', '\t'])
            .trim_start_matches("export ");
        let name = name.trim().trim_matches('"');
        let value = value.trim().trim_end_matches(',').trim_matches(['"', '\'']);
        // `.pgpass` and `.git-credentials` have colons too.
        let is_field =
            !self.text.contains(':') || self.text.contains('=') || self.text.contains(": ");
        (is_field && is_name(&name.replace(['-', '.'], "_"))).then_some((name, value))
    }

    pub(super) fn judged(text: &str, is_in_file: bool, context: &Context) -> Self {
        let mut line = Self::plain(text);
        let by_shape = context
            .scanner
            .scan(text.as_bytes(), Origin::TEXT)
            .into_iter()
            .next();
        let by_shape =
            by_shape.map(|finding| String::from_utf8_lossy(finding.value()).into_owned());
        let by_place = match line.assignment() {
            Some((_, value)) if value.len() < 4 || is_placeholder(value.as_bytes()) => None,
            Some((name, value)) => {
                (is_secret_variable(name) || (is_in_file && looks_random(value))).then_some(value)
            }
            // The body of a key, or a line of `.netrc`.
            None if is_in_file && !text.trim_start().starts_with(['#', ';', '[', '-']) => text
                .split([' ', ':'])
                .next_back()
                .filter(|last| last.len() >= 8),
            None => None,
        };
        line.secret = by_shape.as_deref().or(by_place).map(Rc::from);
        line
    }
}

fn made_up_value() -> String {
    (0..32_u8)
        .map(|at| char::from([b'q', b'V', b'3'][usize::from(at % 3)] + at % 5))
        .collect()
}

fn looks_random(value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let is_mixed =
        has(u8::is_ascii_digit) && has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase);
    value.len() >= 20 && is_mixed && !value.contains([' ', '.'])
}

pub(crate) fn file_lines(path: &Path, context: &Context) -> Option<Vec<Line>> {
    let content = read_regular(path, MAX_FILE_BYTES).ok()?;
    let text = String::from_utf8_lossy(&content);
    let is_listed = context.is_listed_or_linked(path);
    let judge = |line: &str| match line.trim_end_matches('=') {
        _ if is_listed => Line::of_listed_file(line),
        // The padding that ends a key's body does not make it an assignment.
        body if body.len() >= 40 && !body.contains(['=', ' ']) => Line::judged(body, true, context),
        _ => Line::judged(line, true, context),
    };
    Some(
        text.trim_start_matches('\u{feff}')
            .lines()
            .map(judge)
            .collect(),
    )
}
