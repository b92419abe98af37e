//! Checks of the agent hooks: which settings Claude Code would load here, and whether our hooks in them work.

use std::path::{Path, PathBuf};

use hookward_base::paths::project_root;
use hookward_base::text::printable_path;
use regex::bytes::RegexBuilder;
use serde_json::Value;

use super::{Check, Patient, RUN_INSTALL, canary, schema};
use crate::agent::registration::{Registration, is_our_plugin, items, plugin_switch};
use crate::agent::{LOCAL_SETTINGS, PROJECT_SETTINGS};
use crate::binaries::AGENT_HOOKS;
use crate::edit::json::Document;
use crate::places::{on_path, read, real_path, text_of};

pub(super) const REGISTERED_TWICE: &str = "registered-twice";
pub(super) const PLUGIN_MISSING: &str = "plugin-missing";
const PLUGIN: &str = "the hookward plugin";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Level {
    User,
    Project,
    Managed,
}

/// A settings file that the client would load.
struct Source {
    level: Level,
    name: String,
    settings: Value,
}

/// One of our hooks that the client would run.
struct Active {
    source: String,
    registration: Registration,
}

pub(super) fn check(patient: &Patient) -> Vec<Check> {
    let project = project_root(patient.env.cwd());
    let mut files = vec![(Level::User, patient.places.user_settings.clone())];
    files.extend(
        project_files(project)
            .filter(|(_, file)| real_path(file) != real_path(&patient.places.user_settings)),
    );
    files.push((Level::Managed, patient.places.managed_settings.clone()));

    let mut checks = Vec::new();
    let sources = load(files, &mut checks);
    let active = active_hooks(patient, &sources);
    let has_managed_hooks = active
        .iter()
        .any(|hook| hook.source == printable_path(&patient.places.managed_settings));
    checks.extend(switches(&sources, has_managed_hooks));
    if active.iter().any(|hook| hook.source == PLUGIN) && !is_plugin_installed(patient) {
        checks.push(Check::problem(
            PLUGIN_MISSING,
            format!("{PLUGIN} is enabled but not installed on this machine, so none of its hooks run"),
            "Run `claude plugin install hookward@hookward`, or take it out of enabledPlugins and run `hookward install`.",
        ));
    }
    for name in AGENT_HOOKS {
        let own: Vec<_> = active
            .iter()
            .filter(|hook| hook.registration.hook_name() == Some(name))
            .collect();
        checks.extend(registration_faults(name, &own));
        checks.extend(own.iter().filter_map(|hook| fails_open(name, hook)));
        let mut commands: Vec<_> = own.iter().map(|hook| hook.registration.command()).collect();
        commands.sort();
        commands.dedup();
        checks.extend(
            commands
                .into_iter()
                .map(|command| try_hook(patient, name, command)),
        );
    }
    checks
}

/// What another project's own settings do to the hooks there.
pub(super) fn check_project(project: &Path) -> Vec<Check> {
    switches(&load(project_files(project), &mut Vec::new()), false)
}

fn project_files(project: &Path) -> impl Iterator<Item = (Level, PathBuf)> {
    [PROJECT_SETTINGS, LOCAL_SETTINGS]
        .into_iter()
        .map(|name| (Level::Project, project.join(name)))
}

/// The files that the client would accept, weakest first. The others are added to `checks`.
fn load(files: impl IntoIterator<Item = (Level, PathBuf)>, checks: &mut Vec<Check>) -> Vec<Source> {
    let mut sources = Vec::new();
    for (level, file) in files {
        let name = printable_path(&file);
        let settings = read(&file)
            .map_err(|error| error.to_string())
            .and_then(|content| {
                let document = Document::parse(&content.unwrap_or_default())
                    .map_err(|cause| cause.to_string())?;
                schema::fatal_mistake(document.value())
                    .map_or_else(|| Ok(document.value().clone()), Err)
            });
        match settings {
            Ok(settings) => {
                checks.extend(schema::any_entry_mistake(&settings).map(|mistake| {
                    let message = format!("Claude Code ignores a hook entry in {name}");
                    Check::warning(
                        "dropped-entry",
                        message,
                        format!("Correct this: {mistake}."),
                    )
                }));
                sources.push(Source {
                    level,
                    name,
                    settings,
                });
            }
            Err(mistake) => checks.push(Check::problem(
                "dropped-settings",
                format!("Claude Code ignores all of {name}, and runs none of its hooks"),
                format!("Correct this: {mistake}."),
            )),
        }
    }
    sources
}

fn active_hooks(patient: &Patient, sources: &[Source]) -> Vec<Active> {
    let bin_dirs = [patient.bin_dir.clone()];
    let mut active = Vec::new();
    for source in sources {
        for (_, registration) in Registration::all_in(&source.settings) {
            let is_bare = AGENT_HOOKS
                .iter()
                .any(|name| registration.command() == Path::new(name));
            // A project's settings come with a clone, so a program that only they name is never run.
            let is_trusted = source.level != Level::Project
                || registration.command().parent() == Some(&bin_dirs[0]);
            if is_bare || is_trusted && registration.is_ours(&bin_dirs) {
                active.push(Active {
                    source: source.name.clone(),
                    registration,
                });
            }
        }
    }
    if sources
        .iter()
        .rev()
        .find_map(|source| plugin_switch(&source.settings))
        == Some(true)
    {
        let from_plugin = |registration| Active {
            source: PLUGIN.to_owned(),
            registration,
        };
        active.extend(Registration::of_plugin().into_iter().map(from_plugin));
    }
    active
}

/// Settings travel between machines, and the client's own copy of a plugin does not.
fn is_plugin_installed(patient: &Patient) -> bool {
    let record: Value =
        serde_json::from_str(&text_of(&patient.places.installed_plugins)).unwrap_or_default();
    let plugins = record["plugins"].as_object().into_iter().flatten();
    let mut copies = plugins
        .filter(|(name, _)| is_our_plugin(name))
        .flat_map(|(_, copies)| items(copies));
    copies.any(|copy| {
        copy["installPath"]
            .as_str()
            .is_some_and(|path| Path::new(path).is_dir())
    })
}

/// Settings that switch hooks off. Only an administrator can switch off managed ones.
fn switches(sources: &[Source], has_managed_hooks: bool) -> Vec<Check> {
    let mut checks = Vec::new();
    let deciding = sources
        .iter()
        .rfind(|source| source.settings["disableAllHooks"].is_boolean());
    if let Some(Source {
        level,
        name,
        settings,
    }) = deciding
        && settings["disableAllHooks"] == true
        && (*level == Level::Managed || !has_managed_hooks)
    {
        let message = format!("disableAllHooks in {name} switches every hook off");
        checks.push(Check::problem(
            "hooks-disabled",
            message,
            "Remove \"disableAllHooks\" from that file.",
        ));
    }
    let restricts = |source: &&Source| {
        source.level == Level::Managed && source.settings["allowManagedHooksOnly"] == true
    };
    if let Some(Source { name, .. }) = sources
        .iter()
        .find(restricts)
        .filter(|_| !has_managed_hooks)
    {
        checks.push(Check::problem(
            "hooks-disabled",
            format!("allowManagedHooksOnly in {name} switches your own hooks off"),
            "Ask your administrator to add what `hookward install --scope managed` prints.",
        ));
    }
    checks
}

/// Each event and tool that the hook is meant for should reach it exactly once.
fn registration_faults(name: &str, active: &[&Active]) -> Vec<Check> {
    if active.is_empty() {
        return vec![Check::problem(
            "not-registered",
            format!("{name} is not registered in any settings in effect"),
            RUN_INSTALL,
        )];
    }
    let (mut checks, mut missed) = (Vec::new(), Vec::new());
    for wanted in Registration::of_plugin()
        .iter()
        .filter(|wanted| wanted.hook_name() == Some(name))
    {
        for tool in wanted.matcher.as_deref().unwrap_or("*").split('|') {
            let reaches = |hook: &&&Active| {
                hook.registration.event == wanted.event && guards(&hook.registration, tool)
            };
            match active.iter().filter(reaches).map(|hook| hook.source.as_str()).collect::<Vec<_>>()[..] {
                [] => missed.push(format!("{} ({tool})", wanted.event)),
                [_] => {}
                [first, second, ..] => checks.push(Check::problem(
                    REGISTERED_TWICE,
                    format!("{name} is registered twice, in {first} and in {second}"),
                    "Keep one. `hookward install` mends a repeat within your user settings or beside the plugin.",
                )),
            }
        }
    }
    if !missed.is_empty() {
        checks.push(Check::problem(
            "not-registered",
            format!("{name} does not run on {}", missed.join(", ")),
            RUN_INSTALL,
        ));
    }
    checks
}

/// The plugin's entries fail open by design: it may be enabled before the binaries are installed.
fn fails_open(
    name: &str,
    Active {
        source,
        registration,
    }: &Active,
) -> Option<Check> {
    let is_open = registration.should_fail_closed() && registration.handler["onFailure"] != "block";
    (is_open && source != PLUGIN).then(|| {
        Check::warning(
            "fails-open",
            format!("calls go unchecked if {name} crashes or goes missing: its PreToolUse entry in {source} does not block"),
            r#"Run `hookward install`, or add "onFailure": "block" to that entry."#,
        )
    })
}

/// An `if` lets most calls by, and an `async` hook cannot stop one.
fn guards(registration: &Registration, tool: &str) -> bool {
    registration.handler["if"].is_null()
        && registration.handler["async"] != true
        && matches(registration, tool)
}

/// The client's rule: a list of plain names matches exactly, and anything else is an unanchored regex.
fn matches(registration: &Registration, tool: &str) -> bool {
    match registration.matcher.as_deref() {
        None | Some("" | "*") => true,
        Some(list)
            if list
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_|".contains(c)) =>
        {
            list.split('|').any(|name| name == tool)
        }
        Some(pattern) => RegexBuilder::new(pattern)
            .unicode(false)
            .build()
            .is_ok_and(|it| it.is_match(tool.as_bytes())),
    }
}

fn try_hook(patient: &Patient, name: &'static str, command: &Path) -> Check {
    let program = if command.is_absolute() {
        Some(command.to_owned())
    } else {
        on_path(patient.env, name)
    };
    let Some(program) = program else {
        let fix = format!(
            "Add {} to PATH, and restart Claude Code.",
            printable_path(&patient.bin_dir)
        );
        return Check::problem(
            name,
            format!("{name} is called by name, and is missing from PATH"),
            fix,
        );
    };
    canary::verdict(
        name,
        &program,
        patient.canary.feed_agent_hook(name, &program),
    )
}
