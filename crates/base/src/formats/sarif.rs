//! SARIF 2.1.0 with one run.

use serde_json::{Value, json};

use crate::text::printable;

/// `errors` are what could not be scanned.
pub fn document(tool: &str, rules: Vec<Value>, results: Vec<Value>, errors: &[String]) -> Value {
    let notes: Vec<Value> = errors
        .iter()
        .map(|error| json!({"level": "error", "message": message(error)}))
        .collect();
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": tool, "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": errors.is_empty(), "toolExecutionNotifications": notes}],
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    })
}

/// In a message `[text](target)` is a link and `{0}` a placeholder, so outside text may hold neither.
pub fn message(text: &str) -> Value {
    let mut plain = String::new();
    for character in printable(text).chars() {
        match character {
            '[' | ']' | '\\' => plain.push('\\'),
            '{' | '}' => plain.push(character),
            _ => {}
        }
        plain.push(character);
    }
    json!({"text": plain})
}

pub fn locations(file: &[u8], region: Value) -> Value {
    let mut uri = String::new();
    for byte in file {
        match byte.is_ascii_alphanumeric() || b"/-._~".contains(byte) {
            true => uri.push(char::from(*byte)),
            false => uri += &format!("%{byte:02X}"),
        }
    }
    json!([{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}])
}
