//! Finds paths and globs that git once tracked and that are gone, and where they went.

use std::cmp::Reverse;
use std::path::Path;

use foldhash::{HashMap, HashSet};
use globset::GlobBuilder;
use hookward_git::history::{self, Edit};

use super::{Project, Removal, holds, is_source};

const MAX_MOVES: usize = 8;
/// How many of a commit's new files are read in search of one that moved and changed.
const MAX_HEIRS: usize = 6;

impl Project {
    /// How the file or folder `path` went, if it was once tracked and is neither present nor ignored now.
    pub(crate) fn removed_path(&self, path: &str) -> Option<Removal> {
        if let Some(known) = self.removed_paths.borrow().get(path) {
            return known.clone();
        }
        let removal = self.trace_path(path);
        self.removed_paths
            .borrow_mut()
            .insert(path.to_owned(), removal.clone());
        removal
    }

    fn trace_path(&self, path: &str) -> Option<Removal> {
        // A bare name that some file still has is alive, and the list of files costs less than history.
        let is_list_cheaper = self.history.get().is_none() && !self.is_too_large();
        if is_list_cheaper && !path.contains('/') && self.has(path) {
            return None;
        }
        let candidates = || {
            self.deletions_named(path)
                .filter(|it| holds(&it.path, path))
        };
        let from_top = candidates().find(|it| Path::new(&it.path).starts_with(path));
        let deletion = from_top.or_else(|| candidates().next())?;
        // A path that now lacks only its leading folders is dead if it was written from the top.
        let is_still_a_tail = self.has(path);
        if self.root.join(path).exists()
            || (is_still_a_tail && (from_top.is_none() || !path.contains('/')))
        {
            return None;
        }
        let tail = &deletion.path[deletion.path.rfind(path)? + path.len()..];
        let replacement = self
            .moved_to(deletion)
            .and_then(|new| Some(new.strip_suffix(tail)?.to_owned()));
        let went_there = replacement.as_ref().is_some_and(|new| holds(new, path));
        (went_there || !is_still_a_tail)
            .then(|| self.removal_by(deletion, replacement))
            .filter(|_| !self.is_ignored(deletion))
    }

    /// The deletion of the last file that matched `glob`, if none matches now.
    pub(crate) fn emptied_glob(&self, glob: &str) -> Option<Removal> {
        let fixed = glob
            .split(['*', '/', '{', '}', ','])
            .max_by_key(|part| part.len())?;
        let pattern = GlobBuilder::new(&format!("**/{glob}"))
            .literal_separator(true)
            .build()
            .ok()?;
        let matcher = pattern.compile_matcher();
        let matches = |path: &str| {
            path.contains(fixed) && Path::new(path).ancestors().any(|it| matcher.is_match(it))
        };
        if self.files().iter().any(|file| matches(file)) {
            return None;
        }
        let last = self
            .history()
            .edits
            .iter()
            .find(|it| it.after.is_none() && matches(&it.path))?;
        (!self.is_ignored(last)).then(|| self.removal_by(last, None))
    }

    fn is_ignored(&self, deletion: &Edit) -> bool {
        self.git
            .as_ref()
            .and_then(|git| self.answer(history::is_ignored(git, &deletion.path)))
            != Some(false)
    }

    /// The deletions, newest first, whose file or one of whose folders has the last name of `path`.
    fn deletions_named(&self, path: &str) -> impl Iterator<Item = &Edit> + use<'_> {
        let edits = &self.history().edits;
        let by_name = self.deletions.get_or_init(|| {
            let mut by_name = HashMap::<String, Vec<usize>>::default();
            let deletions = edits
                .iter()
                .enumerate()
                .filter(|(_, it)| it.after.is_none() && !it.path.contains("node_modules/"));
            for (at, deletion) in deletions {
                deletion
                    .path
                    .split('/')
                    .for_each(|name| by_name.entry(name.to_owned()).or_default().push(at));
            }
            by_name
        });
        by_name
            .get(path.rsplit('/').next().unwrap_or(path))
            .into_iter()
            .flatten()
            .map(|at| &edits[*at])
    }

    /// Where a file is now, following later moves too.
    fn moved_to<'a>(&'a self, mut deletion: &'a Edit) -> Option<&'a str> {
        for _ in 0..MAX_MOVES {
            let new = &self.heir_of(deletion)?.path;
            if self.root.join(new).exists() {
                return Some(new);
            }
            deletion = self.deletions_named(new).find(|later| later.path == *new)?;
        }
        None
    }

    /// The file that the same commit added with the same content, or with most of the same lines.
    fn heir_of(&self, deletion: &Edit) -> Option<&Edit> {
        let history = self.history();
        let edits = &history.edits[history.commits[deletion.commit].edits.clone()];
        let extension = Path::new(&deletion.path).extension();
        let may_be_heir = |it: &&Edit| {
            it.after == deletion.before
                || Path::new(&it.path).extension() == extension
                || is_source(&it.path)
        };
        let mut added: Vec<_> = edits
            .iter()
            .filter(|it| it.before.is_none())
            .filter(may_be_heir)
            .collect();
        let common_end = |it: &Edit| {
            it.path
                .bytes()
                .rev()
                .zip(deletion.path.bytes().rev())
                .take_while(|(a, b)| a == b)
                .count()
        };
        let common_start = |it: &Edit| {
            it.path
                .bytes()
                .zip(deletion.path.bytes())
                .take_while(|(a, b)| a == b)
                .count()
        };
        added.sort_by_cached_key(|it| {
            Reverse((
                it.after == deletion.before,
                common_end(it),
                common_start(it),
            ))
        });
        if added.is_empty() {
            return None;
        }
        let old = self.content(deletion.before.as_ref());
        let lines = |text: &str| -> HashSet<String> {
            text.lines()
                .map(str::trim)
                .filter(|it| !it.is_empty())
                .map(str::to_owned)
                .collect()
        };
        let old_lines = lines(&old);
        let is_heir = |it: &&Edit| {
            // All empty files are alike, so one must at least keep its name.
            if it.after == deletion.before {
                return !old_lines.is_empty()
                    || Path::new(&it.path).file_name() == Path::new(&deletion.path).file_name();
            }
            let new_lines = lines(&self.content(it.after.as_ref()));
            old_lines.intersection(&new_lines).count() * 2 > old_lines.len().max(new_lines.len())
        };
        added
            .into_iter()
            .take(if old_lines.is_empty() { 1 } else { MAX_HEIRS })
            .find(is_heir)
    }
}
