//! The `[bash]` section.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(default, deny_unknown_fields)]
pub struct UserSection {
    /// What happens when the agent pushes and Claude Code was started without `CLAUDE_ALLOW_PUSH=1`.
    /// `"branches"` passes a plain push of a branch other than the remote's default, and asks about the rest.
    pub push: PushPolicy,
    /// Ids of [guards](guards.md) to switch off.
    pub disable: Vec<toml::Spanned<String>>,
    /// Programs that run the rest of their arguments as a command. An entry may include a subcommand.
    pub wrappers: Vec<String>,
    /// More production folders. A glob with no slash matches a folder of that name anywhere. One with a slash
    /// starts at the project's top, and `**` spans folders. Both cover everything below the folder.
    pub production: Vec<String>,
    /// Whether a folder named `prod` or `production` counts as production.
    pub default_production: bool,
    /// Commands of your own to stop. A rule cannot let a command through.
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
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(default, deny_unknown_fields)]
pub struct ProjectSection {
    pub production: Vec<String>,
    pub rules: Vec<Rule>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(rename_all = "lowercase")]
pub enum PushPolicy {
    #[default]
    Deny,
    Ask,
    Branches,
    Pass,
}

/// The variable that allows pushes when it is `1`.
pub const ALLOW_PUSH: &str = "CLAUDE_ALLOW_PUSH";

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(deny_unknown_fields)]
pub struct Rule {
    /// Starts the reason, in place of `own-rule`.
    pub id: Option<String>,
    /// The program's name, as one word.
    #[serde(deserialize_with = "program")]
    pub program: String,
    /// One word or several. Empty, the rule applies to every use of the program.
    #[serde(default)]
    pub subcommand: String,
    /// The rule applies if any of these is given, or always if there are none. Each has its dashes, and `-rf`
    /// also matches `-fr` and `-r -f`.
    #[serde(default, deserialize_with = "flags")]
    pub flags: Vec<String>,
    /// Whether the command is refused, or you are asked.
    #[serde(default)]
    pub verdict: Stop,
    /// The reason that is shown. Say what to do instead.
    pub message: String,
}

/// A rule that could never apply is an error, or its author would trust it.
fn program<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let program = String::deserialize(deserializer)?;
    if program.is_empty() || program.contains(char::is_whitespace) {
        return Err(Error::custom(
            "`program` takes one word; put the words after it in `subcommand`",
        ));
    }
    Ok(program)
}

fn flags<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    let flags = Vec::<String>::deserialize(deserializer)?;
    if flags
        .iter()
        .any(|flag| flag.len() < 2 || !flag.starts_with('-') || flag.contains(' '))
    {
        return Err(Error::custom(
            "each of `flags` is one flag with its dashes, such as `-f` or `--force`",
        ));
    }
    Ok(flags)
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(rename_all = "lowercase")]
pub enum Stop {
    Ask,
    #[default]
    Deny,
}
