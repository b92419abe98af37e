//! Cursor, as its documentation describes it. It also runs the hooks in Claude Code's settings, with these payloads.
//!
//! A hook that fails closed must always print JSON.

use std::path::Path;

use hookward_base::Environment;
use serde_json::{Value, json};

use crate::agent::{Abilities, Agent, Places, Program, Settings, Syntax};
use crate::event::{Dialect, Kind, Passage, Prompt, ToolCall, ToolUse};
use crate::history::{History, Holds};
use crate::passages::{named_files, passages, with_texts};
use crate::payload::{Payload, PayloadError};
use crate::protocol::{Answer, EVENT_FIELD, Moment, Plain, Protocol, moment_named};
use crate::registration::{Form, HookList, Registration, TIMEOUT_SECONDS};
use crate::tools::{Resolve, Tool, Tools, largest};
use crate::verdict::{Response, Verdict};

pub(super) static CURSOR: Agent = Agent {
    id: "cursor",
    name: "Cursor",
    abilities: Abilities {
        asks: false,
        replaces_output: false,
        runs_git_hooks: true,
    },
    program: Program {
        names: &["cursor-agent", "cursor"],
        child_marker: "CURSOR_AGENT",
        hooks_off: &[],
    },
    places: Places {
        folder: ".cursor",
        moved_by: None,
        settings: Settings {
            files: &[".cursor"],
            syntax: Syntax::Json,
            guarded_keys: &[],
        },
        hooks: &[
            ".cursor/hooks.json",
            ".cursor/hooks/",
            "etc/cursor/hooks.json",
            "Application Support/Cursor/hooks.json",
        ],
        project_instructions: &["AGENTS.md", ".cursorrules", ".cursor/rules/"],
        // The user's own rules are kept in the editor's settings, not in a file.
        user_instructions: &[],
        memories: &[],
    },
    registration: Some(Registration {
        file: "hooks.json",
        form: Form::List(HookList {
            version: Some(1),
            is_grouped: false,
            command_key: "command",
            events: &EVENTS,
            handler: |command, fails_closed| json!({"command": command, "timeout": TIMEOUT_SECONDS, "failClosed": fails_closed}),
        }),
        switches: &[],
        disabled_list: None,
        project_settings: None,
        borrows_instructions: false,
        trust: None,
    }),
    history: Some(History {
        // The editor's `state.vscdb` is left out: it also holds the user's login, which has not leaked.
        stores: &[
            ("projects/*/agent-transcripts", Holds::Conversation),
            ("chats", Holds::Database),
        ],
        data_stores: &[],
        folder: None,
        route: |_| None,
    }),
    protocol: &Cursor,
};

const BEFORE_TOOL: &str = "preToolUse";
const BEFORE_READ: &str = "beforeReadFile";
/// These two repeat `preToolUse`, so they are understood but not registered.
const BEFORE_SHELL: &str = "beforeShellExecution";
const BEFORE_MCP: &str = "beforeMCPExecution";
const EVENTS: [(&str, Moment); 4] = [
    (BEFORE_TOOL, Moment::Call),
    ("postToolUse", Moment::Output),
    (BEFORE_READ, Moment::FileShown),
    ("beforeSubmitPrompt", Moment::Prompt),
];
const OTHER_EVENTS: &str =
    "postToolUseFailure afterShellExecution afterMCPExecution subagentStart subagentStop";
const TOOLS: &Tools = &[
    (
        "Shell",
        Tool::shell("command", &["cwd", "working_directory"]),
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
    ("Delete", Tool::Remove { path: "file_path" }),
    ("Read", Tool::Read { path: "file_path" }),
    (
        "Grep",
        Tool::Search {
            path: "path",
            glob: "glob",
            context_lines: |input| {
                input["output_mode"]
                    .as_str()
                    .is_none_or(|mode| mode == "content")
                    .then(|| largest(input, &["-A", "-B", "-C"]))
            },
        },
    ),
];

struct Cursor;

impl Protocol for Cursor {
    fn recognises(&self, payload: &Payload) -> bool {
        payload.has("cursor_version") || payload.has("generation_id")
    }

    fn moment(&self, payload: &Payload) -> Moment {
        match payload.text(EVENT_FIELD) {
            Some(BEFORE_SHELL | BEFORE_MCP) => Moment::Call,
            name => moment_named(name, &EVENTS, OTHER_EVENTS),
        }
    }

    fn tools(&self) -> &'static Tools {
        TOOLS
    }

    fn answer(&self, payload: &Payload, mut response: Response) -> Answer {
        let moment = self.moment(payload);
        let mut output = None;
        response.verdict = match response.verdict {
            // Only the model can be told, so that it passes the news on.
            Verdict::Leaked(reason) => {
                response
                    .for_agent
                    .insert(0, format!("Tell the user this: {}", reason.message));
                Verdict::Pass
            }
            Verdict::Redact { texts, reason } => {
                output = payload
                    .unpacked("tool_output")
                    .ok()
                    .map(|result| with_texts(result, texts));
                response.for_agent.insert(0, reason.message);
                Verdict::Pass
            }
            verdict => verdict,
        };
        let Plain { denial, note, .. } = response.into();
        let answer = Answer::of(match (moment, denial) {
            (Moment::Prompt, denial) => {
                json!({"continue": denial.is_none(), "user_message": denial})
            }
            (_, Some(reason)) => {
                json!({"permission": "deny", "user_message": reason, "agent_message": reason})
            }
            (Moment::Output, None) => {
                json!({"updated_mcp_tool_output": output, "additional_context": note})
            }
            _ => json!({}),
        });
        Answer {
            stdout: answer.stdout.or(Some(json!({}))),
            denial: None,
        }
    }

    fn announce(&self, folder: &str, tool: &str, input: Value) -> Value {
        json!({
            "cursor_version": "hookward-canary", "workspace_roots": [folder], "cwd": "",
            EVENT_FIELD: BEFORE_TOOL, "tool_name": tool, "tool_input": input,
        })
    }

    /// Two events name no tool, and have its arguments at the top.
    fn special<'a>(
        &self,
        payload: &'a Payload,
        _: &Environment,
        resolve: Resolve,
    ) -> Result<Option<Kind<'a>>, PayloadError> {
        let tool_use = match payload.text(EVENT_FIELD) {
            Some(BEFORE_SHELL) => ToolUse::Command(payload.required("command")?, Dialect::Posix),
            Some(BEFORE_READ) => ToolUse::Read(resolve(payload.required("file_path")?)),
            _ => return Ok(None),
        };
        Ok(Some(Kind::Call(ToolCall {
            tool_use,
            arguments: Vec::new(),
        })))
    }

    fn output<'a>(&self, payload: &'a Payload) -> Result<Vec<Passage<'a>>, PayloadError> {
        payload.unpacked("tool_output").map(passages)
    }

    fn text_to_be_read<'a>(&self, payload: &'a Payload) -> Option<&'a str> {
        payload.text("content")
    }

    fn can_withhold(&self, payload: &Payload) -> bool {
        payload
            .text("tool_name")
            .is_some_and(|name| name.starts_with("MCP:"))
    }

    fn prompt<'a>(
        &self,
        payload: &'a Payload,
        resolve: Resolve,
    ) -> Result<Prompt<'a>, PayloadError> {
        let attached = payload
            .field("attachments")
            .map(named_files)
            .unwrap_or_default();
        Ok(Prompt {
            text: payload.required("prompt")?,
            attachments: attached.into_iter().map(resolve).collect(),
        })
    }

    /// The user's hooks start in `~/.cursor`, and `cwd` may be empty.
    fn cwd<'a>(&self, payload: &'a Payload) -> Option<&'a str> {
        payload
            .text("cwd")
            .filter(|cwd| !cwd.is_empty())
            .or(first_root(payload))
    }

    fn project<'a>(&self, payload: &'a Payload, _: &'a Environment) -> Option<&'a Path> {
        first_root(payload).map(Path::new)
    }
}

fn first_root(payload: &Payload) -> Option<&str> {
    payload.field("workspace_roots")?[0].as_str()
}
