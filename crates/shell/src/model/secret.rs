//! The secrets that a command touches, and the lines that each would print.
//!
//! Lines are loaded only when a filter such as `grep` or `cut` is applied to a secret, to see whether a
//! value gets through it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use hookward_core::files::read_regular;
use hookward_core::secrets::{Origin, is_placeholder, is_secret_name};

use super::Context;
use super::value::{self, MAX_MARKS, UNKNOWN};
use crate::syntax::is_name;

pub(crate) const MAX_FILE_BYTES: u64 = 1 << 20;
/// Showing fewer characters of a value than this gives away no more than its vendor's prefix.
pub(crate) const TELLING_LENGTH: usize = 11;

/// Stand-ins for an environment or a file that cannot be seen from here.
const TYPICAL_NAMES: &str = "API_KEY SECRET_KEY JWT_SECRET SESSION_SECRET CLIENT_SECRET PRIVATE_KEY AUTH_TOKEN \
    CREDENTIALS DB_PASSWORD PGPASSWORD POSTGRES_PASSWORD MYSQL_PWD REDIS_PASSWORD SMTP_PASSWORD GITHUB_TOKEN \
    GH_TOKEN GITLAB_TOKEN NPM_TOKEN HF_TOKEN VAULT_TOKEN AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY \
    AWS_SESSION_TOKEN AZURE_CLIENT_SECRET GOOGLE_API_KEY OPENAI_API_KEY ANTHROPIC_API_KEY STRIPE_SECRET_KEY \
    SLACK_BOT_TOKEN TWILIO_AUTH_TOKEN SENDGRID_API_KEY SENTRY_AUTH_TOKEN DATABASE_URL REDIS_URL MONGODB_URI";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    Variable(String),
    File(PathBuf),
    Environment,
    /// The output of this command.
    Command(String, Prints),
}

impl Source {
    pub(crate) fn describe(&self, context: &Context) -> String {
        match self {
            Self::Variable(name) => format!("the value of ${name}"),
            Self::File(path) => format!("the secrets in {}", context.shown(path)),
            Self::Environment => "the secrets in the environment".to_owned(),
            Self::Command(name, _) => format!("the secret output of `{name}`"),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Prints {
    Value,
    /// Variables with their values, among other things.
    Variables,
    /// An entry of a password manager, which may not even be piped.
    VaultItem,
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
        let secret: String =
            (0..32_u8).map(|at| char::from([b'q', b'V', b'3'][usize::from(at % 3)] + at % 5)).collect();
        let text = match is_connection_name(name) {
            true => format!("{name}=scheme://user:{secret}@host/name"),
            false => format!("{name}={secret}"),
        };
        Self { text, secret: Some(secret.into()) }
    }

    pub(crate) fn with_text(&self, text: String) -> Self {
        Self { text, secret: self.secret.clone() }
    }

    pub(crate) fn leaks(&self) -> bool {
        self.secret.as_deref().is_some_and(|secret| {
            let width = secret.len().min(TELLING_LENGTH);
            let mut pieces = (0..=secret.len() - width).take(256).filter_map(|at| secret.get(at..at + width));
            pieces.any(|piece| self.text.contains(piece))
        })
    }

    /// The name and value, if the line is `NAME=value` or `name: value`.
    pub(crate) fn assignment(&self) -> Option<(&str, &str)> {
        let (name, value) = self.text.split_once(['=', ':'])?;
        let name = name.trim_start_matches(['#', ' ', '\t']).trim_start_matches("export ");
        let name = name.trim().trim_matches('"');
        let value = value.trim().trim_end_matches(',').trim_matches(['"', '\'']);
        // `.pgpass` and `.git-credentials` have colons too.
        let is_field = !self.text.contains(':') || self.text.contains('=') || self.text.contains(": ");
        (is_field && is_name(&name.replace(['-', '.'], "_"))).then_some((name, value))
    }

    fn judged(text: &str, is_in_file: bool, context: &Context) -> Self {
        let mut line = Self { text: text.to_owned(), secret: None };
        let by_shape = context.scanner.scan(text.as_bytes(), Origin::TEXT).into_iter().next();
        let by_shape = by_shape.map(|finding| String::from_utf8_lossy(finding.value()).into_owned());
        let by_place = match line.assignment() {
            Some((_, value)) if value.len() < 4 || is_placeholder(value.as_bytes()) => None,
            Some((name, value)) => {
                (is_secret_variable(name) || (is_in_file && looks_random(value))).then_some(value)
            }
            // The body of a key, or a line of `.netrc`.
            None if is_in_file && !text.trim_start().starts_with(['#', ';', '[', '-']) => {
                text.split([' ', ':']).next_back().filter(|last| last.len() >= 8)
            }
            None => None,
        };
        line.secret = by_shape.as_deref().or(by_place).map(Rc::from);
        line
    }
}

fn looks_random(value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let is_mixed = has(u8::is_ascii_digit) && has(u8::is_ascii_lowercase) && has(u8::is_ascii_uppercase);
    value.len() >= 20 && is_mixed && !value.contains([' ', '.'])
}

/// Whether a variable of this name holds a secret. `MAX_TOKENS` counts a model's tokens.
pub(crate) fn is_secret_variable(name: &str) -> bool {
    is_secret_name(name) && !name.to_ascii_uppercase().ends_with("TOKENS")
}

/// Whether to expect a secret in a variable whose value cannot be seen.
pub(crate) fn may_hold_secret(name: &str) -> bool {
    is_secret_variable(name) || is_connection_name(name)
}

/// Whether a variable of this name usually holds an address with a password in it.
pub(crate) fn is_connection_name(name: &str) -> bool {
    let Some((service, "URL" | "URI" | "DSN" | "STRING")) = name.rsplit_once('_') else { return false };
    let services =
        "DATABASE DB POSTGRES POSTGRESQL PG MYSQL MONGO MONGODB REDIS AMQP RABBITMQ BROKER CONNECTION";
    service.split('_').any(|word| crate::args::listed(services, word))
}

struct Secret {
    source: Source,
    remote: bool,
    lines: Option<Rc<[Line]>>,
    /// Encoded or rearranged, so that its lines are no longer what was read.
    is_recoded: bool,
}

#[derive(Default)]
pub(crate) struct Secrets {
    all: Vec<Secret>,
    unfiltered: BTreeMap<(Source, bool), char>,
}

impl Secrets {
    /// The character that stands for `source`.
    pub(crate) fn mark(&mut self, source: Source, remote: bool) -> char {
        let key = (source, remote);
        if let Some(mark) = self.unfiltered.get(&key) {
            return *mark;
        }
        let mark = self.add(Secret { source: key.0.clone(), remote, lines: None, is_recoded: false });
        self.unfiltered.insert(key, mark);
        mark
    }

    /// With no marks left, a secret takes the last one: it is misnamed but still stopped.
    fn add(&mut self, secret: Secret) -> char {
        if self.all.len() < MAX_MARKS {
            self.all.push(secret);
        }
        value::mark(self.all.len() - 1)
    }

    pub(crate) fn source(&self, mark: char) -> Option<&Source> {
        Some(&self.all.get(value::mark_index(mark)?)?.source)
    }

    /// `None` when the form of the secret's text is not known.
    pub(crate) fn lines(&mut self, mark: char, context: &Context) -> Option<Rc<[Line]>> {
        let secret = self.all.get_mut(value::mark_index(mark)?)?;
        if secret.lines.is_none() && !secret.is_recoded {
            secret.lines = load(secret, context).map(Rc::from);
        }
        secret.lines.clone()
    }

    /// The secrets of `text`, in a form that no filter can be trusted to remove.
    pub(crate) fn recoded(&mut self, text: &str) -> String {
        let source = value::marks(text).find_map(|mark| self.source(mark)).cloned();
        let secret = source.map(|source| Secret { source, remote: false, lines: None, is_recoded: true });
        secret.map_or(UNKNOWN, |secret| self.add(secret)).to_string()
    }

    /// What remains of the secret `mark` when only `lines` come out of a filter.
    pub(crate) fn narrowed(&mut self, mark: char, lines: Vec<Line>) -> char {
        match self.source(mark).cloned().filter(|_| lines.iter().any(Line::leaks)) {
            Some(source) => {
                self.add(Secret { source, remote: false, lines: Some(lines.into()), is_recoded: false })
            }
            None => UNKNOWN,
        }
    }
}

fn load(secret: &Secret, context: &Context) -> Option<Vec<Line>> {
    let typical = || TYPICAL_NAMES.split(' ').map(Line::sample);
    let variable = |name: &str, value: &str| Line::judged(&format!("{name}={value}"), false, context);
    match &secret.source {
        Source::Environment if !secret.remote => {
            let own = context
                .env
                .vars()
                .map(|(name, value)| variable(&name.to_string_lossy(), &value.to_string_lossy()));
            Some(own.chain(typical()).collect())
        }
        Source::Environment => Some(typical().collect()),
        Source::Command(_, Prints::Variables) => {
            // `grep -A20 Env` finds the variables by their heading.
            let heading = Line { text: "\"Env\" \"Environment\" \"Variables\"".to_owned(), secret: None };
            Some(std::iter::once(heading).chain(typical()).collect())
        }
        Source::Command(..) => None,
        Source::Variable(name) => {
            let line = is_connection_name(name).then(|| Line::sample(name))?;
            Some(vec![line.with_text(line.text[name.len() + 1..].to_owned())])
        }
        Source::File(path) => {
            let on_disk = if secret.remote { None } else { file_lines(path, context) };
            on_disk.or_else(|| holds_variables(path).then(|| typical().collect()))
        }
    }
}

pub(crate) fn file_lines(path: &Path, context: &Context) -> Option<Vec<Line>> {
    let content = read_regular(path, MAX_FILE_BYTES).ok()?;
    let text = String::from_utf8_lossy(&content);
    let judge = |line: &str| match line.trim_end_matches('=') {
        // The padding that ends a key's body does not make it an assignment.
        body if body.len() >= 40 && !body.contains(['=', ' ']) => Line::judged(body, true, context),
        _ => Line::judged(line, true, context),
    };
    Some(text.trim_start_matches('\u{feff}').lines().map(judge).collect())
}

/// Whether the name is that of a file of `NAME=value` lines.
pub(crate) fn holds_variables(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.contains("env") || name.contains(".vars")
}
