//! Secrets that are written out in an agent's settings. They may never have reached the model, but it can read them.

use std::path::{Path, PathBuf};

use hookward_agents::places::records::{Holds, SETTINGS};
use hookward_base::files::is_absent;
use hookward_core::{Finding, Origin, Rule};
use serde_json::Value;

use super::inventory::Inventory;
use super::judge::format_of;
use super::{Projects, Remark};
use crate::Policy;

#[derive(PartialEq)]
pub struct InSettings {
    pub file: PathBuf,
    /// The keys that lead to it, such as `mcpServers.github.env.TOKEN`. Empty in a file that is not JSON.
    pub place: String,
    pub rule: Rule,
    /// The user's variable that has the same value.
    pub name: Option<String>,
    pub fix: &'static str,
}

pub(super) fn search(
    inventory: &Inventory,
    projects: &Projects,
    unreadable: &mut Vec<Remark>,
) -> Vec<InSettings> {
    let (mut found, of_user) = (Vec::new(), Policy::new(&projects.of_home));
    for record in inventory
        .records
        .iter()
        .filter(|it| !it.is_history() && it.holds != Holds::RunningSessions)
    {
        let remedy = record.holds.manual_remedy().unwrap_or_default();
        let mut texts = Vec::new();
        match record.json().ok_or_else(|| record.read()) {
            Ok(settings) => users_texts(&settings, &mut Vec::new(), &mut texts),
            Err(Ok(content)) => texts.push((
                String::new(),
                String::from_utf8_lossy(&content).into_owned(),
                remedy,
            )),
            Err(Err(error)) if is_absent(&error) => {}
            Err(Err(error)) => unreadable.push((record.path.clone(), error.to_string())),
        }
        if texts.is_empty() {
            continue;
        }
        let policy = projects.policy(record.project);
        let in_project = record
            .path
            .strip_prefix(policy.root())
            .unwrap_or(Path::new(""));
        let counts = |finding: &Finding| !policy.allows(in_project, finding);
        for (place, text, fix) in texts {
            for finding in policy
                .scanner()
                .scan(text.as_bytes(), Origin::TEXT)
                .into_iter()
                .filter(counts)
            {
                let variable = projects
                    .own
                    .iter()
                    .find(|it| it.value.as_bytes() == finding.value());
                let entry = InSettings {
                    file: record.path.clone(),
                    place: policy.scanner().redact(&place),
                    rule: variable
                        .and_then(|it| format_of(it, &of_user))
                        .unwrap_or(finding.rule),
                    name: variable.map(|it| it.name.clone()),
                    fix: if record.holds == Holds::Settings {
                        fix
                    } else {
                        remedy
                    },
                };
                if !found.contains(&entry) {
                    found.push(entry);
                }
            }
        }
    }
    found
}

/// Adds the place, the text and the fix of each string below one of the user's settings.
fn users_texts<'a>(
    value: &'a Value,
    keys: &mut Vec<&'a str>,
    texts: &mut Vec<(String, String, &'static str)>,
) {
    let setting = keys
        .iter()
        .find_map(|key| SETTINGS.iter().find(|(name, _)| name == key));
    let mut add = |text: String| texts.extend(setting.map(|(_, fix)| (keys.join("."), text, *fix)));
    match value {
        Value::String(text) => add(format!("{}: {text}", keys.last().unwrap_or(&""))),
        // Read as one line, a server's arguments show which flag a value belongs to.
        Value::Array(items) if items.iter().all(Value::is_string) => {
            let separator = if keys.last() == Some(&"args") {
                " "
            } else {
                "\n"
            };
            add(format!(
                "run{separator}{}",
                Vec::from_iter(items.iter().filter_map(Value::as_str)).join(separator)
            ));
        }
        Value::Array(items) => items.iter().for_each(|item| users_texts(item, keys, texts)),
        Value::Object(members) => {
            for (key, member) in members {
                keys.push(key);
                users_texts(member, keys, texts);
                keys.pop();
            }
        }
        _ => {}
    }
}
