//! Hooks in git's config, which git 2.54 and later run in every repository, beside any hook file.

use hookward_git::{Git, GitError};

use super::Event;
use super::hook_file::HookFiles;
use crate::binaries::COMMIT_SCAN;

const FIRST_VERSION: (u32, u32) = (2, 54);
/// Finds the scanner as the hook files do. Git adds the hook's arguments at the end.
const COMMAND: &str = concat!(
    r#"scan=@SCANNER@; [ -x "$scan" ] || scan=$(command -v commit-scan) || { "#,
    "echo 'hookward: commit-scan is missing, so this was NOT checked for secrets.'; ",
    "echo 'Install hookward again, or switch its git hooks off by deleting' @RECORD@ and @CONFIG_HOOKS@; ",
    r#"exit 2; } >&2; exec "$scan""#,
);

/// What a repository's config does to our scan for one event.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum State {
    Runs,
    /// The hook file decides.
    Absent,
    /// This key replaces our command. The hook file then sees the entry, and does not scan either.
    OverriddenBy(String),
}

/// Older versions ignore the entries without a word.
pub(crate) fn are_supported(git: &Git) -> Result<bool, GitError> {
    let answer = git.output(&["version"])?;
    let answer = String::from_utf8_lossy(&answer);
    let mut numbers = answer
        .split([' ', '.', '\n'])
        .filter_map(|word| word.parse().ok());
    Ok(numbers
        .next()
        .zip(numbers.next())
        .ok_or(GitError::Unexpected("version"))?
        >= FIRST_VERSION)
}

/// The entries. A command is not told its event, so there is one for each.
pub(crate) fn text(hooks: &HookFiles) -> String {
    let entry = |event: Event| {
        let argument = if event == Event::Push {
            " pre-push"
        } else {
            ""
        };
        let command = quote(&format!("{}{argument}", hooks.fill_in(COMMAND)));
        format!(
            "[hook \"hookward-{0}\"]\n\tevent = {0}\n\tcommand = {command}\n",
            event.name()
        )
    };
    Event::ALL.map(entry).concat()
}

/// `text` as a value in a git config file.
pub(crate) fn quote(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', r"\\")
            .replace('"', "\\\"")
            .replace('\n', r"\n")
    )
}

/// A repository's `hook.*` keys and their values, in the order that git reads them.
#[derive(Clone, Default)]
pub(crate) struct Entries(Vec<(String, String)>);

impl Entries {
    pub(crate) fn read(git: &Git) -> Result<Self, GitError> {
        let listing = git
            .answer(&["config", "-z", "--get-regexp", r"^hook\."])?
            .unwrap_or_default();
        let listing = String::from_utf8_lossy(&listing);
        let pairs = listing
            .split_terminator('\0')
            .map(|pair| pair.split_once('\n').unwrap_or((pair, "true")));
        Ok(Self(
            pairs
                .map(|(key, value)| (key.to_owned(), value.to_owned()))
                .collect(),
        ))
    }

    /// `is_planned` says that our global entries are about to be written, and should count already.
    pub(crate) fn state(&self, event: Event, is_planned: bool) -> State {
        let key = |name: &str| format!("hook.hookward-{}.{name}", event.name());
        let last = |key: &str| {
            self.0
                .iter()
                .rfind(|(name, _)| name == key)
                .map(|(_, value)| value.as_str())
        };
        let is_off = |key: &str| {
            last(key).is_some_and(|value| {
                ["false", "no", "off", "0", ""].contains(&&*value.to_lowercase())
            })
        };

        let is_disabled =
            is_off(&key("enabled")) || is_off(&format!("hook.{}.enabled", event.name()));
        // An empty value clears the list of events.
        let is_listed = last(&key("event")).map_or(is_planned, |value| !value.is_empty());
        match last(&key("command")) {
            _ if !is_listed || is_disabled => State::Absent,
            Some(command) if !command.contains(COMMIT_SCAN) => State::OverriddenBy(key("command")),
            _ => State::Runs,
        }
    }
}
