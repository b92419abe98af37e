//! Reads an agent's settings, and tells which changes to them bear on the protection.

use jsonc_parser::ParseOptions;
use jsonc_parser::errors::ParseError;
use serde_json::Value;

use crate::agent::{Agent, Syntax};

/// What changes between two texts of a settings file. `None` if hooks, their environment and the deny rules stay.
pub fn guarded_change(agent: &Agent, before: &str, after: &str) -> Option<String> {
    // A client may drop a file that does not parse, hooks and all.
    let Some(after) = parse(agent, after) else {
        return Some("whether anything loads".into());
    };
    let before = parse(agent, before).unwrap_or_default();
    let mut keys = agent.places.settings.guarded_keys.iter();
    if let Some(key) = keys.find(|key| value_at(&before, key) != value_at(&after, key)) {
        Some(format!("`{key}`"))
    } else if opens_files(deny_rules(&before), deny_rules(&after)) {
        Some("`permissions.deny`".into())
    } else {
        (our_plugins(&before) != our_plugins(&after)).then(|| "`enabledPlugins`".into())
    }
}

/// `None` if the agent could not read it.
pub fn parse(agent: &Agent, text: &str) -> Option<Value> {
    let text = text.trim_start_matches('\u{feff}').trim();
    let settings = match agent.places.settings.syntax {
        _ if text.is_empty() => Some(Value::Object(Default::default())),
        Syntax::Json => serde_json::from_str(text).ok(),
        Syntax::JsonWithComments => json_with_comments(text).ok(),
        Syntax::LooseJson => {
            jsonc_parser::parse_to_serde_value(text, &ParseOptions::default()).ok()
        }
        Syntax::Toml => toml::from_str(text).ok(),
    };
    settings.filter(Value::is_object)
}

/// JSON in which comments are the only liberty.
pub fn json_with_comments(text: &str) -> Result<Value, ParseError> {
    let options = ParseOptions {
        allow_comments: true,
        allow_loose_object_property_names: false,
        allow_trailing_commas: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    jsonc_parser::parse_to_serde_value(text, &options)
}

/// `key` has `.` between its levels.
pub fn value_at<'a>(settings: &'a Value, key: &str) -> &'a Value {
    key.split('.').fold(settings, |value, name| &value[name])
}

fn deny_rules(settings: &Value) -> Vec<&str> {
    let rules = settings["permissions"]["deny"]
        .as_array()
        .into_iter()
        .flatten();
    rules.filter_map(Value::as_str).collect()
}

/// Whether a rule against reading goes, or an exception to one comes.
fn opens_files(old_rules: Vec<&str>, new_rules: Vec<&str>) -> bool {
    let is_dropped = |rule: &&str| rule.starts_with("Read(") && !new_rules.contains(rule);
    let is_new_exception = |rule: &&str| rule.starts_with("Read(!") && !old_rules.contains(rule);
    old_rules.iter().any(is_dropped) || new_rules.iter().any(is_new_exception)
}

fn our_plugins(settings: &Value) -> Vec<(&String, &Value)> {
    let plugins = settings["enabledPlugins"].as_object().into_iter().flatten();
    plugins
        .filter(|(name, _)| name.starts_with("hookward"))
        .collect()
}
