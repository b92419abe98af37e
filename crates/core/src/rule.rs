//! A rule as people see it: an id, what it finds and where to revoke that.

use std::fmt;
use std::sync::Arc;

use super::tables::RULES;

/// The id of the rule for the user's own values.
pub const KNOWN_SECRET: &str = "known-secret";

#[derive(Clone)]
pub struct Rule(Source);

#[derive(Clone)]
enum Source {
    Builtin(u16),
    Custom(Arc<[String; 3]>),
    /// One of the user's own values: its description, and its variable.
    Own(Arc<[String; 2]>),
}

impl Rule {
    /// The built-in rules, sorted by id.
    pub fn builtins() -> impl Iterator<Item = Self> {
        (0..RULES.len() as u16).map(Self::builtin)
    }

    pub(crate) fn builtin(index: u16) -> Self {
        Self(Source::Builtin(index))
    }

    pub fn custom(id: &str, description: &str, revoke: &str) -> Self {
        Self(Source::Custom(Arc::new(
            [id, description, revoke].map(str::to_owned),
        )))
    }

    pub(crate) fn own_value(description: String, variable: String) -> Self {
        Self(Source::Own(Arc::new([description, variable])))
    }

    /// The variable, if this finds one of the user's own values.
    pub fn variable(&self) -> Option<&str> {
        match &self.0 {
            Source::Own(texts) => Some(&texts[1]),
            _ => None,
        }
    }

    pub fn id(&self) -> &str {
        self.texts()[0]
    }

    pub fn description(&self) -> &str {
        self.texts()[1]
    }

    /// Where to revoke such a credential: an address or a few words. Empty if a custom rule does not say.
    pub fn revoke(&self) -> &str {
        self.texts()[2]
    }

    pub fn is_builtin(&self) -> bool {
        matches!(self.0, Source::Builtin(_))
    }

    /// The rule for the user's own values, which nothing in a repository may silence.
    pub fn is_known_secret(&self) -> bool {
        self.id() == KNOWN_SECRET
    }

    fn texts(&self) -> [&str; 3] {
        match &self.0 {
            Source::Builtin(index) => {
                let row = &RULES[usize::from(*index)];
                [row.id.text(), row.description.text(), row.revoke.text()]
            }
            Source::Custom(texts) => texts.each_ref().map(String::as_str),
            Source::Own(texts) => [super::KNOWN_SECRET, &texts[0], ""],
        }
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.id())
    }
}
