//! The hooks module: a script that Claude Code runs itself, and that redacts what no command hook can.
//!
//! It is installed as a plugin of three files in a skills folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hookward_base::text::printable_path;
use serde_json::{Value, json};

use crate::error::{AtPath, SetupError};
use crate::places::{read, text_of};
use crate::plan::{Change, Kind, ManualStep, Plan, Record};

pub(crate) const NAME: &str = "hookward-redact";
pub(crate) const MANIFEST: &str = ".claude-plugin/plugin.json";
pub(crate) const HOOK_LIST: &str = "hooks/hooks.json";
pub(crate) const SCRIPT: &str = "hooks/redact.js";
const SOURCE: &str = include_str!("../../../../hooks-config/plugin/hooks/redact.js");
const SCANNER_LINE_START: &str = "const SCANNER = ";
const AUTHOR: &str = "The hookward project";

/// The module's files in `folder`, for the `secret-scan` at `scanner`.
pub(crate) fn files(folder: &Path, scanner: &Path) -> [(PathBuf, String); 4] {
    let manifest = json!({
        "name": NAME,
        "version": env!("CARGO_PKG_VERSION"),
        "description": "Redacts secrets before they reach the model. `hookward install` rewrites these files.",
        "author": {"name": AUTHOR},
    });
    let script = SOURCE.replacen(
        &format!("{SCANNER_LINE_START}'secret-scan'"),
        &format!("{SCANNER_LINE_START}{}", json!(scanner.to_string_lossy())),
        1,
    );
    // The manifest comes last, so that a running client never loads half a plugin.
    [
        (
            ".gitignore",
            "# These files name a path on this machine.\n*\n".to_owned(),
        ),
        (SCRIPT, script),
        (
            HOOK_LIST,
            format!("{:#}\n", json!({"modules": ["./redact.js"]})),
        ),
        (MANIFEST, format!("{manifest:#}\n")),
    ]
    .map(|(name, text)| (folder.join(name), text))
}

/// The program that the module in `folder` starts.
pub(crate) fn scanner_of(folder: &Path) -> Option<PathBuf> {
    let script = text_of(&folder.join(SCRIPT));
    let path = script
        .lines()
        .find_map(|line| line.strip_prefix(SCANNER_LINE_START))?;
    serde_json::Deserializer::from_str(path)
        .into_iter()
        .next()?
        .ok()
}

/// The folders in which earlier runs put the module.
pub(crate) fn recorded_folders(record: &Record) -> BTreeSet<PathBuf> {
    let script = Path::new(NAME).join(SCRIPT);
    let files = record.files.iter().map(|entry| &entry.path.0);
    files
        .filter(|file| file.ends_with(&script))
        .filter_map(|file| Some(file.ancestors().nth(2)?.to_owned()))
        .collect()
}

/// Plans to write the module into `folder`, or to bring the one there up to date.
pub(crate) fn put(plan: &mut Plan, folder: &Path, scanner: &Path) -> Result<(), SetupError> {
    let files = files(folder, scanner);
    let manifest: Value =
        serde_json::from_str(&text_of(&folder.join(MANIFEST))).unwrap_or_default();
    // The record may be lost, or the folder copied from another machine.
    let is_ours =
        manifest["author"]["name"] == AUTHOR || recorded_folders(&plan.record).contains(folder);
    let is_taken = files
        .iter()
        .any(|(path, _)| path.symlink_metadata().is_ok())
        || folder.is_file();
    if is_taken && !is_ours {
        plan.leave_to_user(ManualStep::say(format!(
            "{} holds files that are not hookward's, so the hooks module was left out. Move it away, and install again.",
            printable_path(folder)
        )));
        return Ok(());
    }
    for (path, text) in files {
        plan.put_file(&path, text.into(), Kind::Own, 0o644)?;
    }
    Ok(())
}

/// Plans to take the module out of `folder`, as far as its files are unchanged.
pub(crate) fn remove(plan: &mut Plan, folder: &Path) -> Result<(), SetupError> {
    for (path, text) in files(folder, &scanner_of(folder).unwrap_or_default())
        .into_iter()
        .rev()
    {
        let content = read(&path).at(&path)?;
        let is_unchanged =
            |it: &Vec<u8>| it == text.as_bytes() || plan.record.is_as_written(&path, it);
        if content.as_ref().is_some_and(is_unchanged) {
            plan.push(Change::new(&path, Kind::Own, content, None));
        }
    }
    Ok(())
}
