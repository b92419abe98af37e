//! `hookward memory backup` and `restore`.

use std::path::PathBuf;

use hookward_base::Environment;
use hookward_base::text::{count, printable, printable_path};
use hookward_memory::lifecycle::{Backup, Locations, Restored, back_up, backups, restore, undo};
use serde_json::{Value, json};

use super::Selection;
use super::shown::{print_json, short_path};
use crate::outcome::{CommandResult, Outcome};
use crate::output::{Format, Output, diagnostic};

#[derive(clap::Args)]
pub(crate) struct BackupArguments {
    #[command(flatten)]
    selection: Selection,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(clap::Args)]
pub(crate) struct RestoreArguments {
    /// A backup's id or folder; without it, the last change is undone
    backup: Option<PathBuf>,
    /// Restore the backup's instruction files too, such as CLAUDE.md
    #[arg(long, requires = "backup")]
    instructions: bool,
    /// List the backups, and change nothing
    #[arg(long, conflicts_with = "backup")]
    list: bool,
    #[command(flatten)]
    selection: Selection,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run_backup(
    arguments: &BackupArguments,
    env: &Environment,
    out: &mut Output,
) -> CommandResult {
    let backup = back_up(env, &arguments.selection.locations(env)?)?;
    match arguments.format {
        Format::Json => print_json(&json!({"version": 1, "backup": describe(&backup)}), out),
        Format::Text => {
            out.line(format_args!(
                "Backed up {} to {}",
                count(backup.files, "file"),
                printable_path(&backup.folder)
            ));
        }
    }
    Ok(Outcome::Clean)
}

pub(super) fn run_restore(
    arguments: &RestoreArguments,
    env: &Environment,
    out: &mut Output,
) -> CommandResult {
    let locations = arguments.selection.locations(env)?;
    let restored = match &arguments.backup {
        _ if arguments.list => return list(&locations, arguments.format, env, out),
        Some(name) => restore(env, &locations, name, arguments.instructions)?,
        None => undo(env, &locations)?,
    };
    let Restored {
        from,
        written,
        removed,
        skipped,
        backup,
    } = &restored;
    if arguments.format == Format::Json {
        let shown = |paths: &[PathBuf]| {
            paths
                .iter()
                .map(|path| json!(path.to_string_lossy()))
                .collect::<Value>()
        };
        print_json(
            &json!({
                "version": 1, "from": describe(from), "restored": shown(written), "removed": shown(removed),
                "skipped": shown(skipped), "backup": backup.as_ref().map(describe),
            }),
            out,
        );
    } else {
        for (verb, paths) in [("restored", written), ("removed ", removed)] {
            paths
                .iter()
                .for_each(|path| out.line(format_args!("{verb}  {}", short_path(path, env))));
        }
        for path in skipped {
            out.line(format_args!(
                "skipped   {}: it has changed since",
                short_path(path, env)
            ));
        }
        let what = match arguments.backup {
            Some(_) => format!("Returned to {}", printable(from.id())),
            None => format!(
                "Undid `{}` of {}",
                printable(&from.command),
                printable(&from.created)
            ),
        };
        out.line(format_args!(
            "{what}: {} restored, {} removed, {} skipped.",
            written.len(),
            removed.len(),
            skipped.len()
        ));
        backup.iter().for_each(|backup| {
            out.line(format_args!(
                "What this displaced is in backup {}.",
                backup.id()
            ))
        });
    }
    Ok(if skipped.is_empty() {
        Outcome::Clean
    } else {
        Outcome::Findings
    })
}

fn list(
    locations: &Locations,
    format: Format,
    env: &Environment,
    out: &mut Output,
) -> CommandResult {
    let (mut found, mut outcome) = (Vec::new(), Outcome::Clean);
    for backup in backups(env, locations)? {
        match backup {
            Ok(backup) => found.push(backup),
            Err(error) => {
                diagnostic(format_args!("hookward: error: {error}"));
                outcome = Outcome::Failed;
            }
        }
    }
    match format {
        Format::Json => print_json(
            &json!({"version": 1, "backups": found.iter().map(describe).collect::<Value>()}),
            out,
        ),
        Format::Text if found.is_empty() => out.line("No backups."),
        Format::Text => found.iter().for_each(|backup| {
            let files = count(backup.files, "file");
            out.line(format_args!(
                "{}  {files:>10}  {}",
                printable(backup.id()),
                printable(&backup.command)
            ));
        }),
    }
    Ok(outcome)
}

pub(super) fn describe(backup: &Backup) -> Value {
    json!({
        "id": backup.id(), "path": backup.folder.to_string_lossy(), "created": backup.created,
        "command": backup.command, "files": backup.files,
    })
}
