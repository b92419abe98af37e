//! Reads what the agent sends on stdin. Unknown fields are ignored, since the client keeps adding them.

use std::io::Read;

use serde_json::{Map, Value};

const USUAL_BYTES: usize = 16 << 10;
const MAX_PAYLOAD_MIB: u64 = 64;
/// Once parsed, a tiny object takes about a hundred times its size, and running out of memory gives no verdict.
const MAX_VALUES: usize = 500_000;

#[derive(Debug, thiserror::Error)]
pub enum PayloadError {
    #[error("stdin could not be read: {0}")]
    Unreadable(#[from] std::io::Error),
    #[error("the payload is larger than the limit of {MAX_PAYLOAD_MIB} MiB")]
    TooLarge,
    #[error("the payload has more than the limit of {MAX_VALUES} JSON values")]
    TooManyValues,
    #[error("the payload on stdin is empty")]
    Empty,
    #[error("the payload is not valid JSON: {0}")]
    NotJson(#[from] serde_json::Error),
    #[error("the payload is not a JSON object")]
    NotAnObject,
    #[error("the payload lacks `{0}`, or it has the wrong type")]
    Missing(String),
}

pub struct Payload {
    fields: Map<String, Value>,
}

impl Payload {
    /// On failure, also gives the start of the input, which may still show what it was about.
    pub fn read(input: impl Read) -> Result<Self, (PayloadError, String)> {
        let mut bytes = Vec::with_capacity(USUAL_BYTES);
        Self::read_into(input, &mut bytes).map_err(|error| {
            bytes.truncate(USUAL_BYTES);
            (error, String::from_utf8_lossy(&bytes).into_owned())
        })
    }

    fn read_into(input: impl Read, bytes: &mut Vec<u8>) -> Result<Self, PayloadError> {
        let limit = MAX_PAYLOAD_MIB << 20;
        if input.take(limit + 1).read_to_end(bytes)? as u64 > limit {
            return Err(PayloadError::TooLarge);
        }
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        if json.trim_ascii().is_empty() {
            return Err(PayloadError::Empty);
        }
        if json.len() > MAX_VALUES && count_values(json) > MAX_VALUES {
            return Err(PayloadError::TooManyValues);
        }
        let value =
            serde_json::from_slice(json).or_else(|_| serde_json::from_str(&well_formed(json)))?;
        match value {
            Value::Object(fields) => Ok(Self { fields }),
            _ => Err(PayloadError::NotAnObject),
        }
    }

    pub(crate) fn field(&self, name: &str) -> Option<&Value> {
        self.fields.get(name)
    }

    pub(crate) fn text(&self, name: &str) -> Option<&str> {
        self.field(name)?.as_str()
    }

    pub(crate) fn required(&self, name: &str) -> Result<&str, PayloadError> {
        self.text(name)
            .ok_or_else(|| PayloadError::Missing(name.to_owned()))
    }
}

impl From<Map<String, Value>> for Payload {
    fn from(fields: Map<String, Value>) -> Self {
        Self { fields }
    }
}

/// Each value but the outermost follows a comma or an opening bracket.
fn count_values(mut json: &[u8]) -> usize {
    let mut count = 0;
    while let [byte, rest @ ..] = json {
        count += usize::from(matches!(byte, b',' | b'[' | b'{'));
        json = if *byte == b'"' {
            after_string(rest)
        } else {
            rest
        };
    }
    count
}

fn after_string(text: &[u8]) -> &[u8] {
    let is_escaped = |at: usize| {
        text[..at]
            .iter()
            .rev()
            .take_while(|byte| **byte == b'\\')
            .count()
            % 2
            == 1
    };
    memchr::memchr_iter(b'"', text)
        .find(|at| !is_escaped(*at))
        .map_or(&[], |end| &text[end + 1..])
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
        let payload =
            Payload::read(&b"{\"prompt\":\"\\ud800 \xff \\ud83d\\ude00 \\\\ud800\"}"[..]).unwrap();
        assert_eq!(
            payload.text("prompt"),
            Some("\u{fffd} \u{fffd} \u{1f600} \\ud800")
        );
    }

    #[test]
    fn values_are_limited_and_what_is_inside_a_string_is_none() {
        let with =
            |inner: String| Payload::read(format!(r#"{{"a": "\\", "b": {inner}}}"#).as_bytes());
        assert!(with(format!(r#""\"{}""#, "[0,".repeat(MAX_VALUES))).is_ok());
        assert!(with(format!("[{}0]", "0,".repeat(MAX_VALUES - 3))).is_ok());
        let too_many = with(format!("[{}0]", "0,".repeat(MAX_VALUES - 2)));
        assert!(matches!(too_many, Err((PayloadError::TooManyValues, _))));
    }

    #[test]
    fn what_is_not_an_object_is_an_error() {
        assert!(matches!(
            Payload::read(&b" \n"[..]),
            Err((PayloadError::Empty, _))
        ));
        assert!(matches!(
            Payload::read(&b"{bad"[..]),
            Err((PayloadError::NotJson(_), _))
        ));
        assert!(matches!(
            Payload::read(&b"[]"[..]),
            Err((PayloadError::NotAnObject, _))
        ));
        assert!(matches!(
            Payload::read(std::io::repeat(b' ')),
            Err((PayloadError::TooLarge, _))
        ));
    }
}
