//! Finds names that the project once defined and no longer mentions, and the values of its constants.

use foldhash::{HashMap, HashSet};
use hookward_base::files::read_regular;
use hookward_git::history::Edit;

use super::definition::{defining_line, successor};
use super::{Effort, Project, Removal, is_sample, is_source};
use crate::compare::Assignment;
use crate::text::is_among;

const NEVER_CODE: &str = "md mdc mdx markdown rst adoc lock png jpg jpeg gif webp ico pdf zip gz woff woff2 ttf mp4 cursorrules";
const MAX_FILE_BYTES: u64 = 4 << 20;
/// Asking for a file costs as much as reading this many bytes.
const COST_OF_A_FILE: usize = 8 << 10;

/// How many bytes of today's files, and of their past versions, may be read.
fn budgets(effort: Effort) -> (usize, usize) {
    match effort {
        Effort::Quick => (4 << 20, 512 << 10),
        Effort::Thorough => (usize::MAX, 48 << 20),
    }
}

impl Project {
    /// Looks all of `names` up in one pass through the files and one through history.
    pub(crate) fn trace_symbols<'a>(&self, names: impl IntoIterator<Item = &'a str>) {
        let mut known = self.symbols.borrow_mut();
        let mut wanted: HashSet<_> = names
            .into_iter()
            .filter(|name| !known.contains_key(*name))
            .collect();
        known.extend(wanted.iter().map(|name| ((*name).to_owned(), None)));
        if wanted.is_empty()
            || self.git.is_none()
            || self.is_too_large()
            || !self.drop_mentioned(&mut wanted)
        {
            return;
        }
        let mut budget = budgets(self.effort).1;
        for (versions, at) in self.versions_to_read() {
            if wanted.is_empty() || budget == 0 {
                break;
            }
            let edit = &self.history().edits[versions[at]];
            let text = self.content(edit.before.as_ref());
            budget = budget.saturating_sub(text.len() + COST_OF_A_FILE);
            let present: HashSet<&str> = words(text.as_bytes())
                .filter_map(|word| wanted.get(word).copied())
                .collect();
            let defined: Vec<_> = present
                .into_iter()
                .filter(|name| defining_line(&edit.path, &text, name).is_some())
                .collect();
            wanted.retain(|name| !defined.contains(name));
            self.pin_removals(&versions[..=at], defined, &mut known);
        }
    }

    /// For a name that [`Self::trace_symbols`] was given.
    pub(crate) fn removed_symbol(&self, name: &str) -> Option<Removal> {
        self.symbols.borrow().get(name)?.clone()
    }

    /// Leaves the names that are in no file but documents, and name no file. False if none is left, or there was too much to read.
    fn drop_mentioned(&self, names: &mut HashSet<&str>) -> bool {
        let Some(mut budget) = budgets(self.effort)
            .0
            .checked_sub(self.files().len() * COST_OF_A_FILE / 2)
        else {
            return false;
        };
        for file in self.files() {
            let is_code = !file
                .rsplit_once('.')
                .is_some_and(|(_, extension)| is_among(extension, NEVER_CODE));
            let text = if is_code {
                read_regular(&self.root.join(file), MAX_FILE_BYTES).unwrap_or_default()
            } else {
                Vec::new()
            };
            for word in words(file.as_bytes()).chain(words(&text)) {
                names.remove(word);
            }
            budget = budget.saturating_sub(text.len());
            if names.is_empty() || budget == 0 {
                return false;
            }
        }
        true
    }

    /// The past versions of code and config, each as its file's versions and a position among them.
    ///
    /// All cannot be read, and a name usually lives through many. So deleted files come first, and then ever
    /// finer samples of each file's versions, fewer of a large file than of a small one.
    fn versions_to_read(&self) -> Vec<(&[usize], usize)> {
        let mut ranked = Vec::new();
        for (path, versions) in self
            .versions()
            .iter()
            .filter(|(path, _)| (is_source(path) || is_config(path)) && !is_sample(path))
        {
            let size = self
                .root
                .join(path)
                .metadata()
                .map_or(0, |it| it.len() as usize)
                + COST_OF_A_FILE;
            for (at, edit) in versions.iter().enumerate() {
                let stride = 1 << (at | versions.len().next_power_of_two()).trailing_zeros();
                let is_first =
                    self.effort == Effort::Quick || self.history().edits[*edit].after.is_none();
                ranked.push((
                    if is_first { 0 } else { size / stride },
                    *edit,
                    versions.as_slice(),
                    at,
                ));
            }
        }
        ranked.sort_unstable_by_key(|(cost, edit, ..)| (*cost, *edit));
        ranked
            .into_iter()
            .map(|(.., versions, at)| (versions, at))
            .collect()
    }

    /// Finds by bisection which of `versions` removed each name. The oldest of them defined all `names`.
    fn pin_removals(
        &self,
        versions: &[usize],
        names: Vec<&str>,
        known: &mut HashMap<String, Option<Removal>>,
    ) {
        if names.is_empty() {
            return;
        }
        let (newer, older) = versions.split_at(versions.len().div_ceil(2));
        let edit: &Edit = &self.history().edits[newer[newer.len() - 1]];
        let text = self.content(edit.before.as_ref());
        if older.is_empty() {
            let after = self.content(edit.after.as_ref());
            for name in names {
                let replacement = successor(&edit.path, &text, &after, name)
                    .filter(|new| is_source(&edit.path) && self.defines(&edit.path, new));
                known.insert(name.to_owned(), Some(self.removal_by(edit, replacement)));
            }
            return;
        }
        let (still_there, gone) = names
            .into_iter()
            .partition(|name| defining_line(&edit.path, &text, name).is_some());
        self.pin_removals(newer, still_there, known);
        self.pin_removals(older, gone, known);
    }

    fn defines(&self, path: &str, name: &str) -> bool {
        crate::text::read(&self.root.join(path))
            .is_ok_and(|text| defining_line(path, &text, name).is_some())
    }

    /// The path and the text of each line of code that gives the constant `name` a plain value.
    pub(crate) fn lines_that_set(&self, name: &str) -> &[(String, String)] {
        let by_name = self.constants.get_or_init(|| {
            let mut by_name = HashMap::<String, Vec<_>>::default();
            for path in self
                .files()
                .iter()
                .filter(|path| is_source(path) && !is_sample(path))
            {
                for line in crate::text::read(&self.root.join(path))
                    .unwrap_or_default()
                    .lines()
                {
                    if let Some(constant) = Assignment::of_constant(line) {
                        by_name
                            .entry(constant.name.to_owned())
                            .or_default()
                            .push((path.clone(), line.to_owned()));
                    }
                }
            }
            by_name
        });
        by_name.get(name).map_or(&[], Vec::as_slice)
    }
}

fn is_config(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    match name.rsplit('.').next().unwrap_or_default() {
        "yml" | "yaml" | "toml" | "ini" | "cfg" | "properties" => !name.contains("lock"),
        "json" | "example" => ["config", "settings", ".env"]
            .iter()
            .any(|word| name.contains(word)),
        _ => false,
    }
}

/// The words that are long enough to be a name of interest.
fn words(text: &[u8]) -> impl Iterator<Item = &str> {
    const SHORTEST: usize = 6;
    let words = text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    words
        .filter(|word| word.len() >= SHORTEST)
        .filter_map(|word| str::from_utf8(word).ok())
}
