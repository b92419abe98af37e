//! What a row of a transcript or a prompt history says about the text in it. Claude Code's rows are read here.

use std::path::Path;

use serde_json::Value;

use crate::clients::AGENTS;
use crate::history::History;
pub use crate::history::Route;

/// Every row in which the model calls a tool holds this text.
pub const CALL_SIGN: &str = "\"tool_use\"";
/// Keys whose values the client or the service makes up. They look random, and hold nothing of the user's.
pub const GENERATED_KEYS: [&str; 21] = [
    "uuid",
    "parentUuid",
    "leafUuid",
    "sessionId",
    "promptId",
    "requestId",
    "messageId",
    "timestamp",
    "signature",
    "tool_use_id",
    "toolUseID",
    "parentToolUseID",
    "sourceToolAssistantUUID",
    "gitBranch",
    "cwd",
    "model",
    "call_id",
    "encrypted_content",
    "encryptedContent",
    "reasoningOpaque",
    "thoughtSignature",
];

/// The folder in which the session ran.
pub fn folder_of(row: &Value) -> Option<&Path> {
    let of_others = || histories().find_map(|history| row.pointer(history.folder?)?.as_str());
    let folder = row["cwd"]
        .as_str()
        .or(row["project"].as_str())
        .or_else(of_others)?;
    Some(Path::new(folder)).filter(|it| it.is_absolute())
}

/// The folders that the client's own settings list as projects.
pub fn folders_in_settings(settings: &Value) -> impl Iterator<Item = &Path> {
    let projects = settings["projects"].as_object().into_iter().flatten();
    projects
        .map(|(folder, _)| Path::new(folder))
        .filter(|it| it.is_absolute())
}

/// A text in RFC 3339, or milliseconds since 1970.
pub fn time_of(row: &Value) -> &Value {
    &row["timestamp"]
}

/// The process and the id of a running session.
pub fn running_session(record: &Value) -> Option<(u64, &str)> {
    record["pid"].as_u64().zip(record["sessionId"].as_str())
}

/// The id of the call whose result is in `row`.
pub fn answered_call(row: &Value) -> Option<&str> {
    blocks(row, "tool_result").next()?["tool_use_id"].as_str()
}

/// The route, and the file that was read or written. `None` for a row that only repeats another.
///
/// `call_row` is the earlier row with the [`answered_call`], if it is known.
pub fn route_of<'a>(row: &'a Value, call_row: &'a Value) -> Option<(Route, Option<&'a Path>)> {
    let of_others = histories().find_map(|history| (history.route)(row));
    if let Some(route) = of_others {
        return Some((route, None));
    }
    let path = |value: &'a Value| value.as_str().map(Path::new);
    let file_of = |call: &'a Value| {
        path(&call["input"]["file_path"]).or(path(&call["input"]["notebook_path"]))
    };
    match row["type"].as_str()? {
        // A subagent's rows are repeated inside its parent's.
        "progress" => route_of(&row["data"]["message"], call_row),
        "assistant" => Some(match blocks(row, "tool_use").next() {
            None => (Route::Reply, None),
            Some(call) if is_shell(call) => (Route::Command, None),
            Some(call) if is_write(call) => (Route::Write, file_of(call)),
            Some(_) => (Route::ToolCall, None),
        }),
        "user" => {
            let Some(id) = answered_call(row) else {
                let is_output = row["message"]["content"]
                    .as_str()
                    .is_some_and(|text| text.starts_with("<bash-stdout>"));
                return Some((
                    if is_output {
                        Route::CommandOutput
                    } else {
                        Route::Prompt
                    },
                    None,
                ));
            };
            Some(
                match blocks(call_row, "tool_use").find(|call| call["id"] == id) {
                    Some(call) if is_shell(call) => (Route::CommandOutput, None),
                    Some(call) if is_write(call) => (Route::Write, file_of(call)),
                    Some(call) if call["name"] == "Read" || call["name"] == "Grep" => {
                        (Route::Read, file_of(call))
                    }
                    _ => (Route::ToolResult, None),
                },
            )
        }
        "attachment" => match row["attachment"]["type"].as_str()? {
            "queued_command" => Some((Route::Prompt, None)),
            "file" | "edited_text_file" | "instructions" | "nested_memory" => {
                Some((Route::Read, path(&row["attachment"]["filename"])))
            }
            _ => None,
        },
        _ => None,
    }
}

fn histories() -> impl Iterator<Item = &'static History> {
    AGENTS
        .into_iter()
        .filter_map(|agent| agent.history.as_ref())
}

fn blocks<'a>(row: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    let row = if row["type"] == "progress" {
        &row["data"]["message"]
    } else {
        row
    };
    let content = row["message"]["content"].as_array().into_iter().flatten();
    content.filter(move |block| block["type"] == kind)
}

fn is_shell(call: &Value) -> bool {
    matches!(
        call["name"].as_str(),
        Some("Bash" | "PowerShell" | "Monitor")
    )
}

/// Older transcripts have MultiEdit.
fn is_write(call: &Value) -> bool {
    matches!(
        call["name"].as_str(),
        Some("Write" | "Edit" | "MultiEdit" | "NotebookEdit")
    )
}
