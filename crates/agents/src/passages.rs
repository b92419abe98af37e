//! The text in a tool's arguments or result, whatever their shape.
//!
//! A client ignores a replacement of another shape, so only strings ever change.

use serde_json::{Map, Value};

use crate::event::Passage;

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
/// A field whose name ends in one of these, or its plural, may name a local file.
const FILE_FIELD_ENDINGS: [&str; 9] = [
    "include",
    "dir",
    "directory",
    "folder",
    "path",
    "file",
    "filename",
    "attachment",
    "source",
];
/// No field's name that is shorter can be a token.
const SHORTEST_TOKEN: usize = 16;

/// Each string in `value` that is content.
pub(crate) fn passages(value: &Value) -> Vec<Passage<'_>> {
    let mut found = Vec::new();
    collect("", value, &mut found);
    found
}

/// The strings in a tool's arguments apart from the fields `left_out`, and any field's name that could be a token.
pub(crate) fn arguments_except<'a>(input: &'a Value, left_out: &[&str]) -> Vec<Passage<'a>> {
    let Some(fields) = input.as_object() else {
        return passages(input);
    };
    let mut found = Vec::new();
    for (name, item) in fields
        .iter()
        .filter(|(name, _)| !left_out.contains(&name.as_str()))
    {
        collect(label(fields, name), item, &mut found);
    }
    collect_long_names(input, &mut found);
    found
}

/// The strings in a tool's arguments that stand where a path would.
pub(crate) fn named_files(input: &Value) -> Vec<&str> {
    let names_file = |passage: &Passage| {
        let name = passage.label.trim_end_matches('s').to_ascii_lowercase();
        FILE_FIELD_ENDINGS
            .iter()
            .any(|ending| name.ends_with(ending))
    };
    let paths = passages(input).into_iter().filter_map(|passage| {
        passage
            .text
            .strip_prefix("file://")
            .or(names_file(&passage).then_some(passage.text))
    });
    paths.filter(|path| !path.is_empty()).collect()
}

/// `value` with `texts` in the place of its [`passages`].
pub(crate) fn with_texts(value: &Value, texts: Vec<String>) -> Value {
    replace("", value, &mut texts.into_iter())
}

fn collect<'a>(field: &'a str, value: &'a Value, found: &mut Vec<Passage<'a>>) {
    match value {
        Value::String(text) if !is_structural(field, text) => found.push(Passage {
            label: field,
            text,
            file: None,
        }),
        Value::Array(items) => items.iter().for_each(|item| collect(field, item, found)),
        Value::Object(fields) => fields
            .iter()
            .for_each(|(name, item)| collect(label(fields, name), item, found)),
        _ => {}
    }
}

fn collect_long_names<'a>(value: &'a Value, found: &mut Vec<Passage<'a>>) {
    value
        .as_array()
        .into_iter()
        .flatten()
        .for_each(|item| collect_long_names(item, found));
    for (name, item) in value.as_object().into_iter().flatten() {
        if name.len() >= SHORTEST_TOKEN {
            found.push(Passage {
                label: "",
                text: name,
                file: None,
            });
        }
        collect_long_names(item, found);
    }
}

fn replace(field: &str, value: &Value, texts: &mut impl Iterator<Item = String>) -> Value {
    match value {
        Value::String(text) if !is_structural(field, text) => {
            texts.next().unwrap_or_default().into()
        }
        Value::Array(items) => items
            .iter()
            .map(|item| replace(field, item, texts))
            .collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(name, item)| (name, replace(label(fields, name), item, texts)))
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
    let is_plain_word = || {
        text.bytes()
            .all(|byte| byte.is_ascii_lowercase() || b"_-/+".contains(&byte))
    };
    field == ENCODED_FILE || (KIND_FIELDS.contains(&field) && is_plain_word())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn replaced_output_keeps_its_shape() {
        let output =
            json!({"type": "text", "file": {"content": "a", "numLines": 1}, "names": ["b"]});
        let texts = passages(&output)
            .iter()
            .map(|passage| passage.text.to_uppercase())
            .collect();
        let expected =
            json!({"type": "text", "file": {"content": "A", "numLines": 1}, "names": ["B"]});
        assert_eq!(with_texts(&output, texts), expected);
    }
}
