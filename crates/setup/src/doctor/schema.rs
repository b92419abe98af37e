//! Mistakes for which Claude Code drops a whole settings file, or one hook entry, without a word.

use hookward_base::text::printable;
use serde_json::Value;

use crate::agent::registration::items;

struct Shape {
    name: &'static str,
    fits: fn(&Value) -> bool,
}

const STRING: Shape = Shape {
    name: "a string",
    fits: Value::is_string,
};
const NUMBER: Shape = Shape {
    name: "a number above 0",
    fits: |value| value.as_f64() > Some(0.0),
};
const BOOLEAN: Shape = Shape {
    name: "true or false",
    fits: Value::is_boolean,
};
const ARRAY: Shape = Shape {
    name: "an array",
    fits: Value::is_array,
};
const OBJECT: Shape = Shape {
    name: "an object",
    fits: Value::is_object,
};
const MODE: Shape = Shape {
    name: "a permission mode, such as \"default\" or \"acceptEdits\"",
    fits: |value| MODES.iter().any(|mode| value == mode),
};
const MODES: [&str; 7] = [
    "acceptEdits",
    "auto",
    "bypassPermissions",
    "default",
    "dontAsk",
    "manual",
    "plan",
];

/// Common settings, by JSON pointer. The client knows many more.
const SETTINGS: [(&str, Shape); 21] = [
    ("/alwaysThinkingEnabled", BOOLEAN),
    ("/apiKeyHelper", STRING),
    ("/cleanupPeriodDays", NUMBER),
    ("/disableAllHooks", BOOLEAN),
    ("/enableAllProjectMcpServers", BOOLEAN),
    ("/enabledPlugins", OBJECT),
    ("/env", OBJECT),
    ("/hooks/PermissionRequest", ARRAY),
    ("/hooks/PreToolUse", ARRAY),
    ("/includeCoAuthoredBy", BOOLEAN),
    ("/language", STRING),
    ("/model", STRING),
    ("/outputStyle", STRING),
    ("/permissions", OBJECT),
    ("/permissions/additionalDirectories", ARRAY),
    ("/permissions/allow", ARRAY),
    ("/permissions/ask", ARRAY),
    ("/permissions/defaultMode", MODE),
    ("/permissions/deny", ARRAY),
    ("/sandbox", OBJECT),
    ("/statusLine", OBJECT),
];
const HANDLER: [(&str, Shape); 4] = [
    ("/args", ARRAY),
    ("/command", STRING),
    (
        "/onFailure",
        Shape {
            name: "\"block\" or \"continue\"",
            fits: |value| value == "block" || value == "continue",
        },
    ),
    ("/timeout", NUMBER),
];
/// A mistake under any other event costs only its own entry.
const STRICT_EVENTS: [&str; 2] = ["PreToolUse", "PermissionRequest"];

/// The first mistake that costs the whole file, worded as its fix.
pub(super) fn fatal_mistake(settings: &Value) -> Option<String> {
    wrong_type(settings, &SETTINGS, "").or_else(|| {
        STRICT_EVENTS
            .iter()
            .find_map(|event| entry_mistake(settings, event))
    })
}

/// The first mistake in a hook entry, under any event.
pub(super) fn any_entry_mistake(settings: &Value) -> Option<String> {
    settings["hooks"]
        .as_object()?
        .keys()
        .find_map(|event| entry_mistake(settings, event))
}

fn entry_mistake(settings: &Value, event: &str) -> Option<String> {
    let mut groups = items(&settings["hooks"][event]).iter().enumerate();
    groups.find_map(|(index, group)| {
        group_mistake(group, &format!("hooks.{}[{index}]", printable(event)))
    })
}

fn group_mistake(group: &Value, place: &str) -> Option<String> {
    if !group["hooks"].is_array() {
        return Some(format!(
            r#"`{place}` is in the flat form; write it as {{"matcher": ..., "hooks": [{{"type": "command", "command": ...}}]}}"#
        ));
    }
    wrong_type(group, &[("/matcher", STRING)], place).or_else(|| {
        items(&group["hooks"])
            .iter()
            .enumerate()
            .find_map(|(index, handler)| {
                let place = format!("{place}.hooks[{index}]");
                match handler["type"].as_str() {
                    None => Some(format!("`{place}` needs \"type\": \"command\"")),
                    Some("command") if handler["command"].is_null() => {
                        Some(format!("`{place}` needs a \"command\""))
                    }
                    Some(_) => wrong_type(handler, &HANDLER, &place),
                }
            })
    })
}

fn wrong_type(object: &Value, shapes: &[(&str, Shape)], place: &str) -> Option<String> {
    let is_wrong_type = |(pointer, shape): &&(&str, Shape)| {
        object.pointer(pointer).is_some_and(|it| !(shape.fits)(it))
    };
    let (pointer, shape) = shapes.iter().find(is_wrong_type)?;
    let key = format!("{place}{}", pointer.replace('/', "."));
    Some(format!(
        "`{}` must be {}",
        key.trim_start_matches('.'),
        shape.name
    ))
}
