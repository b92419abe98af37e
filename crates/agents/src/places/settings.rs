//! Which changes to Claude Code's settings bear on the protection.

use serde_json::Value;

/// The settings that decide whether hooks run, and with what environment.
const HOOK_SETTINGS: [&str; 4] = ["hooks", "env", "disableAllHooks", "allowManagedHooksOnly"];

/// What changes between two texts of a settings file. `None` if hooks, their environment and the deny rules stay.
pub fn guarded_change(before: &str, after: &str) -> Option<String> {
    // The client drops a file that does not parse, hooks and all.
    let Some(after) = parse(after) else {
        return Some("whether anything loads".into());
    };
    let before = parse(before).unwrap_or_default();
    if let Some(key) = HOOK_SETTINGS
        .iter()
        .find(|key| before[**key] != after[**key])
    {
        Some(format!("`{key}`"))
    } else if opens_files(deny_rules(&before), deny_rules(&after)) {
        Some("`permissions.deny`".into())
    } else {
        (our_plugins(&before) != our_plugins(&after)).then(|| "`enabledPlugins`".into())
    }
}

fn parse(text: &str) -> Option<Value> {
    match text.trim_start_matches('\u{feff}').trim() {
        "" => Some(Value::Object(Default::default())),
        json => serde_json::from_str::<Value>(json)
            .ok()
            .filter(Value::is_object),
    }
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
