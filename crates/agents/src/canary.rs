//! Made-up calls in an agent's own dialect, by which `hookward doctor` tries a hook. None is ever carried out.

use std::path::Path;

use serde_json::{Value, json};

use crate::agent::Agent;
use crate::payload::Payload;
use crate::protocol::EVENT_FIELD;
use crate::run::BLOCKING_EXIT;
use crate::tools::Tool;
use crate::verdict::{Reason, RuleId, Verdict};

/// A payload, and what a hook does when it refuses that.
pub struct Call {
    pub payload: String,
    exit_code: i32,
}

impl Call {
    pub fn running(agent: &Agent, folder: &Path, command: &str) -> Self {
        Self::of(agent, folder, |tool| tool.running(command))
    }

    pub fn creating(agent: &Agent, folder: &Path, file: &str, text: &str) -> Self {
        let file = folder.join(file);
        Self::of(agent, folder, |tool| {
            tool.creating(&file.to_string_lossy(), text)
        })
    }

    pub fn is_refused_by(&self, exit_code: Option<i32>, stdout: &str) -> bool {
        exit_code == Some(self.exit_code) && stdout.contains("\"deny\"") && !is_error(stdout)
    }

    /// Uses the first tool for which `input` has arguments.
    fn of(agent: &Agent, folder: &Path, input: impl Fn(&Tool) -> Option<Value>) -> Self {
        let mut tools = agent.protocol.tools().iter();
        let (name, input) = tools
            .find_map(|(names, tool)| names.split(' ').next().zip(input(tool)))
            .unwrap_or_default();
        let json = agent
            .protocol
            .announce(&folder.to_string_lossy(), name, input);
        let payload = json.to_string();
        let denial = Verdict::Deny(Reason::new(RuleId::LIMIT, ""));
        let answer = agent
            .protocol
            .answer(&Payload::salvage(payload.as_bytes()), denial.into());
        Self {
            payload,
            exit_code: answer.denial.map_or(0, |_| BLOCKING_EXIT.into()),
        }
    }
}

/// A hook that cannot do its job refuses as well.
pub fn is_error(stdout: &str) -> bool {
    let errors = [RuleId::BAD_PAYLOAD, RuleId::INTERNAL_ERROR];
    errors.iter().any(|id| stdout.contains(&id.to_string()))
}

/// What Claude Code's hooks module sends to have `text` redacted.
pub fn row(folder: &Path, text: &str) -> String {
    let cwd = folder.to_string_lossy();
    json!({"session_id": "hookward-canary", "cwd": cwd, EVENT_FIELD: "ConversationRow", "texts": [text]}).to_string()
}

/// The text that a hook gave back for a [`row`].
pub fn redacted_row(stdout: &str) -> Option<String> {
    let answer: Value = serde_json::from_str(stdout).ok()?;
    answer["texts"][0].as_str().map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use hookward_base::Environment;

    use super::*;
    use crate::clients::{AGENTS, sender_of};
    use crate::event::{Kind, ToolUse};
    use crate::translate;

    #[test]
    fn each_agents_canaries_are_read_back_as_that_agents() {
        let (folder, env) = (Path::new("/p"), Environment::empty("/"));
        for agent in AGENTS {
            for call in [
                Call::running(agent, folder, "ls"),
                Call::creating(agent, folder, "a", "b\n"),
            ] {
                let payload = Payload::salvage(call.payload.as_bytes());
                assert_eq!(sender_of(&payload), agent);
                let event = translate::event(agent, &payload, &env).unwrap();
                assert_eq!(event.cwd, folder);
                let Kind::Call(call) = event.kind else {
                    panic!("{agent:?}")
                };
                match call.tool_use {
                    ToolUse::Command(line, _) => assert_eq!(line, "ls"),
                    ToolUse::Changes(changes) => {
                        assert_eq!(
                            (&*changes[0].path, changes[0].result()),
                            (Path::new("/p/a"), Some("b\n"))
                        );
                    }
                    _ => panic!("{agent:?}"),
                }
            }
        }
    }
}
