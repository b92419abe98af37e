//! Which projects a command works on.

use std::path::{Path, PathBuf};

use hookward_base::{Config, Environment, NoHome};

use super::{Error, Locations};
use crate::locate::{auto_memory_folder, children, file_name, real_path, root_of_slug};
use crate::model::{Scope, Workspace};

/// Which memory to read, besides the current project's and the user's global files.
#[derive(Debug, Default)]
pub struct Selection {
    /// More folders of notes.
    pub folders: Vec<PathBuf>,
    /// Every other project that has auto memory.
    pub all_projects: bool,
}

/// The project of the current directory, and then any others that were asked for.
pub struct Projects<'a> {
    pub(crate) env: &'a Environment,
    all: Vec<(Config, Scope)>,
}

impl<'a> Projects<'a> {
    pub fn select(env: &'a Environment, selection: &Selection) -> Result<Self, Error> {
        let folders: Vec<_> = selection
            .folders
            .iter()
            .map(|folder| env.resolve(folder, env.cwd()))
            .collect();
        if let Some(wrong) = folders.iter().find(|folder| !folder.is_dir()) {
            return Err(Error::Refused(format!(
                "{} is not a folder",
                wrong.display()
            )));
        }
        let config = Config::for_folder(env, env.cwd());
        let others = if selection.all_projects {
            other_projects(env, &config.root)?
        } else {
            Vec::new()
        };
        let own = (
            config,
            Scope {
                folders,
                without_project: false,
            },
        );
        Ok(Self {
            env,
            all: [own].into_iter().chain(others).collect(),
        })
    }

    /// Reads their memory, the current project's first.
    pub fn load(&self) -> Result<Vec<Workspace<'_>>, Error> {
        self.one_by_one().collect()
    }

    /// The same, for a caller that need not hold them all in memory.
    pub(crate) fn one_by_one(&self) -> impl Iterator<Item = Result<Workspace<'_>, Error>> {
        self.all
            .iter()
            .map(|(config, scope)| Ok(Workspace::load(self.env, config, scope)?))
    }

    /// `workspaces` are those that [`Self::load`] gave.
    pub fn locations(&self, workspaces: &[Workspace]) -> Result<Locations, Error> {
        let mut locations = Locations::default();
        for (workspace, (_, scope)) in workspaces.iter().zip(&self.all) {
            if !scope.without_project {
                locations.add_project(workspace)?;
            }
            locations.add_notes(workspace);
            locations.folders.extend(scope.folders.iter().cloned());
        }
        Ok(locations)
    }
}

/// The config and scope of each project with auto memory, apart from the one at `current`.
fn other_projects(env: &Environment, current: &Path) -> Result<Vec<(Config, Scope)>, NoHome> {
    let own = real_path(&auto_memory_folder(env, current)?);
    let project = |folder: PathBuf| {
        let memory = folder.join("memory");
        (memory.is_dir() && real_path(&memory) != own).then(|| {
            let root = root_of_slug(file_name(&folder));
            let scope = Scope {
                without_project: root.is_none(),
                folders: vec![memory],
            };
            (Config::for_root(env, &root.unwrap_or(folder)), scope)
        })
    };
    Ok(children(&env.claude_dir()?.join("projects"))
        .into_iter()
        .filter_map(project)
        .collect())
}
