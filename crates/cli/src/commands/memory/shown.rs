//! How paths are shown. A note's text is masked when it is read, but its file name can hold a secret too.

use std::path::Path;

use hookward_base::Environment;
use hookward_base::text::{printable, printable_path};
use hookward_core::redact;

use crate::output::Output;

/// `path` as the person would type it.
pub(super) fn short_path(path: &Path, env: &Environment) -> String {
    let path = path.strip_prefix(env.cwd()).unwrap_or(path);
    redact(&printable_path(&hookward_base::paths::with_tilde(
        path,
        env.home().ok(),
    )))
}

/// One line that may name files.
pub(crate) fn masked(text: &str) -> String {
    redact(&printable(text))
}

/// Prints `report` with each string redacted by itself, so that what is printed stays JSON.
pub(crate) fn print_json(report: &impl serde::Serialize, out: &mut Output) {
    match serde_json::to_string_pretty(report) {
        Ok(json) => json
            .lines()
            .for_each(|line| out.line(redacted(line).as_deref().unwrap_or(line))),
        Err(_) => out.json(report),
    }
}

/// A line of pretty JSON, if it ends in a string that holds a secret.
fn redacted(line: &str) -> Option<String> {
    let value = line.trim_start().trim_end_matches(',');
    let (start, text) = value.match_indices('"').take(3).find_map(|(start, _)| {
        Some((start, serde_json::from_str::<String>(&value[start..]).ok()?))
    })?;
    let safe = Some(redact(&text)).filter(|safe| *safe != text)?;
    Some(line.replacen(&value[start..], &serde_json::to_string(&safe).ok()?, 1))
}
