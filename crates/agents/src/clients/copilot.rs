//! GitHub's Copilot CLI. It never shows the model a hook's stderr, so every answer exits with 0.
//!
//! It has two dialects. Its own names no event. For hooks that it takes from Claude Code's settings or plugins, the
//! envelope and the tools' names are Claude Code's, but the arguments are still its own.

use serde_json::{Value, json};

use crate::agent::{Abilities, Agent, Places, Program, Settings, Syntax};
use crate::event::{Dialect, Passage, Prompt, ToolKind, ToolUse};
use crate::history::{History, Holds, Route};
use crate::passages::passages;
use crate::payload::{Payload, PayloadError};
use crate::protocol::{
    Answer, EVENT_FIELD, Moment, Plain, Protocol, moment_named, prompt_with_mentions,
};
use crate::registration::{Form, HookList, Registration, TIMEOUT_SECONDS};
use crate::tools::{Invocation, Resolve, Tool, Tools, ripgrep_context};
use crate::verdict::{Response, Verdict};

pub(super) static COPILOT: Agent = Agent {
    id: "copilot",
    name: "Copilot CLI",
    abilities: Abilities {
        asks: true,
        replaces_output: true,
        runs_git_hooks: true,
    },
    program: Program {
        names: &["copilot"],
        child_marker: "COPILOT_CLI",
        hooks_off: &["--config-dir", "disableAllHooks"],
    },
    places: Places {
        folder: ".copilot",
        moved_by: Some(("COPILOT_HOME", "")),
        settings: Settings {
            files: &[
                ".copilot",
                ".copilot/config.json",
                ".copilot/settings.json",
                ".github/copilot/settings.json",
                ".github/copilot/settings.local.json",
            ],
            syntax: Syntax::JsonWithComments,
            guarded_keys: &["hooks", "disableAllHooks", "disabledHooks"],
        },
        hooks: &[
            ".copilot/hooks/",
            ".copilot/installed-plugins/",
            ".github/hooks/",
        ],
        project_instructions: &[".github/copilot-instructions.md", ".github/instructions/"],
        user_instructions: &["copilot-instructions.md", "instructions/"],
        memories: &[],
    },
    registration: Some(Registration {
        file: "hooks/hookward.json",
        form: Form::List(HookList {
            version: Some(1),
            is_grouped: false,
            command_key: "bash",
            events: &[
                ("preToolUse", Moment::Call),
                ("postToolUse", Moment::Output),
                ("userPromptSubmitted", Moment::Prompt),
                ("sessionStart", Moment::SessionStart),
            ],
            // It has no setting for a failure: it always blocks a call, and never withholds an output.
            handler: |command, _| json!({"type": "command", "bash": command, "timeoutSec": TIMEOUT_SECONDS}),
        }),
        switches: &[
            ("config.json", "disableAllHooks", true),
            ("settings.json", "disableAllHooks", true),
        ],
        disabled_list: None,
        project_settings: None,
        borrows_instructions: false,
        trust: None,
    }),
    history: Some(History {
        stores: &[
            (
                "session-state/{session}/rewind-file-snapshots",
                Holds::FileHistory,
            ),
            ("session-state/{session}", Holds::Conversation),
            ("command-history-state.json", Holds::Prompts),
            ("logs", Holds::Output),
            ("*.db", Holds::Database),
            ("*.db-wal", Holds::Database),
        ],
        data_stores: &[],
        folder: Some("/data/context/cwd"),
        route: |row| match row["type"].as_str()? {
            "user.message" => Some(Route::Prompt),
            "tool.execution_start" => Some(Route::ToolCall),
            "tool.execution_complete" => Some(Route::ToolResult),
            _ => None,
        },
    }),
    protocol: &Copilot,
};

const BORROWED_EVENTS: [(&str, Moment); 5] = [
    ("PreToolUse", Moment::Call),
    ("PostToolUse", Moment::Output),
    ("PostToolUseFailure", Moment::Output),
    ("UserPromptSubmit", Moment::Prompt),
    ("SessionStart", Moment::SessionStart),
];
/// In its own dialect, the first of these fields that a payload has tells the event.
const TELLING_FIELDS: [(&str, Moment); 5] = [
    ("toolResult", Moment::Output),
    ("error", Moment::Output),
    ("toolName", Moment::Call),
    ("prompt", Moment::Prompt),
    ("source", Moment::SessionStart),
];
const TOOLS: &Tools = &[
    ("bash Bash", Tool::shell("command", &[])),
    (
        "powershell",
        Tool::Shell {
            command: "command",
            folder: &[],
            dialect: Dialect::PowerShell,
        },
    ),
    // Before 1.0.62, these two type into a shell that is still running.
    (
        "write_bash",
        Tool::Special {
            kind: ToolKind::Shell,
            fields: &["input"],
            read: |call, _| typed(call, Dialect::Posix),
        },
    ),
    (
        "write_powershell",
        Tool::Special {
            kind: ToolKind::Shell,
            fields: &["input"],
            read: |call, _| typed(call, Dialect::PowerShell),
        },
    ),
    (
        "create Write",
        Tool::Write {
            path: "path",
            content: "file_text",
        },
    ),
    (
        "edit Edit",
        Tool::Edit {
            path: "path",
            old: "old_str",
            new: "new_str",
            everywhere: "replace_all",
            may_omit_new: true,
        },
    ),
    ("apply_patch", Tool::Patch { text: "input" }),
    ("view Read", Tool::Read { path: "path" }),
    (
        "grep rg Grep",
        Tool::Search {
            path: "paths",
            glob: "glob",
            context_lines: ripgrep_context,
        },
    ),
    ("glob Glob", Tool::NoFiles { needs: None }),
];

/// Typed text as a command line. It names keys in braces, and a line that lacks its `{enter}` may get it next.
fn typed<'a>(call: &Invocation<'a>, dialect: Dialect) -> Result<ToolUse<'a>, PayloadError> {
    let mut text = call.text("input")?.replace("{enter}", "\n");
    for arrow in ["{up}", "{down}", "{left}", "{right}"] {
        text = text.replace(arrow, "");
    }
    let mut line = String::new();
    for piece in text.split("{backspace}") {
        line.pop();
        line += piece;
    }
    // An event borrows its text, and the process ends with this one call.
    Ok(ToolUse::Command(line.leak(), dialect))
}

struct Copilot;

/// The result of a call that did not fail.
fn result_of(payload: &Payload) -> Option<&Value> {
    payload.field("toolResult").or(payload.field("tool_result"))
}

impl Protocol for Copilot {
    fn recognises(&self, payload: &Payload) -> bool {
        payload.has("sessionId") || (payload.has("timestamp") && !payload.has("transcript_path"))
    }

    fn moment(&self, payload: &Payload) -> Moment {
        if payload.has(EVENT_FIELD) {
            return moment_named(
                payload.text(EVENT_FIELD),
                &BORROWED_EVENTS,
                "PermissionRequest",
            );
        }
        let telling = TELLING_FIELDS.iter().find(|(field, _)| payload.has(field));
        telling.map_or(Moment::Unknown, |(_, moment)| *moment)
    }

    fn tools(&self) -> &'static Tools {
        TOOLS
    }

    fn answer(&self, payload: &Payload, response: Response) -> Answer {
        let decision = if matches!(response.verdict, Verdict::Ask(_)) {
            "ask"
        } else {
            "deny"
        };
        let Plain {
            denial,
            replacement,
            note,
            ..
        } = response.into();
        Answer::of(match (denial, replacement) {
            (Some(reason), _) if self.moment(payload) == Moment::Prompt => {
                json!({"decision": "block", "reason": reason})
            }
            (Some(reason), _) => {
                json!({"permissionDecision": decision, "permissionDecisionReason": reason})
            }
            (_, Some(text)) => {
                json!({"modifiedResult": {"resultType": "success", "textResultForLlm": text}})
            }
            _ => json!({"additionalContext": note}),
        })
    }

    fn announce(&self, folder: &str, tool: &str, input: Value) -> Value {
        json!({"sessionId": "hookward-canary", "cwd": folder, "toolName": tool, "toolArgs": input})
    }

    fn call<'a>(&self, payload: &'a Payload) -> Result<(&'a str, &'a Value), PayloadError> {
        let (name, input) = if payload.has(EVENT_FIELD) {
            ("tool_name", "tool_input")
        } else {
            ("toolName", "toolArgs")
        };
        Ok((payload.required(name)?, payload.unpacked(input)?))
    }

    fn output<'a>(&self, payload: &'a Payload) -> Result<Vec<Passage<'a>>, PayloadError> {
        let Some(result) = result_of(payload) else {
            return payload.value("error").map(passages);
        };
        let text = result
            .get("textResultForLlm")
            .or(result.get("text_result_for_llm"));
        Ok(passages(text.unwrap_or(result)))
    }

    fn can_withhold(&self, payload: &Payload) -> bool {
        result_of(payload).is_some()
    }

    fn prompt<'a>(
        &self,
        payload: &'a Payload,
        resolve: Resolve,
    ) -> Result<Prompt<'a>, PayloadError> {
        prompt_with_mentions(payload, resolve)
    }
}
