//! Finds and reads the memory and instruction files of one project.

use std::path::{Path, PathBuf};

use foldhash::HashSet;
use hookward_agents::places::memory::{
    Place, SUBAGENT_FOLDERS, added_paths, is_instruction_name, is_markdown, project_instructions,
    user_instructions,
};
use hookward_base::platform;
use hookward_base::{Config, Environment};
use hookward_core::secret_files;

use super::canon_files::{is_document, matching};
use super::imports::{MAX_HOPS, imports};
use super::{Kind, Note, Reach, Reader, Relevance};
use crate::locate::{children, file_name};

pub(super) struct Discovery<'a> {
    env: &'a Environment,
    reader: &'a Reader,
    /// The device and inode of each file read: `CLAUDE.md` is often a link to `AGENTS.md`.
    seen: HashSet<(u64, u64)>,
    pub(super) notes: Vec<Note>,
}

impl<'a> Discovery<'a> {
    pub(super) fn new(env: &'a Environment, reader: &'a Reader) -> Self {
        Self {
            env,
            reader,
            seen: HashSet::default(),
            notes: Vec::new(),
        }
    }

    /// Leaves `path` out, under whatever name it is met.
    pub(super) fn skip(&mut self, path: &Path) {
        self.seen.extend(
            path.metadata()
                .map(|metadata| platform::identity(&metadata)),
        );
    }

    /// The user's own instruction files, and those above the project.
    pub(super) fn global_instructions(&mut self, root: &Path) {
        if let Ok(folder) = self.env.claude_dir() {
            self.instructions(&folder.join("CLAUDE.md"), Reach::Everywhere, true);
            self.rules(&folder.join("rules"), Reach::Everywhere, true);
        }
        for path in user_instructions(self.env) {
            self.of_any_agent(&path, Reach::Everywhere);
        }
        for folder in root.ancestors().skip(1) {
            for name in ["CLAUDE.md", "CLAUDE.local.md"] {
                self.instructions(&folder.join(name), Reach::Everywhere, true);
            }
        }
    }

    pub(super) fn project_instructions(&mut self, root: &Path) {
        let own = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"].map(|name| root.join(name));
        for path in &own {
            self.instructions(path, Reach::Project, true);
        }
        self.rules(&root.join(".claude/rules"), Reach::Project, true);
        let falls_back = !own.iter().any(|path| path.exists());
        for name in ["AGENTS.md", ".claude/AGENTS.md"] {
            self.instructions(&root.join(name), Reach::Project, falls_back);
        }
        for place in project_instructions() {
            self.of_any_agent(&root.join(place), Reach::Project);
        }
    }

    /// A file or a folder. What Claude Code loads has been read by now, so the rest costs it no context.
    fn of_any_agent(&mut self, path: &Path, reach: Reach) {
        if path.is_dir() {
            self.rules(path, reach, false);
        } else if path.exists() {
            self.instructions(path, reach, false);
        }
    }

    /// Instruction files in subfolders, given the project's `files`.
    pub(super) fn nested_instructions(&mut self, root: &Path, files: &[String]) {
        for file in files {
            let is_rule = [".claude/rules/", ".cursor/rules/"]
                .iter()
                .any(|folder| file.contains(folder));
            if (is_instruction_name(Path::new(file)) && is_found_in_capitals(&root.join(file)))
                || (is_rule && is_markdown(Path::new(file)))
            {
                self.instructions(&root.join(file), Reach::Part, false);
            }
        }
    }

    pub(super) fn added(&mut self, config: &Config) {
        for path in
            added_paths(self.env, config).flat_map(|pattern| matching(&pattern, self.reader))
        {
            if is_document(&path) && secret_files::classify(&path).is_none() {
                self.read(&path, &Place::Added);
            }
        }
    }

    /// The memory of each subagent under a `.claude` folder.
    pub(super) fn subagents(&mut self, claude_folder: &Path) {
        let agents: Vec<PathBuf> = SUBAGENT_FOLDERS
            .iter()
            .flat_map(|name| children(&claude_folder.join(name)))
            .collect();
        for folder in agents {
            self.folder(&folder, false);
        }
    }

    pub(super) fn folder(&mut self, folder: &Path, index_is_loaded: bool) {
        let place = Place::Notes(folder.to_owned());
        for path in self
            .reader
            .files_under(folder)
            .iter()
            .filter(|path| is_markdown(path))
        {
            if let Some(note) = self.read(path, &place) {
                note.always_loaded = index_is_loaded && note.kind == Kind::Index;
            }
        }
    }

    /// The index of `folder`, and the notes that have most in common with a write.
    pub(super) fn nearest_in(&mut self, folder: &Path, relevance: &Relevance) {
        let place = Place::Notes(folder.to_owned());
        let mut paths = self.reader.files_under(folder);
        paths.retain(|path| is_markdown(path));
        let (indexes, notes): (Vec<_>, Vec<_>) = paths
            .into_iter()
            .partition(|path| file_name(path).eq_ignore_ascii_case("MEMORY.md"));
        let mut texts: Vec<_> = notes
            .iter()
            .map(|path| self.reader.read(path).unwrap_or_default())
            .collect();
        for at in relevance.choose(&Vec::from_iter(texts.iter().map(String::as_str))) {
            self.add(&notes[at], &place, || Some(std::mem::take(&mut texts[at])));
        }
        for index in indexes {
            self.read(&index, &place);
        }
    }

    fn rules(&mut self, folder: &Path, reach: Reach, always_loaded: bool) {
        for path in self
            .reader
            .files_under(folder)
            .iter()
            .filter(|path| is_markdown(path))
        {
            self.instructions(path, reach, always_loaded);
        }
    }

    fn instructions(&mut self, path: &Path, reach: Reach, always_loaded: bool) {
        let env = self.env;
        let mut pending = std::collections::VecDeque::from([(path.to_owned(), 0, always_loaded)]);
        while let Some((path, hops, always_loaded)) = pending.pop_front() {
            let Some(note) = self.read(&path, &Place::Instructions) else {
                continue;
            };
            note.always_loaded = always_loaded && note.reach != Reach::Part;
            if reach != Reach::Project {
                note.reach = reach;
            }
            let imported = imports(&path, &note.document, env)
                .into_iter()
                .filter(|it| hops < MAX_HOPS && it.is_prose());
            pending.extend(imported.map(|import| (import.path, hops + 1, note.always_loaded)));
        }
    }

    fn read(&mut self, path: &Path, place: &Place) -> Option<&mut Note> {
        let reader = self.reader;
        self.add(path, place, || reader.read(path))
    }

    fn add(
        &mut self,
        path: &Path,
        place: &Place,
        text: impl FnOnce() -> Option<String>,
    ) -> Option<&mut Note> {
        let metadata = path.metadata().ok();
        if metadata
            .as_ref()
            .is_some_and(|metadata| !self.seen.insert(platform::identity(metadata)))
        {
            return None;
        }
        let mut note = Note::new(path, place, text()?, self.reader);
        note.modified =
            metadata.and_then(|metadata| jiff::Timestamp::try_from(metadata.modified().ok()?).ok());
        self.notes.push(note);
        self.notes.last_mut()
    }
}

/// A manual's `agents.md` is an ordinary page, unless the file system also gives it to a client that asks for `AGENTS.md`.
fn is_found_in_capitals(path: &Path) -> bool {
    let (stem, rest) = file_name(path).split_once('.').unwrap_or_default();
    path.with_file_name(format!("{}.{rest}", stem.to_uppercase()))
        .exists()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_instructions_only_if_the_client_would_open_it() {
        let folder = tempfile::tempdir().unwrap();
        let [page, capitals, rules] =
            ["agents.md", "AGENTS.md", "CLAUDE.local.md"].map(|it| folder.path().join(it));
        std::fs::write(&page, "").unwrap();
        std::fs::write(&rules, "").unwrap();
        assert_eq!(is_found_in_capitals(&page), capitals.exists());
        assert!(is_found_in_capitals(&rules));
    }
}
