//! Reads what the agent sends on stdin. Unknown fields are ignored, since the client keeps adding them.

use std::fmt;
use std::io::Read;
use std::sync::OnceLock;

use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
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
    #[error("the patch names no file to add, update or delete")]
    EmptyPatch,
    #[error("the payload describes a tool call, but not as any agent does that hookward knows")]
    UnknownDialect,
}

pub struct Payload {
    fields: Map<String, Value>,
    /// The one field that holds JSON inside a string, once it has been asked for.
    unpacked: OnceLock<Option<Value>>,
}

impl Payload {
    /// On failure, also gives what could be read at the start, which may still show the agent and the event.
    pub fn read(input: impl Read) -> Result<Self, (PayloadError, Box<Self>)> {
        let mut bytes = Vec::with_capacity(USUAL_BYTES);
        Self::read_into(input, &mut bytes).map_err(|error| {
            bytes.truncate(USUAL_BYTES);
            (error, Box::new(Self::salvage(&bytes)))
        })
    }

    /// The fields before the first fault. The one with the fault is null.
    pub(crate) fn salvage(start: &[u8]) -> Self {
        let (mut fields, json) = (Map::new(), well_formed(start));
        let _ = serde_json::Deserializer::from_str(json.trim_start_matches('\u{feff}'))
            .deserialize_map(Salvage(&mut fields));
        fields.into()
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
            Value::Object(fields) => Ok(fields.into()),
            _ => Err(PayloadError::NotAnObject),
        }
    }

    pub(crate) fn field(&self, name: &str) -> Option<&Value> {
        self.fields.get(name)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.fields.contains_key(name)
    }

    pub(crate) fn value(&self, name: &str) -> Result<&Value, PayloadError> {
        self.field(name)
            .ok_or_else(|| PayloadError::Missing(name.to_owned()))
    }

    /// A field that may come as an object, or as a string with that object's JSON. Only for one field of a payload.
    pub(crate) fn unpacked(&self, name: &str) -> Result<&Value, PayloadError> {
        let value = self.value(name)?;
        let unpack = || {
            let json = value
                .as_str()
                .filter(|json| count_values(json.as_bytes()) <= MAX_VALUES)?;
            serde_json::from_str(json).ok().filter(Value::is_object)
        };
        Ok(self.unpacked.get_or_init(unpack).as_ref().unwrap_or(value))
    }

    /// Whether any field is named as a tool call's would be.
    pub(crate) fn seems_a_call(&self) -> bool {
        let is_sign =
            |name: &String| name.to_ascii_lowercase().contains("tool") || name == "command";
        self.fields.keys().any(is_sign)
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
        Self {
            fields,
            unpacked: OnceLock::new(),
        }
    }
}

struct Salvage<'a>(&'a mut Map<String, Value>);

impl<'de> Visitor<'de> for Salvage<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        while let Some(name) = object.next_key::<String>()? {
            let value = self.0.entry(name).or_insert(Value::Null);
            *value = object.next_value()?;
        }
        Ok(())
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
        let payload = Payload::read(&b"{\"prompt\":\"\\ud800 \xff \\ud83d\\ude00 \\\\ud800\"}"[..])
            .ok()
            .unwrap();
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
