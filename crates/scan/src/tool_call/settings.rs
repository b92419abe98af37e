//! Asks before a file tool changes the protection itself.

use std::path::Path;

use hookward_agents::Verdict;
use hookward_agents::places::protected::{Protected, classify};
use hookward_base::files::link_target;
use serde_json::Value;

use super::Call;
use super::write::Revision;

/// The settings that decide whether hooks run, and with what environment.
const HOOK_SETTINGS: [&str; 4] = ["hooks", "env", "disableAllHooks", "allowManagedHooksOnly"];

pub(super) fn protection_changed(call: &Call, path: &Path, revision: &Revision) -> Option<Verdict> {
    let kind = classify(path, call.env).or_else(|| by_real_place(call, path))?;
    let what = match kind {
        _ if revision.before() == revision.after() => return None,
        Protected::ClaudeSettings => {
            format!("{} in {}", changed_setting(revision)?, kind.description())
        }
        _ => kind.description().to_owned(),
    };
    Some(Verdict::Ask(format!(
        "[self-protection] This changes {what} ({}), which decides what the agent's calls and commits are checked \
         for. Approve it only if you asked for it.",
        call.shown(path)
    )))
}

/// A write can reach a protected file through a linked folder, or at the far end of a dotfiles link.
fn by_real_place(call: &Call, path: &Path) -> Option<Protected> {
    let target = link_target(path).ok()?;
    let real = target
        .parent()?
        .canonicalize()
        .ok()?
        .join(target.file_name()?);
    let linked = [
        (
            call.env
                .claude_dir()
                .map(|folder| folder.join("settings.json")),
            Protected::ClaudeSettings,
        ),
        (Ok(call.config.user_file.path.clone()), Protected::Config),
    ];
    let is_config = real
        .extension()
        .is_some_and(|extension| extension == "json" || extension == "toml");
    (real != path)
        .then(|| classify(&real, call.env))
        .flatten()
        .or_else(|| {
            let mut linked = linked.into_iter().filter(|_| is_config);
            linked
                .find_map(|(link, kind)| (link.ok()?.canonicalize().ok()? == real).then_some(kind))
        })
}

/// `None` if the change leaves hooks, their environment and the deny rules as they were.
fn changed_setting(revision: &Revision) -> Option<String> {
    let parse = |text: &str| match text.trim_start_matches('\u{feff}').trim() {
        "" => Some(Value::Object(Default::default())),
        json => serde_json::from_str::<Value>(json)
            .ok()
            .filter(Value::is_object),
    };
    // The client drops a file that does not parse, hooks and all.
    let Some(after) = parse(revision.after()) else {
        return Some("whether anything loads".into());
    };
    let before = parse(revision.before()).unwrap_or_default();
    if let Some(key) = HOOK_SETTINGS
        .iter()
        .find(|key| before[**key] != after[**key])
    {
        return Some(format!("`{key}`"));
    }
    let our_plugin = |settings: &Value| {
        let plugins = settings["enabledPlugins"].as_object().into_iter().flatten();
        plugins
            .filter(|(name, _)| name.starts_with("hookward@"))
            .map(|(_, state)| state.clone())
            .collect::<Vec<_>>()
    };
    let deny_rules = |settings: &Value| {
        settings["permissions"]["deny"]
            .as_array()
            .cloned()
            .unwrap_or_default()
    };
    let (old_rules, new_rules) = (deny_rules(&before), deny_rules(&after));
    let starts_with =
        |rule: &Value, start: &str| rule.as_str().is_some_and(|rule| rule.starts_with(start));
    let is_loosened = old_rules
        .iter()
        .any(|rule| starts_with(rule, "Read(") && !new_rules.contains(rule))
        || new_rules
            .iter()
            .any(|rule| starts_with(rule, "Read(!") && !old_rules.contains(rule));
    match (is_loosened, our_plugin(&before) != our_plugin(&after)) {
        (true, _) => Some("`permissions.deny`".into()),
        (false, true) => Some("`enabledPlugins`".into()),
        (false, false) => None,
    }
}
