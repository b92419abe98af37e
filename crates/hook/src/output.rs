//! The text in a tool's result. The client ignores a replacement of another shape, so only strings change.

use serde_json::Value;

/// Fields that say what kind of result it is.
const KIND_FIELDS: [&str; 7] = ["type", "mode", "status", "mimeType", "media_type", "cell_type", "edit_mode"];
/// An image or a PDF, which a marker in the middle would only damage.
const ENCODED_FILE: &str = "base64";

/// Calls `visit` with each string in `value` that is content, and the name of the field that holds it.
pub fn each_text(value: &mut Value, visit: &mut impl FnMut(&str, &mut String)) {
    walk("", value, visit);
}

fn walk(field: &str, value: &mut Value, visit: &mut impl FnMut(&str, &mut String)) {
    match value {
        Value::String(text) if is_structural(field, text) => {}
        Value::String(text) => visit(field, text),
        Value::Array(items) => items.iter_mut().for_each(|item| walk(field, item, visit)),
        Value::Object(fields) => {
            // In {"name": "DB_PASSWORD", "value": ...} it is the neighbour that names the value.
            let label = ["name", "key"].iter().find_map(|key| fields.get(*key)?.as_str()).map(str::to_owned);
            for (name, item) in fields {
                walk(label.as_deref().filter(|_| name == "value").unwrap_or(name), item, visit);
            }
        }
        _ => {}
    }
}

fn is_structural(field: &str, text: &str) -> bool {
    field == ENCODED_FILE
        || (KIND_FIELDS.contains(&field)
            && text.bytes().all(|byte| byte.is_ascii_lowercase() || b"_-/+".contains(&byte)))
}

/// `output` with `notice` in the place of all its text.
pub(crate) fn withheld(output: &Value, notice: &str) -> Value {
    let mut replaced = output.clone();
    each_text(&mut replaced, &mut |_, text| {
        if !text.is_empty() {
            notice.clone_into(text);
        }
    });
    replaced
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
