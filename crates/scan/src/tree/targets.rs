//! Gives each file to scan its project, and its name there. The work is done once for a folder.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use hookward_core::Environment;
use hookward_core::paths::{has_project_file, is_repository_root, normalize};
use hookward_core::secrets::Origin;

use super::STDIN;

pub(super) struct Target {
    pub(super) as_typed: PathBuf,
    /// An index into the projects.
    pub(super) project: usize,
    pub(super) in_project: PathBuf,
    pub(super) origin: Origin,
}

pub(super) struct Project {
    pub(super) root: PathBuf,
    is_repository: bool,
}

pub(super) struct Targets<'a> {
    env: &'a Environment,
    pub(super) list: Vec<Target>,
    pub(super) projects: Vec<Project>,
    /// The latest file's folder, which is nearly always the next one's too.
    folder: Option<Folder>,
    /// For an absolute folder, the nearest repository at or above it, or else the nearest config file.
    marked: HashMap<OsString, Option<usize>>,
}

struct Folder {
    as_typed: OsString,
    project: usize,
    in_project: PathBuf,
}

impl<'a> Targets<'a> {
    pub(super) fn new(env: &'a Environment) -> Self {
        Self { env, list: Vec::new(), projects: Vec::new(), folder: None, marked: HashMap::new() }
    }

    /// `top` is the folder that was asked for.
    pub(super) fn add(&mut self, file: PathBuf, top: &Path) {
        let (typed_folder, name) = (file.parent().unwrap_or(&file), file.file_name().unwrap_or_default());
        let folder = match self.folder.take() {
            Some(folder) if folder.as_typed == typed_folder.as_os_str() => folder,
            _ => self.locate(typed_folder, top),
        };
        let (project, in_project) = (folder.project, folder.in_project.join(name));
        let Project { root, is_repository } = &self.projects[project];
        // A loose folder's own name is all there is to tell that it holds tests.
        let origin = match root.file_name() {
            Some(name) if !is_repository && file.as_os_str() != STDIN => {
                Origin::file(&Path::new(name).join(&in_project))
            }
            _ => Origin::file(&in_project),
        };
        let without_dot =
            file.strip_prefix(".").ok().filter(|name| name.as_os_str() != STDIN).map(Path::to_owned);
        self.list.push(Target { as_typed: without_dot.unwrap_or(file), project, in_project, origin });
        self.folder = Some(folder);
    }

    /// Keeps the first mention of a file that several paths cover.
    pub(super) fn drop_repeats(&mut self) {
        let mut seen = HashSet::new();
        self.list.retain(|target| seen.insert((target.project, target.in_project.clone())));
    }

    /// As `project_root_from` decides, without asking about every ancestor of every folder.
    fn locate(&mut self, as_typed: &Path, top: &Path) -> Folder {
        let folder = &normalize(&self.env.cwd().join(as_typed));
        let project = self.marked_project(folder).unwrap_or_else(|| {
            let last_resort = [self.env.cwd(), top].into_iter().find(|above| folder.starts_with(above));
            self.project(last_resort.unwrap_or(folder), false)
        });
        let in_project = folder.strip_prefix(&self.projects[project].root).unwrap_or(folder).to_owned();
        Folder { as_typed: as_typed.into(), project, in_project }
    }

    fn marked_project(&mut self, folder: &Path) -> Option<usize> {
        if let Some(known) = self.marked.get(folder.as_os_str()) {
            return *known;
        }
        let project = if is_repository_root(folder) {
            Some(self.project(folder, true))
        } else {
            match folder.parent().and_then(|parent| self.marked_project(parent)) {
                Some(above) if self.projects[above].is_repository => Some(above),
                _ if has_project_file(folder) => Some(self.project(folder, false)),
                above => above,
            }
        };
        self.marked.insert(folder.into(), project);
        project
    }

    fn project(&mut self, root: &Path, is_repository: bool) -> usize {
        self.projects.iter().rposition(|known| known.root.as_os_str() == root.as_os_str()).unwrap_or_else(
            || {
                self.projects.push(Project { root: root.to_owned(), is_repository });
                self.projects.len() - 1
            },
        )
    }
}
