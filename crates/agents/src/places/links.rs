//! The other names that symbolic links give a file, so that it is judged the same by any of them.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_base::paths::{is_source_code, normalize, real_path};

use crate::clients::AGENTS;

/// Guarded places that people often link to a folder of dotfiles or scripts.
const IN_HOME: [&str; 5] = [
    ".gitconfig",
    ".bashrc",
    ".bash_profile",
    ".profile",
    ".zshrc",
];
const IN_CLAUDE_DIR: [&str; 4] = ["settings.json", "hooks", "rules", "skills"];
const IN_PROJECT: [&str; 6] = [
    ".claude",
    ".claude/settings.json",
    ".hookward.toml",
    ".git/hooks",
    ".git/hooks/pre-commit",
    ".git/hooks/pre-push",
];

pub struct Links<'a> {
    env: &'a Environment,
    root: &'a Path,
    /// Each guarded place that is a link, and where it leads.
    linked_places: OnceCell<Vec<(PathBuf, PathBuf)>>,
}

impl<'a> Links<'a> {
    /// `root` is the project's top folder.
    pub fn new(env: &'a Environment, root: &'a Path) -> Self {
        Self {
            env,
            root,
            linked_places: OnceCell::new(),
        }
    }

    /// `path` as it is written, where it leads, and the guarded places that lead there too.
    pub fn names_of(&self, path: &Path, follows_last: bool) -> Vec<PathBuf> {
        let real = match (path.parent(), path.file_name()) {
            (Some(folder), Some(name)) if !follows_last => real_path(folder).join(name),
            _ => real_path(path),
        };
        let mut names = vec![path.to_owned()];
        if !is_source_code(&real) {
            let places = self.linked_places.get_or_init(|| self.find_linked_places());
            names.extend(places.iter().filter_map(|(place, target)| {
                Some(normalize(&place.join(real.strip_prefix(target).ok()?)))
            }));
        }
        if real != path {
            names.push(real);
        }
        names
    }

    /// The folder of each other agent that is there, and its file of hooks.
    fn other_agents_places(&self) -> impl Iterator<Item = PathBuf> {
        let places = AGENTS.into_iter().filter_map(|agent| {
            let file = agent.registration.as_ref()?.file;
            let folder = agent
                .folder(self.env)
                .ok()
                .filter(|folder| folder.is_dir())?;
            Some([folder.join(file), folder])
        });
        places.flatten()
    }

    fn find_linked_places(&self) -> Vec<(PathBuf, PathBuf)> {
        let mut places = Vec::from(IN_PROJECT.map(|name| self.root.join(name)));
        if let (Ok(home), Ok(claude), Ok(config)) = (
            self.env.home(),
            self.env.claude_dir(),
            self.env.config_dir(),
        ) {
            places.extend(IN_HOME.map(|name| home.join(name)));
            places.extend(IN_CLAUDE_DIR.map(|name| claude.join(name)));
            places.extend(
                config
                    .join(hookward_base::config::USER_FILE)
                    .ancestors()
                    .take(3)
                    .map(Path::to_owned),
            );
            places.extend([claude, home.to_owned()]);
            places.extend(self.other_agents_places());
        }
        let links = places.into_iter().filter(|place| place.is_symlink());
        links
            .filter_map(|link| Some((link.clone(), link.canonicalize().ok()?)))
            .collect()
    }
}
