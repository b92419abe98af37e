//! `hookward uninstall`: taking out exactly what was added.

use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_base::files::read_regular;
use hookward_base::paths::real_path;
use hookward_base::text::printable_path;

use crate::agent::registration::plugin_switch;
use crate::edit::block;
use crate::edit::json::Document;
use crate::error::{AtPath, Malformed};
use crate::git::{global, hook_file};
use crate::other_agents::{Target, hook_list, script};
use crate::places::read;
use crate::plan::{Applied, Change, Entry, Kind, ManualStep, Part, Plan, digest};
use crate::{SetupError, agent, binaries};

pub struct Removal {
    pub applied: Applied,
    /// Our folders that still hold something: backups, archived memory, the log, the user's config.
    pub kept: Vec<PathBuf>,
}

pub fn uninstall(env: &Environment, dry_run: bool) -> Result<Removal, SetupError> {
    let mut plan = Plan::begin(env, dry_run)?;
    crate::schedule::stop(&mut plan, dry_run)?;
    let mut binaries = Vec::new();
    for entry in entries(&plan) {
        match undo(&mut plan, &entry) {
            Ok(Some(change)) if entry.part == Part::Binary => binaries.push(change),
            Ok(Some(change)) => plan.push(change),
            Ok(None) => {}
            Err(error) if plan.record.entry(&entry.path.0).is_some() => {
                plan.leave_to_user(ManualStep::say(format!("{error}.")));
            }
            // The record does not list this file, so there may be nothing of ours in it.
            Err(_) => {}
        }
    }
    // Even without a record.
    let module_folder = plan.places.user_skills.join(agent::module::NAME);
    agent::module::remove(&mut plan, &module_folder)?;
    for target in Target::all(env) {
        script::remove(&mut plan, &target);
    }
    hook_file::remove_all(&mut plan);
    note_plugin(&mut plan);
    let folders = [
        plan.places.data.clone(),
        plan.places.state.clone(),
        env.config_dir()?,
    ];
    let applied = plan.uninstall(binaries)?;
    let kept = folders
        .into_iter()
        .filter(|folder| !dry_run && folder.is_dir())
        .collect();
    Ok(Removal { applied, kept })
}

/// Claude Code installed the plugin, so it is the one to remove it.
fn note_plugin(plan: &mut Plan) {
    let content = read_regular(&plan.places.user_settings, u64::MAX).unwrap_or_default();
    if plugin_switch(&serde_json::from_slice(&content).unwrap_or_default()) == Some(true) {
        plan.note("The hookward plugin is still enabled. To remove it, run `claude plugin uninstall hookward@hookward`.".to_owned());
    }
}

/// The recorded files, and the usual ones: the record may be lost, or dotfiles copied from another machine.
fn entries(plan: &Plan) -> Vec<Entry> {
    let block = Part::Block { lines: Vec::new() };
    let mut usual = vec![
        (
            Some(plan.places.user_settings.clone()),
            Part::Settings {
                deny_rules: Vec::new(),
            },
        ),
        (Some(plan.places.user_instructions.clone()), block.clone()),
        (global::user_config(plan.env).ok(), block.clone()),
        (global::ignore_file(plan.env).ok(), block.clone()),
    ];
    for target in Target::all(plan.env) {
        usual.push((target.instructions(None), block.clone()));
        usual.push((
            Some(target.file),
            Part::Hooks {
                agent: target.agent.id.to_owned(),
            },
        ));
    }
    let mut entries = plan.record.files.clone();
    for (path, part) in usual {
        let Some(path) = path.as_deref().map(real_path) else {
            continue;
        };
        if !entries.iter().any(|entry| real_path(&entry.path.0) == path) {
            let path = path.as_path().into();
            entries.push(Entry {
                path,
                part,
                created: false,
                written: String::new(),
                original: None,
            });
        }
    }
    entries
}

fn undo(plan: &mut Plan, entry: &Entry) -> Result<Option<Change>, SetupError> {
    let path = &entry.path.0;
    let Some(before) = read(path).at(path)? else {
        return Ok(None);
    };
    let (kind, after) = match &entry.part {
        Part::Binary if binaries::is_ours(&before) && !path.is_symlink() => (Kind::Copy, None),
        Part::File if digest(&before) == entry.written => (Kind::Copy, None),
        Part::Binary | Part::File => {
            plan.note(format!(
                "{} was kept, because it has changed since hookward wrote it.",
                printable_path(path)
            ));
            return Ok(None);
        }
        Part::Block { lines } => {
            let rest = block::remove(&before, lines).at(path)?;
            if let Some(note) = global::no_longer_ignored(&before, &rest) {
                plan.note(note);
            }
            (Kind::Shared, restored(plan, entry, &before, rest, b""))
        }
        Part::Settings { deny_rules } => {
            let rest =
                without_settings(&before, plan.record.bin_dir.as_slice(), deny_rules).at(path)?;
            (Kind::Shared, restored(plan, entry, &before, rest, b"{}"))
        }
        Part::Hooks { agent } => {
            let Some(target) = Target::all(plan.env)
                .into_iter()
                .find(|it| it.agent.id == agent)
            else {
                return Ok(None);
            };
            let (rest, is_blank) =
                hook_list::without_ours(&target, &before, plan.record.bin_dir.as_slice())
                    .at(path)?;
            let blank = if is_blank {
                rest.trim_ascii().to_vec()
            } else {
                b"{}".to_vec()
            };
            (Kind::Shared, restored(plan, entry, &before, rest, &blank))
        }
    };
    // A file that holds only our own text needs no backup.
    let kind = if kind == Kind::Shared && after.is_none() {
        Kind::Own
    } else {
        kind
    };
    Ok((after.as_ref() != Some(&before)).then(|| Change::new(path, kind, Some(before), after)))
}

/// What a shared file becomes: its original if the user has not touched it since, and otherwise `rest`,
/// its present content without our part. A file that we created goes, if `rest` is only `blank`.
fn restored(
    plan: &Plan,
    entry: &Entry,
    current: &[u8],
    rest: Vec<u8>,
    blank: &[u8],
) -> Option<Vec<u8>> {
    if entry.created && rest.trim_ascii() == blank && !entry.path.0.is_symlink() {
        return None;
    }
    let name = entry
        .original
        .as_ref()
        .filter(|_| digest(current) == entry.written);
    let original = name.and_then(|name| intact_backup(&plan.places.backups, name));
    Some(original.unwrap_or(rest))
}

fn intact_backup(folder: &Path, name: &str) -> Option<Vec<u8>> {
    read(&folder.join(name))
        .ok()
        .flatten()
        .filter(|content| name.ends_with(&digest(content)))
}

fn without_settings(
    text: &[u8],
    bin_dirs: &[PathBuf],
    deny_rules: &[String],
) -> Result<Vec<u8>, Malformed> {
    let mut document = Document::parse(text)?;
    let before = document.value().clone();
    agent::remove(&mut document, bin_dirs, deny_rules)?;
    Ok(if *document.value() == before {
        text.to_vec()
    } else {
        document.into_bytes()
    })
}
