//! A script of ours that an agent loads, and that starts our hooks.

use std::path::{Path, PathBuf};

use hookward_agents::registration::{FOLDER_LINE_START, Form};
use hookward_base::text::printable_path;
use serde_json::json;

use super::Target;
use crate::SetupError;
use crate::places::text_of;
use crate::plan::{Change, Kind, ManualStep, Plan};

/// The script for the binaries in `folder`.
pub(crate) fn text(source: &str, folder: &Path) -> String {
    let line = format!("{FOLDER_LINE_START}{}", json!(folder.to_string_lossy()));
    source.replacen(&format!("{FOLDER_LINE_START}''"), &line, 1)
}

/// The folder whose binaries `installed` starts, if it is some version of `source`.
pub(crate) fn folder_in(installed: &str, source: &str) -> Option<PathBuf> {
    let folder = installed
        .lines()
        .find_map(|line| line.strip_prefix(FOLDER_LINE_START))?;
    let has_our_heading = installed.lines().next() == source.lines().next();
    serde_json::from_str(folder)
        .ok()
        .filter(|_| has_our_heading)
}

pub(super) fn put(
    plan: &mut Plan,
    target: &Target,
    source: &str,
    bin_dir: &Path,
) -> Result<(), SetupError> {
    let is_ours = target.is_in(&plan.record) || target.has_hooks(&[]);
    if target.file.symlink_metadata().is_ok() && !is_ours {
        plan.leave_to_user(ManualStep::say(format!(
            "{} is not hookward's, so {} was left out. Move it away, and install again.",
            printable_path(&target.file),
            target.agent.name
        )));
        return Ok(());
    }
    plan.put_file(&target.file, text(source, bin_dir).into(), Kind::Own, 0o644)
}

/// Plans to remove the script, if it is as this version writes it. That needs no record.
pub(crate) fn remove(plan: &mut Plan, target: &Target) {
    let Form::Script(source) = target.registration.form else {
        return;
    };
    let installed = text_of(&target.file);
    if folder_in(&installed, source).is_some_and(|folder| text(source, &folder) == installed) {
        plan.push(Change::new(
            &target.file,
            Kind::Own,
            Some(installed.into()),
            None,
        ));
    }
}
