//! Our git hook files: a `#!` line and a marked block, so that lines which the user adds are theirs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hookward_base::paths::real_path;
use hookward_base::platform::is_program;
use hookward_base::text::shell_quote;

use super::repository::Repository;
use super::{Event, discover};
use crate::SetupError;
use crate::binaries::COMMIT_SCAN;
use crate::edit::block::{self, Syntax};
use crate::error::AtPath;
use crate::places::{Places, read, utf8};
use crate::plan::{Change, Kind, Plan};

const PRE_COMMIT: &str = include_str!("../../../../git-template/hooks/pre-commit");
const PRE_PUSH: &str = include_str!("../../../../git-template/hooks/pre-push");
const FIRST_LINE: &str = "#!/bin/sh\n";
/// A form that git-lfs takes for its own, and upgrades.
const LFS_HOOK: &str = "#!/bin/sh\ngit lfs pre-push \"$@\"\n";
/// pre-commit and prek rename a hook that is in their way to `.legacy`, and lefthook to `.old`.
const SUFFIXES: [&str; 3] = ["", ".legacy", ".old"];

/// The hook files of one installation.
pub(crate) struct HookFiles {
    scanner: String,
    record: String,
    config_hooks: String,
}

impl HookFiles {
    pub(crate) fn new(places: &Places, bin_dir: &Path) -> Result<Self, SetupError> {
        Ok(Self {
            scanner: utf8(&bin_dir.join(COMMIT_SCAN))?.to_owned(),
            record: utf8(&places.record)?.to_owned(),
            config_hooks: utf8(&places.config_hooks)?.to_owned(),
        })
    }

    pub(crate) fn scanner(&self) -> &str {
        &self.scanner
    }

    /// Plans to create our hook at `file`, or to bring the one there up to date.
    pub(crate) fn put(&self, plan: &mut Plan, file: &Path, event: Event) -> Result<(), SetupError> {
        let before = read(file).at(file)?;
        let text = before.as_deref().unwrap_or(FIRST_LINE.as_bytes());
        let after = Some(block::put(text, Syntax::Shell, &self.body(event), &[]).at(file)?);
        plan.record.hook_folders.extend(
            file.parent()
                .map(|folder| real_path(folder).as_path().into()),
        );
        if after != before || !is_program(file) {
            plan.push(change(file, event, before, after));
        }
        Ok(())
    }

    /// Plans to bring the hooks of earlier runs up to date.
    pub(crate) fn refresh(&self, plan: &mut Plan) -> Result<(), SetupError> {
        installed(plan)
            .into_iter()
            .try_for_each(|(file, event, _)| self.put(plan, &file, event))
    }

    /// Whether a hook file of ours, of any version, still calls the scanner of this installation.
    pub(crate) fn is_live(&self, text: &str, is_scanner_on_path: bool) -> bool {
        let names = |path: &str| text.contains(&format!("={}\n", shell_quote(path)));
        let is_call = |line: &str| {
            !line.trim_start().starts_with('#')
                && line.contains("\"$hookward_scan\"")
                && line.ends_with("|| exit")
        };
        text.lines().any(is_call)
            && names(&self.record)
            && Path::new(&self.record).exists()
            && (names(&self.scanner) || is_scanner_on_path)
    }

    fn body(&self, event: Event) -> String {
        self.fill_in(script(event).trim_start_matches(FIRST_LINE))
    }

    /// Shell code with this installation's paths in it.
    pub(super) fn fill_in(&self, code: &str) -> String {
        code.replace("@RECORD@", &shell_quote(&self.record))
            .replace("@SCANNER@", &shell_quote(&self.scanner))
            .replace("@CONFIG_HOOKS@", &shell_quote(&self.config_hooks))
    }
}

fn script(event: Event) -> &'static str {
    if event == Event::Commit {
        PRE_COMMIT
    } else {
        PRE_PUSH
    }
}

/// A hook file is backed up only if it holds a line that this version did not write.
fn change(file: &Path, event: Event, before: Option<Vec<u8>>, after: Option<Vec<u8>>) -> Change {
    let template = Syntax::Shell.wrap(script(event));
    let is_written_by_us = |line: &str| {
        template.lines().any(|ours| match ours.split_once('@') {
            Some((assignment, _)) if assignment.ends_with('=') => line.starts_with(assignment),
            _ => line == ours,
        })
    };
    let text = String::from_utf8_lossy(before.as_deref().unwrap_or_default());
    let needs_backup = !text.lines().all(is_written_by_us);
    Change {
        needs_backup,
        ..Change::new(file, Kind::GitHook, before, after)
    }
}

/// A link is never ours: what it points to is shared or tracked.
pub(crate) fn is_ours(file: &Path, text: &[u8]) -> bool {
    !file.is_symlink() && matches!(block::find(text), Ok(Some(_)))
}

/// Our hooks in a folder, under whichever name they have by now, with their content.
fn ours_in(folder: &Path) -> impl Iterator<Item = (PathBuf, Event, Vec<u8>)> {
    let names = Event::ALL
        .into_iter()
        .flat_map(|event| SUFFIXES.map(|suffix| (event, suffix)));
    names.filter_map(move |(event, suffix)| {
        let file = folder.join(format!("{}{suffix}", event.name()));
        let content = read(&file)
            .ok()
            .flatten()
            .filter(|text| is_ours(&file, text))?;
        Some((file, event, content))
    })
}

/// Our hooks where we put them, and wherever the template has since put them under the searched folders.
fn installed(plan: &Plan) -> Vec<(PathBuf, Event, Vec<u8>)> {
    let found = discover::search(plan.env, &plan.record.roots());
    let repositories = Repository::open_all(plan.env, &found, false).into_iter();
    let discovered =
        repositories.filter_map(|(_, repository)| Some(repository.ok()?.default_hooks));
    let recorded = plan
        .record
        .hook_folders
        .iter()
        .map(|folder| real_path(&folder.0));
    // A hooks folder that is a link leads to shared or tracked files.
    let folders: BTreeSet<_> = discovered
        .filter(|folder| !folder.is_symlink())
        .chain(recorded)
        .collect();
    folders.iter().flat_map(|folder| ours_in(folder)).collect()
}

/// Plans to take our hooks out of every repository and template.
pub(crate) fn remove_all(plan: &mut Plan) {
    for (file, event, before) in installed(plan) {
        let Ok(rest) = block::remove(&before, &[]) else {
            continue;
        };
        // Our file kept git-lfs from installing its hook, and the next push would upload nothing.
        let uses_lfs = file
            .parent()
            .is_some_and(|hooks| hooks.with_file_name("lfs").is_dir());
        let feeds_lfs = uses_lfs && event == Event::Push && !file.ends_with("pre-push.old");
        let after = match (rest == FIRST_LINE.as_bytes(), feeds_lfs) {
            (true, false) => None,
            (true, true) => Some(LFS_HOOK.into()),
            (false, false) => Some(rest),
            // The block still feeds git-lfs, and scans nothing once the record is gone.
            (false, true) => continue,
        };
        plan.push(change(&file, event, Some(before), after));
    }
}
