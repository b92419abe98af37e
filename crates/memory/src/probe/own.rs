//! The user's own probes, from `probes.json` beside their config. No repository's file is ever read for this.

use crate::text;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hookward_base::Environment;
use hookward_base::files::is_absent;
use hookward_base::process;
use serde::Deserialize;
use serde_json::Value;

use super::Outcome;

const VERSION: u64 = 1;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize)]
pub(super) struct OwnProbe {
    claim_type: String,
    /// The words by which notes state the fact.
    pub(super) claim_value: String,
    auto_probe: Invocation,
    /// What the command must print, besides succeeding.
    expect: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Deserialize)]
#[serde(
    untagged,
    expecting = "`auto_probe` must be a command line or a list of words"
)]
enum Invocation {
    Line(String),
    Words(Vec<String>),
}

pub(super) fn file(env: &Environment) -> Option<PathBuf> {
    Some(env.config_dir().ok()?.join("probes.json"))
}

pub(super) fn read(path: &Path) -> std::io::Result<Vec<OwnProbe>> {
    match text::read(path) {
        Err(error) if is_absent(&error) => Ok(Vec::new()),
        text => Ok(parse(&text?)?),
    }
}

/// `{"version": 1, "probes": [...]}`, or the list alone.
fn parse(text: &str) -> serde_json::Result<Vec<OwnProbe>> {
    use serde::de::Error;
    let file: Value = serde_json::from_str(text)?;
    if file
        .get("version")
        .is_some_and(|version| *version != VERSION)
    {
        return Err(Error::custom(format!(
            "this hookward reads version {VERSION}"
        )));
    }
    let probes = Vec::<OwnProbe>::deserialize(file.get("probes").unwrap_or(&file))?;
    let is_blank = |text: &str| text.trim().is_empty();
    match probes
        .iter()
        .position(|it| is_blank(&it.claim_value) || it.words().last().is_none_or(|it| is_blank(it)))
    {
        Some(at) => Err(Error::custom(format!(
            "probe {} has an empty `claim_value` or `auto_probe`",
            at + 1
        ))),
        None => Ok(probes),
    }
}

impl OwnProbe {
    fn words(&self) -> Vec<&str> {
        match &self.auto_probe {
            Invocation::Line(line) => vec!["/bin/sh", "-c", line],
            Invocation::Words(words) => words.iter().map(String::as_str).collect(),
        }
    }

    /// The command is the user's, word for word: nothing from a note is put into it.
    pub(super) fn holds(&self, env: &Environment, limit: Duration) -> Result<(), Outcome> {
        let (words, fact) = (
            self.words(),
            format!("{} \"{}\"", self.claim_type, self.claim_value),
        );
        let finished = process::command(env, words[0], env.home().unwrap_or(Path::new("/")))
            .and_then(|mut command| process::run(command.args(&words[1..]), "", limit))
            .map_err(|error| Outcome::Failed(format!("your probe of {fact} {error}")))?;
        // Its output is never shown: it may be anything, a secret included.
        match finished.status.code() {
            Some(126 | 127) => Err(Outcome::Failed(format!(
                "your probe of {fact} could not be run"
            ))),
            Some(0)
                if self
                    .expect
                    .as_ref()
                    .is_none_or(|text| finished.stdout.contains(text)) =>
            {
                Ok(())
            }
            Some(0) => Err(Outcome::Refuted(format!(
                "your probe of {fact} did not print what you expect"
            ))),
            _ => Err(Outcome::Refuted(format!(
                "your probe of {fact} failed ({})",
                finished.status
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_is_read_and_mistakes_are_refused() {
        assert_eq!(
            parse(include_str!("../../fixtures/probes-v1.json"))
                .unwrap()
                .len(),
            2
        );
        let empty = r#"[{"claim_type": "a", "claim_value": "b", "auto_probe": []}]"#;
        for text in [
            r#"{"version": 2, "probes": []}"#,
            r#"[{"claim_type": "a"}]"#,
            empty,
            "{",
        ] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
