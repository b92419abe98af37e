//! The text in a tool's result. The client ignores a replacement of another shape, so only strings change.

use serde_json::Value;

/// Fields that say what kind of result it is, or hold an image or a document in base64.
const STRUCTURAL_FIELDS: [&str; 8] =
    ["type", "mode", "status", "mimeType", "media_type", "cell_type", "edit_mode", "base64"];

/// Calls `visit` with each string in `value` and the name of the field that holds it.
pub fn each_text(value: &mut Value, visit: &mut impl FnMut(&str, &mut String)) {
    walk("", value, visit);
}

fn walk(field: &str, value: &mut Value, visit: &mut impl FnMut(&str, &mut String)) {
    match value {
        Value::String(text) => visit(field, text),
        Value::Array(items) => items.iter_mut().for_each(|item| walk(field, item, visit)),
        Value::Object(fields) => fields.iter_mut().for_each(|(name, item)| walk(name, item, visit)),
        _ => {}
    }
}

/// `output` with `notice` in the place of all its text.
pub(crate) fn withheld(output: &Value, notice: &str) -> Value {
    let mut replaced = output.clone();
    each_text(&mut replaced, &mut |field, text| {
        if !text.is_empty() && !STRUCTURAL_FIELDS.contains(&field) {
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
