//! Reads memory and canon from disk. Secrets are masked here, before any check can quote them.

use std::cell::RefCell;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use hookward_base::files::is_absent;
use hookward_base::{Config, Environment};
use hookward_core::{Origin, Reach, Scanner};
use hookward_scan::Policy;

use super::note::Secret;
use crate::finding::Notices;
use crate::text::{Lines, is_among};

const MAX_DEPTH: usize = 8;
/// A walk stops after this many entries, should config name something vast.
const MAX_ENTRIES: usize = 100_000;
const NEVER_ENTERED: &str = ".git node_modules target vendor .venv venv __pycache__";

pub(crate) struct Reader {
    scanner: Scanner,
    pub(crate) notices: Notices,
    /// The secrets met so far, each with a number as its identity.
    seen: RefCell<HashMap<Vec<u8>, usize>>,
}

impl Reader {
    pub(crate) fn new(env: &Environment, config: &Config) -> Self {
        let reach = Reach {
            folders: &[env.cwd()],
            ..Reach::default()
        };
        let scanner = Policy::new(config)
            .with_own_values(env, reach)
            .into_scanner();
        Self {
            scanner,
            notices: Notices::default(),
            seen: RefCell::default(),
        }
    }

    /// `None` if the file is missing, or unreadable, which is noticed.
    pub(crate) fn read(&self, path: &Path) -> Option<String> {
        let is_trouble = |error: &io::Error| !is_absent(error) || path.is_symlink();
        crate::text::read(path)
            .inspect_err(|error| {
                if is_trouble(error) {
                    self.notices.unreadable(path, error)
                }
            })
            .ok()
    }

    /// The files under `top`, sorted. Links to folders are not followed below `top`.
    pub(crate) fn files_under(&self, top: &Path) -> Vec<PathBuf> {
        let (mut files, mut pending, mut budget) =
            (Vec::new(), vec![(top.to_owned(), 0)], MAX_ENTRIES);
        while let Some((folder, depth)) = pending.pop() {
            let entries = fs::read_dir(&folder).inspect_err(|error| {
                if !is_absent(error) {
                    self.notices.unreadable(&folder, error);
                }
            });
            for entry in entries.into_iter().flatten().flatten().take(budget) {
                budget -= 1;
                if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    files.push(entry.path());
                } else if depth < MAX_DEPTH
                    && !is_among(&entry.file_name().to_string_lossy(), NEVER_ENTERED)
                {
                    pending.push((entry.path(), depth + 1));
                }
            }
        }
        if budget == 0 {
            self.notices.limit(format!(
                "only the first {MAX_ENTRIES} entries of {} were searched",
                top.display()
            ));
        }
        files.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        files
    }

    pub(crate) fn redact(&self, text: &str) -> String {
        self.scanner.redact(text)
    }

    /// `text` with each secret replaced, keeping its lines where they were.
    pub(crate) fn mask(&self, text: String) -> (String, Vec<Secret>) {
        let found = self.scanner.scan(text.as_bytes(), Origin::TEXT);
        if found.is_empty() {
            drop(found);
            return (text, Vec::new());
        }
        let (lines, mut seen) = (Lines::of(&text), self.seen.borrow_mut());
        let (mut masked, mut secrets, mut copied) = (String::new(), Vec::new(), 0);
        for finding in &found {
            let next = seen.len();
            let identity = *seen.entry(finding.value().to_vec()).or_insert(next);
            let rule = finding.rule.id();
            let start = text.floor_char_boundary(finding.range.start).max(copied);
            let end = text.ceil_char_boundary(finding.range.end).max(start);
            masked += &format!("{}[REDACTED:{rule}]", &text[copied..start]);
            masked.extend(text[start..end].matches('\n'));
            copied = end;
            secrets.push(Secret {
                line: lines.at(finding.range.start),
                found: finding.clone(),
                identity,
            });
        }
        (masked + &text[copied..], secrets)
    }
}
