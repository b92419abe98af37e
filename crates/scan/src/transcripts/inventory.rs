//! Lists the agents' records on this machine, and the projects that they belong to.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::fs;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use hookward_agents::places::records::{Base, Holds, stores};
use hookward_agents::places::transcript::{folder_of, folders_in_settings};
use hookward_base::files::{is_absent, open_regular, read_regular};
use hookward_base::paths::{project_root, real_path};
use hookward_base::{Environment, NoHome, platform};
use serde_json::Value;

use super::{Remark, replace};

/// A transcript names its folder within its first few rows.
const ROWS_BEFORE_FOLDER: usize = 50;
const MAX_SETTINGS_BYTES: u64 = 256 << 20;

pub(super) struct Record {
    pub(super) path: PathBuf,
    pub(super) holds: Holds,
    pub(super) size: u64,
    pub(super) modified: SystemTime,
    /// An index into [`Inventory::projects`].
    pub(super) project: Option<usize>,
    pub(super) names: Names,
}

/// What stood for `{folder}` and `{session}` in a record's path.
#[derive(Default, Clone)]
pub(super) struct Names {
    folder: Option<OsString>,
    pub(super) session: Option<OsString>,
}

pub(super) struct Project {
    pub(super) root: PathBuf,
    /// Where its sessions were started.
    pub(super) folders: BTreeSet<PathBuf>,
}

#[derive(Default)]
pub(super) struct Inventory {
    pub(super) home: PathBuf,
    pub(super) records: Vec<Record>,
    pub(super) projects: Vec<Project>,
    pub(super) unreadable: Vec<Remark>,
    /// The project of each folder in which a session was started.
    pub(super) project_of: HashMap<PathBuf, usize>,
    listed: HashSet<PathBuf>,
}

impl Record {
    pub(super) fn has_extension(&self, extension: &str) -> bool {
        self.path.extension().is_some_and(|it| it == extension)
    }

    /// Whether it tells of what happened, rather than setting the agent up.
    pub(super) fn is_history(&self) -> bool {
        !matches!(
            self.holds,
            Holds::Settings | Holds::OldSettings | Holds::ShellSetup | Holds::RunningSessions
        )
    }

    pub(super) fn read(&self) -> io::Result<Vec<u8>> {
        read_regular(&self.path, MAX_SETTINGS_BYTES)
    }

    pub(super) fn json(&self) -> Option<Value> {
        serde_json::from_str(&hookward_base::text::decode(&self.read().ok()?)).ok()
    }

    /// The folders that it says sessions ran in. A transcript is of one session, and other records of many.
    fn session_folders(&self) -> BTreeSet<PathBuf> {
        let named_in_rows = |limit| {
            let lines = open_regular(&self.path).map(|(file, _)| BufReader::new(file).split(b'\n'));
            let lines = lines
                .into_iter()
                .flatten()
                .take(limit)
                .map_while(Result::ok);
            lines.filter_map(|line| {
                Some(folder_of(&serde_json::from_slice(&line).ok()?)?.to_owned())
            })
        };
        match self.holds {
            Holds::Conversation if self.has_extension("jsonl") => {
                named_in_rows(ROWS_BEFORE_FOLDER).take(1).collect()
            }
            Holds::Prompts if self.has_extension("jsonl") => named_in_rows(usize::MAX).collect(),
            Holds::Settings => folders_in_settings(&self.json().unwrap_or_default())
                .map(PathBuf::from)
                .collect(),
            _ => BTreeSet::new(),
        }
    }
}

impl Inventory {
    pub(super) fn take(env: &Environment) -> Result<Self, NoHome> {
        let mut inventory = Self {
            home: env.home()?.to_owned(),
            ..Self::default()
        };
        for (base, pattern, holds) in stores() {
            if let Some(folder) = base.folder(env) {
                inventory.add_matches(&folder, pattern, (base, holds), Names::default());
            }
        }
        inventory.assign_projects();
        inventory.add_project(env.cwd());
        for index in 0..inventory.projects.len() {
            let (known, project) = (inventory.records.len(), &inventory.projects[index]);
            let folders: BTreeSet<_> = project
                .folders
                .iter()
                .chain([&project.root])
                .cloned()
                .collect();
            for (base, pattern, holds) in stores().filter(|(base, ..)| *base == Base::Project) {
                for folder in &folders {
                    inventory.add_matches(folder, pattern, (base, holds), Names::default());
                }
            }
            inventory.records[known..]
                .iter_mut()
                .for_each(|it| it.project = Some(index));
        }
        // Each thread of the search then prepares a project's rules once.
        inventory
            .records
            .sort_by(|one, other| (one.project, &one.path).cmp(&(other.project, &other.path)));
        Ok(inventory)
    }

    /// A record that names no folder belongs with its session's transcript, or else with its neighbours.
    fn assign_projects(&mut self) {
        let mut by_name = HashMap::new();
        let named = hookward_base::parallel::map(&self.records, Record::session_folders);
        for (index, folders) in named.into_iter().enumerate() {
            for folder in folders {
                let project = self.add_project(&folder);
                let record = &mut self.records[index];
                if record.holds == Holds::Conversation {
                    record.project = Some(project);
                    for name in [&record.names.session, &record.names.folder]
                        .into_iter()
                        .flatten()
                    {
                        by_name.entry(name.clone()).or_insert(project);
                    }
                }
            }
        }
        for record in self.records.iter_mut().filter(|it| it.project.is_none()) {
            let mut names = [&record.names.session, &record.names.folder]
                .into_iter()
                .flatten();
            record.project = names.find_map(|name| by_name.get(name).copied());
        }
    }

    fn add_project(&mut self, folder: &Path) -> usize {
        if let Some(index) = self.project_of.get(folder) {
            return *index;
        }
        let root = project_root(folder);
        let index = self
            .projects
            .iter()
            .position(|it| it.root == root)
            .unwrap_or_else(|| {
                self.projects.push(Project {
                    root: root.to_owned(),
                    folders: BTreeSet::new(),
                });
                self.projects.len() - 1
            });
        self.projects[index].folders.insert(folder.to_owned());
        self.project_of.insert(folder.to_owned(), index);
        index
    }

    /// Adds what `pattern` covers below `path`.
    fn add_matches(&mut self, path: &Path, pattern: &str, store: (Base, Holds), names: Names) {
        if pattern.is_empty() {
            return self.add_tree(path, store.1, &names, true);
        }
        let (step, rest) = pattern.split_once('/').unwrap_or((pattern, ""));
        let step = step.replace("{user}", &self.user().to_string());
        if !step.contains(['*', '{']) {
            return self.add_matches(&path.join(step), rest, store, names);
        }
        let candidates = if store.0 == Base::Temporary && step == "{folder}" {
            self.records
                .iter()
                .filter_map(|it| it.names.folder.clone())
                .collect()
        } else {
            self.names_in(path)
        };
        for name in candidates {
            let mut names = names.clone();
            let is_match = match step.split_once('*') {
                Some((start, end)) => name
                    .to_str()
                    .is_some_and(|it| it.starts_with(start) && it.ends_with(end)),
                None if step == "{folder}" => {
                    names.folder = Some(name.clone());
                    true
                }
                None => {
                    names.session = Path::new(&name).file_stem().map(OsString::from);
                    true
                }
            };
            if is_match {
                self.add_matches(&path.join(name), rest, store, names);
            }
        }
    }

    fn user(&self) -> u32 {
        self.home
            .metadata()
            .map_or(platform::ROOT, |it| platform::owner(&it))
    }

    /// A link among saved output may lead to any file of the user's, which scrubbing must never edit. So only
    /// links to transcripts are followed, and those that a pattern names and that are not scrubbed.
    fn add_tree(&mut self, path: &Path, holds: Holds, names: &Names, is_named: bool) {
        let is_transcript = path.extension().is_some_and(|it| it == "jsonl");
        let may_follow = is_transcript || is_named && holds.manual_remedy().is_some();
        if replace::is_temporary(path) || path.is_symlink() && !may_follow {
            return;
        }
        let metadata = match path.metadata() {
            Ok(metadata) => metadata,
            Err(error) => return self.note_failure(path, &error),
        };
        if !self.listed.insert(real_path(path)) {
            return;
        }
        if metadata.is_dir() {
            for name in self.names_in(path) {
                self.add_tree(&path.join(name), holds, names, false);
            }
        } else if metadata.is_file() {
            // The journal beside a database, such as `a.db-wal`, is part of it.
            let kind = path
                .extension()
                .and_then(|it| it.to_str()?.split('-').next());
            let is_database = matches!(kind, Some("db" | "sqlite"));
            self.records.push(Record {
                path: path.to_owned(),
                holds: if is_database { Holds::Database } else { holds },
                size: metadata.len(),
                modified: metadata.modified().unwrap_or(SystemTime::UNIX_EPOCH),
                project: None,
                names: names.clone(),
            });
        }
    }

    fn names_in(&mut self, folder: &Path) -> BTreeSet<OsString> {
        let names = fs::read_dir(folder)
            .and_then(|entries| entries.map(|it| Ok(it?.file_name())).collect());
        names
            .inspect_err(|error| self.note_failure(folder, error))
            .unwrap_or_default()
    }

    fn note_failure(&mut self, path: &Path, error: &io::Error) {
        if !is_absent(error) {
            self.unreadable.push((path.to_owned(), error.to_string()));
        }
    }
}
