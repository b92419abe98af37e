//! What each of Claude Code's tools does with its arguments.

use std::path::Path;

use serde_json::Value;

use crate::change::{Action, Change, NewText, text_of};
use crate::event::{Dialect, ToolKind, ToolUse};
use crate::payload::PayloadError;
use crate::tools::{Invocation, Resolve, Tool, Tools, ripgrep_context};

pub(super) const TOOLS: &Tools = &[
    ("Bash Monitor", Tool::shell("command", &[])),
    (
        "PowerShell",
        Tool::Shell {
            command: "command",
            folder: &[],
            dialect: Dialect::PowerShell,
        },
    ),
    (
        "Write",
        Tool::Write {
            path: "file_path",
            content: "content",
        },
    ),
    (
        "Edit",
        Tool::Edit {
            path: "file_path",
            old: "old_string",
            new: "new_string",
            everywhere: "replace_all",
            may_omit_new: false,
        },
    ),
    ("Read", Tool::Read { path: "file_path" }),
    (
        "Grep",
        Tool::Search {
            path: "path",
            glob: "glob",
            context_lines: ripgrep_context,
        },
    ),
    ("Glob", Tool::NoFiles { needs: None }),
    ("WebFetch", Tool::NoFiles { needs: Some("url") }),
    (
        "WebSearch",
        Tool::NoFiles {
            needs: Some("query"),
        },
    ),
    (
        "NotebookEdit",
        Tool::Special {
            kind: ToolKind::Editor,
            fields: &["notebook_path", "cell_id", "new_source"],
            read: notebook_edit,
        },
    ),
];

fn notebook_edit<'a>(call: &Invocation<'a>, resolve: Resolve) -> Result<ToolUse<'a>, PayloadError> {
    let (path, mode) = (
        resolve(call.text("notebook_path")?),
        &call.input["edit_mode"],
    );
    let new = if mode == "delete" {
        ""
    } else {
        call.text("new_source")?
    }
    .to_owned();
    let replaced = call.input["cell_id"].as_str().filter(|_| mode != "insert");
    let old = replaced
        .and_then(|id| cell_source(&path, id))
        .unwrap_or_default();
    let change = Change::new(path, Action::Edit, NewText::Part { old, new });
    Ok(ToolUse::Changes(vec![change]))
}

/// The client calls a cell that has no id `cell-N`.
fn cell_source(notebook: &Path, id: &str) -> Option<String> {
    let notebook: Value = serde_json::from_str(&text_of(notebook)).ok()?;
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
