//! The text in a tool's result. The client ignores a replacement of another shape, so only strings change.

use serde_json::{Map, Value};

/// Fields that say what kind of result it is.
const KIND_FIELDS: [&str; 7] = [
    "type",
    "mode",
    "status",
    "mimeType",
    "media_type",
    "cell_type",
    "edit_mode",
];
/// An image or a PDF, which a marker in the middle would only damage.
const ENCODED_FILE: &str = "base64";

/// Calls `visit` with each string in `value` that is content, and the name of the field that holds it.
pub fn each_text<'a>(value: &'a Value, visit: &mut impl FnMut(&str, &'a str)) {
    walk("", value, visit);
}

/// `value` with what `replace` returns in the place of each such string, in the same order.
pub fn map_texts<'a>(value: &'a Value, replace: &mut impl FnMut(&str, &'a str) -> String) -> Value {
    map("", value, replace)
}

fn walk<'a>(field: &str, value: &'a Value, visit: &mut impl FnMut(&str, &'a str)) {
    match value {
        Value::String(text) if !is_structural(field, text) => visit(field, text),
        Value::Array(items) => items.iter().for_each(|item| walk(field, item, visit)),
        Value::Object(fields) => fields
            .iter()
            .for_each(|(name, item)| walk(label(fields, name), item, visit)),
        _ => {}
    }
}

fn map<'a>(
    field: &str,
    value: &'a Value,
    replace: &mut impl FnMut(&str, &'a str) -> String,
) -> Value {
    match value {
        Value::String(text) if !is_structural(field, text) => replace(field, text).into(),
        Value::Array(items) => items.iter().map(|item| map(field, item, replace)).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(name, item)| (name, map(label(fields, name), item, replace)))
            .collect(),
        other => other.clone(),
    }
}

/// In {"name": "DB_PASSWORD", "value": ...} it is the neighbour that names the value.
fn label<'a>(fields: &'a Map<String, Value>, name: &'a str) -> &'a str {
    let neighbour = || {
        ["name", "key"]
            .iter()
            .find_map(|key| fields.get(*key)?.as_str())
    };
    (name == "value").then(neighbour).flatten().unwrap_or(name)
}

fn is_structural(field: &str, text: &str) -> bool {
    field == ENCODED_FILE
        || (KIND_FIELDS.contains(&field)
            && text
                .bytes()
                .all(|byte| byte.is_ascii_lowercase() || b"_-/+".contains(&byte)))
}

/// `output` with `notice` in the place of all its text.
pub(crate) fn withheld(output: &Value, notice: &str) -> Value {
    map_texts(output, &mut |_, text| {
        if text.is_empty() {
            String::new()
        } else {
            notice.to_owned()
        }
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn withheld_output_keeps_its_shape() {
        let output = json!({"type": "text", "file": {"content": "a", "numLines": 1}, "stderr": "", "names": ["b"]});
        let expected = json!({"type": "text", "file": {"content": "!", "numLines": 1}, "stderr": "", "names": ["!"]});
        assert_eq!(withheld(&output, "!"), expected);
    }
}
