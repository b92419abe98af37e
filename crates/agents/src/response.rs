//! A hook's answer, and the JSON and exit code that the client expects for it.

use hookward_base::config::ConfigProblem;
use serde_json::{Map, Value, json};

use crate::Event;

/// There is no "allow": it would skip the user's own permission prompt.
///
/// A reason starts with its rule's id in brackets and never contains a secret.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Verdict {
    #[default]
    Pass,
    Ask(String),
    Deny(String),
    /// After a tool has run: what the model gets in place of its output, in the same shape.
    ReplaceOutput(Value),
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Response {
    pub verdict: Verdict,
    /// Lines shown to the person and never to the model.
    pub for_person: Vec<String>,
    /// Lines that reach the model beside the tool's result.
    pub for_agent: Vec<String>,
}

impl From<Verdict> for Response {
    fn from(verdict: Verdict) -> Self {
        Self {
            verdict,
            ..Self::default()
        }
    }
}

impl Response {
    pub fn pass() -> Self {
        Self::default()
    }

    /// Tells the person about broken config, whatever the verdict.
    pub fn with_problems<'a>(
        mut self,
        problems: impl IntoIterator<Item = &'a ConfigProblem>,
    ) -> Self {
        let notice =
            |problem| format!("hookward: config error in {problem}. The built-in rules still ran.");
        self.for_person.extend(problems.into_iter().map(notice));
        self
    }

    /// `None` when there is nothing to say.
    pub(crate) fn into_json(self, event: Event) -> Option<Value> {
        let (mut top, mut specific) = (Map::new(), Map::new());
        let mut decide = |decision: &str, reason: &str| {
            specific.insert("permissionDecision".into(), json!(decision));
            specific.insert("permissionDecisionReason".into(), json!(reason));
        };
        match (self.verdict, event) {
            (Verdict::Pass, _) => {}
            (Verdict::Ask(reason) | Verdict::Deny(reason), Event::UserPromptSubmit) => {
                top.insert("decision".into(), json!("block"));
                top.insert("reason".into(), json!(reason));
                specific.insert("suppressOriginalPrompt".into(), json!(true));
            }
            (Verdict::Ask(reason), _) => decide("ask", &reason),
            (Verdict::Deny(reason), _) => decide("deny", &reason),
            (Verdict::ReplaceOutput(output), _) => {
                specific.insert("updatedToolOutput".into(), output);
            }
        }
        if !self.for_agent.is_empty() {
            specific.insert("additionalContext".into(), json!(self.for_agent.join("\n")));
        }
        if !specific.is_empty() {
            specific.shift_insert(0, "hookEventName".into(), json!(event.name()));
            top.insert("hookSpecificOutput".into(), Value::Object(specific));
        }
        if !self.for_person.is_empty() {
            top.insert("systemMessage".into(), json!(self.for_person.join("\n")));
        }
        (!top.is_empty()).then_some(Value::Object(top))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_says_nothing() {
        assert_eq!(Response::pass().into_json(Event::PreToolUse), None);
    }

    #[test]
    fn a_notice_is_not_a_decision() {
        let response = Response {
            for_person: vec!["note".into()],
            ..Response::pass()
        };
        assert_eq!(
            response.into_json(Event::PreToolUse).unwrap(),
            json!({"systemMessage": "note"})
        );
    }

    #[test]
    fn a_denial_names_its_event() {
        assert_eq!(
            Response::from(Verdict::Deny("[x] why".into()))
                .into_json(Event::PreToolUse)
                .unwrap(),
            json!({"hookSpecificOutput": {
                "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "[x] why",
            }})
        );
    }
}
