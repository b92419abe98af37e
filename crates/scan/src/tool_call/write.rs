//! Judges what a file tool would do to a file, read in the context of that file.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::Path;

use hookward_agents::{FileChange, Payload, PayloadError, Response, Verdict};
use hookward_base::files::read_regular;
use hookward_base::paths::is_repository_root;
use hookward_base::text::decode;
use hookward_core::Located;
use serde_json::Value;

use super::{Call, overwrite, reason, settings};
use crate::change::{keep_added, known};

/// An edit to a larger file is judged by its fragments alone.
const MAX_CONTEXT_BYTES: u64 = 64 << 20;

pub(super) fn decide(call: &Call) -> Result<Response, PayloadError> {
    let change = FileChange::of(call.payload, call.env)?;
    let path = call
        .file
        .ok_or_else(|| PayloadError::Missing("tool_input.notebook_path".into()))?;
    let revision = match &change {
        Some(change) => Revision::of_file(change, path),
        None => Revision::of_notebook_cell(call.payload, path)?,
    };
    let (in_project, protect) = (call.in_project(path), &call.config.user.protect);
    let (marked, unmarked): (Vec<_>, Vec<_>) = added(call, in_project, &revision)
        .into_iter()
        .partition(|located| located.is_marked);
    if !unmarked.is_empty() {
        // `hookward allow` writes to the project that it is run in, and auto memory is in none.
        let is_in_project =
            call.cwd.starts_with(&call.config.root) || is_repository_root(&call.config.root);
        return Ok(Verdict::Deny(reason::for_write(
            in_project,
            &call.shown(path),
            &unmarked,
            is_in_project,
        ))
        .into());
    }
    let when = |is_on: bool, check: fn(&Call, &Path, &Revision) -> Option<Verdict>| {
        is_on.then(|| check(call, path, &revision))?
    };
    let verdict = when(protect.overwrites, overwrite::marker_for_value)
        .or_else(|| {
            (!marked.is_empty())
                .then(|| Verdict::Ask(reason::for_marked_write(&call.shown(path), &marked)))
        })
        .or_else(|| when(protect.overwrites, overwrite::secret_file_replaced))
        .or_else(|| when(protect.settings, settings::protection_changed));
    Ok(verdict.unwrap_or_default().into())
}

/// The old text is read and scanned only if the new one has a secret.
fn added(call: &Call, in_project: &Path, revision: &Revision) -> Vec<Located> {
    let mut found = call
        .policy
        .scan_text(in_project, revision.after().as_bytes());
    if !found.findings.is_empty() {
        keep_added(
            &mut found,
            &mut known(
                call.policy
                    .scan_text(in_project, revision.before().as_bytes()),
            )
            .collect(),
        );
    }
    found.findings
}

/// A text before and after the call.
pub(super) struct Revision<'a> {
    after: Cow<'a, str>,
    before: OnceCell<String>,
    read_before: Box<dyn Fn() -> String + 'a>,
}

impl<'a> Revision<'a> {
    pub(super) fn after(&self) -> &str {
        &self.after
    }

    pub(super) fn before(&self) -> &str {
        self.before.get_or_init(&self.read_before)
    }

    fn of_file(change: &FileChange<'a>, path: &'a Path) -> Self {
        let read_before = Box::new(|| content(path));
        if let Some(whole) = change.whole_content() {
            return Self {
                after: whole.into(),
                before: OnceCell::new(),
                read_before,
            };
        }
        let before = content(path);
        if let Some(after) = change.apply(&before) {
            return Self {
                after,
                before: before.into(),
                read_before,
            };
        }
        let (old, new): (Vec<&str>, Vec<&str>) = change.fragments().into_iter().unzip();
        Self {
            after: new.join("\n").into(),
            before: old.join("\n").into(),
            read_before,
        }
    }

    fn of_notebook_cell(payload: &'a Payload, path: &'a Path) -> Result<Self, PayloadError> {
        let argument = |name| payload.input(name).and_then(Value::as_str);
        let after = if argument("edit_mode") == Some("delete") {
            ""
        } else {
            payload.required_input("new_source")?
        };
        let replaced_cell = argument("cell_id").filter(|_| argument("edit_mode") != Some("insert"));
        let read_before = Box::new(move || {
            replaced_cell
                .and_then(|id| cell_source(&content(path), id))
                .unwrap_or_default()
        });
        Ok(Self {
            after: after.into(),
            before: OnceCell::new(),
            read_before,
        })
    }
}

/// Empty for a file that is new or cannot be read, so that everything counts as added.
fn content(path: &Path) -> String {
    decode(&read_regular(path, MAX_CONTEXT_BYTES).unwrap_or_default()).into_owned()
}

/// The client calls a cell that has no id `cell-N`.
fn cell_source(notebook: &str, id: &str) -> Option<String> {
    let notebook: Value = serde_json::from_str(notebook).ok()?;
    let cells = notebook.get("cells")?.as_array()?;
    let by_position = || cells.get(id.strip_prefix("cell-")?.parse::<usize>().ok()?);
    match cells
        .iter()
        .find(|cell| cell["id"] == id)
        .or_else(by_position)?
        .get("source")?
    {
        Value::Array(lines) => Some(lines.iter().filter_map(Value::as_str).collect()),
        source => source.as_str().map(str::to_owned),
    }
}
