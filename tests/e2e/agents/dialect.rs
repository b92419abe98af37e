//! Each agent's payloads and answers as they were observed, written down apart from the product's own tables.

use serde_json::{Value, json};

use crate::support::{Ran, Sandbox};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Codex,
    Gemini,
    Copilot,
    /// What Copilot sends to hooks that it finds in Claude Code's settings.
    CopilotAsClaude,
    OpenCode,
    Cursor,
}

use Dialect::{Codex, Copilot, CopilotAsClaude, Cursor, Gemini, OpenCode};

pub(super) const DIALECTS: [Dialect; 6] =
    [Codex, Gemini, Copilot, CopilotAsClaude, OpenCode, Cursor];

/// A tool's name and its arguments.
pub(super) type Tool = (&'static str, Value);

pub(super) fn patch(body: &str) -> String {
    format!("*** Begin Patch\n{body}\n*** End Patch\n")
}

impl Dialect {
    pub(super) fn shell(self, command: &str) -> Tool {
        let name = match self {
            Codex | CopilotAsClaude => "Bash",
            Gemini => "run_shell_command",
            Copilot | OpenCode => "bash",
            Cursor => "Shell",
        };
        (name, json!({"command": command, "description": "Run."}))
    }

    /// `line` has no line break.
    pub(super) fn write(self, path: &str, line: &str) -> Tool {
        let text = format!("{line}\n");
        match self {
            Codex => self.patch(&format!("*** Add File: {path}\n+{line}")),
            Gemini => ("write_file", json!({"file_path": path, "content": text})),
            Copilot => ("create", json!({"path": path, "file_text": text})),
            CopilotAsClaude => ("Write", json!({"path": path, "file_text": text})),
            OpenCode => ("write", json!({"filePath": path, "content": text})),
            Cursor => ("Write", json!({"file_path": path, "content": text})),
        }
    }

    pub(super) fn edit(self, path: &str, old: &str, new: &str) -> Tool {
        match self {
            Codex => self.patch(&format!("*** Update File: {path}\n@@\n-{old}\n+{new}")),
            Gemini => (
                "replace",
                json!({"file_path": path, "instruction": "Edit.", "old_string": old, "new_string": new}),
            ),
            Copilot => (
                "edit",
                json!({"path": path, "old_str": old, "new_str": new}),
            ),
            CopilotAsClaude => (
                "Edit",
                json!({"path": path, "old_str": old, "new_str": new}),
            ),
            OpenCode => (
                "edit",
                json!({"filePath": path, "oldString": old, "newString": new}),
            ),
            Cursor => self.write(path, new),
        }
    }

    pub(super) fn read(self, path: &str) -> Tool {
        match self {
            Codex => self.shell(&format!("cat {path}")),
            Gemini => ("read_file", json!({"file_path": path})),
            Copilot => ("view", json!({"path": path})),
            CopilotAsClaude => ("Read", json!({"path": path})),
            OpenCode => ("read", json!({"filePath": path})),
            Cursor => ("Read", json!({"file_path": path})),
        }
    }

    pub(super) fn patch(self, body: &str) -> Tool {
        match self {
            Codex => ("apply_patch", json!({"command": patch(body)})),
            Copilot => ("apply_patch", json!(patch(body))),
            CopilotAsClaude => ("Edit", json!(patch(body))),
            OpenCode => ("apply_patch", json!({"patchText": patch(body)})),
            Gemini | Cursor => panic!("{self:?} takes no patches"),
        }
    }

    /// `events` are the event's names in Claude Code, Gemini, OpenCode and Cursor.
    fn envelope(self, sandbox: &Sandbox, events: [&str; 4], fields: Value) -> Value {
        let (cwd, [claude, gemini, opencode, cursor]) = (&sandbox.project, events);
        let time = "2026-01-02T03:04:05Z";
        let mut payload = match self {
            Codex => {
                json!({"session_id": "s", "turn_id": "t", "transcript_path": null, "cwd": cwd, "hook_event_name": claude})
            }
            Gemini => {
                json!({"session_id": "s", "transcript_path": "/t", "cwd": cwd, "hook_event_name": gemini, "timestamp": time})
            }
            Copilot => json!({"sessionId": "s", "timestamp": 1, "cwd": cwd}),
            CopilotAsClaude => {
                json!({"hook_event_name": claude, "session_id": "s", "timestamp": time, "cwd": cwd})
            }
            OpenCode => json!({"hook_event_name": opencode, "cwd": cwd}),
            Cursor => {
                json!({"hook_event_name": cursor, "cursor_version": "2.5.25", "workspace_roots": [cwd], "cwd": ""})
            }
        };
        payload
            .as_object_mut()
            .unwrap()
            .extend(fields.as_object().unwrap().clone());
        payload
    }

    fn call(self, (name, input): Tool) -> Value {
        match self {
            Copilot => json!({"toolName": name, "toolArgs": input}),
            _ => json!({"tool_name": name, "tool_input": input}),
        }
    }

    pub(super) fn before(self, sandbox: &Sandbox, tool: Tool) -> Value {
        let events = [
            "PreToolUse",
            "BeforeTool",
            "tool.execute.before",
            "preToolUse",
        ];
        self.envelope(sandbox, events, self.call(tool))
    }

    pub(super) fn after(self, sandbox: &Sandbox, tool: Tool, text: &str) -> Value {
        let (field, result) = match self {
            Codex => ("tool_response", json!(text)),
            Gemini => (
                "tool_response",
                json!({"llmContent": text, "returnDisplay": text}),
            ),
            Copilot => (
                "toolResult",
                json!({"resultType": "success", "textResultForLlm": text}),
            ),
            CopilotAsClaude => (
                "tool_result",
                json!({"result_type": "success", "text_result_for_llm": text}),
            ),
            OpenCode => ("tool_response", json!({"output": text})),
            Cursor => ("tool_output", json!(json!({"output": text}).to_string())),
        };
        let mut fields = self.call(tool);
        fields[field] = result;
        self.envelope(
            sandbox,
            [
                "PostToolUse",
                "AfterTool",
                "tool.execute.after",
                "postToolUse",
            ],
            fields,
        )
    }

    pub(super) fn prompt(self, sandbox: &Sandbox, text: &str) -> Value {
        let events = [
            "UserPromptSubmit",
            "BeforeAgent",
            "chat.message",
            "beforeSubmitPrompt",
        ];
        self.envelope(sandbox, events, json!({"prompt": text}))
    }

    /// The reason that the model is given, if this agent would take the answer for a stop.
    #[track_caller]
    pub(super) fn stop_in(self, ran: &Ran) -> Option<String> {
        if self == Codex && ran.code == 2 {
            return Some(ran.stderr.clone());
        }
        assert_eq!(ran.code, 0, "{self:?} {ran:#?}");
        // Cursor takes silence for a failure.
        if ran.stdout.is_empty() && self != Cursor {
            return None;
        }
        let (decision, reason) = match self {
            Codex | Gemini | OpenCode => ("decision", "reason"),
            Copilot | CopilotAsClaude => ("permissionDecision", "permissionDecisionReason"),
            Cursor => ("permission", "agent_message"),
        };
        let answer = ran.json();
        assert!(
            answer["hookSpecificOutput"]["permissionDecision"].is_null(),
            "{ran:#?}"
        );
        let decision = answer[decision].as_str()?;
        assert!(
            decision == "deny" || (decision == "ask" && self.asks()),
            "{self:?} {ran:#?}"
        );
        Some(answer[reason].as_str().unwrap().to_owned())
    }

    pub(super) fn asks(self) -> bool {
        matches!(self, Copilot | CopilotAsClaude)
    }

    /// Gives the call to all three hooks, as the agent would. Empty if it passes.
    #[track_caller]
    pub(super) fn stops(self, sandbox: &Sandbox, tool: Tool) -> String {
        let payload = self.before(sandbox, tool);
        let stop = |hook| self.stop_in(&sandbox.hook(hook, &payload));
        ["secret-scan", "bash-guard", "memory-gate"]
            .into_iter()
            .filter_map(stop)
            .collect()
    }

    /// `expected` is part of the reason, or empty for a pass.
    #[track_caller]
    pub(super) fn expect(self, sandbox: &Sandbox, tool: Tool, expected: &str) -> String {
        let reason = self.stops(sandbox, tool.clone());
        let is_right = reason.contains(expected) && reason.is_empty() == expected.is_empty();
        assert!(
            is_right,
            "{self:?} {tool:?}: wanted {expected:?}, got {reason:?}"
        );
        reason
    }
}
