//! One row for each agent other than Claude Code: whether it would run our hooks, and whether they answer it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hookward_agents::Agent;
use hookward_agents::places::settings::{parse, value_at};
use hookward_agents::registration::{Form, HookList, Listed, Standing, Trust};
use hookward_base::paths::real_path;
use hookward_base::text::printable_path;
use serde_json::Value;

use super::{Check, Machine, canary};
use crate::agent::registration::items;
use crate::binaries::AGENT_HOOKS;
use crate::other_agents::hook_list::{self, Found};
use crate::other_agents::{Target, is_found, script};
use crate::places::text_of;

/// A hook waits for a step that only the user may take.
pub(super) const UNTRUSTED: &str = "untrusted";

pub(super) fn check(machine: &Machine) -> Vec<Check> {
    let row = |target: Target| {
        if target.is_in(&machine.record) || target.has_hooks(std::slice::from_ref(&machine.bin_dir))
        {
            Some(examine(machine, &target).unwrap_or_else(|fault| fault))
        } else {
            not_set_up(machine, target.agent)
        }
    };
    Target::all(machine.env)
        .into_iter()
        .filter_map(row)
        .collect()
}

/// It may have been left out on purpose, so this is only a warning.
pub(super) fn not_set_up(machine: &Machine, agent: &Agent) -> Option<Check> {
    let message = format!(
        "{} is on this machine, and hookward does not guard it",
        agent.name
    );
    is_found(agent, machine.env).then(|| Check::warning(agent.id, message, install(agent)))
}

fn install(agent: &Agent) -> String {
    format!("Run `hookward install --agent {}`.", agent.id)
}

/// The error is the first fault.
fn examine(machine: &Machine, target: &Target) -> Result<Check, Check> {
    let agent = target.agent;
    let (handlers, programs) = match &target.registration.form {
        Form::List(list) => {
            let handlers = listed_handlers(machine, target, list)?;
            let programs = handlers
                .iter()
                .map(|found| (found.hook, found.program.clone()))
                .collect();
            (handlers, programs)
        }
        Form::Script(source) => (Vec::new(), programs_of_script(target, source)?),
    };
    let of_project = target
        .registration
        .project_settings
        .map(|file| machine.project.join(file));
    check_switches(target, of_project.as_deref())?;
    for file in of_project.iter().chain([&target.file]) {
        check_none_is_disabled(target, file, &handlers)?;
    }
    for (hook, program) in &programs {
        let check = canary::verdict(
            hook,
            program,
            machine.canary.feed_agent_hook(agent, hook, program),
        );
        if !check.is_ok() {
            return Err(Check {
                id: agent.id,
                message: format!("under {}, {}", agent.name, check.message),
                ..check
            });
        }
    }
    if let Some(trust) = &target.registration.trust {
        check_trust(target, trust, &handlers)?;
    }
    Ok(Check::ok(
        agent.id,
        format!(
            "{} runs the three hooks, and each refuses a test call",
            agent.name
        ),
    ))
}

fn check_switches(target: &Target, of_project: Option<&Path>) -> Result<(), Check> {
    for (file, key, off) in target.registration.switches {
        let of_user = target.folder.join(file);
        let mut files = of_project.into_iter().chain([of_user.as_path()]);
        if let Some(file) = files.find(|file| value_at(&settings(target, file), key) == off) {
            let message = format!(
                "{} runs none of hookward's hooks: {} sets {key} to {off}",
                target.agent.name,
                printable_path(file)
            );
            return Err(Check::problem(
                target.agent.id,
                message,
                "Remove that setting.",
            ));
        }
    }
    Ok(())
}

fn check_none_is_disabled(target: &Target, file: &Path, handlers: &[Found]) -> Result<(), Check> {
    let Some(key) = target.registration.disabled_list else {
        return Ok(());
    };
    let settings = settings(target, file);
    let disabled = items(value_at(&settings, key));
    let is_disabled = |found: &&Found| {
        disabled.contains(found.json.get("name").unwrap_or(&found.json["command"]))
    };
    let Some(found) = handlers.iter().find(is_disabled) else {
        return Ok(());
    };
    let message = format!(
        "{} does not run {}: {} lists it in {key}",
        target.agent.name,
        found.hook,
        printable_path(file)
    );
    Err(Check::problem(
        target.agent.id,
        message,
        "Take it off that list.",
    ))
}

fn listed_handlers(
    machine: &Machine,
    target: &Target,
    list: &HookList,
) -> Result<Vec<Found>, Check> {
    let (agent, file) = (target.agent, printable_path(&target.file));
    let unreadable = |error| {
        Check::problem(
            agent.id,
            format!("{}'s hooks cannot be read: {error}", agent.name),
            install(agent),
        )
    };
    let document = hook_list::read(target).map_err(unreadable)?;
    let handlers = hook_list::ours(
        document.value(),
        list,
        std::slice::from_ref(&machine.bin_dir),
    );
    let wanted = list.handlers(&machine.bin_dir);
    match wanted
        .iter()
        .find(|wanted| !handlers.iter().any(|found| found.is(wanted)))
    {
        Some(missing) => {
            let message = format!(
                "{} does not run {} on every {}: {file} lacks that entry",
                agent.name, missing.hook, missing.event
            );
            Err(Check::problem(agent.id, message, install(agent)))
        }
        None => Ok(handlers),
    }
}

/// An agent may skip a broken script without a word, so only the exact text is taken to work.
fn programs_of_script(
    target: &Target,
    source: &str,
) -> Result<BTreeSet<(&'static str, PathBuf)>, Check> {
    let (agent, installed) = (target.agent, text_of(&target.file));
    match script::folder_in(&installed, source) {
        Some(folder) if script::text(source, &folder) == installed => {
            Ok(AGENT_HOOKS.map(|hook| (hook, folder.join(hook))).into())
        }
        _ => {
            let message = format!(
                "{}'s plugin {} is missing, changed or out of date",
                agent.name,
                printable_path(&target.file)
            );
            Err(Check::problem(agent.id, message, install(agent)))
        }
    }
}

fn check_trust(target: &Target, trust: &Trust, handlers: &[Found]) -> Result<(), Check> {
    let record = settings(target, &target.folder.join(trust.file));
    // The agent may know the file by either name.
    let names = [
        target.file.clone(),
        real_path(&target.folder).join(target.registration.file),
    ];
    let standing = |found: &Found| {
        let under = |file: &PathBuf| {
            let listed = Listed {
                file,
                event: &found.event,
                position: found.position,
                handler: &found.json,
            };
            (trust.standing)(&record, &listed)
        };
        let standings = names.iter().map(under);
        standings
            .filter(|standing| *standing != Standing::Untrusted)
            .min()
            .unwrap_or(Standing::Untrusted)
    };
    let skipped: Vec<_> = handlers
        .iter()
        .map(standing)
        .filter(|standing| *standing != Standing::Trusted)
        .collect();
    let cause = match skipped.iter().max() {
        None => return Ok(()),
        Some(Standing::SwitchedOff) => "switched off",
        Some(Standing::Changed) => "changed since you trusted them",
        Some(_) => "not trusted yet",
    };
    let message = format!(
        "{} skips {} of hookward's {} hooks: they are {cause}",
        target.agent.name,
        skipped.len(),
        handlers.len()
    );
    Err(Check::problem(UNTRUSTED, message, trust.step))
}

fn settings(target: &Target, file: &Path) -> Value {
    parse(target.agent, &text_of(file)).unwrap_or_default()
}
