//! The `[bash]` section.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UserSection {
    pub push: PushPolicy,
    /// Ids of the guards that are switched off.
    pub disable: Vec<toml::Spanned<String>>,
    /// Programs that run the rest of their arguments as a command, such as `with-env` or `mytool exec`.
    pub wrappers: Vec<String>,
    /// Globs of more production folders.
    pub production: Vec<String>,
    /// Whether a folder named `prod` or `production` is one.
    pub default_production: bool,
    pub rules: Vec<Rule>,
}

impl Default for UserSection {
    fn default() -> Self {
        Self {
            push: PushPolicy::default(),
            disable: Vec::new(),
            wrappers: Vec::new(),
            production: Vec::new(),
            default_production: true,
            rules: Vec::new(),
        }
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProjectSection {
    pub production: Vec<String>,
    pub rules: Vec<Rule>,
}

/// What happens when the agent pushes without [`ALLOW_PUSH`] in the environment that the person gave it.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PushPolicy {
    #[default]
    Deny,
    Ask,
    Pass,
}

/// The variable that allows pushes when it is `1`.
pub const ALLOW_PUSH: &str = "CLAUDE_ALLOW_PUSH";

/// A rule of the user's or the project's own. It can only stop a command.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub id: Option<String>,
    #[serde(deserialize_with = "program")]
    pub program: String,
    /// One word or several, such as `db reset`.
    #[serde(default)]
    pub subcommand: String,
    /// The rule applies if any of these is given, or always if there are none.
    #[serde(default, deserialize_with = "flags")]
    pub flags: Vec<String>,
    #[serde(default)]
    pub verdict: Stop,
    pub message: String,
}

/// A rule that could never apply is an error, or its author would trust it.
fn program<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let program = String::deserialize(deserializer)?;
    if program.is_empty() || program.contains(char::is_whitespace) {
        return Err(Error::custom("`program` takes one word; put the words after it in `subcommand`"));
    }
    Ok(program)
}

fn flags<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let flags = Vec::<String>::deserialize(deserializer)?;
    if flags.iter().any(|flag| flag.len() < 2 || !flag.starts_with('-') || flag.contains(' ')) {
        return Err(Error::custom("each of `flags` is one flag with its dashes, such as `-f` or `--force`"));
    }
    Ok(flags)
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    Ask,
    #[default]
    Deny,
}
