//! The secrets that a command touches, and the lines that each would print.
//!
//! Lines are loaded only when a filter such as `grep` or `cut` is applied to a secret, to see whether a
//! value gets through it.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

pub(crate) use hookward_agents::effect::{Prints, Source};
use hookward_core::is_secret_name;

use super::Context;
use super::line::{Line, file_lines};
use super::value::{self, MAX_MARKS, UNKNOWN};

/// Stand-ins for an environment or a file that cannot be seen from here.
const TYPICAL_NAMES: &str = "API_KEY SECRET_KEY JWT_SECRET SESSION_SECRET CLIENT_SECRET PRIVATE_KEY AUTH_TOKEN \
    CREDENTIALS DB_PASSWORD PGPASSWORD POSTGRES_PASSWORD MYSQL_PWD REDIS_PASSWORD SMTP_PASSWORD GITHUB_TOKEN \
    GH_TOKEN GITLAB_TOKEN NPM_TOKEN HF_TOKEN VAULT_TOKEN AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY \
    AWS_SESSION_TOKEN AZURE_CLIENT_SECRET GOOGLE_API_KEY OPENAI_API_KEY ANTHROPIC_API_KEY STRIPE_SECRET_KEY \
    SLACK_BOT_TOKEN TWILIO_AUTH_TOKEN SENDGRID_API_KEY SENTRY_AUTH_TOKEN DATABASE_URL REDIS_URL MONGODB_URI";

/// Whether a variable of this name holds a secret. `MAX_TOKENS` counts a model's tokens.
pub(crate) fn is_secret_variable(name: &str) -> bool {
    is_secret_name(name) && !name.to_ascii_uppercase().ends_with("TOKENS")
}

/// Whether a file's name, a pattern or a query says that what it picks out is a secret, or dice for one.
pub(crate) fn hints_at_secret(word: &str) -> bool {
    let mut names = word.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    names.any(|name| may_hold_secret(name) || crate::args::listed("key creds random urandom", name))
}

/// Whether to expect a secret in a variable whose value cannot be seen.
pub fn may_hold_secret(name: &str) -> bool {
    is_secret_variable(name) || is_connection_name(name)
}

/// Whether a variable of this name usually holds an address with a password in it.
pub(crate) fn is_connection_name(name: &str) -> bool {
    let Some((service, "URL" | "URI" | "DSN" | "STRING")) = name.rsplit_once('_') else {
        return false;
    };
    let services = "DATABASE DB POSTGRES POSTGRESQL PG MYSQL MONGO MONGODB REDIS AMQP RABBITMQ BROKER CONNECTION";
    service
        .split('_')
        .any(|word| crate::args::listed(services, word))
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
        let mark = self.add(Secret {
            source: key.0.clone(),
            remote,
            lines: None,
            is_recoded: false,
        });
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
        let source = value::marks(text)
            .find_map(|mark| self.source(mark))
            .cloned();
        let secret = source.map(|source| Secret {
            source,
            remote: false,
            lines: None,
            is_recoded: true,
        });
        secret
            .map_or(UNKNOWN, |secret| self.add(secret))
            .to_string()
    }

    /// What remains of the secret `mark` when only `lines` come out of a filter.
    pub(crate) fn narrowed(&mut self, mark: char, lines: Vec<Line>) -> char {
        match self
            .source(mark)
            .cloned()
            .filter(|_| lines.iter().any(Line::leaks))
        {
            Some(source) => self.add(Secret {
                source,
                remote: false,
                lines: Some(lines.into()),
                is_recoded: false,
            }),
            None => UNKNOWN,
        }
    }
}

fn load(secret: &Secret, context: &Context) -> Option<Vec<Line>> {
    let typical = || TYPICAL_NAMES.split(' ').map(Line::sample);
    let variable =
        |name: &str, value: &str| Line::judged(&format!("{name}={value}"), false, context);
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
            let heading = Line::plain(r#""Env" "Environment" "Variables""#);
            Some(std::iter::once(heading).chain(typical()).collect())
        }
        Source::Command(..) => None,
        Source::Variable(name) => {
            let line = is_connection_name(name).then(|| Line::sample(name))?;
            Some(vec![line.with_text(line.text[name.len() + 1..].to_owned())])
        }
        Source::File(path) | Source::Swept(path) => {
            let on_disk = if secret.remote {
                None
            } else {
                file_lines(path, context)
            };
            on_disk.or_else(|| holds_variables(path).then(|| typical().collect()))
        }
    }
}

/// Whether the name is that of a file of `NAME=value` lines.
pub fn holds_variables(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.contains("env") || name.contains(".vars")
}
