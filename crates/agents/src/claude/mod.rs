//! Claude Code's hook protocol: its events here, its tools in `tools`, and the hooks module's in `rows`.

mod rows;
mod tools;

use std::path::{Path, PathBuf};

use hookward_base::Environment;
use serde_json::{Map, Value, json};

use crate::event::{Event, Kind, Output, Passage, Prompt, ToolKind, ToolUse};
use crate::passages::{passages, with_texts};
use crate::payload::{Payload, PayloadError};
use crate::verdict::{Response, Verdict};

const BEFORE_TOOL: &str = "PreToolUse";
const BEFORE_SKILL_COMMAND: &str = "PreSkillShellCommand";
const AFTER_TOOL: &str = "PostToolUse";
const AFTER_FAILURE: &str = "PostToolUseFailure";
const PROMPT: &str = "UserPromptSubmit";
const TURN_END: &str = "Stop";

/// The hooks module adds this field to a failure that it is going to redact.
const MODULE_SIGN: &str = "hookward_module";
const NOTIFICATION_START: &str = "<task-notification>";
const UNATTENDED_MODES: [&str; 3] = ["auto", "dontAsk", "bypassPermissions"];
/// A longer mention is no path.
const MAX_MENTION_BYTES: usize = 1024;

/// A payload that names no event is taken as a call about to run.
fn event_name(payload: &Payload) -> &str {
    payload.text("hook_event_name").unwrap_or(BEFORE_TOOL)
}

/// The event's name is near the start, so a payload that is cut short or too long still shows it.
pub(crate) fn salvage(start: &str) -> Payload {
    let name = start
        .split_once("\"hook_event_name\"")
        .and_then(|(_, rest)| rest.split('"').nth(1));
    let known = [
        BEFORE_SKILL_COMMAND,
        AFTER_TOOL,
        AFTER_FAILURE,
        PROMPT,
        TURN_END,
        "SessionStart",
        rows::EVENT,
    ];
    let name = name
        .filter(|name| known.contains(name))
        .unwrap_or(BEFORE_TOOL);
    Payload::from(Map::from_iter([("hook_event_name".into(), name.into())]))
}

/// Whether the client waits for a verdict on something that has not happened yet.
pub(crate) fn can_deny(payload: &Payload) -> bool {
    matches!(
        event_name(payload),
        BEFORE_TOOL | BEFORE_SKILL_COMMAND | PROMPT | rows::EVENT
    )
}

/// The kind of tool that is about to run, if one is.
pub(crate) fn called_tool(payload: &Payload) -> Option<ToolKind> {
    tools::kind(payload)
        .filter(|_| matches!(event_name(payload), BEFORE_TOOL | BEFORE_SKILL_COMMAND))
}

/// The text that a redaction would replace.
pub(crate) fn replaceable(payload: &Payload) -> Vec<Passage<'_>> {
    payload
        .field("tool_response")
        .map(passages)
        .unwrap_or_default()
}

pub(crate) fn event<'a>(
    payload: &'a Payload,
    env: &Environment,
) -> Result<Event<'a>, PayloadError> {
    let cwd = env.resolve(Path::new(payload.text("cwd").unwrap_or(".")), env.cwd());
    let resolve = |path: &str| env.resolve(Path::new(path), &cwd);
    let kind = match event_name(payload) {
        BEFORE_TOOL | BEFORE_SKILL_COMMAND => Kind::Call(tools::call(payload, &resolve)?),
        AFTER_TOOL => Kind::Output(result(payload, &resolve)?),
        AFTER_FAILURE if payload.field(MODULE_SIGN).is_none() => Kind::Output(Output {
            passages: payload.field("error").map(passages).unwrap_or_default(),
            from: tools::tool_use(payload, &resolve).ok(),
            saved_copy: None,
            is_replaceable: false,
        }),
        rows::EVENT => Kind::Output(rows::output(payload)?),
        PROMPT => match payload.required("prompt")? {
            text if text.starts_with(NOTIFICATION_START) => Kind::Notification(text),
            text => Kind::Prompt(Prompt {
                text,
                attachments: mentions(text).map(resolve).collect(),
            }),
        },
        "SessionStart" => Kind::SessionStart {
            is_headless: env
                .var("CLAUDE_CODE_ENTRYPOINT")
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"sdk")),
        },
        TURN_END => Kind::TurnEnd,
        _ => Kind::Other,
    };
    let started_in = env
        .var("CLAUDE_PROJECT_DIR")
        .map(|folder| env.resolve(Path::new(folder), env.cwd()));
    Ok(Event {
        project: started_in.unwrap_or_else(|| cwd.clone()),
        conversation: payload
            .text("session_id")
            .filter(|_| payload.field("agent_id").is_none()),
        is_unattended: payload
            .text("permission_mode")
            .is_some_and(|mode| UNATTENDED_MODES.contains(&mode)),
        kind,
        cwd,
    })
}

fn result<'a>(
    payload: &'a Payload,
    resolve: &dyn Fn(&str) -> PathBuf,
) -> Result<Output<'a>, PayloadError> {
    let from = tools::tool_use(payload, resolve).ok();
    let response = payload.field("tool_response");
    let file = match &from {
        Some(ToolUse::Read(path)) => Some(path),
        Some(ToolUse::Changes(changes)) => changes.first().map(|change| &change.path),
        _ => None,
    };
    if response.is_none() && file.is_none() {
        return Err(PayloadError::Missing("tool_response".into()));
    }
    let mut passages = replaceable(payload);
    passages
        .iter_mut()
        .for_each(|passage| passage.file = file.cloned());
    // Only from a shell: what an MCP server answers must not choose a file to be rewritten.
    let of_shell = response.filter(|_| matches!(from, Some(ToolUse::Command(..))));
    let saved_copy = of_shell
        .and_then(|response| response["persistedOutputPath"].as_str())
        .map(resolve);
    Ok(Output {
        passages,
        from,
        saved_copy,
        is_replaceable: true,
    })
}

/// The files that the client would attach: `@path`, `@path#L1-5`, `@"a path"`.
fn mentions(prompt: &str) -> impl Iterator<Item = &str> {
    let may_precede = |last: char| last.is_whitespace() || "([\"'".contains(last);
    let starts = prompt
        .match_indices('@')
        .filter(move |(at, _)| prompt[..*at].chars().next_back().is_none_or(may_precede));
    starts.filter_map(|(at, _)| {
        let rest = &prompt[at + 1..prompt.floor_char_boundary(at + MAX_MENTION_BYTES)];
        let written = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split('"').next()?,
            None => rest
                .split(char::is_whitespace)
                .next()?
                .trim_end_matches(|last: char| !last.is_alphanumeric()),
        };
        written.split('#').next().filter(|path| !path.is_empty())
    })
}

/// What the hook prints. `None` when there is nothing to say.
pub(crate) fn answer(payload: &Payload, response: Response) -> Option<Value> {
    let Response {
        verdict,
        mut for_person,
        mut for_agent,
    } = response;
    let name = event_name(payload);
    if name == rows::EVENT {
        return rows::answer(payload, verdict);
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
        (Verdict::Leaked(reason), _) => for_person.insert(0, reason.message),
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
        assert_eq!(answer(&salvage(""), Response::pass()), None);
        let response = Response {
            for_person: vec!["note".into()],
            ..Response::pass()
        };
        assert_eq!(
            answer(&salvage(""), response),
            Some(json!({"systemMessage": "note"}))
        );
    }

    #[test]
    fn a_denial_names_its_event() {
        let payload = salvage(r#"{"hook_event_name": "PreSkillShellCommand", "cut"#);
        assert_eq!(
            answer(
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
