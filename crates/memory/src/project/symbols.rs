//! Finds names that the project's code once defined and no longer mentions.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use foldhash::HashMap;
use hookward_base::files::read_regular;
use hookward_git::history::{Hunk, Walk};

use super::{Effort, Project, Removal, is_sample};
use crate::text::is_among;

pub(super) const SOURCE_EXTENSIONS: &str = "ts tsx js jsx mjs cjs vue svelte py rs go rb java kt kts scala swift \
    c cc cpp h hpp cs php ex exs dart lua zig sh";
const DEFINERS: &str = "fn def defp defmodule func fun function class struct enum interface trait type module \
    record object protocol typealias const static macro_rules";
const MODIFIERS: &str = "public private protected internal static async override virtual";
const NEVER_CODE: &str =
    "md mdc mdx markdown rst adoc lock png jpg jpeg gif webp ico pdf zip gz woff woff2 ttf mp4";
const MAX_FILE_BYTES: u64 = 4 << 20;
/// Above this many files the gate leaves symbols to the audit.
const QUICK_FILES: usize = 3000;

impl Project {
    /// Looks all of `names` up in one pass through the files and one through history.
    pub(crate) fn trace_symbols<'a>(&self, names: impl IntoIterator<Item = &'a str>) {
        let mut known = self.symbols.borrow_mut();
        let mut wanted: Vec<_> = names
            .into_iter()
            .filter(|name| !known.contains_key(*name))
            .collect();
        known.extend(wanted.iter().map(|name| ((*name).to_owned(), None)));
        if wanted.is_empty()
            || self.git.is_none()
            || self.is_too_large()
            || (self.effort == Effort::Quick && self.files().len() > QUICK_FILES)
        {
            return;
        }
        wanted = unmentioned(&self.root, self.files(), &wanted);
        let Some(history) = self.history().filter(|_| !wanted.is_empty()) else {
            return;
        };
        let mut wanted: foldhash::HashSet<_> = wanted.into_iter().collect();
        let pathspecs: Vec<_> = SOURCE_EXTENSIONS
            .split_whitespace()
            .map(|extension| format!("*.{extension}"))
            .collect();
        let walk = history.removals(&pathspecs, self.patch_budget(), |hunk| {
            for line in hunk
                .removed
                .lines()
                .filter(|line| line.len() < 400 && !is_sample(&hunk.path))
            {
                let defined = identifiers(line)
                    .find(|name| wanted.contains(name) && definition(line, name).is_some());
                if let Some(name) = defined {
                    wanted.remove(name);
                    let replacement = successor(hunk, line, name);
                    known.insert(
                        name.to_owned(),
                        Some(Removal {
                            commit: hunk.commit.clone(),
                            path: hunk.path.clone(),
                            replacement,
                        }),
                    );
                }
            }
            if wanted.is_empty() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        if self.answer(walk) == Some(Walk::OutOfBudget) {
            self.notices.limit(format!(
                "only the newest {} MiB of changes were searched for removed symbols",
                self.patch_budget() >> 20
            ));
        }
    }

    /// For a name that [`Self::trace_symbols`] was given.
    pub(crate) fn removed_symbol(&self, name: &str) -> Option<Removal> {
        self.symbols.borrow().get(name)?.clone()
    }

    pub(super) fn patch_budget(&self) -> u64 {
        if self.effort == Effort::Quick {
            512 << 10
        } else {
            24 << 20
        }
    }
}

/// Those of `names` that are in no file but documents, and name no file.
fn unmentioned<'a>(root: &Path, files: &[String], names: &[&'a str]) -> Vec<&'a str> {
    let found: HashMap<&[u8], AtomicBool> = names
        .iter()
        .map(|name| (name.as_bytes(), AtomicBool::new(false)))
        .collect();
    let shortest = names.iter().map(|name| name.len()).min().unwrap_or(0);
    let (next, left) = (AtomicUsize::new(0), AtomicUsize::new(found.len()));
    let search = |text: &[u8]| {
        for word in text
            .split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_')
            .filter(|word| word.len() >= shortest)
        {
            if found
                .get(word)
                .is_some_and(|seen| !seen.swap(true, Relaxed))
            {
                left.fetch_sub(1, Relaxed);
            }
        }
    };
    let work = || {
        while let Some(file) = files
            .get(next.fetch_add(1, Relaxed))
            .filter(|_| left.load(Relaxed) > 0)
        {
            search(file.as_bytes());
            let is_code = !file
                .rsplit_once('.')
                .is_some_and(|(_, extension)| is_among(extension, NEVER_CODE));
            if is_code && !file.ends_with(".cursorrules") {
                search(&read_regular(&root.join(file), MAX_FILE_BYTES).unwrap_or_default());
            }
        }
    };
    let helpers = if files.len() < 200 {
        0
    } else {
        hookward_base::parallel::cores() - 1
    };
    std::thread::scope(|scope| {
        for _ in 0..helpers {
            scope.spawn(work);
        }
        work();
    });
    names
        .iter()
        .copied()
        .filter(|name| {
            found
                .get(name.as_bytes())
                .is_some_and(|seen| !seen.load(Relaxed))
        })
        .collect()
}

fn identifiers(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
}

/// What stands before `name`, if `line` defines it.
fn definition<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    let (before, after) = line.split_once(name)?;
    let (words, next) = (identifiers(before).collect::<Vec<_>>(), after.trim_start());
    let opening = words.first().copied().unwrap_or_default();
    if before.trim_start().starts_with(['/', '#', '*'])
        || before.contains(['"', '\'', '='])
        || is_among(opening, "import from use return")
    {
        return None;
    }
    let is_top_level = !line.starts_with([' ', '\t']);
    let is_constant = !name.contains(char::is_lowercase);
    let by_keyword = match words.last().copied() {
        Some("const" | "let" | "var" | "val") => {
            (is_top_level || is_constant || words.len() > 1)
                && !after.contains("require(")
                && !before.contains('{')
        }
        Some("self") => opening == "def",
        Some(keyword) => is_among(keyword, DEFINERS),
        None => {
            (is_top_level || is_constant)
                && before.trim().is_empty()
                && next.starts_with(['=', ':'])
        }
    };
    let is_go_method = opening == "func" && before.trim_end().ends_with(')');
    let is_method = next.starts_with('(')
        && !before.contains(['.', '(', '!'])
        && !words
            .iter()
            .any(|word| is_among(word, "new await if else while for match switch"))
        && (is_among(opening, MODIFIERS)
            || (line.trim_end().ends_with('{') && !next.contains("=>") && next.contains(')')));
    (by_keyword || is_go_method || is_method).then_some(before)
}

/// The new name, if the same hunk has one new definition of the same form.
fn successor(hunk: &Hunk, line: &str, name: &str) -> Option<String> {
    let before = definition(line, name)?;
    let defined_in = |text: &'_ str| -> Vec<String> {
        let lines = text.lines().filter(|line| line.starts_with(before));
        lines
            .filter_map(|line| {
                identifiers(&line[before.len()..])
                    .next()
                    .filter(|new| definition(line, new) == Some(before))
            })
            .map(str::to_owned)
            .collect()
    };
    let (removed, added) = (defined_in(&hunk.removed), defined_in(&hunk.added));
    let position = removed.iter().position(|old| old == name)?;
    added
        .get(position)
        .filter(|new| added.len() == removed.len() && !removed.contains(new))
        .cloned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_are_told_from_uses() {
        for line in [
            "pub(crate) async fn old_name() {",
            "    def self.old_name",
            "func (s *Server) old_name(w Writer) {",
            "    public List<Row> old_name(int id)",
            "export const old_name = () => 1;",
            "old_name = 5",
        ] {
            assert!(definition(line, "old_name").is_some(), "{line}");
        }
        for line in [
            "from lib import old_name",
            "import type old_name from 'x'",
            "  const old_name = 1;",
            "  if old_name(x) {",
            "// fn old_name",
        ] {
            assert_eq!(definition(line, "old_name"), None, "{line}");
        }
    }
}
