//! Checks of the agent hooks: whether each call reaches its hook, and whether that hook works.

use std::collections::BTreeSet;
use std::path::Path;

use hookward_agents::BASIC_ENTRIES;
use hookward_base::process::on_path;
use hookward_base::text::printable_path;

use super::settings::{Level, SettingsFile};
use super::{Check, Machine, RUN_INSTALL, canary, module, plugins};
use crate::agent::registration::{Registration, is_our_plugin, plugin_switch};
use crate::binaries::AGENT_HOOKS;

pub(super) const REGISTERED_TWICE: &str = "registered-twice";
pub(super) const PLUGIN_MISSING: &str = "plugin-missing";
const PLUGIN: &str = "the hookward plugin";

/// One of our hooks that the client would run.
struct Active<'a> {
    /// `None` for the plugin.
    file: Option<&'a SettingsFile>,
    registration: Registration,
}

impl Active<'_> {
    fn source(&self) -> &str {
        self.file.map_or(PLUGIN, |file| &file.name)
    }
}

pub(super) fn check(machine: &Machine) -> Vec<Check> {
    let settings = &machine.settings;
    let mut active = hooks_in_settings(machine);
    let has_managed_hooks = active
        .iter()
        .filter_map(|hook| hook.file)
        .any(|file| file.level == Level::Managed);
    let mut checks = settings.mistakes.clone();
    checks.extend(settings.switches(has_managed_hooks));

    let has_plugin = settings
        .files
        .iter()
        .rev()
        .find_map(|file| plugin_switch(&file.value))
        == Some(true);
    if has_plugin {
        let from_plugin = |registration| Active {
            file: None,
            registration,
        };
        active.extend(Registration::of_plugin().into_iter().map(from_plugin));
    }
    for name in AGENT_HOOKS {
        let own: Vec<_> = active
            .iter()
            .filter(|hook| hook.registration.hook_name() == Some(name))
            .collect();
        checks.extend(registration_faults(name, &own, machine.is_up_to_date()));
        checks.extend(own.iter().filter_map(|hook| fails_open(name, hook)));
        let commands: BTreeSet<_> = own.iter().map(|hook| hook.registration.command()).collect();
        checks.extend(
            commands
                .into_iter()
                .map(|command| try_hook(machine, name, command)),
        );
    }
    if has_plugin {
        checks.push(check_plugin(machine));
    } else if !active.is_empty() {
        checks.push(module::check_installed(machine));
    }
    checks.extend(plugins::check_other_modules(machine));
    checks
}

/// Whether any settings in effect have a hook of ours, or our plugin.
pub(super) fn is_registered(machine: &Machine) -> bool {
    let has_plugin = |file: &SettingsFile| plugin_switch(&file.value) == Some(true);
    machine.settings.files.iter().any(has_plugin) || !hooks_in_settings(machine).is_empty()
}

fn hooks_in_settings<'a>(machine: &'a Machine) -> Vec<Active<'a>> {
    let bin_dirs = [machine.bin_dir.clone()];
    let mut active = Vec::new();
    for file in &machine.settings.files {
        for (_, registration) in Registration::all_in(&file.value) {
            let command = registration.command();
            let is_bare_name = AGENT_HOOKS.iter().any(|name| command == Path::new(name));
            // A project's settings come with a clone, so a program that only they name is never run.
            let is_trusted =
                file.level != Level::Project || command.parent() == Some(&machine.bin_dir);
            if is_bare_name || is_trusted && registration.is_ours(&bin_dirs) {
                active.push(Active {
                    file: Some(file),
                    registration,
                });
            }
        }
    }
    active
}

/// Settings travel between machines, and the client's own copy of a plugin does not.
fn check_plugin(machine: &Machine) -> Check {
    match plugins::installed(&machine.places)
        .into_iter()
        .rfind(|(name, _)| is_our_plugin(name))
    {
        Some((_, folder)) => module::check_in_plugin(machine, &folder),
        None => Check::problem(
            PLUGIN_MISSING,
            format!(
                "{PLUGIN} is enabled but not installed on this machine, so none of its hooks run"
            ),
            "Run `claude plugin install hookward@hookward`, or take it out of enabledPlugins and run `hookward install`.",
        ),
    }
}

/// Each event and tool that the hook is meant for should reach it exactly once.
fn registration_faults(name: &str, active: &[&Active], is_up_to_date: bool) -> Vec<Check> {
    if active.is_empty() {
        let message = format!("{name} is not registered in any settings in effect");
        return vec![Check::problem("not-registered", message, RUN_INSTALL)];
    }
    let sources = |event: &str, tool: &str| -> Vec<&str> {
        let is_reached = |it: &Registration| it.event == event && it.guards(tool);
        active
            .iter()
            .filter(|hook| is_reached(&hook.registration))
            .map(|hook| hook.source())
            .collect()
    };
    let wanted = Registration::of_plugin();
    let wanted: Vec<_> = (wanted.iter().filter(|it| it.hook_name() == Some(name)))
        .flat_map(|it| it.tools().into_iter().map(|tool| (it.event.as_str(), tool)))
        .collect();
    let basic: Vec<_> = (BASIC_ENTRIES.iter().filter(|(hook, ..)| *hook == name))
        .flat_map(|(_, event, tools)| tools.split(' ').map(|tool| (*event, tool)))
        .collect();
    let missed = |calls: &[(&str, &str)]| {
        let unguarded = calls
            .iter()
            .filter(|(event, tool)| sources(event, tool).is_empty());
        unguarded
            .map(|(event, tool)| format!("{event} ({tool})"))
            .collect::<Vec<_>>()
            .join(", ")
    };

    let mut checks = Vec::new();
    for (event, tool) in wanted.iter().chain(&basic) {
        if let [first, second, ..] = sources(event, tool)[..] {
            checks.push(Check::problem(
                REGISTERED_TWICE,
                format!("{name} is registered twice, in {first} and in {second}"),
                "Run `hookward install`. If one of the two is a project's file, delete its hookward entries, or run \
                 `hookward uninstall` and install with one `--scope` only.",
            ));
        }
    }
    let (missed_wanted, missed_basic) = (missed(&wanted), missed(&basic));
    if missed_wanted.is_empty() {
        return checks;
    }
    checks.push(if !missed_basic.is_empty() {
        Check::problem(
            "not-registered",
            format!("{name} does not run on {missed_basic}"),
            RUN_INSTALL,
        )
    } else if is_up_to_date {
        Check::problem(
            "not-registered",
            format!("{name} does not run on {missed_wanted}"),
            RUN_INSTALL,
        )
    } else {
        let message = format!(
            "an earlier release registered {name}, so it does not yet run on {missed_wanted}"
        );
        Check::warning("outdated", message, RUN_INSTALL)
    });
    checks
}

/// The plugin's entries fail open by design: it may be enabled before the binaries are installed.
fn fails_open(name: &str, hook: &Active) -> Option<Check> {
    let (source, entry) = (&hook.file?.name, &hook.registration);
    (entry.should_fail_closed() && entry.handler["onFailure"] != "block").then(|| {
        Check::warning(
            "fails-open",
            format!("calls go unchecked if {name} crashes or goes missing: its {} entry in {source} does not block", entry.event),
            r#"Run `hookward install`, or add "onFailure": "block" to that entry."#,
        )
    })
}

fn try_hook(machine: &Machine, name: &'static str, command: &Path) -> Check {
    let program = if command.is_absolute() {
        Some(command.to_owned())
    } else {
        on_path(machine.env, name)
    };
    let Some(program) = program else {
        let fix = format!(
            "Add {} to PATH, and restart Claude Code.",
            printable_path(&machine.bin_dir)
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
        machine
            .canary
            .feed_agent_hook(&hookward_agents::CLAUDE, name, &program),
    )
}
