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
mod salvage;
pub mod secrets;

use std::cell::LazyCell;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use self::salvage::Salvaged;
use crate::Environment;
use crate::files::{is_absent, read_regular};
pub use crate::paths::PROJECT_FILE;
use crate::text::{decode, printable, printable_path};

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
    /// One switch for each thing that [secret-scan](secrets.md#in-the-agents-calls-secret-scan) does beyond judging writes.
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

/// Something wrong in a config file. The rest of it still applies, and the person is told.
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
    pub fn new(path: PathBuf, text: &str) -> Self {
        // TOML has no line that ends in a lone CR, and would take the whole file for one mistake.
        let text = match text.contains('\n') {
            true => text.to_owned(),
            false => text.replace('\r', "\n"),
        };
        Self { path, text }
    }

    /// A missing file reads as an empty one.
    pub fn read(path: PathBuf) -> Result<Self, ConfigProblem> {
        match read_regular(&path, MAX_FILE_BYTES) {
            Ok(content) => Ok(Self::new(path, &decode(&content))),
            Err(error) if is_absent(&error) => Ok(Self {
                path,
                text: String::new(),
            }),
            Err(error) => Err(ConfigProblem {
                file: path,
                line: None,
                message: format!("cannot be read: {error}"),
            }),
        }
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

    /// The whole file, or its first mistake. One item in the place of a list is none.
    pub fn parse<T: DeserializeOwned + Default>(&self) -> Result<T, ConfigProblem> {
        self.parse_strictly().or_else(|_| {
            let (config, problems) = salvage::read(self);
            problems.into_iter().next().map_or(Ok(config), Err)
        })
    }

    fn parse_strictly<T: DeserializeOwned + Default>(&self) -> Result<T, ConfigProblem> {
        if self.text.is_empty() {
            return Ok(T::default());
        }
        toml::from_str(&self.text).map_err(|error| self.problem_of(&error))
    }

    /// How often one of `keys` is set, whether or not the text around it can be read.
    pub fn count_keys(&self, keys: &[&str]) -> usize {
        let is_key = |before: &&str| {
            let name = before.rsplit([',', '{']).next().unwrap_or_default().trim();
            keys.iter().any(|key| key.eq_ignore_ascii_case(name))
        };
        let lines = self
            .text
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'));
        lines
            .flat_map(|line| line.rsplit('=').skip(1))
            .filter(is_key)
            .count()
    }

    fn count_headers(&self, start: &str) -> usize {
        let names = self
            .text
            .lines()
            .filter_map(|line| line.trim_start().strip_prefix('['));
        names
            .filter(|name| name.trim_start_matches(['[', ' ']).starts_with(start))
            .count()
    }

    /// Only the message: the error's own display quotes the line, which may hold an allowed secret.
    fn problem_of(&self, error: &toml::de::Error) -> ConfigProblem {
        self.problem_at(
            error.span().map_or(0, |span| span.start),
            without_values(error.message()),
        )
    }
}

/// A parser's message without what could be a secret: the string that a type error quotes, and any word as
/// long as a token, such as one pasted where a key belongs.
fn without_values(message: &str) -> String {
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

/// Both config files. A key with a mistake is left at its default, and named in `problems`.
#[derive(Debug, Default)]
pub struct Config {
    pub user: UserConfig,
    pub project: ProjectConfig,
    pub user_file: ConfigFile,
    pub project_file: ConfigFile,
    /// The folder that the project's paths are relative to.
    pub root: PathBuf,
    pub problems: Vec<ConfigProblem>,
    /// Whether one of the problems has cost a secret rule.
    pub has_lost_rules: bool,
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
            (config.user, config.user_file) = config
                .load(folder.join(USER_FILE), |user: &UserConfig| {
                    user.secrets.rules.len()
                });
        }
        (config.project, config.project_file) = config
            .load(root.join(PROJECT_FILE), |project: &ProjectConfig| {
                project.secrets.rules.len()
            });
        config.explain_keys_for_the_user_alone();
        config
    }

    /// To the parser, such a key in the project's file is merely unknown.
    fn explain_keys_for_the_user_alone(&mut self) {
        let file = &self.project_file;
        let as_users = LazyCell::new(|| salvage::read::<UserConfig>(file).1);
        for problem in self.problems.iter_mut().filter(|it| it.file == file.path) {
            let unknown = problem.message.strip_prefix("unknown field `");
            if let Some((key, _)) = unknown.and_then(|rest| rest.split_once('`'))
                && as_users.iter().all(|other| other.line != problem.line)
            {
                problem.message = format!(
                    "`{key}` counts only in your own config, since a cloned repository is not trusted"
                );
            }
        }
    }

    /// The entries of `secrets.files`, the user's and then the project's.
    pub fn secret_files(&self) -> impl Iterator<Item = &String> {
        self.user
            .secrets
            .files
            .iter()
            .chain(&self.project.secrets.files)
    }

    fn load<T: DeserializeOwned + Default>(
        &mut self,
        path: PathBuf,
        count_rules: fn(&T) -> usize,
    ) -> (T, ConfigFile) {
        let mut file = ConfigFile::read(path).unwrap_or_else(|problem| {
            self.problems.push(problem);
            self.has_lost_rules = true;
            ConfigFile::default()
        });
        let config = file.parse_strictly().unwrap_or_else(|_| {
            file.text = salvage::with_list_headers(&file.text);
            let (config, problems) = salvage::read(&file);
            let written = file
                .count_keys(&["pattern", "regex"])
                .max(file.count_headers("secrets.rule"));
            self.has_lost_rules |= count_rules(&config) < written;
            self.problems.extend(problems);
            config
        });
        (config, file)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULE: &str = "[[secrets.rules]]\nid = 'acme'\npattern = 'acme-[0-9]+'\n";

    fn project(text: impl AsRef<[u8]>) -> Config {
        let root = tempfile::tempdir().unwrap();
        std::fs::write(root.path().join(PROJECT_FILE), text).unwrap();
        Config::for_root(&Environment::empty("/"), root.path())
    }

    fn problems_of(text: &str) -> Vec<ConfigProblem> {
        project(text).problems
    }

    #[test]
    fn a_mistake_costs_only_its_own_key() {
        let before = "[bash]\nproduction = [\n  'live', # ours\n]\n";
        let after = format!(
            "[[bash.rules]]\nprogram = 'make'\nmessage = \"\"\"\nAsk\nfirst = yes\"\"\"\n{RULE}"
        );
        for mistake in [
            "colour = 1",
            "[bash]",
            "[bash]\nproduction = ['other']",
            "[nonsense]\na = 1",
            "[secrets]\nallow_paths = 1",
            "[secrets]\nallow_paths = ['a',\n  'b'",
            "[secrets]\nallow_paths = [\"a]",
            "[secrets\nallow_paths = ['a']",
            "[secrets]\ndisable_rules = ['acme']",
            "<<<<<<< HEAD",
            "[memory]\n=======",
            "[[bash.rules]]\nprogram = 'two words'\nmessage = 'No'",
            "[[secrets.allow]]\nreason = 'none'",
        ] {
            let config = project(format!("{before}{mistake}\n{after}"));
            let ProjectConfig { bash, secrets, .. } = &config.project;
            assert!(
                !config.problems.is_empty() && !config.has_lost_rules,
                "{mistake}"
            );
            assert_eq!(bash.production, ["live"], "{mistake}");
            assert_eq!(
                (
                    bash.rules.len(),
                    secrets.rules.len(),
                    secrets.allow_paths.len()
                ),
                (1, 1, 0),
                "{mistake}"
            );
        }
    }

    #[test]
    fn a_key_for_the_user_alone_is_told_from_a_misspelt_one() {
        let mut problems = problems_of("[bash]\npush = 'pass'\npuhs = 'pass'\n");
        problems.sort_by_key(|problem| problem.line);
        assert!(
            problems[0]
                .message
                .starts_with("`push` counts only in your own config")
        );
        assert!(problems[1].message.starts_with("unknown field `puhs`"));
    }

    #[test]
    fn lines_may_end_in_a_lone_carriage_return() {
        let config = project(RULE.replace('\n', "\r"));
        assert!(config.problems.is_empty());
        assert_eq!(config.project.secrets.rules.len(), 1);
    }

    #[test]
    fn a_rule_with_a_stray_key_or_no_label_still_applies() {
        let config = project(format!(
            "{RULE}severity = 3\n[bash]\nrules = [{{ program = 'make', mesage = 'No' }}]"
        ));
        assert_eq!(
            (
                config.project.secrets.rules.len(),
                config.project.bash.rules.len()
            ),
            (1, 1)
        );
        assert!(!config.has_lost_rules);
    }

    #[test]
    fn a_misspelt_value_switches_nothing_off() {
        let file = ConfigFile {
            text: "[protect]\nreads = flase\nlog = false".into(),
            ..ConfigFile::default()
        };
        let (user, problems) = salvage::read::<UserConfig>(&file);
        assert_eq!(
            (user.protect.reads, user.protect.log, problems.len()),
            (true, false, 1)
        );
    }

    #[test]
    fn a_lost_secret_rule_is_noticed() {
        for (right, wrong) in [
            ("pattern", "patern"),
            ("+'", "+"),
            ("secrets.", "secret."),
            ("]]", "]"),
            ("[[secrets.rules]]", ""),
        ] {
            let config = project(format!("{}{RULE}", RULE.replace(right, wrong)));
            assert!(config.has_lost_rules, "{wrong}");
        }
    }

    #[test]
    fn another_encoding_costs_nothing() {
        let wide: Vec<u8> = format!("\u{feff}{RULE}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for content in [wide, [b"# caf\xe9\n", RULE.as_bytes()].concat()] {
            let config = project(content);
            assert_eq!(
                (config.project.secrets.rules.len(), config.problems),
                (1, vec![])
            );
        }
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
