//! Destroying a secret whose value the agent has never seen.

use std::path::{Path, PathBuf};

use hookward_agents::effect::Call;
use hookward_agents::{Action, Change, Subject};
use hookward_base::files::read_regular;
use hookward_base::text::decode;
use hookward_core::holds_values;
use hookward_shell::disk::{self, Disk};
use hookward_shell::{Context, value, variable_set_by};

use super::{Guard, Objection, OtherTools, gravest, redacted_value};
use crate::case::Case;

pub(super) const GUARD: Guard = Guard {
    id: "secret-loss",
    stops: "Asks before a secret file that has values in it is overwritten or removed, by `git clean` too, and before \
        `hookward env set` replaces a value that may be a secret. An env file with only harmless values goes freely. Creating \
        one, appending to it and editing it pass, in place or by way of a copy that keeps its secrets.",
    why: "The agent cannot see what the file holds, and git has no copy of it.",
    instead: "Leave it where it is (`git clean -e .env`), append with `>>`, or create it only if it is missing (`cp -n`).",
    examples: (
        &[
            "cp .env.example .env",
            "rm .env",
            "openssl rand -hex 32 | hookward env set API_KEY",
        ],
        &[
            "[ -f .env ] || cp .env.example .env",
            "echo KEY=$(openssl rand -hex 32) >> .env",
        ],
    ),
    for_other_tools: OtherTools::Unless("overwrites", |protect| protect.overwrites),
    check,
};

/// A larger secret file is taken to have values.
const MAX_READ_BYTES: u64 = 1 << 20;

fn check(case: &Case) -> Option<Objection> {
    gravest(
        redacted_value::check(case)
            .into_iter()
            .chain(secret_file_lost(case))
            .chain(
                case.effects()
                    .calls
                    .iter()
                    .find_map(|call| variable_lost(case, call)),
            ),
    )
}

fn variable_lost(case: &Case, call: &Call) -> Option<Objection> {
    let (name, file) = variable_set_by(call).filter(|_| !call.remote)?;
    let path = case.project.env.resolve(file, &call.cwd);
    let content = read_regular(&path, MAX_READ_BYTES).ok()?;
    let text = decode(&content);
    let judged = case.project.shell().env_file(&path, &text);
    let is_lost = if value::is_known(name) {
        judged.hides(name)
    } else {
        !judged.is_harmless()
    };
    is_lost.then(|| {
        let finding = format!(
            "This replaces the value of {name} in {}, which may exist nowhere else.",
            case.shown(&path)
        );
        Objection::ask(finding)
            .about(Subject::Variable(name.to_owned()))
            .advising("Approve it only if the old value is no longer needed.")
    })
}

fn secret_file_lost(case: &Case) -> Option<Objection> {
    let context = &case.project.shell();
    let mut disk = Disk::default();
    case.changes().find_map(|(change, path)| {
        secret_names_lost(change, path, &mut disk, context)
            .iter()
            .find_map(|file| {
                let finding = || {
                    format!(
                        "{}, which holds values that may exist nowhere else.",
                        case.describe(change, file)
                    )
                };
                Objection::of_unfinished_look(case, file, "remove").or_else(|| {
                    loses_values(change, file, context)
                        .then(|| Objection::ask(finding()).about(case.project.subject(file)))
                })
            })
    })
}

/// The files with a secret file's name whose content the change takes away.
fn secret_names_lost(
    change: &Change,
    path: &Path,
    disk: &mut Disk,
    context: &Context,
) -> Vec<PathBuf> {
    let is_lost = match change.action {
        Action::Replace | Action::MoveFrom(_) => true,
        // Of a link, only the link goes.
        Action::Remove | Action::RemoveTree | Action::Clean | Action::Link => !path.is_symlink(),
        _ => false,
    };
    if !is_lost {
        Vec::new()
    } else if matches!(change.action, Action::RemoveTree | Action::Clean) && path.is_dir() {
        let is_generated = path
            .file_name()
            .is_some_and(|name| disk::is_generated(&name.to_string_lossy()));
        let is_secret = |file: &Path| context.has_secret_name(file) && !file.is_symlink();
        if is_generated {
            Vec::new()
        } else {
            disk.all_files_under(path, is_secret)
        }
    } else {
        Vec::from_iter(context.secrecy(path).map(|_| path.to_owned()))
    }
}

fn loses_values(change: &Change, file: &Path, context: &Context) -> bool {
    if !file.is_file() || !context.holds_secrets(file) {
        return false;
    }
    let Ok(content) = read_regular(file, MAX_READ_BYTES) else {
        return true;
    };
    let text = decode(&content);
    holds_values(&text)
        && !change
            .result()
            .is_some_and(|after| after.contains(text.trim()))
}
