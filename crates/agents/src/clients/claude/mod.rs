//! Claude Code: its places and events here, its tools in `tools`, and the hooks module's event in `rows`.

mod rows;
mod tools;

use std::path::{Path, PathBuf};

use hookward_base::Environment;
use serde_json::{Map, Value, json};

use crate::agent::{Abilities, Agent, Places, Program, Settings, Syntax};
use crate::event::{Kind, Output, Passage, Prompt, ToolUse};
use crate::passages::{passages, with_texts};
use crate::payload::{Payload, PayloadError};
use crate::protocol::{Answer, EVENT_FIELD, Moment, Protocol, moment_named, prompt_with_mentions};
use crate::tools::{Resolve, Tools};
use crate::verdict::{Response, Verdict};

/// What every release has registered: hook, event and tools. An install that lacks only other entries is
/// out of date, not broken.
pub const BASIC_ENTRIES: [(&str, &str, &str); 7] = [
    (
        "secret-scan",
        "PreToolUse",
        "Write Edit NotebookEdit Read Grep WebFetch WebSearch mcp__.*",
    ),
    ("secret-scan", "PostToolUse", "*"),
    ("secret-scan", "UserPromptSubmit", "*"),
    ("bash-guard", "PreToolUse", "Bash Monitor PowerShell"),
    ("memory-gate", "PreToolUse", "Write Edit"),
    ("memory-gate", "PostToolUse", "Write Edit"),
    ("memory-gate", "SessionStart", "*"),
];

pub static CLAUDE: Agent = Agent {
    id: "claude",
    name: "Claude Code",
    abilities: Abilities {
        asks: true,
        replaces_output: true,
        runs_git_hooks: true,
    },
    program: Program {
        names: &["claude"],
        // `CLAUDECODE` is also set in an IDE's terminal.
        child_marker: "CLAUDE_CODE_CHILD_SESSION",
        hooks_off: &[
            "--bare",
            "--safe-mode",
            "--setting-sources",
            "disableAllHooks",
        ],
    },
    places: Places {
        folder: ".claude",
        moved_by: Some(("CLAUDE_CONFIG_DIR", "")),
        settings: Settings {
            files: &[
                ".claude",
                ".claude/settings.json",
                ".claude/settings.local.json",
                "claude-code/managed-settings.json",
                "ClaudeCode/managed-settings.json",
                "managed-settings.d/*",
            ],
            syntax: Syntax::Json,
            guarded_keys: &["hooks", "env", "disableAllHooks", "allowManagedHooksOnly"],
        },
        // A folder among the skills may hold a hooks module: ours, or one that can answer in place of our hooks.
        hooks: &[
            ".claude/hooks/",
            ".claude/skills/*/hooks/",
            ".claude/skills/hookward-redact/",
        ],
        project_instructions: &["CLAUDE.md", "CLAUDE.local.md", ".claude/rules/"],
        user_instructions: &["CLAUDE.md", "rules/"],
        memories: &[],
    },
    registration: None,
    history: None,
    protocol: &Claude,
};

const BEFORE_TOOL: &str = "PreToolUse";
const AFTER_TOOL: &str = "PostToolUse";
const AFTER_FAILURE: &str = "PostToolUseFailure";
const PROMPT: &str = "UserPromptSubmit";
const SESSION_START: &str = "SessionStart";
const TURN_END: &str = "Stop";
const EVENTS: [(&str, Moment); 6] = [
    (BEFORE_TOOL, Moment::Call),
    (AFTER_TOOL, Moment::Output),
    ("PreSkillShellCommand", Moment::Call),
    (PROMPT, Moment::Prompt),
    (SESSION_START, Moment::SessionStart),
    (rows::EVENT, Moment::FileShown),
];
/// Those that may describe a call which is judged elsewhere.
const OTHER_EVENTS: &str =
    "PostToolUseFailure Stop PermissionRequest PermissionDenied PostToolBatch UserPromptExpansion";

/// The hooks module adds this field to a failure that it is going to redact.
const MODULE_SIGN: &str = "hookward_module";
const MODULE_IS_ABSENT: &str =
    "\nThe hooks module prevents this, and is not running here: `hookward doctor` says why.";
const NOTIFICATION_START: &str = "<task-notification>";
const UNATTENDED_MODES: [&str; 3] = ["auto", "dontAsk", "bypassPermissions"];

struct Claude;

/// A payload that names no event is taken as a call about to run.
fn event_name(payload: &Payload) -> &str {
    payload.text(EVENT_FIELD).unwrap_or(BEFORE_TOOL)
}

impl Protocol for Claude {
    /// Others have copied its envelope, so only its transcript's place is a sure sign: `projects/-FOLDER/ID.jsonl`.
    fn recognises(&self, payload: &Payload) -> bool {
        let mut names = payload
            .text("transcript_path")
            .unwrap_or_default()
            .rsplit('/')
            .skip(1);
        names.next().is_some_and(|folder| folder.starts_with('-'))
            && names.next() == Some("projects")
    }

    fn moment(&self, payload: &Payload) -> Moment {
        moment_named(Some(event_name(payload)), &EVENTS, OTHER_EVENTS)
    }

    fn tools(&self) -> &'static Tools {
        tools::TOOLS
    }

    /// The client runs the call if it cannot read the JSON, so a denial also goes to stderr.
    fn answer(&self, payload: &Payload, response: Response) -> Answer {
        let denial = match &response.verdict {
            Verdict::Deny(reason) => Some(reason.message.clone()),
            _ => None,
        };
        Answer {
            stdout: printed(payload, response),
            denial,
        }
    }

    fn announce(&self, folder: &str, tool: &str, input: Value) -> Value {
        json!({
            "session_id": "hookward-canary", "cwd": folder, "permission_mode": "default",
            EVENT_FIELD: BEFORE_TOOL, "tool_name": tool, "tool_input": input,
        })
    }

    /// The client ignores a replacement of another shape, so there must be a result whose strings can change.
    fn can_withhold(&self, payload: &Payload) -> bool {
        payload
            .field("tool_response")
            .is_some_and(|response| !response.is_null())
    }

    fn prompt<'a>(
        &self,
        payload: &'a Payload,
        resolve: Resolve,
    ) -> Result<Prompt<'a>, PayloadError> {
        prompt_with_mentions(payload, resolve)
    }

    fn project<'a>(&self, _: &'a Payload, env: &'a Environment) -> Option<&'a Path> {
        env.var("CLAUDE_PROJECT_DIR").map(Path::new)
    }

    fn conversation<'a>(&self, payload: &'a Payload) -> Option<&'a str> {
        payload
            .text("session_id")
            .filter(|_| payload.field("agent_id").is_none())
    }

    fn is_unattended(&self, payload: &Payload) -> bool {
        payload
            .text("permission_mode")
            .is_some_and(|mode| UNATTENDED_MODES.contains(&mode))
    }

    fn is_headless(&self, env: &Environment) -> bool {
        env.var("CLAUDE_CODE_ENTRYPOINT")
            .is_some_and(|name| name.as_encoded_bytes().starts_with(b"sdk"))
    }

    fn special<'a>(
        &self,
        payload: &'a Payload,
        env: &Environment,
        resolve: Resolve,
    ) -> Result<Option<Kind<'a>>, PayloadError> {
        Ok(Some(match event_name(payload) {
            AFTER_TOOL => {
                let mut output = self.result(payload, resolve)?;
                // Only from a shell: what an MCP server answers must not choose a file to be rewritten.
                output.saved_copy = payload
                    .field("tool_response")
                    .filter(|_| matches!(output.from, Some(ToolUse::Command(..))))
                    .and_then(|response| response["persistedOutputPath"].as_str())
                    .map(resolve)
                    .or_else(|| saved_result(payload, &output.passages));
                Kind::Output(output)
            }
            AFTER_FAILURE if payload.field(MODULE_SIGN).is_none() => Kind::Output(Output {
                passages: payload.field("error").map(passages).unwrap_or_default(),
                from: self
                    .invocation(payload)
                    .and_then(|call| call.tool_use(resolve))
                    .ok(),
                saved_copy: None,
                is_replaceable: false,
            }),
            rows::EVENT => Kind::Output(rows::output(payload)?),
            PROMPT => match payload.required("prompt")? {
                text if text.starts_with(NOTIFICATION_START) => Kind::Notification(text),
                _ => return Ok(None),
            },
            SESSION_START => Kind::SessionStart {
                is_headless: self.is_headless(env),
            },
            TURN_END => Kind::TurnEnd,
            _ => return Ok(None),
        }))
    }
}

/// Of any other tool's long result, the client gives only a notice that names its file in the session's folder.
fn saved_result(payload: &Payload, passages: &[Passage]) -> Option<PathBuf> {
    const LONGEST_NOTICE: usize = 8 << 10;
    let folder = format!(
        "{}/tool-results/",
        payload.text("transcript_path")?.strip_suffix(".jsonl")?
    );
    let mut notices = passages
        .iter()
        .filter(|passage| passage.text.len() < LONGEST_NOTICE);
    let (_, rest) = notices.find_map(|passage| passage.text.split_once(&folder))?;
    let name = rest
        .split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c))
        .next()?;
    Some(PathBuf::from(folder + name.trim_end_matches('.'))).filter(|file| file.is_file())
}

/// What the hook prints. `None` when there is nothing to say.
fn printed(payload: &Payload, response: Response) -> Option<Value> {
    let Response {
        verdict,
        mut for_person,
        mut for_agent,
    } = response;
    let name = event_name(payload);
    if name == rows::EVENT {
        return rows::answer(payload, verdict, &for_person);
    }
    let (mut top, mut specific) = (Map::new(), Map::new());
    let mut block = |reason: String| {
        top.insert("decision".into(), json!("block"));
        top.insert("reason".into(), json!(reason));
    };
    let mut decide = |decision: &str, reason: String| {
        specific.insert("permissionDecision".into(), json!(decision));
        specific.insert("permissionDecisionReason".into(), json!(reason));
    };
    match (verdict, name) {
        // The end of a turn takes no context: only a reason to go on reaches the model.
        (_, TURN_END) if !for_agent.is_empty() => block(std::mem::take(&mut for_agent).join("\n")),
        (Verdict::Pass, _) => {}
        (Verdict::Ask(reason) | Verdict::Deny(reason), PROMPT) => {
            block(reason.message);
            specific.insert("suppressOriginalPrompt".into(), json!(true));
        }
        (Verdict::Ask(reason), _) => decide("ask", reason.message),
        (Verdict::Deny(reason), _) => decide("deny", reason.message),
        (Verdict::Redact { texts, reason }, _) => {
            let output = payload
                .field("tool_response")
                .map(|output| with_texts(output, texts));
            specific.extend(output.map(|output| ("updatedToolOutput".into(), output)));
            for_agent.insert(0, reason.message);
        }
        (Verdict::Leaked(reason), _) => for_person.insert(0, reason.message + MODULE_IS_ABSENT),
    }
    if !for_agent.is_empty() {
        specific.insert("additionalContext".into(), json!(for_agent.join("\n")));
    }
    if !specific.is_empty() {
        specific.shift_insert(0, "hookEventName".into(), json!(name));
        top.insert("hookSpecificOutput".into(), Value::Object(specific));
    }
    if !for_person.is_empty() {
        top.insert("systemMessage".into(), json!(for_person.join("\n")));
    }
    (!top.is_empty()).then_some(Value::Object(top))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Reason, RuleId};

    #[test]
    fn a_pass_says_nothing_and_a_notice_is_not_a_decision() {
        assert_eq!(printed(&Payload::salvage(b""), Response::pass()), None);
        let response = Response {
            for_person: vec!["note".into()],
            ..Response::pass()
        };
        assert_eq!(
            printed(&Payload::salvage(b""), response),
            Some(json!({"systemMessage": "note"}))
        );
    }

    #[test]
    fn a_denial_names_its_event() {
        let payload = Payload::salvage(br#"{"hook_event_name": "PreSkillShellCommand", "cut"#);
        assert_eq!(
            printed(
                &payload,
                Verdict::Deny(Reason::new(RuleId::LIMIT, "why")).into()
            )
            .unwrap(),
            json!({"hookSpecificOutput": {
                "hookEventName": "PreSkillShellCommand", "permissionDecision": "deny", "permissionDecisionReason": "[limit] why",
            }})
        );
    }
}
