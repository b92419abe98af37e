//! The files to scan, each with its project and its name there. That is worked out once for a folder.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_base::paths::{has_project_file, is_repository_root, normalize};

use super::STDIN;

pub(super) struct Project {
    pub(super) root: PathBuf,
    pub(super) is_repository: bool,
}

pub(super) struct Folder {
    pub(super) as_typed: PathBuf,
    /// An index into the projects.
    pub(super) project: usize,
    pub(super) in_project: PathBuf,
}

/// What makes a folder the top of a project.
#[derive(Default, Clone, Copy)]
pub(super) struct RootSigns {
    pub(super) is_repository: bool,
    pub(super) has_project_file: bool,
}

pub(super) struct Targets<'a> {
    env: &'a Environment,
    pub(super) projects: Vec<Project>,
    pub(super) folders: Vec<Folder>,
    /// An index into the folders, and a name.
    pub(super) files: Vec<(usize, OsString)>,
    /// For an absolute folder, the nearest repository at or above it, or else the nearest config file.
    project_of_folder: HashMap<OsString, Option<usize>>,
    /// One walk meets each file once, but a file may be named as well.
    has_named_files: bool,
}

impl<'a> Targets<'a> {
    pub(super) fn new(env: &'a Environment) -> Self {
        let (projects, folders, files, project_of_folder) = Default::default();
        Self {
            env,
            projects,
            folders,
            files,
            project_of_folder,
            has_named_files: false,
        }
    }

    /// `top` is the folder that was asked for.
    pub(super) fn add_file(&mut self, file: &Path, top: &Path) {
        let (folder, name) = match (file.parent(), file.file_name()) {
            (Some(folder), Some(name)) => (folder, name),
            _ => (Path::new(""), file.as_os_str()),
        };
        self.has_named_files = true;
        self.add(
            folder,
            &normalize(&self.env.cwd().join(folder)),
            None,
            vec![name.to_owned()],
            top,
        );
    }

    pub(super) fn add_folder(
        &mut self,
        as_typed: &Path,
        absolute: &Path,
        signs: RootSigns,
        files: Vec<OsString>,
        top: &Path,
    ) {
        self.add(as_typed, absolute, Some(signs), files, top);
    }

    /// Keeps the first mention of a file that is covered twice.
    pub(super) fn drop_repeats(&mut self, walks: usize) {
        if walks > 1 || self.has_named_files {
            let (folders, mut seen) = (&self.folders, HashSet::new());
            self.files.retain(|(folder, name)| {
                seen.insert((
                    folders[*folder].project,
                    folders[*folder].in_project.join(name),
                ))
            });
        }
    }

    /// Chooses the project as `project_root_from` does, without asking about every ancestor of every folder.
    fn add(
        &mut self,
        as_typed: &Path,
        absolute: &Path,
        signs: Option<RootSigns>,
        files: Vec<OsString>,
        top: &Path,
    ) {
        let project_of_folder = self.project_at_or_above(absolute, signs);
        if files.is_empty() {
            return;
        }
        let project = project_of_folder.unwrap_or_else(|| {
            let last_resort = [self.env.cwd(), top]
                .into_iter()
                .find(|above| absolute.starts_with(above));
            self.project(last_resort.unwrap_or(absolute), false)
        });
        let in_project = absolute
            .strip_prefix(&self.projects[project].root)
            .unwrap_or(absolute)
            .to_owned();
        self.files
            .extend(files.into_iter().map(|name| (self.folders.len(), name)));
        self.folders.push(Folder {
            as_typed: as_typed.to_owned(),
            project,
            in_project,
        });
    }

    fn project_at_or_above(&mut self, folder: &Path, signs: Option<RootSigns>) -> Option<usize> {
        if let Some(known) = self.project_of_folder.get(folder.as_os_str()) {
            return *known;
        }
        let signs = signs.unwrap_or_else(|| RootSigns {
            is_repository: is_repository_root(folder),
            has_project_file: has_project_file(folder),
        });
        let project = if signs.is_repository {
            Some(self.project(folder, true))
        } else {
            match folder
                .parent()
                .and_then(|parent| self.project_at_or_above(parent, None))
            {
                Some(above) if self.projects[above].is_repository => Some(above),
                _ if signs.has_project_file => Some(self.project(folder, false)),
                above => above,
            }
        };
        self.project_of_folder.insert(folder.into(), project);
        project
    }

    fn project(&mut self, root: &Path, is_repository: bool) -> usize {
        let known = self
            .projects
            .iter()
            .rposition(|known| known.root.as_os_str() == root.as_os_str());
        known.unwrap_or_else(|| {
            self.projects.push(Project {
                root: root.to_owned(),
                is_repository,
            });
            self.projects.len() - 1
        })
    }
}

/// One file's names. Reused, so that a file costs no allocation.
#[derive(Default)]
pub(super) struct FileNames {
    as_opened: PathBuf,
    pub(super) in_project: PathBuf,
    /// The path that tells the scanner what kind of file it is.
    pub(super) for_origin: PathBuf,
}

impl FileNames {
    pub(super) fn set(&mut self, project: &Project, folder: &Folder, name: &OsStr) {
        set_path(&mut self.as_opened, &[folder.as_typed.as_os_str(), name]);
        set_path(&mut self.in_project, &[folder.in_project.as_os_str(), name]);
        // Outside a repository, the top folder's own name may be the only sign that it holds tests.
        let is_loose = !project.is_repository && !self.is_stdin();
        let own_name = project
            .root
            .file_name()
            .filter(|_| is_loose)
            .unwrap_or_default();
        set_path(
            &mut self.for_origin,
            &[own_name, self.in_project.as_os_str()],
        );
    }

    pub(super) fn is_stdin(&self) -> bool {
        self.as_opened.as_os_str() == STDIN
    }

    pub(super) fn as_typed(&self) -> &Path {
        self.as_opened
            .strip_prefix(".")
            .ok()
            .filter(|name| name.as_os_str() != STDIN)
            .unwrap_or(&self.as_opened)
    }
}

fn set_path(path: &mut PathBuf, parts: &[&OsStr]) {
    path.as_mut_os_string().clear();
    path.extend(parts);
}
