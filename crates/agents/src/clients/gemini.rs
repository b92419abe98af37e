//! Google's Gemini CLI. JSON on stdout overrides the exit status, and a question hangs a headless run.

use serde_json::{Value, json};

use crate::agent::{Abilities, Agent, Places, Program, Settings, Syntax};
use crate::event::Passage;
use crate::history::{History, Holds, Route};
use crate::passages::passages;
use crate::payload::{Payload, PayloadError};
use crate::protocol::{Answer, EVENT_FIELD, Moment, Plain, Protocol, moment_named};
use crate::registration::{Form, HookList, Registration, TIMEOUT_SECONDS};
use crate::tools::{Tool, Tools, largest};
use crate::verdict::Response;

pub(super) static GEMINI: Agent = Agent {
    id: "gemini",
    name: "Gemini CLI",
    // Its shell gets an empty `core.hooksPath`.
    abilities: Abilities {
        asks: false,
        replaces_output: true,
        runs_git_hooks: false,
    },
    program: Program {
        names: &["gemini"],
        child_marker: "GEMINI_CLI",
        // It also runs a slash command that is given as the prompt.
        hooks_off: &["/hooks disable"],
    },
    places: Places {
        folder: ".gemini",
        moved_by: Some(("GEMINI_CLI_HOME", ".gemini")),
        settings: Settings {
            files: &[
                ".gemini",
                ".gemini/settings.json",
                "gemini-cli/settings.json",
                "GeminiCli/settings.json",
            ],
            syntax: Syntax::JsonWithComments,
            guarded_keys: &["hooks", "hooksConfig"],
        },
        hooks: &[".gemini/hooks/", ".gemini/extensions/*/hooks/"],
        project_instructions: &["GEMINI.md"],
        user_instructions: &["GEMINI.md"],
        memories: &[".gemini/tmp/*/memory/"],
    },
    registration: Some(Registration {
        file: "settings.json",
        form: Form::List(HookList {
            version: None,
            is_grouped: true,
            command_key: "command",
            events: &EVENTS,
            // It has no setting for a failure: it blocks if the hook is missing, or has written to stderr.
            handler: |command, _| json!({"type": "command", "command": command, "timeout": TIMEOUT_SECONDS * 1000}),
        }),
        switches: &[("settings.json", "hooksConfig.enabled", false)],
        disabled_list: Some("hooksConfig.disabled"),
        project_settings: Some(".gemini/settings.json"),
        borrows_instructions: false,
        trust: None,
    }),
    history: Some(History {
        stores: &[
            ("tmp/*/chats", Holds::Conversation),
            ("tmp/*/checkpoint-*.json", Holds::Conversation),
            ("tmp/*/logs.json", Holds::Prompts),
            ("tmp/*/tool-outputs", Holds::Output),
            ("tmp/*/memory", Holds::Notes),
            // It lists the projects, whose own values are then searched for.
            ("projects.json", Holds::Settings),
        ],
        data_stores: &[],
        folder: None,
        route,
    }),
    protocol: &Gemini,
};

const BEFORE_TOOL: &str = "BeforeTool";
const EVENTS: [(&str, Moment); 4] = [
    (BEFORE_TOOL, Moment::Call),
    ("AfterTool", Moment::Output),
    ("BeforeAgent", Moment::Prompt),
    ("SessionStart", Moment::SessionStart),
];
const TOOLS: &Tools = &[
    ("run_shell_command", Tool::shell("command", &["dir_path"])),
    (
        "write_file",
        Tool::Write {
            path: "file_path",
            content: "content",
        },
    ),
    (
        "replace",
        Tool::Edit {
            path: "file_path",
            old: "old_string",
            new: "new_string",
            everywhere: "allow_multiple",
            may_omit_new: false,
        },
    ),
    ("read_file", Tool::Read { path: "file_path" }),
    (
        "grep_search search_file_content",
        Tool::Search {
            path: "dir_path",
            glob: "include_pattern",
            context_lines: |input| {
                (input["names_only"] != true)
                    .then(|| largest(input, &["before", "after", "context"]))
            },
        },
    ),
    ("glob list_directory", Tool::NoFiles { needs: None }),
];

struct Gemini;

impl Protocol for Gemini {
    fn recognises(&self, payload: &Payload) -> bool {
        match self.moment(payload) {
            // The others have an event of this name too.
            Moment::SessionStart => payload.has("timestamp") && payload.has("transcript_path"),
            moment => moment != Moment::Unknown,
        }
    }

    fn moment(&self, payload: &Payload) -> Moment {
        moment_named(payload.text(EVENT_FIELD), &EVENTS, "BeforeToolSelection")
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
        let reason = denial.or(replacement);
        let event = payload.text(EVENT_FIELD);
        Answer::of(json!({
            "decision": reason.as_ref().map(|_| "deny"),
            "reason": reason,
            "hookSpecificOutput": note.map(|note| json!({"hookEventName": event, "additionalContext": note})),
            "systemMessage": for_person,
        }))
    }

    fn announce(&self, folder: &str, tool: &str, input: Value) -> Value {
        json!({"cwd": folder, EVENT_FIELD: BEFORE_TOOL, "tool_name": tool, "tool_input": input})
    }

    /// Of a tool that failed, the model gets the error.
    fn output<'a>(&self, payload: &'a Payload) -> Result<Vec<Passage<'a>>, PayloadError> {
        let response = payload.value("tool_response")?;
        let mut all = passages(response.get("llmContent").unwrap_or(response));
        all.extend(passages(&response["error"]["message"]));
        all.dedup_by_key(|passage| passage.text);
        Ok(all)
    }
}

/// A call and its result are in one row.
fn route(row: &Value) -> Option<Route> {
    let has_result = || {
        row["content"]
            .as_array()
            .into_iter()
            .flatten()
            .any(|part| part.get("functionResponse").is_some())
    };
    match row["type"]
        .as_str()
        .filter(|_| row.get("message").is_none())?
    {
        "user" if has_result() => Some(Route::ToolResult),
        "user" => Some(Route::Prompt),
        "gemini" if row.get("toolCalls").is_some() => Some(Route::ToolCall),
        "gemini" => Some(Route::Reply),
        _ => None,
    }
}
