//! The user's own values. A password has no shape, but it is in their `.env`, so it can be matched exactly.
//!
//! The values live in this process only. Whether one is secret is asked when it first turns up in a text,
//! since that costs more than looking for it.

mod assignments;
pub(super) mod contents;
pub(super) mod env_file;
mod harmless;
mod listing;
mod needles;
mod pieces;
mod readings;
mod sources;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use self::assignments::{Assignment, credentials};
pub use self::listing::OwnSecret;
use self::needles::Needles;
use self::pieces::pieces;
use self::readings::{inner_values, percent_decoded, readings};
pub use self::sources::is_tool_folder;
use super::bytes::{Bytes, is_base64_byte, stretches};
use super::named::variable::{is_kept_secret, mentions_secret};
use super::placeholder::is_stand_in;
use super::{Confidence, Finding, KNOWN_SECRET, Rule};
use hookward_base::files::read_regular;
use hookward_base::paths::with_tilde;
use hookward_base::text::decode;
use hookward_base::text::{printable, printable_path};
use hookward_base::{Config, Environment};

/// A shorter value turns up by chance.
const MIN_LENGTH: usize = 12;
/// Looking through more text than this for base64 costs more than preparing for it.
const LONG_TEXT: usize = 2048;
/// A list in a JSON object in a shell default, with a `;` after it.
const MAX_NESTING: usize = 4;
const MAX_FILE_BYTES: u64 = 1 << 20;

/// A file's content as last committed, or as it is on disk outside a repository.
pub type Committed = Box<dyn Fn(&Path) -> Option<Vec<u8>> + Send + Sync>;

/// What the built-in rules find in a text.
type BuiltinScan = fn(&[u8]) -> Vec<Finding>;

struct Candidate {
    name: String,
    /// All that was assigned, as written.
    assigned: String,
    value: String,
    /// Whether `value` is only the password inside a connection string.
    is_part: bool,
    /// `None` for the environment.
    file: Option<PathBuf>,
    /// `None` inside if the value is no secret.
    rule: OnceLock<Option<Rule>>,
}

pub struct OwnValues {
    home: Option<PathBuf>,
    root: PathBuf,
    committed: Committed,
    ignored_names: Vec<String>,
    any_name: bool,
    candidates: Vec<Candidate>,
    plain: Needles,
    base64: OnceLock<Needles>,
}

/// Which files to take values from, beside the project's top folder and the user's credential files.
#[derive(Default, Clone, Copy)]
pub struct Reach<'a> {
    pub folders: &'a [&'a Path],
    /// Files that are being scanned themselves. Their values would only be found where they are defined.
    pub except: &'a [PathBuf],
    /// Look in all of the project's folders, which takes too long for a hook on a tool call.
    pub whole_tree: bool,
    /// Also take a value whose format alone makes it secret, in order to say where it is kept.
    pub any_name: bool,
}

impl OwnValues {
    pub fn collect(env: &Environment, config: &Config, reach: Reach, committed: Committed) -> Self {
        let mut own = Self {
            home: env.home().ok().map(Path::to_owned),
            root: config.root.clone(),
            committed,
            ignored_names: config.user.secrets.ignore_names.clone(),
            any_name: reach.any_name,
            candidates: Vec::new(),
            plain: Needles::default(),
            base64: OnceLock::new(),
        };
        if !config.user.protect.own_values {
            return own;
        }
        let read = |file: &PathBuf| {
            read_regular(file, MAX_FILE_BYTES)
                .ok()
                .filter(|_| !reach.except.contains(file))
                .map(|content| decode(&content).into_owned())
        };
        let mut files = sources::files(&config.root, reach, env.home().ok());
        let listed = config.secret_files();
        files.extend(listed.map(|path| env.resolve(Path::new(path), &config.root)));
        for file in files {
            if let Some(text) = read(&file) {
                let text = if text.contains('\n') {
                    text
                } else {
                    text.replace('\r', "\n")
                };
                credentials(&text, &file)
                    .for_each(|assignment| own.add(&assignment, Some(&file), 0));
            }
        }
        for (name, value) in env.vars().filter(|(_, value)| value.len() >= MIN_LENGTH) {
            if let (Some(name), Some(value)) = (name.to_str(), value.to_str()) {
                own.add(&Assignment { name, value }, None, 0);
            }
        }
        own
    }

    fn add(&mut self, assignment: &Assignment, file: Option<&Path>, depth: usize) {
        let Assignment {
            name,
            value: assigned,
        } = *assignment;
        if assigned.len() < MIN_LENGTH || self.ignored_names.iter().any(|ignored| ignored == name) {
            return;
        }
        for (name, value) in pieces(name, assigned)
            .iter()
            .filter(|_| depth < MAX_NESTING)
        {
            self.add(&Assignment { name, value }, file, depth + 1);
        }
        // Under any other name, only a format could make it secret, and formats are found anyway.
        let wholes = if self.any_name || mentions_secret(name) {
            readings(assigned)
        } else {
            Vec::new()
        };
        let parts = inner_values(assigned)
            .into_iter()
            .map(|value| (value, true));
        for (value, is_part) in wholes.into_iter().map(|value| (value, false)).chain(parts) {
            if value.chars().count() >= MIN_LENGTH {
                self.plain.add(value.as_bytes(), self.candidates.len());
                let (name, assigned, file) = (
                    name.to_owned(),
                    assigned.to_owned(),
                    file.map(Path::to_owned),
                );
                self.candidates.push(Candidate {
                    name,
                    assigned,
                    value,
                    is_part,
                    file,
                    rule: OnceLock::new(),
                });
            }
        }
    }

    /// Most commands hold nothing that could be base64, and then need none of these.
    fn encoded(&self, text: &[u8]) -> Option<&Needles> {
        let could_be_base64 = |run: Range<usize>| {
            run.len() >= MIN_LENGTH && text[run].iter().any(u8::is_ascii_uppercase)
        };
        let is_wanted = || {
            text.len() > LONG_TEXT
                || stretches(text, 0..text.len(), is_base64_byte).any(could_be_base64)
        };
        (!self.candidates.is_empty() && is_wanted()).then(|| {
            self.base64.get_or_init(|| {
                let mut needles = Needles::default();
                for (owner, candidate) in self.candidates.iter().enumerate() {
                    needles.add_base64(candidate.value.as_bytes(), owner);
                }
                needles
            })
        })
    }

    pub(super) fn find<'a>(
        &'a self,
        text: &'a [u8],
        scan: BuiltinScan,
    ) -> impl Iterator<Item = Finding> + 'a {
        let encoded = self
            .encoded(text)
            .into_iter()
            .flat_map(|needles| needles.find(text));
        self.plain
            .find(text)
            .chain(encoded)
            .filter_map(move |(start, needle)| {
                let candidate = &self.candidates[needle.owner];
                let rule = candidate
                    .rule
                    .get_or_init(|| {
                        self.is_secret(candidate, scan)
                            .then(|| self.rule_for(candidate))
                    })
                    .clone()?;
                // Of two sources for one value, the first is named.
                let found = Finding::new(
                    rule,
                    Confidence::Certain,
                    start..start + needle.bytes.len(),
                    candidate.value.as_bytes(),
                );
                Some(Finding {
                    specificity: usize::MAX - needle.owner,
                    ..found
                })
            })
    }

    fn is_secret(&self, candidate: &Candidate, scan: BuiltinScan) -> bool {
        let Candidate {
            name,
            assigned,
            value,
            ..
        } = candidate;
        let is_url_password = || {
            let after_scheme = assigned.split_once("://").map_or("", |(_, rest)| rest);
            [after_scheme, &percent_decoded(after_scheme.as_bytes())]
                .iter()
                .any(|url| url.contains(&format!(":{value}@")))
        };
        let by_name = match candidate.is_part {
            true => is_url_password() && is_kept_secret("password", value.as_bytes()),
            false => mentions_secret(name) && is_kept_secret(name, value.as_bytes()),
        };
        let by_engine = || {
            let findings = scan(format!("{name}=\"{assigned}\"").as_bytes());
            findings.iter().any(|found| {
                [found.value(), percent_decoded(found.value()).as_bytes()]
                    .contains(&value.as_bytes())
            })
        };
        !is_stand_in(value.as_bytes())
            && (by_name || by_engine())
            && !self.is_for_development(candidate)
    }

    /// A value that a committed template or compose file also holds is a shared default, not a secret.
    fn is_for_development(&self, candidate: &Candidate) -> bool {
        let beside = candidate
            .file
            .as_deref()
            .and_then(Path::parent)
            .filter(|folder| *folder != self.root && Some(*folder) != self.home.as_deref());
        beside
            .into_iter()
            .chain([self.root.as_path()])
            .flat_map(sources::shared_files)
            .any(|shared| {
                let holds_value = |content: Vec<u8>| content.holds(&candidate.value);
                read_regular(&shared, MAX_FILE_BYTES).is_ok_and(holds_value)
                    && (self.committed)(&shared).is_some_and(holds_value)
            })
    }

    fn rule_for(&self, candidate: &Candidate) -> Rule {
        let place = match (&candidate.file, &self.home) {
            (None, _) => "the environment".to_owned(),
            (Some(file), Some(home)) if self.root == *home || !file.starts_with(&self.root) => {
                printable_path(&with_tilde(file, Some(home)))
            }
            (Some(file), _) => printable_path(file.strip_prefix(&self.root).unwrap_or(file)),
        };
        let part = if candidate.is_part {
            "secret in"
        } else {
            "value of"
        };
        let name = printable(&candidate.name);
        Rule::own_value(format!("the {part} {name} from {place}"), name.into_owned())
    }
}
