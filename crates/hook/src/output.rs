//! The text in a tool's result. The client ignores a replacement of another shape, so only strings change.

use serde_json::Value;

/// Fields that say what kind of result it is.
const KIND_FIELDS: [&str; 7] = ["type", "mode", "status", "mimeType", "media_type", "cell_type", "edit_mode"];
/// An image or a PDF, which a marker in the middle would only damage.
const ENCODED_FILE: &str = "base64";

/// Calls `visit` with each string in `value` that is content, and the name of the field that holds it.
pub fn each_text<'a>(value: &'a Value, visit: &mut impl FnMut(&str, &'a str)) {
    map_texts(value, &mut |field, text| {
        visit(field, text);
        String::new()
    });
}

/// `value` with what `replace` returns in the place of each such string.
pub fn map_texts<'a>(value: &'a Value, replace: &mut impl FnMut(&str, &'a str) -> String) -> Value {
    map("", value, replace)
}

fn map<'a>(field: &str, value: &'a Value, replace: &mut impl FnMut(&str, &'a str) -> String) -> Value {
    match value {
        Value::String(text) if !is_structural(field, text) => replace(field, text).into(),
        Value::Array(items) => items.iter().map(|item| map(field, item, replace)).collect(),
        Value::Object(fields) => {
            // In {"name": "DB_PASSWORD", "value": ...} it is the neighbour that names the value.
            let label = ["name", "key"].iter().find_map(|key| fields.get(*key)?.as_str());
            let mapped = |(name, item): (&String, &'a Value)| {
                (name.clone(), map(label.filter(|_| name == "value").unwrap_or(name), item, replace))
            };
            Value::Object(fields.iter().map(mapped).collect())
        }
        other => other.clone(),
    }
}

fn is_structural(field: &str, text: &str) -> bool {
    field == ENCODED_FILE
        || (KIND_FIELDS.contains(&field)
            && text.bytes().all(|byte| byte.is_ascii_lowercase() || b"_-/+".contains(&byte)))
}

/// `output` with `notice` in the place of all its text.
pub(crate) fn withheld(output: &Value, notice: &str) -> Value {
    map_texts(output, &mut |_, text| if text.is_empty() { String::new() } else { notice.to_owned() })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn withheld_output_keeps_its_shape() {
        let output =
            json!({"type": "text", "file": {"content": "a", "numLines": 1}, "stderr": "", "names": ["b"]});
        let expected =
            json!({"type": "text", "file": {"content": "!", "numLines": 1}, "stderr": "", "names": ["!"]});
        assert_eq!(withheld(&output, "!"), expected);
    }
}
