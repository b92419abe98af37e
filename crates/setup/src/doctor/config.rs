//! Checks of hookward's own config: whether it is valid, and what it switches off.

use std::path::Path;

use hookward_base::config::bash::{ALLOW_PUSH, PushPolicy};
use hookward_base::config::memory::Mode;
use hookward_base::config::{UserConfig, protect};
use hookward_base::text::{printable, printable_path};
use hookward_base::{Config, Environment};
use hookward_scan::Policy;

use super::{Check, Machine, canary};

/// Each variable, with the value at which it switches a protection off.
const LOOSENING_VARIABLES: [(&str, &str); 2] =
    [(ALLOW_PUSH, "1"), ("HOOKWARD_MEMORY_MODE", "lint")];

pub(super) fn mistakes(env: &Environment, project: &Path) -> Vec<Check> {
    let config = Config::for_root(env, project);
    let policy = Policy::new(&config);
    let problems = [
        hookward_policy::registry::unknown_guards(&config),
        hookward_memory::config_problems(&config),
        policy.check(),
    ];
    let mut checks: Vec<_> = (problems.into_iter().flatten())
        .map(|problem| {
            Check::problem(
                "config",
                problem.to_string(),
                "Correct or remove that line.",
            )
        })
        .collect();
    let gitleaks_config = project.join(hookward_gitleaks::CONFIG_FILE);
    if checks.is_empty() && gitleaks_config.exists() && canary::is_all_allowed(&policy) {
        let message = format!(
            "{} allows every secret in every file",
            printable_path(&gitleaks_config)
        );
        checks.push(Check::problem(
            "config",
            message,
            "Narrow the entry of its allowlist that matches anything.",
        ));
    }
    checks
}

/// These are the user's choice, and easily forgotten.
pub(super) fn switched_off(machine: &Machine) -> Vec<Check> {
    let warning = |message| {
        Check::warning(
            "switched-off",
            message,
            "If you no longer mean that, remove it there.",
        )
    };
    let config = Config::for_root(machine.env, &machine.project);
    let keys = loosening_keys(&config.user);
    let mut checks = Vec::new();
    if !keys.is_empty() {
        let file = printable_path(&config.user_file.path);
        checks.push(warning(format!(
            "{file} switches off {}",
            printable(&keys.join(", "))
        )));
    }
    for (name, loose) in LOOSENING_VARIABLES {
        let (place, value) = match machine.settings.get(&format!("/env/{name}")) {
            Some((file, value)) => (file.name.as_str(), value.to_string()),
            None => (
                "your environment",
                machine
                    .env
                    .var(name)
                    .unwrap_or_default()
                    .display()
                    .to_string(),
            ),
        };
        if value.trim_matches('"') == loose {
            checks.push(warning(format!(
                "{name}={loose} in {place} switches a protection off"
            )));
        }
    }
    checks
}

/// The keys that take away more than a single finding, each list with its entries.
fn loosening_keys(user: &UserConfig) -> Vec<String> {
    // Every field is named, so that a new switch cannot be forgotten here.
    let protect::UserSection {
        own_values,
        reads,
        output,
        overwrites,
        outbound,
        prompts,
        settings,
        log,
    } = user.protect;
    let (bash, memory, secrets) = (&user.bash, &user.memory, &user.secrets);
    let switches = [
        ("protect.own_values", own_values),
        ("protect.reads", reads),
        ("protect.output", output),
        ("protect.overwrites", overwrites),
        ("protect.outbound", outbound),
        ("protect.prompts", prompts),
        ("protect.settings", settings),
        ("protect.log", log),
        ("bash.default_production", bash.default_production),
        (
            "the stop before a push (bash.push)",
            bash.push != PushPolicy::Pass,
        ),
        (
            "the review of memory writes (memory.mode)",
            memory.mode != Mode::Lint,
        ),
    ];
    let lists: [(&str, Vec<&str>); 5] = [
        (
            "bash.disable",
            bash.disable
                .iter()
                .map(|id| id.get_ref().as_str())
                .collect(),
        ),
        (
            "memory.disable",
            memory
                .disable
                .iter()
                .map(|id| id.get_ref().as_str())
                .collect(),
        ),
        (
            "secrets.disable_rules",
            secrets.disable_rules.iter().map(String::as_str).collect(),
        ),
        (
            "secrets.ignore_names",
            secrets.ignore_names.iter().map(String::as_str).collect(),
        ),
        (
            "secrets.allow_paths",
            secrets
                .allow_paths
                .iter()
                .map(|glob| glob.get_ref().as_str())
                .collect(),
        ),
    ];
    let off = switches
        .into_iter()
        .filter(|(_, is_on)| !is_on)
        .map(|(key, _)| key.to_owned());
    let listed = lists.into_iter().filter(|(_, entries)| !entries.is_empty());
    off.chain(
        listed.map(|(key, entries)| {
            format!("{} ({key})", hookward_core::redact(&entries.join(" and ")))
        }),
    )
    .collect()
}
