//! Decides whether a write is to memory, and whose. Most writes end here, so it must cost next to nothing.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use hookward_agents::places::memory::{Place, is_markdown, place_of};
use hookward_base::paths::project_root;
use hookward_base::{Config, Environment};

use crate::locate::{auto_memory_folder, file_name, real_path, root_of_slug};
use crate::model::loaded_instructions;

/// What kind of memory `path` is, if any, and the config of the project that it belongs to.
pub(super) fn locate(path: &Path, project: &Path, env: &Environment) -> (Option<Place>, Config) {
    let config = Config::for_folder(env, project);
    let place = MemoryPaths::new(env, &config).place_of(path);
    let Some(place) = place else {
        return (None, config);
    };
    let config = match owner(path, &place, env, &config)
        .filter(|root| real_path(root) != real_path(&config.root))
    {
        Some(root) => Config::for_root(env, &root),
        None => config,
    };
    (Some(place), config)
}

/// Tells which paths are memory in one project, by whatever name they are reached.
pub struct MemoryPaths<'a> {
    env: &'a Environment,
    config: &'a Config,
    instructions: OnceCell<Vec<PathBuf>>,
}

impl<'a> MemoryPaths<'a> {
    pub fn new(env: &'a Environment, config: &'a Config) -> Self {
        Self {
            env,
            config,
            instructions: OnceCell::new(),
        }
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.place_of(path).is_some()
    }

    fn place_of(&self, path: &Path) -> Option<Place> {
        place_of(path, self.env, self.config)
            .or_else(|| is_markdown(path).then(|| self.by_another_name(path))?)
    }

    /// Memory that is reached through a symbolic link or an import.
    fn by_another_name(&self, path: &Path) -> Option<Place> {
        let (env, config, real) = (self.env, self.config, real_path(path));
        let auto_memory = auto_memory_folder(env, &config.root)
            .ok()
            .filter(|folder| folder.exists())
            .map(|folder| real_path(&folder));
        let depth_in_memory =
            auto_memory.and_then(|folder| Some(real.strip_prefix(folder).ok()?.iter().count()));
        if let Some(depth) = depth_in_memory {
            return path
                .ancestors()
                .nth(depth)
                .map(|folder| Place::Notes(folder.to_owned()));
        }
        let is_linked = real != path && place_of(&real, env, config).is_some();
        let is_loaded = || {
            self.instructions
                .get_or_init(|| loaded_instructions(env, &config.root))
                .contains(&real)
        };
        (is_linked || is_loaded()).then_some(Place::Instructions)
    }
}

/// The project that the file belongs to, if its place shows that.
fn owner(path: &Path, place: &Place, env: &Environment, config: &Config) -> Option<PathBuf> {
    let claude_dir = env.claude_dir().ok()?;
    match place {
        Place::Notes(folder) if folder.starts_with(claude_dir.join("projects")) => {
            let is_own = auto_memory_folder(env, &config.root).is_ok_and(|own| own == *folder);
            (!is_own).then(|| root_of_slug(file_name(folder.parent()?)))?
        }
        Place::Instructions if !path.starts_with(&claude_dir) => {
            Some(project_root(path.parent()?).to_owned())
                .filter(|root| root.join(".git").exists() && !config.root.starts_with(root))
        }
        _ => None,
    }
}
