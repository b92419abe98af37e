//! Which text of each note came through the gate, or was accepted by the person.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use hookward_agents::places::memory::{Place, place_of};
use hookward_base::files::{create_private_dir, open_record};
use hookward_base::{Config, Environment};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::lifecycle::{digest, store};
use crate::locate::real_path;
use crate::text;
use crate::text::{Frontmatter, normalise};

const FORMAT: &str = "hookward-provenance 1";
/// Earlier texts count too, so that a restored note is not reported.
const TEXTS_KEPT: usize = 16;
/// Holds the time of the install, and has that time itself.
const START_FILE: &str = "since";
/// How long copying a home folder may take.
const COPYING_TIME: Duration = Duration::from_secs(3600);
/// The subject of a finding about a note that never passed the gate.
pub(crate) const UNRECORDED: &str = "unrecorded";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Recorded,
    /// Older than the install, or in a place that the gate does not watch.
    Unknown,
    /// It passed the gate once, and has changed since by another route.
    Changed,
    /// Written since the install, and never through the gate.
    Unrecorded,
}

impl Standing {
    pub(crate) fn is_bypassed(self) -> bool {
        matches!(self, Self::Changed | Self::Unrecorded)
    }
}

/// One small file for each note, named by the digest of its path, with a digest of a text on each line.
pub(crate) struct Provenance<'a> {
    env: &'a Environment,
}

impl<'a> Provenance<'a> {
    pub(crate) fn new(env: &'a Environment) -> Self {
        Self { env }
    }

    pub(crate) fn standing(&self, note: &Path, config: &Config) -> Standing {
        match self.by_the_record(note, config) {
            standing if standing.is_bypassed() && super::Ticket::is_answered(self.env, note) => {
                Standing::Recorded
            }
            standing => standing,
        }
    }

    fn by_the_record(&self, note: &Path, config: &Config) -> Standing {
        let recorded = self.recorded(note);
        if !recorded.is_empty() {
            let differs = text::read(note).is_ok_and(|text| !recorded.contains(&digest_of(&text)));
            return if differs {
                Standing::Changed
            } else {
                Standing::Recorded
            };
        }
        let is_newer = self
            .installed()
            .is_some_and(|installed| modified(note).is_some_and(|time| time > installed));
        // Notes inside the project arrive with every pull.
        let is_watched = || {
            let is_tracked = note.starts_with(&config.root) && config.root.join(".git").exists();
            !is_tracked && matches!(place_of(note, self.env, config), Some(Place::Notes(_)))
        };
        if is_newer && is_watched() {
            Standing::Unrecorded
        } else {
            Standing::Unknown
        }
    }

    pub(crate) fn record(&self, note: &Path, text: &str) -> io::Result<()> {
        let (mut digests, new) = (self.recorded(note), digest_of(text));
        digests.retain(|old| *old != new);
        digests.insert(0, new);
        digests.truncate(TEXTS_KEPT);
        store::put(
            &self.file_for(note)?,
            &format!("{FORMAT}\n{}\n", digests.join("\n")),
            false,
        )?;
        self.note_start()
    }

    /// Whether an edit by hookward must be recorded, or a sound note would be reported because of it.
    pub(crate) fn must_record_edit(&self, note: &Path, config: &Config) -> bool {
        match self.standing(note, config) {
            Standing::Recorded => true,
            Standing::Unknown => self.installed().is_some(),
            Standing::Changed | Standing::Unrecorded => false,
        }
    }

    /// Marks whether the edit about to be made builds on text that never passed the gate.
    pub(crate) fn set_tainted(&self, note: &Path, is_tainted: bool) -> io::Result<()> {
        let mark = self.file_for(note)?.with_extension("tainted");
        if is_tainted {
            create_private_dir(mark.parent().unwrap_or(&mark))?;
            open_record(&mark, fs::File::options().write(true)).map(drop)
        } else {
            fs::remove_file(mark)
        }
    }

    /// Whether the mark was set. It is cleared.
    pub(crate) fn take_taint(&self, note: &Path) -> bool {
        self.set_tainted(note, false).is_ok()
    }

    fn recorded(&self, note: &Path) -> Vec<String> {
        parse(
            &self
                .file_for(note)
                .and_then(|file| text::read(&file))
                .unwrap_or_default(),
        )
    }

    fn file_for(&self, note: &Path) -> io::Result<PathBuf> {
        Ok(self
            .folder()?
            .join(digest(real_path(note).as_os_str().as_encoded_bytes())))
    }

    fn folder(&self) -> io::Result<PathBuf> {
        Ok(self
            .env
            .state_dir()
            .map_err(io::Error::other)?
            .join("provenance"))
    }

    /// When the gate was installed. An upgrade rewrites the install record, so its time counts only until
    /// the gate has noted it.
    fn installed(&self) -> Option<SystemTime> {
        let record = self.env.state_dir().ok()?.join("install.json");
        let json: serde_json::Value = serde_json::from_str(&text::read(&record).ok()?).ok()?;
        // A schedule or git hooks alone leave a record too, but no settings in it.
        let has_gate = json["files"]
            .as_array()?
            .iter()
            .any(|entry| entry["part"] == "settings");
        has_gate.then(|| self.noted_start().or_else(|| modified(&record)))?
    }

    fn note_start(&self) -> io::Result<()> {
        let file = self.folder()?.join(START_FILE);
        let Some(start) = (!file.exists()).then(|| self.installed()).flatten() else {
            return Ok(());
        };
        let time = Timestamp::try_from(start).map_err(io::Error::other)?;
        store::put(&file, &format!("{FORMAT}\n{time}\n"), false)?;
        fs::File::open(file)?.set_modified(start)
    }

    fn noted_start(&self) -> Option<SystemTime> {
        let file = self.folder().ok()?.join(START_FILE);
        let noted: Timestamp = parse(&text::read(&file).ok()?).first()?.parse().ok()?;
        let noted = SystemTime::try_from(noted).ok()?;
        // A copy that gave this file a new time gave the notes one too.
        let copied = modified(&file).filter(|time| *time > noted + Duration::from_secs(2));
        Some(copied.map_or(noted, |time| time + COPYING_TIME))
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

fn parse(record: &str) -> Vec<String> {
    let mut lines = record.lines();
    if lines.next() == Some(FORMAT) {
        lines.map(str::to_owned).collect()
    } else {
        Vec::new()
    }
}

/// Of the description and the body: the client rewrites the rest of the frontmatter.
pub(crate) fn digest_of(text: &str) -> String {
    let text = normalise(text);
    let frontmatter = Frontmatter::parse(&text);
    let description = frontmatter
        .as_ref()
        .and_then(|it| it.get("description"))
        .unwrap_or_default();
    let words: Vec<_> = description
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let body = &text[frontmatter.as_ref().map_or(0, |it| it.end)..];
    digest(format!("{}\n{}", words.join(" "), body.trim()).as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_format_is_stable_and_survives_the_clients_rewrite() {
        let recorded = parse(include_str!("../../fixtures/provenance-v1.txt"));
        assert_eq!(
            recorded,
            [digest_of(
                "---\nname: A\ndescription: a: b\ntype: user\n---\nabc"
            )]
        );
        assert_eq!(
            recorded,
            [digest_of(
                "---\nname: a\ndescription: \"a: b\"\nmetadata:\n  type: user\n---\n\nabc\n"
            )]
        );
        assert_ne!(recorded, [digest_of("---\ndescription: other\n---\nabc")]);
    }
}
