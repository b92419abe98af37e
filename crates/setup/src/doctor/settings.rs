//! The settings that Claude Code would load, and the switches in them that turn hooks off.

use std::fs;
use std::path::{Path, PathBuf};

use hookward_base::paths::real_path;
use hookward_base::text::printable_path;
use serde_json::Value;

use super::{Check, schema};
use crate::agent::{LOCAL_SETTINGS, PROJECT_SETTINGS};
use crate::edit::json::Document;
use crate::places::{Places, read};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Level {
    User,
    Project,
    Managed,
}

pub(super) struct SettingsFile {
    pub(super) level: Level,
    pub(super) name: String,
    pub(super) value: Value,
}

#[derive(Default)]
pub(super) struct Settings {
    /// The files that the client accepts. A later one overrides an earlier one.
    pub(super) files: Vec<SettingsFile>,
    /// The files and entries that it ignores.
    pub(super) mistakes: Vec<Check>,
}

impl Settings {
    /// All that apply to a session in `project`.
    pub(super) fn in_effect(places: &Places, project: &Path) -> Self {
        let mut settings = Self::default();
        settings.add(Level::User, &places.user_settings);
        for file in project_files(project) {
            if real_path(&file) != real_path(&places.user_settings) {
                settings.add(Level::Project, &file);
            }
        }
        for file in managed_files(&places.managed_settings) {
            settings.add(Level::Managed, &file);
        }
        settings
    }

    /// Only a project's own.
    pub(super) fn of_project(project: &Path) -> Self {
        let mut settings = Self::default();
        for file in project_files(project) {
            settings.add(Level::Project, &file);
        }
        settings
    }

    fn add(&mut self, level: Level, file: &Path) {
        let name = printable_path(file);
        match parse(file) {
            Ok(value) => {
                if let Some(mistake) = schema::any_entry_mistake(&value) {
                    let message = format!("Claude Code ignores a hook entry in {name}");
                    self.mistakes.push(Check::warning(
                        "dropped-entry",
                        message,
                        format!("Correct this: {mistake}."),
                    ));
                }
                self.files.push(SettingsFile { level, name, value });
            }
            Err(mistake) => self.mistakes.push(Check::problem(
                "dropped-settings",
                format!("Claude Code ignores all of {name}, and runs none of its hooks"),
                format!("Correct this: {mistake}."),
            )),
        }
    }

    /// The file that has the last word on the setting at a JSON pointer, and the value that it gives.
    pub(super) fn get(&self, pointer: &str) -> Option<(&SettingsFile, &Value)> {
        self.files
            .iter()
            .rev()
            .find_map(|file| Some((file, file.value.pointer(pointer)?)))
    }

    /// As [`Self::get`], for a setting that counts only in managed files.
    pub(super) fn managed(&self, key: &str) -> Option<(&SettingsFile, &Value)> {
        self.get(&format!("/{key}"))
            .filter(|(file, _)| file.level == Level::Managed)
    }

    /// Settings that switch hooks off. Only an administrator can switch off managed ones.
    pub(super) fn switches(&self, has_managed_hooks: bool) -> Vec<Check> {
        let mut checks = Vec::new();
        if let Some((file, Value::Bool(true))) = self.get("/disableAllHooks")
            && (file.level == Level::Managed || !has_managed_hooks)
        {
            checks.push(Check::problem(
                "hooks-disabled",
                format!("disableAllHooks in {} switches every hook off", file.name),
                "Remove \"disableAllHooks\" from that file.",
            ));
        }
        if let Some((file, Value::Bool(true))) = self.managed("allowManagedHooksOnly")
            && !has_managed_hooks
        {
            checks.push(Check::problem(
                "hooks-disabled",
                format!(
                    "allowManagedHooksOnly in {} switches your own hooks off",
                    file.name
                ),
                "Ask your administrator to add what `hookward install --scope managed` prints.",
            ));
        }
        checks
    }
}

fn project_files(project: &Path) -> [PathBuf; 2] {
    [PROJECT_SETTINGS, LOCAL_SETTINGS].map(|name| project.join(name))
}

/// The main file, then the visible JSON files in the folder beside it, by name.
fn managed_files(main: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(main.with_file_name("managed-settings.d"))
        .into_iter()
        .flatten()
        .flatten();
    let is_loaded = |name: &str| name.ends_with(".json") && !name.starts_with('.');
    let mut files: Vec<_> = entries
        .filter(|entry| is_loaded(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .filter(|file| file.is_file())
        .collect();
    files.sort();
    files.insert(0, main.to_owned());
    files
}

/// The error is the mistake for which the client drops the whole file.
fn parse(file: &Path) -> Result<Value, String> {
    let content = read(file).map_err(|error| error.to_string())?;
    let document =
        Document::parse(&content.unwrap_or_default()).map_err(|cause| cause.to_string())?;
    schema::fatal_mistake(document.value()).map_or_else(|| Ok(document.value().clone()), Err)
}
