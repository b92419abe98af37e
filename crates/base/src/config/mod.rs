//! The user's and the project's config files, and what each is trusted to say.
//!
//! A project file comes with a clone, so its types have no field that could switch protection off.
//!
//! The comments on the user's fields are the text of `docs/config.md`, and `fixtures/user-v1.toml` holds its
//! examples. A new key needs both. Lines are only ever added to the fixtures: later releases must read them.

pub mod bash;
pub mod install;
pub mod memory;
pub mod protect;
#[cfg(test)]
mod reference;
pub mod secrets;

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::Environment;
use crate::files::{is_absent, read_regular};
use crate::text::{printable, printable_path};

pub const PROJECT_FILE: &str = ".hookward.toml";
pub const USER_FILE: &str = "config.toml";
pub const FORMAT_VERSION: u32 = 1;
pub const MAX_FILE_BYTES: u64 = 8 << 20;

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(default, deny_unknown_fields)]
pub struct UserConfig {
    /// The version of this format. Any other than 1 is an error.
    version: Version,
    /// What counts as a [secret](secrets.md). A project's allowances cover only its own files.
    pub secrets: secrets::UserSection,
    /// One switch for each thing that [secret-scan](secret-scan.md) does beyond judging writes.
    pub protect: protect::UserSection,
    /// What [bash-guard](bash-guard.md) stops.
    pub bash: bash::UserSection,
    /// What counts as [memory](memory.md), and how it is checked.
    pub memory: memory::UserSection,
    /// What [`hookward install`](install.md) writes. Run it again after a change.
    pub install: install::UserSection,
}

#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(serde::Serialize))]
#[serde(default, deny_unknown_fields)]
pub struct ProjectConfig {
    version: Version,
    pub secrets: secrets::ProjectSection,
    pub bash: bash::ProjectSection,
    pub memory: memory::ProjectSection,
}

#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "u32")]
struct Version;

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        match version {
            FORMAT_VERSION => Ok(Self),
            _ => Err(format!(
                "this hookward reads config version {FORMAT_VERSION}, not {version}"
            )),
        }
    }
}

/// Something wrong in a config file. Built-in rules still run, and the person is told.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct ConfigProblem {
    pub file: PathBuf,
    pub line: Option<usize>,
    pub message: String,
}

impl fmt::Display for ConfigProblem {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(
            formatter,
            "{}{line}: {}",
            printable_path(&self.file),
            printable(&self.message)
        )
    }
}

/// A config file's text, kept so that a value found wrong later (a pattern, a glob) gets its line.
#[derive(Debug, Default, Clone)]
pub struct ConfigFile {
    pub path: PathBuf,
    pub text: String,
}

impl ConfigFile {
    /// A missing file reads as an empty one.
    pub fn read(path: PathBuf) -> Result<Self, ConfigProblem> {
        let message = match read_regular(&path, MAX_FILE_BYTES).map(String::from_utf8) {
            Ok(Ok(text)) => return Ok(Self { path, text }),
            Err(error) if is_absent(&error) => {
                return Ok(Self {
                    path,
                    text: String::new(),
                });
            }
            Ok(Err(_)) => "not UTF-8 text; save it as UTF-8".to_owned(),
            Err(error) => format!("cannot be read: {error}"),
        };
        Err(ConfigProblem {
            file: path,
            line: None,
            message,
        })
    }

    /// A problem at a byte offset, such as the start of a `toml::Spanned` value.
    pub fn problem_at(&self, offset: usize, message: impl Into<String>) -> ConfigProblem {
        let breaks = self
            .text
            .bytes()
            .take(offset)
            .filter(|byte| *byte == b'\n')
            .count();
        ConfigProblem {
            file: self.path.clone(),
            line: Some(breaks + 1),
            message: message.into(),
        }
    }

    pub fn parse<T: DeserializeOwned + Default>(&self) -> Result<T, ConfigProblem> {
        if self.text.is_empty() {
            return Ok(T::default());
        }
        // Only the message: the error's own display quotes the line, which may hold an allowed secret.
        toml::from_str(&self.text).map_err(|error| {
            self.problem_at(
                error.span().map_or(0, |span| span.start),
                without_values(error.message()),
            )
        })
    }
}

/// A parser's message without what could be a secret: the string that a type error quotes, and any word as
/// long as a token, such as one pasted where a key belongs.
pub fn without_values(message: &str) -> String {
    const SHORTEST_TOKEN: usize = 20;
    let quoted = message
        .split_once("string \"")
        .and_then(|(before, rest)| Some(format!("{before}a string{}", rest.rsplit_once('"')?.1)));
    let is_token = |word: &str| word.len() >= SHORTEST_TOKEN && word.contains(char::is_numeric);
    let words = quoted.as_deref().unwrap_or(message).split(' ');
    let shown: Vec<&str> = words
        .map(|word| if is_token(word) { "..." } else { word })
        .collect();
    shown.join(" ")
}

/// Both config files. One that is broken is left at its defaults and named in `problems`.
#[derive(Debug, Default)]
pub struct Config {
    pub user: UserConfig,
    pub project: ProjectConfig,
    pub user_file: ConfigFile,
    pub project_file: ConfigFile,
    /// The folder that the project's paths are relative to.
    pub root: PathBuf,
    pub problems: Vec<ConfigProblem>,
}

impl Config {
    /// The config that applies in the absolute path `folder`.
    pub fn for_folder(env: &Environment, folder: &Path) -> Self {
        Self::for_root(env, crate::paths::project_root(folder))
    }

    /// The config of the project whose top folder is `root`.
    pub fn for_root(env: &Environment, root: &Path) -> Self {
        let mut config = Self {
            root: root.to_owned(),
            ..Self::default()
        };
        if let Ok(folder) = env.config_dir() {
            (config.user, config.user_file) = load(folder.join(USER_FILE), &mut config.problems);
        }
        (config.project, config.project_file) = load(root.join(PROJECT_FILE), &mut config.problems);
        config
    }
}

fn load<T: DeserializeOwned + Default>(
    path: PathBuf,
    problems: &mut Vec<ConfigProblem>,
) -> (T, ConfigFile) {
    ConfigFile::read(path)
        .and_then(|file| Ok((file.parse()?, file)))
        .unwrap_or_else(|problem| {
            problems.push(problem);
            Default::default()
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn problems_of(text: &str) -> Vec<ConfigProblem> {
        let root = tempfile::tempdir().unwrap();
        std::fs::write(root.path().join(PROJECT_FILE), text).unwrap();
        Config::for_root(&Environment::empty("/"), root.path()).problems
    }

    #[test]
    fn a_mistake_is_reported_with_its_line() {
        for text in [
            "version = 1\n[secrets\n",
            "[secrets]\nalow_paths = []\n",
            "\nversion = 2\n",
        ] {
            assert_eq!(problems_of(text)[0].line, Some(2), "{text}");
        }
    }

    #[test]
    fn a_byte_order_mark_and_crlf_are_accepted() {
        assert_eq!(problems_of("\u{feff}version = 1\r\n[secrets]\r\n"), []);
    }
}
