//! The user's own values. A password has no shape, but it is in their `.env`, so it can be matched exactly.
//!
//! The values live in this process only. Whether one is secret is asked when it first turns up in a text,
//! since that costs more than looking for it.

mod assignments;
pub(super) mod contents;
mod needles;
mod sources;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use self::assignments::{Assignment, assignments, credentials};
use self::needles::Needles;
use super::bytes::Bytes;
use super::named::is_location;
use super::named::name::{is_secret_name, mentions_secret};
use super::{Confidence, Finding, Origin, Rule, Scanner, decode_text, is_placeholder};
use crate::files::read_regular;
use crate::text::{printable, printable_path};
use crate::{Config, Environment};

pub const KNOWN_SECRET: &str = "known-secret";
/// A shorter value turns up by chance.
const MIN_LENGTH: usize = 12;
const MAX_FILE_BYTES: u64 = 1 << 20;

/// A file's content as last committed, or as it is on disk outside a repository.
type Committed = fn(&Environment, &Path) -> Option<Vec<u8>>;

struct Candidate {
    name: String,
    /// All that was assigned. It may be a connection string, of which `value` is the password.
    assigned: String,
    value: String,
    /// `None` for the environment.
    file: Option<PathBuf>,
    /// `None` inside if the value is no secret.
    rule: OnceLock<Option<Rule>>,
}

pub struct OwnValues {
    env: Environment,
    root: PathBuf,
    committed: Committed,
    ignored_names: Vec<String>,
    candidates: Vec<Candidate>,
    needles: Needles,
}

/// Which files to take values from, beside the project's top folder and the user's credential files.
#[derive(Default, Clone, Copy)]
pub struct Reach<'a> {
    pub folders: &'a [&'a Path],
    /// Files that are themselves being judged, and so cannot be the witness.
    pub except: &'a [PathBuf],
}

impl OwnValues {
    pub fn collect(env: &Environment, config: &Config, reach: Reach, committed: Committed) -> Self {
        let mut own = Self {
            env: env.clone(),
            root: config.root.clone(),
            committed,
            ignored_names: config.user.secrets.ignore_names.clone(),
            candidates: Vec::new(),
            needles: Needles::default(),
        };
        if !config.user.protect.own_values {
            return own;
        }
        let read = |file: &PathBuf| {
            read_regular(file, MAX_FILE_BYTES).ok().filter(|_| !reach.except.contains(file)).map(decode_text)
        };
        for file in sources::env_files(&config.root, reach.folders) {
            assignments(&read(&file).unwrap_or_default())
                .for_each(|assignment| own.add(&assignment, Some(&file)));
        }
        for file in env.home().iter().flat_map(|home| sources::CREDENTIAL_FILES.map(|name| home.join(name))) {
            credentials(&read(&file).unwrap_or_default())
                .for_each(|assignment| own.add(&assignment, Some(&file)));
        }
        for (name, value) in env.vars().filter(|(_, value)| value.len() >= MIN_LENGTH) {
            if let (Some(name), Some(value)) = (name.to_str(), value.to_str()) {
                own.add(&Assignment { name, value }, None);
            }
        }
        own
    }

    fn add(&mut self, assignment: &Assignment, file: Option<&Path>) {
        let Assignment { name, value: assigned } = *assignment;
        if assigned.len() < MIN_LENGTH || self.ignored_names.iter().any(|ignored| ignored == name) {
            return;
        }
        // Under any other name, only a format could make it secret, and formats are found anyway.
        let whole = mentions_secret(name).then(|| assigned.to_owned());
        for value in whole
            .into_iter()
            .chain(inner_values(assigned))
            .filter(|value| value.chars().count() >= MIN_LENGTH)
        {
            self.needles.add(value.as_bytes(), self.candidates.len());
            let (name, assigned, file) = (name.to_owned(), assigned.to_owned(), file.map(Path::to_owned));
            self.candidates.push(Candidate { name, assigned, value, file, rule: OnceLock::new() });
        }
    }

    pub(super) fn find<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = Finding> + 'a {
        self.needles.find(text).filter_map(|(start, needle)| {
            let candidate = &self.candidates[needle.owner];
            let rule = candidate
                .rule
                .get_or_init(|| self.is_secret(candidate).then(|| self.rule_for(candidate)))
                .clone()?;
            // Of two sources for one value, the first is named.
            let found = Finding::new(
                rule,
                Confidence::Certain,
                start..start + needle.bytes.len(),
                candidate.value.as_bytes(),
            );
            Some(Finding { specificity: usize::MAX - needle.owner, ..found })
        })
    }

    fn is_secret(&self, candidate: &Candidate) -> bool {
        let Candidate { name, assigned, value, .. } = candidate;
        let by_name = value == assigned && is_secret_name(name) && !is_location(value.as_bytes());
        let by_engine = || {
            let findings = Scanner::builtin().scan(format!("{name}=\"{assigned}\"").as_bytes(), Origin::TEXT);
            findings.iter().any(|found| {
                [found.value(), percent_decoded(found.value()).as_bytes()].contains(&value.as_bytes())
            })
        };
        !is_placeholder(value.as_bytes()) && (by_name || by_engine()) && !self.is_for_development(candidate)
    }

    /// A value that a committed template or compose file also holds is everybody's.
    fn is_for_development(&self, candidate: &Candidate) -> bool {
        let beside = candidate
            .file
            .as_deref()
            .and_then(Path::parent)
            .filter(|folder| *folder != self.root && folder.starts_with(&self.root));
        beside.into_iter().chain([self.root.as_path()]).flat_map(sources::shared_files).any(|shared| {
            let holds_value = |content: Vec<u8>| content.holds(&candidate.value);
            read_regular(&shared, MAX_FILE_BYTES).is_ok_and(holds_value)
                && (self.committed)(&self.env, &shared).is_some_and(holds_value)
        })
    }

    fn rule_for(&self, candidate: &Candidate) -> Rule {
        let place = match (&candidate.file, self.env.home()) {
            (None, _) => "the environment".to_owned(),
            (Some(file), Ok(home)) if self.root == home || !file.starts_with(&self.root) => file
                .strip_prefix(home)
                .map_or_else(|_| printable_path(file), |rest| format!("~/{}", printable_path(rest))),
            (Some(file), _) => printable_path(file.strip_prefix(&self.root).unwrap_or(file)),
        };
        let part = if candidate.value == candidate.assigned { "value of" } else { "secret in" };
        Rule::custom(KNOWN_SECRET, &format!("the {part} {} from {place}", printable(&candidate.name)), "")
    }
}

/// What may be the password inside a URL or connection string, as written and as the server gets it.
fn inner_values(assigned: &str) -> Vec<String> {
    let user_info = assigned
        .rsplit_once('@')
        .map(|(before, _)| before.split_once("://").map_or(before, |(_, rest)| rest));
    let fields = assigned.split([';', '&', '?']).filter_map(|field| field.split_once('='));
    let named = fields.filter(|(name, _)| mentions_secret(name)).map(|(_, value)| value);
    let written = user_info.and_then(|info| Some(info.split_once(':')?.1)).into_iter().chain(named);
    let mut values: Vec<String> =
        written.flat_map(|value| [value.to_owned(), percent_decoded(value.as_bytes())]).collect();
    values.dedup();
    values
}

fn percent_decoded(mut rest: &[u8]) -> String {
    let mut decoded = Vec::with_capacity(rest.len());
    while let [first, after @ ..] = rest {
        let code = after
            .get(..2)
            .filter(|_| *first == b'%')
            .and_then(|hex| u8::from_str_radix(str::from_utf8(hex).ok()?, 16).ok());
        decoded.push(code.unwrap_or(*first));
        rest = &after[if code.is_some() { 2 } else { 0 }..];
    }
    String::from_utf8_lossy(&decoded).into_owned()
}
