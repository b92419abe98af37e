//! Reads what the agent sends on stdin. Unknown fields are ignored, since the client keeps adding them.

use std::io::Read;
use std::path::{Path, PathBuf};

use hookward_core::Environment;
use serde_json::{Map, Value};

const MAX_PAYLOAD_MIB: u64 = 64;

#[derive(Debug, thiserror::Error)]
pub enum PayloadError {
    #[error("stdin could not be read: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("the payload is larger than the limit of {MAX_PAYLOAD_MIB} MiB")]
    TooLarge,
    #[error("the payload on stdin is empty")]
    Empty,
    #[error("the payload is not valid JSON: {0}")]
    NotJson(#[from] serde_json::Error),
    #[error("the payload is not a JSON object")]
    NotAnObject,
    #[error("the payload lacks `{0}`, or it has the wrong type")]
    Missing(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Event {
    PreToolUse,
    PostToolUse,
    UserPromptSubmit,
    SessionStart,
    Other,
}

impl Event {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::PreToolUse | Self::Other => "PreToolUse",
            Self::PostToolUse => "PostToolUse",
            Self::UserPromptSubmit => "UserPromptSubmit",
            Self::SessionStart => "SessionStart",
        }
    }
}

pub struct Payload {
    fields: Map<String, Value>,
}

impl Payload {
    pub fn read(input: impl Read) -> Result<Self, PayloadError> {
        let limit = MAX_PAYLOAD_MIB << 20;
        let mut bytes = Vec::with_capacity(16 << 10);
        if input.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            return Err(PayloadError::TooLarge);
        }
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        if json.trim_ascii().is_empty() {
            return Err(PayloadError::Empty);
        }
        let value = serde_json::from_slice(json).or_else(|_| serde_json::from_str(&well_formed(json)))?;
        Self::from_json(value)
    }

    pub fn from_json(value: Value) -> Result<Self, PayloadError> {
        match value {
            Value::Object(fields) => Ok(Self { fields }),
            _ => Err(PayloadError::NotAnObject),
        }
    }

    /// A payload that names a tool but no event is taken as a call about to run.
    pub fn event(&self) -> Event {
        match self.text("hook_event_name") {
            Some("PreToolUse") | None => Event::PreToolUse,
            Some("PostToolUse") => Event::PostToolUse,
            Some("UserPromptSubmit") => Event::UserPromptSubmit,
            Some("SessionStart") => Event::SessionStart,
            Some(_) => Event::Other,
        }
    }

    /// The tool's name, or "" when the payload is not about a tool.
    pub fn tool(&self) -> &str {
        self.text("tool_name").unwrap_or_default()
    }

    /// A top-level field, such as `tool_response`.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.fields.get(name)
    }

    /// A top-level string, such as `permission_mode` or `prompt`.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.field(name)?.as_str()
    }

    /// An argument of the tool.
    pub fn input(&self, name: &str) -> Option<&Value> {
        self.field("tool_input")?.get(name)
    }

    /// A string argument that the tool must have.
    pub fn required_input(&self, name: &str) -> Result<&str, PayloadError> {
        self.input(name)
            .and_then(Value::as_str)
            .ok_or_else(|| PayloadError::Missing(format!("tool_input.{name}")))
    }

    /// The agent's working directory, as an absolute path.
    pub fn cwd(&self, env: &Environment) -> PathBuf {
        env.resolve(Path::new(self.text("cwd").unwrap_or(".")), env.cwd())
    }
}

/// Replaces invalid UTF-8 and escaped lone surrogates, which JavaScript allows in a string and Rust does not.
fn well_formed(json: &[u8]) -> String {
    let text = String::from_utf8_lossy(json);
    let unit = |at: &str| u16::from_str_radix(at.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let mut repaired = String::with_capacity(text.len());
    let mut rest: &str = &text;
    while let Some(backslash) = rest.find('\\') {
        repaired.push_str(&rest[..backslash]);
        rest = &rest[backslash..];
        let (length, keep) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => (12, true),
            (Some(0xd800..=0xdfff), _) => (6, false),
            _ => (if rest.starts_with("\\\\") { 2 } else { 1 }, true),
        };
        repaired.push_str(if keep { &rest[..length] } else { "\u{fffd}" });
        rest = &rest[length..];
    }
    repaired + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lone_surrogates_and_invalid_bytes_become_replacement_characters() {
        let payload = Payload::read(&b"{\"prompt\":\"\\ud800 \xff \\ud83d\\ude00 \\\\ud800\"}"[..]).unwrap();
        assert_eq!(payload.text("prompt"), Some("\u{fffd} \u{fffd} \u{1f600} \\ud800"));
    }

    #[test]
    fn what_is_not_an_object_is_an_error() {
        assert!(matches!(Payload::read(&b" \n"[..]), Err(PayloadError::Empty)));
        assert!(matches!(Payload::read(&b"{bad"[..]), Err(PayloadError::NotJson(_))));
        assert!(matches!(Payload::read(&b"[]"[..]), Err(PayloadError::NotAnObject)));
        assert!(matches!(Payload::read(std::io::repeat(b' ')), Err(PayloadError::TooLarge)));
    }
}
