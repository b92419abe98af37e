//! The secrets that have already reached an agent: finding them in its records, and taking them out.
//!
//! `inventory` lists the records, `search` finds each sighting of a value, and `judge` makes one leak of each
//! secret that is worth rotating. `scrub` then replaces those.

mod committed;
mod inventory;
mod json_text;
mod judge;
mod keys;
mod on_disk;
mod replace;
pub mod schedule;
mod scrub;
mod search;
mod settings;
mod spellings;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use hookward_agents::places::transcript::Route;
use hookward_base::config::ConfigProblem;
use hookward_base::{Config, Environment, NoHome};
use hookward_core::{Confidence, OwnSecret, OwnValues, Reach, Rule, Scanner};
use hookward_git::tracked::committed_content;
use jiff::Timestamp;

use self::inventory::Inventory;
pub use self::scrub::Scrubbed;
pub use self::settings::InSettings;
use crate::Policy;

/// Told how many megabytes of how many have been read.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// One secret, however many copies there are.
pub struct Leak {
    pub rule: Rule,
    pub confidence: Confidence,
    /// Empty when it is no longer in use, as far as can be seen.
    pub in_use: Vec<Use>,
    pub projects: BTreeSet<PathBuf>,
    pub routes: BTreeSet<Route>,
    /// The records that hold it.
    pub files: BTreeSet<PathBuf>,
    pub first: Timestamp,
    pub last: Timestamp,
    /// The value, as each of its readers takes it.
    values: Vec<Vec<u8>>,
}

/// Where a secret is kept now.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Use {
    /// `None` in a file that is no list of variables.
    pub name: Option<String>,
    /// `None` for the environment.
    pub file: Option<PathBuf>,
}

/// How many values were found and need no rotating.
#[derive(Debug, Default, Clone, Copy, serde::Serialize)]
pub struct LeftOut {
    /// With placeholders and examples.
    pub fixtures: usize,
    pub allowed: usize,
    pub expired: usize,
}

/// A file, and a sentence about it.
pub type Remark = (PathBuf, String);

pub struct Leaks {
    /// Those in use come first, and those that are only likely last.
    pub leaks: Vec<Leak>,
    pub in_settings: Vec<InSettings>,
    pub left_out: LeftOut,
    pub files_read: usize,
    pub unreadable: Vec<Remark>,
    pub config_problems: Vec<ConfigProblem>,
    inventory: Inventory,
}

/// Searches every record, and changes nothing.
pub fn find_leaks(env: &Environment, progress: Progress) -> Result<Leaks, NoHome> {
    Ok(find_in(Inventory::take(env)?, env, progress))
}

fn find_in(mut inventory: Inventory, env: &Environment, progress: Progress) -> Leaks {
    let projects = Projects::load(env, &inventory);
    let (sightings, mut unreadable) = search::in_records(&inventory, &projects, progress);
    let (leaks, left_out) = judge::leaks_among(sightings, &inventory, &projects);
    let in_settings = settings::search(&inventory, &projects, &mut unreadable);
    unreadable.append(&mut inventory.unreadable);
    unreadable.sort();
    unreadable.dedup();
    Leaks {
        leaks,
        in_settings,
        left_out,
        files_read: inventory.records.len(),
        unreadable,
        config_problems: projects.config_problems(),
        inventory,
    }
}

/// Each project's config, and the values that the user keeps in any of them.
struct Projects<'a> {
    env: &'a Environment,
    /// In the order of [`Inventory::projects`].
    configs: Vec<Config>,
    /// For a record that belongs to no project.
    of_home: Config,
    own: Vec<OwnSecret>,
}

impl<'a> Projects<'a> {
    fn load(env: &'a Environment, inventory: &Inventory) -> Self {
        let configs: Vec<_> = inventory
            .projects
            .iter()
            .map(|it| Config::for_root(env, &it.root))
            .collect();
        let of_home = Config::for_root(env, &inventory.home);
        let mut own = Vec::new();
        let folders = inventory
            .projects
            .iter()
            .map(|it| Vec::from_iter(it.folders.iter().map(PathBuf::as_path)));
        for (config, folders) in configs.iter().zip(folders).chain([(&of_home, Vec::new())]) {
            let reach = Reach {
                folders: &folders,
                whole_tree: true,
                any_name: true,
                ..Reach::default()
            };
            let for_git = env.clone();
            let committed = Box::new(move |path: &Path| committed_content(&for_git, path));
            own.extend(
                OwnValues::collect(env, config, reach, committed).secrets(Scanner::scan_builtin),
            );
        }
        // A value is named after a file where it can be, since that is where it must be changed.
        own.sort_by_cached_key(|it: &OwnSecret| (it.file.is_none(), it.clone()));
        own.dedup();
        Self {
            env,
            configs,
            of_home,
            own,
        }
    }

    /// Each config repeats the mistakes in the user's file.
    fn config_problems(&self) -> Vec<ConfigProblem> {
        let mut problems: Vec<_> = self
            .configs
            .iter()
            .flat_map(|it| it.problems.clone())
            .collect();
        problems.sort_by_cached_key(ToString::to_string);
        problems.dedup();
        problems
    }

    fn config(&self, project: Option<usize>) -> &Config {
        project.map_or(&self.of_home, |index| &self.configs[index])
    }

    /// A project's rules, with the values of all projects: one project's secret can leak in another's session.
    fn policy(&self, project: Option<usize>) -> Policy<'_> {
        let values = OwnValues::exactly(self.own.iter().map(|it| it.value.as_str()));
        Policy::new(self.config(project)).with_values(values)
    }
}
