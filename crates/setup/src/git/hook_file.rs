//! Our git hook files: a `#!` line and a marked block, so that lines which the user adds are theirs.

use std::path::{Path, PathBuf};

use hookward_core::text::shell_quote;

use super::Event;
use crate::SetupError;
use crate::binaries::COMMIT_SCAN;
use crate::edit::block::{self, Syntax};
use crate::error::AtPath;
use crate::places::{Places, is_executable, read, utf8};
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
        plan.record.hook_folders.extend(file.parent().map(Into::into));
        if after != before || !is_executable(file) {
            plan.push(Change::new(file, Kind::GitHook, before, after));
        }
        Ok(())
    }

    /// Plans to bring the hooks of earlier runs up to date.
    pub(crate) fn refresh(&self, plan: &mut Plan) -> Result<(), SetupError> {
        let folders = plan.record.hook_folders.clone();
        let mut files = folders.iter().flat_map(|folder| ours_in(&folder.0));
        files.try_for_each(|(file, event, _)| self.put(plan, &file, event))
    }

    /// Whether a hook file of ours, of any version, acts for this installation.
    pub(crate) fn is_live(&self, text: &str, is_scanner_on_path: bool) -> bool {
        let names = |path: &str| text.contains(&format!("={}\n", shell_quote(path)));
        names(&self.record)
            && Path::new(&self.record).exists()
            && (names(&self.scanner) || is_scanner_on_path)
    }

    fn body(&self, event: Event) -> String {
        let script = if event == Event::Commit { PRE_COMMIT } else { PRE_PUSH };
        script
            .trim_start_matches(FIRST_LINE)
            .replace("@RECORD@", &shell_quote(&self.record))
            .replace("@SCANNER@", &shell_quote(&self.scanner))
            .replace("@CONFIG_HOOKS@", &shell_quote(&self.config_hooks))
    }
}

/// A link is never ours: what it points to is shared or tracked.
pub(crate) fn is_ours(file: &Path, text: &[u8]) -> bool {
    !file.is_symlink() && matches!(block::find(text), Ok(Some(_)))
}

/// Our hooks in a folder, under whichever name they have by now, with their content.
fn ours_in(folder: &Path) -> impl Iterator<Item = (PathBuf, Event, Vec<u8>)> {
    let names = Event::ALL.into_iter().flat_map(|event| SUFFIXES.map(|suffix| (event, suffix)));
    names.filter_map(move |(event, suffix)| {
        let file = folder.join(format!("{}{suffix}", event.name()));
        let content = read(&file).ok().flatten().filter(|text| is_ours(&file, text))?;
        Some((file, event, content))
    })
}

/// Plans to take our hooks out of a hooks folder.
pub(crate) fn remove_from(plan: &mut Plan, folder: &Path) {
    for (file, event, before) in ours_in(folder) {
        let Ok(rest) = block::remove(&before, &[]) else { continue };
        // Our file kept git-lfs from installing its hook, and the next push would upload nothing.
        let feeds_lfs =
            event == Event::Push && !file.ends_with("pre-push.old") && folder.with_file_name("lfs").is_dir();
        let after = match (rest == FIRST_LINE.as_bytes(), feeds_lfs) {
            (true, false) => None,
            (true, true) => Some(LFS_HOOK.into()),
            (false, false) => Some(rest),
            // The block still feeds git-lfs, and scans nothing once the record is gone.
            (false, true) => continue,
        };
        plan.push(Change::new(&file, Kind::GitHook, Some(before), after));
    }
}
