//! What doctor finds, and that the real client agrees.

use std::fs;

use serde_json::{Value, json};

use super::machine::{Machine, SETTINGS};
use crate::support::binary;
use crate::support::client::Client;

pub(super) fn installed() -> Machine {
    let machine = Machine::new();
    machine.hookward(&["install"]).success();
    machine
}

/// The ids of the problems, each of which must come with a fix.
pub(super) fn problems(machine: &Machine) -> Vec<String> {
    let ran = machine.hookward(&["doctor", "--format", "json"]);
    let mut checks = ran.json()["checks"].as_array().unwrap().clone();
    checks.retain(|check| check["status"] == "problem");
    assert!(checks.iter().all(|check| check["fix"] != json!([])));
    ran.exits(i32::from(!checks.is_empty()));
    let mut ids: Vec<_> = checks
        .iter()
        .map(|check| check["id"].as_str().unwrap().to_owned())
        .collect();
    ids.dedup();
    ids
}

fn edit_settings(machine: &Machine, edit: impl FnOnce(&mut Value)) {
    let mut settings = machine.settings();
    edit(&mut settings);
    machine.write(SETTINGS, settings.to_string());
}

#[test]
fn it_fails_before_an_install_passes_after_and_writes_nothing() {
    let machine = Machine::new();
    assert_eq!(problems(&machine), ["not-registered", "new-repositories"]);
    machine
        .hookward(&["doctor"])
        .says("have not been retrofitted");
    machine.hookward(&["install"]).success();
    let before = machine.snapshot();
    machine.hookward(&["doctor"]).success().says("Protected");
    machine.assert_is(&before);
}

#[test]
fn a_binary_that_is_missing_does_nothing_or_only_fails_is_found_out() {
    let machine = Machine::new();
    machine.repository("app");
    machine
        .hookward(&["install", "--bin-dir", "~/bin", "--repos", "app"])
        .success();
    fs::remove_file(machine.path("~/bin/secret-scan")).unwrap();
    machine.script("~/bin/bash-guard", "#!/bin/sh\nexit 0\n");
    machine.script("~/bin/memory-gate", "#!/bin/sh\nexit 2\n");
    machine.script("~/bin/commit-scan", "#!/bin/sh\nexit 0\n");

    assert_eq!(
        problems(&machine),
        [
            "secret-scan",
            "bash-guard",
            "memory-gate",
            "module",
            "commit-scan"
        ]
    );
    machine
        .hookward(&["doctor"])
        .says("secret-scan is missing")
        .says("protected: 0 of 1");
}

#[test]
fn switches_are_found_at_every_level() {
    for (file, key) in [
        (".claude/settings.json", "disableAllHooks"),
        (".claude/settings.local.json", "disableAllHooks"),
        ("~/managed.json", "disableAllHooks"),
        ("~/managed.json", "allowManagedHooksOnly"),
        ("~/managed-settings.d/10-policy.json", "disableAllHooks"),
        (
            "~/managed-settings.d/10-policy.json",
            "allowManagedHooksOnly",
        ),
    ] {
        let machine = installed();
        machine.write(file, json!({key: true}).to_string());
        assert_eq!(problems(&machine), ["hooks-disabled"], "{key} in {file}");
    }
}

#[test]
fn managed_drop_ins_count_in_the_order_of_their_names() {
    let machine = installed();
    let set = |name: &str, value: bool| {
        machine.write(
            &format!("~/managed-settings.d/{name}"),
            json!({"allowManagedHooksOnly": value}).to_string(),
        );
    };
    set("20-b.json", false);
    for name in ["10-a.json", "30-c.json.bak", ".40-d.json"] {
        set(name, true);
    }
    assert_eq!(problems(&machine), [""; 0]);

    set("50-e.json", true);
    machine.hookward(&["doctor"]).exits(1).says("50-e.json");
}

#[test]
fn each_way_to_switch_a_protection_off_is_named() {
    let machine = installed();
    let config = "~/.config/hookward/config.toml";
    for (file, text, named) in [
        (
            config,
            "bash.disable = ['secret-exposure']",
            "secret-exposure (bash.disable)",
        ),
        (config, "bash.push = 'pass'", "bash.push"),
        (
            config,
            "bash.default_production = false",
            "bash.default_production",
        ),
        (config, "memory.mode = 'lint'", "memory.mode"),
        (config, "memory.disable = ['canon-drift']", "memory.disable"),
        (
            config,
            "secrets.disable_rules = ['jwt']",
            "jwt (secrets.disable_rules)",
        ),
        (
            config,
            "secrets.ignore_names = ['DB_PASSWORD']",
            "secrets.ignore_names",
        ),
        (
            config,
            "secrets.allow_paths = ['*.py']",
            "secrets.allow_paths",
        ),
        (config, "protect.log = false", "protect.log"),
        (
            ".claude/settings.json",
            r#"{"env": {"CLAUDE_ALLOW_PUSH": "1"}}"#,
            "CLAUDE_ALLOW_PUSH=1",
        ),
    ] {
        let file = machine.write(file, text);
        machine
            .hookward(&["doctor"])
            .success()
            .says(named)
            .never_says("Protected.");
        fs::remove_file(file).unwrap();
    }
    machine.write(config, "bash.push = 'ask'\nprotect.reads = true");
    machine
        .hookward(&["doctor"])
        .success()
        .never_says("switches");
}

#[test]
fn a_switch_in_another_repository_is_found() {
    let machine = installed();
    machine.repository("~/other");
    machine.write(
        "~/other/.claude/settings.local.json",
        r#"{"disableAllHooks": true}"#,
    );
    machine
        .hookward(&["doctor", "--repos", "~/other"])
        .exits(1)
        .says("other/.claude/settings.local.json");
}

#[test]
fn managed_hooks_survive_the_users_switch() {
    let machine = Machine::new();
    machine.write(
        "~/managed.json",
        machine.hookward(&["install", "--scope", "managed"]).stdout,
    );
    machine
        .hookward(&["install", "--skip", "agent-hooks"])
        .success();
    machine.write(SETTINGS, r#"{"disableAllHooks": true}"#);
    assert_eq!(problems(&machine), [""; 0]);
}

#[test]
fn a_repeated_or_narrowed_entry_is_found_and_install_mends_it() {
    let machine = installed();
    let again =
        json!({"matcher": "^Ba", "hooks": [{"type": "command", "command": binary("bash-guard")}]});
    edit_settings(&machine, |settings| {
        settings["hooks"]["PreToolUse"]
            .as_array_mut()
            .unwrap()
            .push(again)
    });
    assert_eq!(problems(&machine), ["registered-twice"]);
    machine.hookward(&["install"]).success();

    edit_settings(&machine, |settings| {
        settings["hooks"]["PreToolUse"][0]["matcher"] = json!("Write|Edit")
    });
    machine
        .hookward(&["doctor"])
        .exits(1)
        .says("PreToolUse (NotebookEdit)");
    machine.hookward(&["install"]).success();

    edit_settings(&machine, |settings| {
        settings["hooks"]["PreToolUse"][0]["hooks"][0]["async"] = json!(true)
    });
    assert_eq!(problems(&machine), ["not-registered"]);
}

#[test]
fn an_entry_that_no_longer_fails_closed_gets_a_warning_and_install_mends_it() {
    let machine = installed();
    for on_failure in [None, Some(json!("continue"))] {
        machine
            .hookward(&["doctor"])
            .success()
            .never_says("onFailure");
        edit_settings(&machine, |settings| {
            let handler = settings["hooks"]["PreToolUse"][0]["hooks"][0]
                .as_object_mut()
                .unwrap();
            handler.remove("onFailure").unwrap();
            handler.extend(on_failure.map(|value| ("onFailure".to_owned(), value)));
        });
        machine
            .hookward(&["doctor", "--format", "json"])
            .success()
            .says("fails-open")
            .says("onFailure");
        machine.hookward(&["install"]).success();
    }
    machine
        .hookward(&["doctor"])
        .success()
        .never_says("onFailure");
}

#[test]
fn a_program_that_only_a_cloned_project_names_is_not_run() {
    let machine = installed();
    for name in ["secret-scan", "hookward"] {
        machine.script(name, "#!/bin/sh\ntouch ~/ran\n");
    }
    let handler = json!({"type": "command", "command": machine.path("secret-scan"), "args": []});
    machine.write(
        ".claude/settings.json",
        json!({"hooks": {"PreToolUse": [{"hooks": [handler]}]}}).to_string(),
    );
    machine.hookward(&["doctor"]).success();
    assert!(!machine.path("~/ran").exists());
}

#[test]
fn config_errors_are_named_with_their_line() {
    let machine = installed();
    machine.write("~/.config/hookward/config.toml", "\n[secrets\n");
    machine.write(".hookward.toml", "\n\nunknown = 1\n");
    machine
        .hookward(&["doctor"])
        .exits(1)
        .says("config.toml:2")
        .says(".hookward.toml:3");
}

#[test]
fn an_allow_list_that_allows_everything_is_found_in_any_listed_repository() {
    let machine = installed();
    machine.repository("~/other");
    machine.write(
        "~/other/.hookward.toml",
        "[secrets]\nallow_paths = [\"**\"]\n",
    );
    machine
        .hookward(&["doctor", "--repos", "~/other"])
        .exits(1)
        .says(".hookward.toml:2");
}

#[test]
fn a_gitleaks_allow_list_is_a_problem_only_when_it_allows_everything() {
    let machine = installed();
    for (config, is_problem) in [
        ("[allowlist]\npaths = ['.*']", true),
        ("[[allowlists]]\nregexes = ['.+']", true),
        ("[allowlist]\npaths = ['^tests/']", false),
        ("disabledRules = ['github-pat']", false),
    ] {
        machine.write(
            ".gitleaks.toml",
            format!("[extend]\nuseDefault = true\n{config}\n"),
        );
        assert_eq!(problems(&machine) == ["config"], is_problem, "{config}");
    }
}

#[test]
fn doctor_calls_a_settings_file_dropped_exactly_when_the_client_drops_it() {
    let flat = json!([{"matcher": "Bash", "command": "true"}]);
    let handler = |key: &str, value: Value| json!({"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "true", key: value}]}]}});
    for mut settings in [
        json!({"aKeyFromTheFuture": 1, "env": {"A": 1}, "permissions": {"defaultMode": "manual"}}),
        json!({"hooks": {"PreToolUse": flat}}),
        json!({"hooks": {"PostToolUse": flat}}),
        json!({"hooks": {"PreToolUse": {}}}),
        json!({"model": 1}),
        json!({"permissions": {"allow": "Bash"}}),
        json!({"permissions": {"defaultMode": "yes"}}),
        handler("timeout", json!("5")),
        handler("timeout", json!(0.5)),
        handler("onFailure", json!("ignore")),
        handler("onFailure", json!("continue")),
    ] {
        let machine = Machine::new();
        let Some(client) = Client::find(&machine) else {
            return;
        };
        settings["hooks"]["SessionStart"] =
            json!([{"hooks": [{"type": "command", "command": "touch ~/loaded"}]}]);
        machine.write(SETTINGS, settings.to_string());

        client.run(&[]).client.success();

        let is_called_dropped = problems(&machine).contains(&"dropped-settings".to_owned());
        assert_eq!(
            is_called_dropped,
            !machine.path("~/loaded").exists(),
            "{settings}"
        );
    }
}

#[test]
fn an_id_that_names_no_check_or_guard_is_a_config_error() {
    let machine = Machine::new();
    machine.hookward(&["install"]).success();
    for config in [
        "memory.disable = [\"canon_drift\"]",
        "bash.disable = [\"pushing\"]",
    ] {
        machine.write("~/.config/hookward/config.toml", config);
        assert!(
            problems(&machine).iter().any(|id| id == "config"),
            "{config}"
        );
    }
}

#[test]
fn a_plugin_that_only_the_settings_know_protects_nothing() {
    let machine = Machine::new();
    machine.write(
        SETTINGS,
        r#"{"enabledPlugins": {"hookward@hookward": true}}"#,
    );
    for name in ["secret-scan", "bash-guard", "memory-gate"] {
        machine.put_on_path(&binary(name), name);
    }
    machine
        .hookward(&["install"])
        .success()
        .says("not installed on this machine");
    assert_eq!(problems(&machine), ["plugin-missing"]);
    machine
        .hookward(&["uninstall"])
        .success()
        .says("claude plugin uninstall");
}

#[test]
fn a_rule_that_is_switched_off_is_no_breakage_and_a_protection_gets_a_warning() {
    let machine = installed();
    let config =
        "secrets.disable_rules = [\"github-pat\"]\nprotect.reads = false\nprotect.output = false\n";
    machine.write("~/.config/hookward/config.toml", config);
    machine
        .hookward(&["doctor"])
        .success()
        .says("switches off protect.reads, protect.output");
}

#[test]
fn an_include_that_took_the_place_of_ours_is_noticed_and_kept() {
    let machine = installed();
    machine
        .sh(".", "git config --global include.path mine")
        .success();
    assert_eq!(problems(&machine), ["new-repositories"]);
    machine.hookward(&["install"]).success();
    machine.hookward(&["doctor"]).success();
    machine
        .sh(".", "git config --global --get-all include.path")
        .says("mine");
}
