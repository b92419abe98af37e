//! Destroying a secret file whose values the agent has never seen.

use std::path::{Path, PathBuf};

use hookward_base::files::read_regular;
use hookward_core::secret_files;
use hookward_core::{Origin, REDACTION_MARKER};

use super::{Case, Guard, Objection};
use crate::model::Action;
use crate::model::disk::{self, Disk};
use crate::model::line::{Line, MAX_FILE_BYTES, file_lines};

pub(super) const GUARD: Guard = Guard {
    id: "secret-loss",
    stops: "Asks before a command overwrites or removes a secret file that has values in it. Creating \
        one, appending to it and editing it pass, in place or by way of a copy that keeps its secrets. Denies rewriting \
        any file with the redaction marker in the place of its secrets.",
    why: "The agent cannot see what the file holds, and git has no copy of it.",
    instead: "Leave it where it is (`git clean -e .env`), append with `>>`, or create it only if it is missing (`cp -n`).",
    examples: (
        &["cp .env.example .env", "rm .env"],
        &[
            "[ -f .env ] || cp .env.example .env",
            "echo KEY=$(openssl rand -hex 32) >> .env",
        ],
    ),
    check,
};

fn check(case: &Case) -> Option<Objection> {
    marker_for_value(case).or_else(|| secret_file_lost(case))
}

/// The agent read a file redacted, and writes back what it saw.
fn marker_for_value(case: &Case) -> Option<Objection> {
    if !case.command.contains(REDACTION_MARKER) {
        return None;
    }
    let holds_secret = |file: &Path| {
        read_regular(file, MAX_FILE_BYTES)
            .is_ok_and(|content| !case.context.scanner.scan(&content, Origin::TEXT).is_empty())
    };
    let (change, file) = case.changes().find(|(change, path)| {
        matches!(change.action, Action::Replace | Action::MoveFrom(_)) && holds_secret(path)
    })?;
    let finding = format!(
        "{}, and would leave the redaction marker in the place of a real value.",
        case.describe(change, file)
    );
    Some(Objection::deny(finding).advising(
        "The marker is only in what you were shown. Use Edit on the text around the value.",
    ))
}

fn secret_file_lost(case: &Case) -> Option<Objection> {
    let mut disk = Disk::new();
    case.changes().find_map(|(change, path)| {
        let lost: Vec<PathBuf> = match &change.action {
            Action::Replace | Action::MoveFrom(_) => vec![path.to_owned()],
            // Only the link goes.
            _ if path.is_symlink() => return None,
            Action::RemoveTree if path.is_dir() => {
                let is_generated = path
                    .file_name()
                    .is_some_and(|name| disk::is_generated(&name.to_string_lossy()));
                let is_secret = |file: &Path| disk::has_secret_name(file) && !file.is_symlink();
                (!is_generated).then(|| disk.files_under(path, is_secret))?
            }
            Action::Remove | Action::RemoveTree | Action::Link => vec![path.to_owned()],
            _ => return None,
        };
        let file = lost.iter().find(|file| has_values(case, file))?;
        Some(Objection::ask(format!(
            "{}, which holds values that may exist nowhere else.",
            case.describe(change, file)
        )))
    })
}

fn has_values(case: &Case, file: &Path) -> bool {
    let has_value = |line: &Line| match line.assignment() {
        _ if line.text.trim_start().starts_with('#') => false,
        Some((_, value)) => !value.is_empty() && !hookward_core::is_placeholder(value.as_bytes()),
        None => !line.text.trim().is_empty(),
    };
    let is_secret = secret_files::classify(file).is_some()
        && file.is_file()
        && secret_files::holds_secrets(file);
    is_secret && file_lines(file, case.context).is_none_or(|lines| lines.iter().any(has_value))
}
