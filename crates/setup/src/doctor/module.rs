//! Checks of our hooks module. The client says nothing when a module is missing, broken or ignored.

use std::path::Path;
use std::time::Duration;

use hookward_base::Config;
use hookward_base::process::{self, on_path};
use hookward_base::text::printable_path;
use serde_json::Value;

use super::{Check, Machine, RUN_INSTALL, canary};
use crate::agent::PROJECT_SKILLS;
use crate::agent::module::{self, NAME, SCRIPT};
use crate::agent::registration::items;
use crate::places::text_of;

pub(super) const ID: &str = "module";
/// The oldest Claude Code that was seen to load a module.
const FIRST_CLIENT: [u32; 3] = [2, 1, 290];
const VERSION_TIME_LIMIT: Duration = Duration::from_secs(10);
const CONSEQUENCE: &str = "so a failing command's output can show a secret to the model";

/// The copy that `hookward install` writes.
pub(super) fn check_installed(machine: &Machine) -> Check {
    let recorded = module::recorded_folders(&machine.record);
    let of_user = machine.places.user_skills.join(NAME);
    let of_project = machine.project.join(PROJECT_SKILLS).join(NAME);
    // A project's files come with a clone, so they count only if we wrote them.
    let folder = if recorded.contains(&of_project) && !of_user.exists() {
        of_project
    } else {
        of_user
    };
    if !recorded.contains(&folder) && !folder.exists() {
        let message = format!(
            "the hooks module is not installed yet, as after an earlier release, {CONSEQUENCE}"
        );
        return Check::warning("outdated", message, RUN_INSTALL);
    }
    let scanner = module::scanner_of(&folder).unwrap_or_default();
    let mut is_outdated = false;
    // The first file only keeps the others out of git.
    for (path, wanted) in module::files(&folder, &scanner).into_iter().skip(1) {
        let found = text_of(&path);
        if found != wanted && !machine.record.is_as_written(&path, found.as_bytes()) {
            let trouble = if path.exists() {
                "has been changed"
            } else {
                "is missing"
            };
            let message = format!(
                "{}, a file of the hooks module, {trouble}, {CONSEQUENCE}",
                printable_path(&path)
            );
            return Check::problem(ID, message, RUN_INSTALL);
        }
        is_outdated |= found != wanted;
    }
    let check = check_running(machine, &scanner);
    if is_outdated && check.is_ok() {
        return Check::warning(
            "outdated",
            "the hooks module is that of another release",
            RUN_INSTALL,
        );
    }
    ignored_by_settings(machine)
        .filter(|_| check.is_ok())
        .unwrap_or(check)
}

/// The copy in the client's own folder for our plugin.
pub(super) fn check_in_plugin(machine: &Machine, plugin: &Path) -> Check {
    if !plugin.join(SCRIPT).is_file() {
        let message = format!(
            "the installed plugin is an earlier release with no hooks module, {CONSEQUENCE}"
        );
        return Check::warning(
            "outdated",
            message,
            "Run `claude plugin update hookward@hookward`.",
        );
    }
    check_running(
        machine,
        &on_path(machine.env, "secret-scan").unwrap_or("secret-scan".into()),
    )
}

fn check_running(machine: &Machine, scanner: &Path) -> Check {
    if !Config::for_root(machine.env, &machine.project)
        .user
        .protect
        .output
    {
        let message = "the hooks module redacts nothing while protect.output is off";
        return Check::warning(
            "module-ignored",
            message,
            "If you no longer mean that, remove it from your config.",
        );
    }
    let check = canary::verdict(ID, scanner, machine.canary.feed_row(scanner));
    match client_version(machine) {
        Some(version) if version < FIRST_CLIENT && check.is_ok() => {
            let [found, needed] =
                [version, FIRST_CLIENT].map(|it| it.map(|number| number.to_string()).join("."));
            let message =
                format!("Claude Code {found} is too old for the hooks module, {CONSEQUENCE}");
            Check::warning(
                "module-ignored",
                message,
                format!("Update Claude Code to {needed} or later."),
            )
        }
        _ => check,
    }
}

/// `None` when no `claude` on `PATH` says.
fn client_version(machine: &Machine) -> Option<[u32; 3]> {
    let mut command = process::command(machine.env, "claude", Path::new("/")).ok()?;
    let answer = process::run(command.arg("--version"), "", VERSION_TIME_LIMIT)
        .ok()?
        .stdout;
    let numbers = answer
        .split(|c: char| !c.is_ascii_digit())
        .filter_map(|word| word.parse().ok());
    numbers.take(3).collect::<Vec<_>>().try_into().ok()
}

/// A setting that keeps the client from loading our plugin from a skills folder.
fn ignored_by_settings(machine: &Machine) -> Option<Check> {
    let settings = &machine.settings;
    let lists_skills =
        |sources: &Value| items(sources).iter().any(|it| it["source"] == "skills-dir");
    let own_switch = format!("/enabledPlugins/{NAME}@skills-dir");
    let switches = [
        (
            "enabledPlugins",
            settings.get(&own_switch).filter(|(_, on)| **on == false),
        ),
        (
            "disableAllHooks",
            settings
                .get("/disableAllHooks")
                .filter(|(_, on)| **on == true),
        ),
        (
            "allowManagedHooksOnly",
            settings
                .managed("allowManagedHooksOnly")
                .filter(|(_, on)| **on == true),
        ),
        (
            "strictKnownMarketplaces",
            settings
                .managed("strictKnownMarketplaces")
                .filter(|(_, it)| !lists_skills(it)),
        ),
        (
            "blockedMarketplaces",
            settings
                .managed("blockedMarketplaces")
                .filter(|(_, it)| lists_skills(it)),
        ),
    ];
    let (key, (file, _)) = switches
        .into_iter()
        .find_map(|(key, found)| Some((key, found?)))?;
    let message = format!(
        "{key} in {} keeps the hooks module from loading, {CONSEQUENCE}",
        file.name
    );
    Some(Check::warning(
        "module-ignored",
        message,
        "Change that setting, or ask whoever manages the file.",
    ))
}
