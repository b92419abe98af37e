//! What each of Claude Code's tools does with its arguments.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::change::{Action, Change, NewText, text_of};
use crate::event::{Dialect, Search, ToolCall, ToolKind, ToolUse};
use crate::passages::{arguments_except, named_files};
use crate::payload::{Payload, PayloadError};
use crate::replacement::Replacement;

/// A tool whose name holds one of these sends the files that it is given away.
const UPLOAD_WORDS: [&str; 9] = [
    "upload",
    "send",
    "attach",
    "publish",
    "share",
    "artifact",
    "designsync",
    "saveplugin",
    "projects",
];

pub(super) fn kind(payload: &Payload) -> Option<ToolKind> {
    let has = |name| input(payload).is_ok_and(|input| input.get(name).is_some());
    Some(match payload.text("tool_name")? {
        "Bash" | "Monitor" if has("ws") && !has("command") => ToolKind::Socket,
        "Bash" | "Monitor" | "PowerShell" => ToolKind::Shell,
        "Write" | "Edit" | "NotebookEdit" => ToolKind::Editor,
        _ => ToolKind::Other,
    })
}

pub(super) fn call<'a>(
    payload: &'a Payload,
    resolve: &dyn Fn(&str) -> PathBuf,
) -> Result<ToolCall<'a>, PayloadError> {
    let tool_use = tool_use(payload, resolve)?;
    let accounted_for: &[&str] = match tool_use {
        ToolUse::Command(..) => &["command"],
        // `old_string` may hold a secret, since taking one out is welcome.
        ToolUse::Changes(_) => &[
            "file_path",
            "notebook_path",
            "cell_id",
            "content",
            "old_string",
            "new_string",
            "new_source",
        ],
        ToolUse::Read(_) => &["file_path"],
        ToolUse::Search(_) => &["path"],
        ToolUse::Upload(_) | ToolUse::Other(_) => &[],
    };
    let arguments = arguments_except(input(payload)?, accounted_for);
    Ok(ToolCall {
        tool_use,
        arguments,
    })
}

fn input(payload: &Payload) -> Result<&Value, PayloadError> {
    payload
        .field("tool_input")
        .ok_or_else(|| PayloadError::Missing("tool_input".into()))
}

pub(super) fn tool_use<'a>(
    payload: &'a Payload,
    resolve: &dyn Fn(&str) -> PathBuf,
) -> Result<ToolUse<'a>, PayloadError> {
    let (tool, input) = (payload.required("tool_name")?, input(payload)?);
    let text = |name: &str| {
        input[name]
            .as_str()
            .ok_or_else(|| PayloadError::Missing(format!("tool_input.{name}")))
    };
    let is_set = |name: &str| input[name] == true || input[name] == "true";
    let change =
        |path: PathBuf, action, text| ToolUse::Changes(vec![Change::new(path, action, text)]);
    Ok(match tool {
        "Bash" | "Monitor" if kind(payload) == Some(ToolKind::Shell) => {
            ToolUse::Command(text("command")?, Dialect::Posix)
        }
        "PowerShell" => ToolUse::Command(text("command")?, Dialect::PowerShell),
        "Write" => {
            let content = NewText::Known(text("content")?.into());
            change(resolve(text("file_path")?), Action::Replace, content)
        }
        "Edit" => {
            let (old, new) = (
                text("old_string")?.to_owned(),
                text("new_string")?.to_owned(),
            );
            let replacement = Replacement {
                old,
                new,
                everywhere: is_set("replace_all"),
            };
            change(
                resolve(text("file_path")?),
                Action::Edit,
                NewText::Replacement(replacement),
            )
        }
        "NotebookEdit" => {
            let (path, mode) = (resolve(text("notebook_path")?), &input["edit_mode"]);
            let new = if mode == "delete" {
                ""
            } else {
                text("new_source")?
            }
            .to_owned();
            let replaced = input["cell_id"].as_str().filter(|_| mode != "insert");
            let old = replaced
                .and_then(|id| cell_source(&path, id))
                .unwrap_or_default();
            change(path, Action::Edit, NewText::Part { old, new })
        }
        "Read" => ToolUse::Read(resolve(text("file_path")?)),
        "Grep" => {
            let context = ["-A", "-B", "-C", "context"]
                .into_iter()
                .filter_map(|name| input[name].as_u64())
                .max();
            let spans_lines = is_set("multiline").then_some(u64::from(u16::MAX));
            ToolUse::Search(Search {
                pattern: text("pattern")?,
                path: resolve(input["path"].as_str().unwrap_or(".")),
                glob: input["glob"].as_str(),
                ignores_case: is_set("-i"),
                context_lines: (input["output_mode"] == "content")
                    .then(|| spans_lines.or(context).unwrap_or(0)),
            })
        }
        "WebFetch" => text("url").map(|_| ToolUse::Other(Vec::new()))?,
        "WebSearch" => text("query").map(|_| ToolUse::Other(Vec::new()))?,
        // It lists names, and shows no content.
        "Glob" => ToolUse::Other(Vec::new()),
        _ => {
            // Some tools take their files relative to a folder of their own.
            let base = ["root", "localDir"]
                .into_iter()
                .find_map(|name| input[name].as_str());
            let in_base =
                |file: &str| resolve(&Path::new(base.unwrap_or("")).join(file).to_string_lossy());
            let files = named_files(input).into_iter().map(in_base).collect();
            // An MCP tool is `mcp__SERVER__TOOL`.
            let name = tool
                .rsplit("__")
                .next()
                .unwrap_or(tool)
                .to_ascii_lowercase();
            if UPLOAD_WORDS.iter().any(|word| name.contains(word)) {
                ToolUse::Upload(files)
            } else {
                ToolUse::Other(files)
            }
        }
    })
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
