//! Everything that a check may look at: one project's memory, its canon and its code.

use std::cell::{OnceCell, RefCell};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use hookward_agents::places::memory::Place;
use hookward_base::{Config, Environment, NoHome};
use jiff::civil::Date;

use super::discover::Discovery;
use super::links::Links;
use super::{Canon, Kind, Note, Reach, Reader, Relevance, canon_files};
use crate::compare::{Library, TermIndex};
use crate::finding::{Finding, Notice};
use crate::locate::auto_memory_folder;
use crate::project::{Effort, Project};

/// Which files to read besides the project's own.
#[derive(Debug, Clone, Default)]
pub(crate) struct Scope {
    /// More folders of notes.
    pub(crate) folders: Vec<PathBuf>,
    /// The project is gone, so read only `folders`.
    pub(crate) without_project: bool,
}

pub struct Workspace<'a> {
    pub env: &'a Environment,
    pub config: &'a Config,
    pub(crate) notes: Vec<Note>,
    pub(crate) project: Project,
    pub(crate) reader: Reader,
    has_project: bool,
    canon: OnceCell<Canon>,
    by_path: OnceCell<HashMap<OsString, usize>>,
    /// Each folder of notes, with the position of its index.
    folders: OnceCell<Vec<(PathBuf, Option<usize>)>>,
    pub(super) by_note: OnceCell<TermIndex>,
    pub(super) library: OnceCell<Library>,
    pub(super) links: OnceCell<Links>,
    /// Whether several projects read each folder of notes.
    pub(super) shared: RefCell<HashMap<PathBuf, bool>>,
    /// For the gate, what the write adds. Only the files nearest to it are compared.
    relevance: Option<Relevance>,
}

impl<'a> Workspace<'a> {
    /// Reads all the memory of the project at `config.root`, and the user's global files.
    pub(crate) fn load(
        env: &'a Environment,
        config: &'a Config,
        scope: &Scope,
    ) -> Result<Self, NoHome> {
        let (mut workspace, root) = (Self::empty(env, config, Effort::Thorough), &config.root);
        workspace.has_project = !scope.without_project;
        let mut found = Discovery::new(env, &workspace.reader);
        if workspace.has_project {
            found.folder(&auto_memory_folder(env, root)?, true);
        }
        scope
            .folders
            .iter()
            .for_each(|folder| found.folder(folder, false));
        if workspace.has_project {
            found.global_instructions(root);
            found.project_instructions(root);
            found.subagents(&env.claude_dir()?);
            found.subagents(&root.join(".claude"));
            found.nested_instructions(root, workspace.project.files());
            found.added(config);
        }
        workspace.notes = found.notes;
        Ok(workspace)
    }

    /// Reads only what a write to `path` is compared with, leaving that file out.
    pub(crate) fn around(
        env: &'a Environment,
        config: &'a Config,
        path: &Path,
        place: &Place,
        relevance: Relevance,
    ) -> Self {
        let mut workspace = Self::empty(env, config, Effort::Quick);
        let mut found = Discovery::new(env, &workspace.reader);
        found.skip(path);
        match place {
            Place::Notes(folder) => found.nearest_in(folder, &relevance),
            _ => auto_memory_folder(env, &config.root)
                .iter()
                .for_each(|folder| found.nearest_in(folder, &relevance)),
        }
        found.global_instructions(&config.root);
        found.project_instructions(&config.root);
        found.added(config);
        workspace.notes = found.notes;
        workspace.relevance = Some(relevance);
        workspace
    }

    fn empty(env: &'a Environment, config: &'a Config, effort: Effort) -> Self {
        let reader = Reader::new(env, config);
        let project = Project::new(env, &config.root, effort, reader.notices.clone());
        let (canon, by_note, library, links, shared) = Default::default();
        Self {
            env,
            config,
            notes: Vec::new(),
            project,
            reader,
            has_project: true,
            canon,
            by_path: OnceCell::new(),
            folders: OnceCell::new(),
            by_note,
            library,
            links,
            shared,
            relevance: None,
        }
    }

    /// The note that `content` would make at `path`. Nothing is read or written.
    pub(crate) fn draft(&self, path: &Path, place: &Place, content: &str) -> Note {
        let mut note = Note::new(path, place, crate::text::normalise(content), &self.reader);
        let is_users = self
            .env
            .claude_dir()
            .is_ok_and(|folder| path.starts_with(folder));
        let folder = path.parent().map(|folder| {
            if folder.ends_with(".claude") {
                folder.parent().unwrap_or(folder)
            } else {
                folder
            }
        });
        if note.kind == Kind::Instructions && (is_users || !path.starts_with(self.root())) {
            note.reach = Reach::Everywhere;
        } else if hookward_agents::places::memory::is_instruction_name(path)
            && folder != Some(self.root())
        {
            note.reach = Reach::Part;
        }
        note
    }

    pub fn root(&self) -> &Path {
        &self.config.root
    }

    /// Read on first use.
    pub(crate) fn canon(&self) -> &Canon {
        self.canon.get_or_init(|| {
            let configured = canon_files::configured(self.env, self.config);
            let mut paths = canon_files::find(
                self.has_project.then(|| self.root()),
                &configured,
                &self.reader,
            );
            paths.retain(|path| {
                self.note_at(path)
                    .is_none_or(|note| note.kind == Kind::Instructions)
            });
            Canon::read(paths, &self.reader, self.relevance.as_ref())
        })
    }

    /// What limited the work so far.
    pub fn notices(&self) -> Vec<Notice> {
        self.reader.notices.to_vec()
    }

    /// Notes are masked as they are read; this covers what a finding takes from manifests and git.
    pub(crate) fn redacted(&self, mut finding: Finding) -> Finding {
        finding.message = self.reader.redact(&finding.message);
        finding.evidence.commit_subject = finding
            .evidence
            .commit_subject
            .map(|it| self.reader.redact(&it));
        finding
    }

    /// In UTC.
    pub(crate) fn today(&self) -> Date {
        crate::text::day_of(self.env.now().try_into().unwrap_or_default())
    }

    /// The `MEMORY.md` of the folder that `note` is in.
    pub(crate) fn index_of(&self, note: &Note) -> Option<&Note> {
        let (_, index) = self
            .folders()
            .iter()
            .find(|(folder, _)| Some(folder) == note.folder.as_ref())?;
        Some(&self.notes[(*index)?])
    }

    fn folders(&self) -> &[(PathBuf, Option<usize>)] {
        self.folders.get_or_init(|| {
            let (mut folders, mut start) = (Vec::new(), 0);
            for run in self.notes.chunk_by(|a, b| a.folder == b.folder) {
                let index = run.iter().position(|it| it.kind == Kind::Index);
                folders.extend(
                    run[0]
                        .folder
                        .clone()
                        .map(|folder| (folder, index.map(|at| start + at))),
                );
                start += run.len();
            }
            folders
        })
    }

    pub(crate) fn note_at(&self, path: &Path) -> Option<&Note> {
        let paths = || {
            self.notes
                .iter()
                .map(|it| it.path.clone().into())
                .zip(0..)
                .collect()
        };
        Some(&self.notes[*self.by_path.get_or_init(paths).get(path.as_os_str())?])
    }

    /// False if its rule is switched off, or an allow comment excuses it.
    pub(crate) fn stands(&self, finding: &Finding) -> bool {
        let mut allowances = self
            .note_at(&finding.file)
            .into_iter()
            .flat_map(Note::allowances);
        !crate::rules::is_disabled(finding.check, self.config)
            && !allowances.any(|it| it.excuses(finding, self.today()))
    }

    /// Whether this project's code and specs can bear out or refute `note`.
    pub(crate) fn is_about_project(&self, note: &Note) -> bool {
        let inside = note.path.strip_prefix(self.root()).unwrap_or(Path::new(""));
        let is_sample =
            note.kind == Kind::Instructions && crate::project::is_sample(&inside.to_string_lossy());
        self.has_project
            && note.reach != Reach::Everywhere
            && note.kind != Kind::Journal
            && !is_sample
    }

    /// `path` as a person in the project would write it, without any secret in its name.
    pub fn show(&self, path: &Path) -> String {
        let folders = self.folders().iter().map(|(folder, _)| folder.as_path());
        let inside = folders
            .chain([self.root()])
            .find_map(|folder| path.strip_prefix(folder).ok());
        let shown = match (
            inside,
            self.env
                .home()
                .ok()
                .and_then(|home| path.strip_prefix(home).ok()),
        ) {
            (Some(inside), _) => inside.display().to_string(),
            (None, Some(in_home)) => format!("~/{}", in_home.display()),
            (None, None) => path.display().to_string(),
        };
        self.reader.redact(&shown)
    }
}
