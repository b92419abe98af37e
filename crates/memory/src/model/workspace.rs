//! Everything that a check may look at: one project's memory, its canon and its code.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use hookward_agents::places::memory::Place;
use hookward_base::{Config, Environment, NoHome};
use jiff::civil::Date;

use super::discover::Discovery;
use super::locate::auto_memory_folder;
use super::{Canon, Kind, Note, Reach, Reader, canon_files};
use crate::compare::{TermIndex, terms_of};
use crate::finding::{Finding, Notice};
use crate::project::{Effort, Project};
use crate::text::Sentence;

/// How many similar notes or sentences are worth a close look.
const CANDIDATES: usize = 12;

/// Which files to read besides the project's own.
#[derive(Debug, Clone, Default)]
pub struct Scope {
    /// More folders of notes.
    pub folders: Vec<PathBuf>,
    /// The project is gone, so read only `folders`.
    pub without_project: bool,
}

pub struct Workspace<'a> {
    pub env: &'a Environment,
    pub config: &'a Config,
    pub(crate) notes: Vec<Note>,
    pub(crate) project: Project,
    pub(crate) reader: Reader,
    has_project: bool,
    canon: OnceCell<Canon>,
    by_note: OnceCell<TermIndex>,
    /// With the note and the position of each sentence.
    by_sentence: OnceCell<(TermIndex, Vec<(usize, usize)>)>,
}

impl<'a> Workspace<'a> {
    /// Reads all the memory of the project at `config.root`, and the user's global files.
    pub fn load(env: &'a Environment, config: &'a Config, scope: &Scope) -> Result<Self, NoHome> {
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
    ) -> Self {
        let mut workspace = Self::empty(env, config, Effort::Quick);
        let mut found = Discovery::new(env, &workspace.reader);
        found.skip(path);
        match place {
            Place::Notes(folder) => found.folder(folder, false),
            _ => auto_memory_folder(env, &config.root)
                .iter()
                .for_each(|folder| found.folder(folder, false)),
        }
        found.global_instructions(&config.root);
        found.project_instructions(&config.root);
        found.added(config);
        workspace.notes = found.notes;
        workspace
    }

    fn empty(env: &'a Environment, config: &'a Config, effort: Effort) -> Self {
        let reader = Reader::new(env, config);
        let project = Project::new(env, &config.root, effort, reader.notices.clone());
        let (canon, by_note, by_sentence) = Default::default();
        Self {
            env,
            config,
            notes: Vec::new(),
            project,
            reader,
            has_project: true,
            canon,
            by_note,
            by_sentence,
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
            let entries = self
                .config
                .user
                .memory
                .canon
                .iter()
                .chain(&self.config.project.memory.canon);
            let configured: Vec<_> = entries
                .map(|entry| self.env.resolve(Path::new(entry), self.root()))
                .collect();
            let mut paths = canon_files::find(
                self.has_project.then(|| self.root()),
                &configured,
                &self.reader,
            );
            paths.retain(|path| {
                !self.notes.iter().any(|note| {
                    note.kind != Kind::Instructions && note.path.as_os_str() == path.as_os_str()
                })
            });
            Canon::read(paths, &self.reader)
        })
    }

    /// What limited the work so far.
    pub fn notices(&self) -> Vec<Notice> {
        self.reader.notices.to_vec()
    }

    /// Notes are masked as they are read; this covers what a message takes from manifests and git.
    pub(crate) fn redacted(&self, finding: Finding) -> Finding {
        Finding {
            message: self.reader.redact(&finding.message),
            ..finding
        }
    }

    /// In UTC.
    pub(crate) fn today(&self) -> Date {
        let now = jiff::Timestamp::try_from(self.env.now()).unwrap_or_default();
        jiff::tz::Offset::UTC.to_datetime(now).date()
    }

    /// The `MEMORY.md` of the folder that `note` is in.
    pub(crate) fn index_of(&self, note: &Note) -> Option<&Note> {
        self.notes
            .iter()
            .find(|other| other.kind == Kind::Index && other.folder == note.folder)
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
        let folders = self.notes.iter().filter_map(|note| note.folder.as_deref());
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

    /// The other files that have most words in common with `note`.
    pub(crate) fn similar_notes(&self, note: &Note) -> Vec<&Note> {
        let search = self
            .by_note
            .get_or_init(|| TermIndex::new(self.notes.iter().map(|it| terms_of(it.prose()))));
        let terms = terms_of(note.prose());
        let found = search
            .closest(&terms, (terms.len() / 5).max(3), CANDIDATES)
            .into_iter()
            .map(|at| &self.notes[at]);
        found.filter(|other| note.is_read_with(other)).collect()
    }

    /// The claims in other files that share at least `least` of `terms`.
    pub(crate) fn similar_claims(
        &self,
        note: &Note,
        terms: &[u32],
        least: usize,
    ) -> Vec<(&Note, &Sentence)> {
        let sentence = |(note, at): &(usize, usize)| {
            (
                &self.notes[*note],
                &self.notes[*note].document.sentences[*at],
            )
        };
        let (search, places) = self.by_sentence.get_or_init(|| {
            let positions = self.notes.iter().enumerate().flat_map(|(number, note)| {
                let all = &note.document.sentences;
                note.claims()
                    .filter_map(move |claim| Some((number, all.element_offset(claim)?)))
            });
            let places: Vec<_> = positions.collect();
            (
                TermIndex::new(places.iter().map(|place| sentence(place).1.terms())),
                places,
            )
        });
        let found = search
            .closest(terms, least, CANDIDATES)
            .into_iter()
            .map(|at| sentence(&places[at]));
        found
            .filter(|(other, _)| note.is_read_with(other))
            .collect()
    }
}
