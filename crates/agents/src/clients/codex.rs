//! OpenAI's Codex CLI. It takes any key that it does not know in an answer for a failed hook.

use hookward_base::digest::sha256_hex;
use serde_json::{Value, json};

use crate::agent::{Abilities, Agent, Places, Program, Settings, Syntax};
use crate::history::{History, Holds, Route};
use crate::payload::Payload;
use crate::protocol::{Answer, EVENT_FIELD, Moment, Plain, Protocol, moment_named};
use crate::registration::{Form, HookList, Listed, Registration, Standing, TIMEOUT_SECONDS, Trust};
use crate::tools::{Tool, Tools};
use crate::verdict::Response;

pub(super) static CODEX: Agent = Agent {
    id: "codex",
    name: "Codex",
    abilities: Abilities {
        asks: false,
        replaces_output: true,
        runs_git_hooks: true,
    },
    program: Program {
        names: &["codex"],
        child_marker: "CODEX_THREAD_ID",
        hooks_off: &[
            "--disable hooks",
            "disable hooks",
            "features.hooks",
            "hooks.state",
            "--ignore-user-config",
            "--dangerously-bypass-hook-trust",
        ],
    },
    places: Places {
        folder: ".codex",
        moved_by: Some(("CODEX_HOME", "")),
        settings: Settings {
            files: &[".codex", ".codex/config.toml", "etc/codex/"],
            syntax: Syntax::Toml,
            guarded_keys: &[
                "hooks",
                "features.hooks",
                "features.codex_hooks",
                "shell_environment_policy",
                "allow_managed_hooks_only",
            ],
        },
        hooks: &[".codex/hooks.json", ".codex/hooks/"],
        project_instructions: &["AGENTS.md", "AGENTS.override.md"],
        user_instructions: &["AGENTS.override.md", "AGENTS.md"],
        memories: &[".codex/memories/"],
    },
    registration: Some(Registration {
        file: "hooks.json",
        form: Form::List(HookList {
            version: None,
            is_grouped: true,
            command_key: "command",
            events: &EVENTS,
            handler,
        }),
        switches: &[
            ("config.toml", "features.hooks", false),
            ("config.toml", "allow_managed_hooks_only", true),
        ],
        disabled_list: None,
        project_settings: None,
        borrows_instructions: false,
        trust: Some(Trust {
            step: "Start Codex, type /hooks, and trust each of hookward's hooks. Until then it skips them without a word.",
            file: "config.toml",
            standing,
        }),
    }),
    history: Some(History {
        stores: &[
            ("sessions", Holds::Conversation),
            ("archived_sessions", Holds::Conversation),
            ("history.jsonl", Holds::Prompts),
            ("log", Holds::Output),
            ("memories", Holds::Notes),
            ("*.sqlite", Holds::Database),
            ("*.sqlite-wal", Holds::Database),
        ],
        data_stores: &[],
        folder: Some("/payload/cwd"),
        route,
    }),
    protocol: &Codex,
};

const BEFORE_TOOL: &str = "PreToolUse";
const EVENTS: [(&str, Moment); 4] = [
    (BEFORE_TOOL, Moment::Call),
    ("PostToolUse", Moment::Output),
    ("UserPromptSubmit", Moment::Prompt),
    ("SessionStart", Moment::SessionStart),
];
const TOOLS: &Tools = &[
    ("Bash", Tool::shell("command", &[])),
    ("apply_patch", Tool::Patch { text: "command" }),
];

struct Codex;

impl Protocol for Codex {
    /// The start of a session has no turn.
    fn recognises(&self, payload: &Payload) -> bool {
        let is_rollout = |path: &str| path.contains("/rollout-");
        payload.has("turn_id") || payload.text("transcript_path").is_some_and(is_rollout)
    }

    fn moment(&self, payload: &Payload) -> Moment {
        moment_named(payload.text(EVENT_FIELD), &EVENTS, "PermissionRequest")
    }

    fn tools(&self) -> &'static Tools {
        TOOLS
    }

    fn answer(&self, payload: &Payload, response: Response) -> Answer {
        let Plain {
            denial,
            replacement,
            note,
            for_person,
        } = response.into();
        let event = payload.text(EVENT_FIELD).unwrap_or(BEFORE_TOOL);
        let specific = |fields: Value| {
            Answer::of(json!({"hookSpecificOutput": fields, "systemMessage": for_person}))
        };
        match (self.moment(payload), denial, replacement) {
            (Moment::Prompt, Some(reason), _) | (_, _, Some(reason)) => Answer::of(
                json!({"decision": "block", "reason": reason, "systemMessage": for_person}),
            ),
            (_, Some(reason), _) => Answer {
                denial: Some(reason.clone()),
                ..specific(
                    json!({"hookEventName": event, "permissionDecision": "deny", "permissionDecisionReason": reason}),
                )
            },
            _ => specific(note.map_or(
                Value::Null,
                |note| json!({"hookEventName": event, "additionalContext": note}),
            )),
        }
    }

    fn announce(&self, folder: &str, tool: &str, input: Value) -> Value {
        json!({"turn_id": "hookward-canary", "cwd": folder, EVENT_FIELD: BEFORE_TOOL, "tool_name": tool, "tool_input": input})
    }
}

/// Any change to this voids the trust of every user.
fn handler(command: &str, fails_closed: bool) -> Value {
    let mut handler = json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS});
    if fails_closed {
        handler["onFailure"] = json!("block");
    }
    handler
}

/// Codex records a digest of each trusted handler, under a key made of the handler's place.
fn standing(settings: &Value, listed: &Listed) -> Standing {
    let (event, (entry, index)) = (snake_case(listed.event), listed.position);
    let state =
        &settings["hooks"]["state"][format!("{}:{event}:{entry}:{index}", listed.file.display())];
    let mut identity = json!({"event_name": event, "hooks": [listed.handler]});
    if let Some(fields) = identity["hooks"][0].as_object_mut() {
        fields.entry("async").or_insert(false.into());
    }
    identity.sort_all_objects();
    let digest = format!("sha256:{}", sha256_hex(identity.to_string().as_bytes(), 64));
    match state["trusted_hash"].as_str() {
        _ if state["enabled"] == false => Standing::SwitchedOff,
        Some(trusted) if trusted == digest => Standing::Trusted,
        Some(_) => Standing::Changed,
        None => Standing::Untrusted,
    }
}

fn snake_case(name: &str) -> String {
    let mut snake = String::new();
    for letter in name.chars() {
        if letter.is_ascii_uppercase() && !snake.is_empty() {
            snake.push('_');
        }
        snake.push(letter.to_ascii_lowercase());
    }
    snake
}

fn route(row: &Value) -> Option<Route> {
    let item = row
        .get("payload")
        .filter(|_| row["type"] == "response_item")?;
    Some(match item["type"].as_str()? {
        "message" if item["role"] == "user" => Route::Prompt,
        "message" if item["role"] == "assistant" => Route::Reply,
        "function_call_output" | "custom_tool_call_output" => Route::ToolResult,
        _ => match item["name"].as_str()? {
            "exec_command" | "shell" => Route::Command,
            "apply_patch" => Route::Write,
            _ => Route::ToolCall,
        },
    })
}
