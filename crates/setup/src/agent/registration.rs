//! Hook entries in Claude Code's settings: those that we want, and those that a file has.

use std::path::{Path, PathBuf};

use regex::bytes::RegexBuilder;
use serde_json::{Value, json};

use crate::binaries::AGENT_HOOKS;

/// The plugin's hooks, which are also the source of the entries in settings files.
const HOOKS: &str = include_str!("../../../../hooks-config/plugin/hooks/hooks.json");

/// One handler, with the event and the tools that it is for.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Registration {
    pub(crate) event: String,
    pub(crate) matcher: Option<String>,
    pub(crate) handler: Value,
}

/// Where a handler is: the index of its group within the event, and its own within the group.
pub(crate) type Position = (usize, usize);

impl Registration {
    /// Every handler in a settings file, in order. Parts of the wrong shape are passed over.
    pub(crate) fn all_in(settings: &Value) -> Vec<(Position, Self)> {
        let mut found = Vec::new();
        for (event, groups) in settings["hooks"].as_object().into_iter().flatten() {
            for (group_index, group) in items(groups).iter().enumerate() {
                for (index, handler) in items(&group["hooks"]).iter().enumerate() {
                    let matcher = group["matcher"].as_str().map(str::to_owned);
                    let registration = Self {
                        event: event.clone(),
                        matcher,
                        handler: handler.clone(),
                    };
                    found.push(((group_index, index), registration));
                }
            }
        }
        found
    }

    /// Our hooks as the plugin has them: by bare name, and failing open.
    pub(crate) fn of_plugin() -> Vec<Self> {
        let all = Self::all_in(&serde_json::from_str(HOOKS).unwrap_or_default());
        all.into_iter()
            .map(|(_, each)| each)
            .filter(|each| each.hook_name().is_some())
            .collect()
    }

    /// Our hooks as a settings file has them.
    pub(crate) fn wanted(bin_dir: &Path) -> Vec<Self> {
        let mut wanted = Self::of_plugin();
        for each in &mut wanted {
            each.handler["command"] = json!(bin_dir.join(each.command()).to_string_lossy());
            if each.should_fail_closed() {
                each.handler["onFailure"] = json!("block");
            }
        }
        wanted
    }

    /// On other events a broken hook would lock the user out of the client, and protect nothing.
    pub(crate) fn should_fail_closed(&self) -> bool {
        self.event == "PreToolUse"
    }

    pub(crate) fn command(&self) -> &Path {
        Path::new(self.handler["command"].as_str().unwrap_or_default())
    }

    /// Which of our hooks the command is named like.
    pub(crate) fn hook_name(&self) -> Option<&'static str> {
        AGENT_HOOKS
            .into_iter()
            .find(|name| self.command().ends_with(name))
    }

    /// The client strips marker keys, so an entry is known by its command. A user's own script may share a
    /// name with ours: outside `bin_dirs` it must be in our form, and be gone or have `hookward` beside it.
    pub(crate) fn is_ours(&self, bin_dirs: &[PathBuf]) -> bool {
        let command = self.command();
        let is_in_our_form = command.is_absolute() && self.handler["args"] == json!([]);
        self.hook_name().is_some()
            && (bin_dirs
                .iter()
                .any(|folder| command.parent() == Some(folder))
                || is_in_our_form
                    && (!command.exists() || command.with_file_name("hookward").exists()))
    }

    /// The matcher's tool names. A pattern counts as one name, and no matcher as `*`.
    pub(crate) fn tools(&self) -> Vec<&str> {
        match self.matcher.as_deref() {
            None | Some("") => vec!["*"],
            Some(list) if is_list_of_names(list) => list.split('|').collect(),
            Some(pattern) => vec![pattern],
        }
    }

    /// Whether the handler can stop each call of `tool`. An `if` lets most calls by, and an `async` hook stops none.
    pub(crate) fn guards(&self, tool: &str) -> bool {
        let can_stop = self.handler["if"].is_null() && self.handler["async"] != true;
        let is_matched_by = |name: &str| name == "*" || name == tool || is_pattern_for(name, tool);
        can_stop && self.tools().into_iter().any(is_matched_by)
    }

    pub(crate) fn group(&self) -> Value {
        match &self.matcher {
            Some(matcher) => json!({"matcher": matcher, "hooks": [self.handler]}),
            None => json!({"hooks": [self.handler]}),
        }
    }
}

/// The client matches a list of plain names exactly, and takes anything else for an unanchored regex.
fn is_list_of_names(matcher: &str) -> bool {
    matcher
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_|".contains(c))
}

fn is_pattern_for(matcher: &str, tool: &str) -> bool {
    let regex = || RegexBuilder::new(matcher).unicode(false).build();
    !is_list_of_names(matcher) && regex().is_ok_and(|it| it.is_match(tool.as_bytes()))
}

/// The elements of an array. Anything else has none.
pub(crate) fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// From whichever marketplace.
pub(crate) fn is_our_plugin(name: &str) -> bool {
    name.starts_with("hookward@")
}

/// What a settings file says about our plugin.
pub(crate) fn plugin_switch(settings: &Value) -> Option<bool> {
    let plugins = settings["enabledPlugins"].as_object()?.iter();
    plugins
        .filter(|(name, _)| is_our_plugin(name))
        .map(|(_, enabled)| *enabled == true)
        .max()
}
