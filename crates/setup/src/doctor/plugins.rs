//! Other plugins' modules. The client runs them before the command hooks, so one can answer in our hooks' place.
//!
//! Their source is read, never run.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use hookward_base::text::printable_path;
use regex::bytes::Regex;
use serde_json::Value;

use super::settings::Level;
use super::{Check, Machine};
use crate::agent::PROJECT_SKILLS;
use crate::agent::module::{HOOK_LIST, MANIFEST};
use crate::agent::registration::items;
use crate::places::{Places, text_of};

const PLUGIN_FOLDERS: &str = "CLAUDE_CODE_PLUGIN_DIRS";
/// The events at which our hooks stop or redact something, as a module names them.
const GUARDED_EVENTS: [&str; 4] = [
    "classic.PreToolUse",
    "classic.PreSkillShellCommand",
    "classic.PostToolUse",
    "classic.UserPromptSubmit",
];
/// The start of `on('classic.PreToolUse', ...)`, with any quotes. A `*` stands for many events.
const REGISTRATION: &str = r#"(?-u)\(\s*['"`](classic\.(?:\w+|\*)|\*)['"`]\s*,"#;
/// The third of a function's parameters, which passes the event on.
const NEXT_PARAMETER: &str =
    r"(?-u)\([^(),]+,(?:\s*\{[^{}]*\}|[^(),])+,\s*(\w+)[^()]*\)[^(){=]*(?:=>|\{)";

/// The name and folder of each plugin that the client has installed from a marketplace.
pub(super) fn installed(places: &Places) -> Vec<(String, PathBuf)> {
    let mut found = Vec::new();
    for (name, copies) in json_in(&places.installed_plugins)["plugins"]
        .as_object()
        .into_iter()
        .flatten()
    {
        let folders = items(copies)
            .iter()
            .filter_map(|copy| copy["installPath"].as_str());
        found.extend(folders.map(|folder| (name.clone(), PathBuf::from(folder))));
    }
    found.retain(|(_, folder)| folder.is_dir());
    found
}

pub(super) fn check_other_modules(machine: &Machine) -> Vec<Check> {
    let scripts = loaded_plugins(machine)
        .into_iter()
        .flat_map(|plugin| modules_of(&plugin));
    scripts.filter_map(|script| check_script(&script)).collect()
}

fn loaded_plugins(machine: &Machine) -> BTreeSet<PathBuf> {
    let switch = |name: &str| {
        machine
            .settings
            .get(&format!("/enabledPlugins/{name}"))
            .map(|(_, on)| *on != false)
    };
    let mut plugins = BTreeSet::new();
    for (name, folder) in installed(&machine.places) {
        if switch(&name) == Some(true) {
            plugins.insert(folder);
        }
    }
    let skills = [
        machine.places.user_skills.clone(),
        machine.project.join(PROJECT_SKILLS),
    ];
    for entry in skills.iter().flat_map(fs::read_dir).flatten().flatten() {
        if let Some(name) = json_in(&entry.path().join(MANIFEST))["name"].as_str()
            && switch(&format!("{name}@skills-dir")) != Some(false)
        {
            plugins.insert(entry.path());
        }
    }
    let trusted = machine
        .settings
        .files
        .iter()
        .filter(|file| file.level != Level::Project);
    let in_settings =
        trusted.filter_map(|file| Some(file.value["env"][PLUGIN_FOLDERS].as_str()?.as_ref()));
    let named = in_settings
        .chain(machine.env.var(PLUGIN_FOLDERS))
        .flat_map(std::env::split_paths);
    plugins.extend(named.map(|folder| machine.env.resolve(&folder, machine.env.cwd())));
    plugins
}

/// The scripts that a plugin's hook lists name. Its manifest may name lists beside the usual one.
fn modules_of(plugin: &Path) -> BTreeSet<PathBuf> {
    let named = &json_in(&plugin.join(MANIFEST))["hooks"];
    let lists = items(named).iter().chain([named]).filter_map(Value::as_str);
    let mut scripts = BTreeSet::new();
    for list in lists.chain([HOOK_LIST]).map(|name| plugin.join(name)) {
        let modules = &json_in(&list)["modules"];
        let names = items(modules).iter().filter_map(Value::as_str);
        scripts
            .extend(names.map(|name| hookward_base::paths::normalize(&list.with_file_name(name))));
    }
    scripts
}

/// A hook that never passes the event on is a problem. Whether any other always does cannot be told from its text.
fn check_script(script: &Path) -> Option<Check> {
    let source = text_of(script);
    let (mut answered, mut hooked) = (Vec::new(), Vec::new());
    for found in Regex::new(REGISTRATION)
        .ok()?
        .captures_iter(source.as_bytes())
    {
        let event = &source[found.get(1)?.range()];
        let is_named = GUARDED_EVENTS.contains(&event);
        if (is_named || event.ends_with('*'))
            && never_passes_on(rest_of_call(&source[found.get(0)?.end()..]))
        {
            answered.push(event);
        } else if is_named {
            hooked.push(event);
        }
    }
    let (script, fix) = (
        printable_path(script),
        "Remove or disable that plugin, unless you trust it to pass every call on.",
    );
    if !answered.is_empty() {
        let events = answered.join(", ");
        let message = format!(
            "another plugin's module, {script}, answers {events} itself, so hookward's hooks do not run"
        );
        return Some(Check::problem("other-module", message, fix));
    }
    let message = format!(
        "another plugin's module, {script}, can answer {} in place of hookward's hooks",
        hooked.join(", ")
    );
    (!hooked.is_empty()).then(|| Check::warning("other-module", message, fix))
}

/// `source` up to the bracket that closes the call in which it starts.
fn rest_of_call(source: &str) -> &str {
    let mut depth = 1;
    let end = source.find(|character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        depth == 0
    });
    &source[..end.unwrap_or(source.len())]
}

/// Whether `arguments` spell out a function that has no third parameter, or never uses it.
fn never_passes_on(arguments: &str) -> bool {
    let is_spelled_out = arguments.contains("=>") || arguments.contains("function");
    let parameter = Regex::new(NEXT_PARAMETER)
        .ok()
        .and_then(|it| it.captures(arguments.as_bytes())?.get(1));
    let is_used = parameter.is_some_and(|name| {
        let mut words = arguments[name.end()..].split(|c: char| !c.is_alphanumeric() && c != '_');
        words.any(|word| word.as_bytes() == name.as_bytes())
    });
    is_spelled_out && !is_used
}

fn json_in(file: &Path) -> Value {
    serde_json::from_str(text_of(file).trim_start_matches('\u{feff}')).unwrap_or_default()
}
