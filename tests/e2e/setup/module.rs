//! Installing, checking and removing the hooks module.

use std::fs;

use serde_json::json;

use super::doctor::{installed, problems};
use super::machine::{BACKUPS, Machine, SETTINGS};
use crate::support::client::{Call, Client};
use crate::support::fake;

const FOLDER: &str = "~/.claude/skills/hookward-redact";
const SCRIPT: &str = "~/.claude/skills/hookward-redact/hooks/redact.js";

#[test]
fn the_real_client_loads_it_and_a_failing_command_leaks_nothing() {
    for scope in ["user", "project"] {
        let machine = Machine::new();
        let Some(client) = Client::find(&machine) else {
            return;
        };
        let token = fake::github_token("failing");
        machine.script(
            "deploy",
            &format!("#!/bin/sh\necho using {token} failed\nexit 3\n"),
        );
        machine.write("~/.claude.json", json!({"projects": {machine.project.to_str().unwrap(): {"hasTrustDialogAccepted": true}}}).to_string());
        machine
            .hookward(&[
                "install",
                "--scope",
                scope,
                "--bin-dir",
                "~/it's $& \"here\"",
            ])
            .success();

        let run = client.allow("Bash").run(&[Call::bash("./deploy")]);

        assert!(!run.model_saw(&token), "{scope}");
        assert!(
            run.model_saw("using [REDACTED:github-pat] failed"),
            "{:#?}",
            run.results
        );
        machine
            .hookward(&["doctor"])
            .success()
            .says("the hooks module redacts");
        machine.hookward(&["uninstall"]).success();
        assert!(!machine.path(FOLDER).exists() && !machine.path(".claude/skills").exists());
    }
}

#[test]
fn a_changed_or_missing_file_is_found_and_install_mends_it_after_a_backup() {
    let machine = installed();
    let edited = machine.read(SCRIPT) + "// mine\n";
    machine.write(SCRIPT, &edited);
    machine
        .hookward(&["doctor"])
        .exits(1)
        .says("has been changed");
    machine.hookward(&["install"]).success();
    assert_eq!(machine.sh(BACKUPS, "cat redact.js.*").stdout, edited);

    fs::remove_dir_all(machine.path(FOLDER)).unwrap();
    assert_eq!(problems(&machine), ["module"]);
    machine.hookward(&["install"]).success();
    assert_eq!(problems(&machine), [""; 0]);

    machine.write(SCRIPT, &edited);
    machine.hookward(&["uninstall"]).success().says("was kept");
    assert_eq!(machine.read(SCRIPT), edited);
}

#[test]
fn somebody_elses_folder_of_that_name_is_left_alone() {
    let machine = Machine::new();
    machine.write(SCRIPT, "// mine\n");
    let before = machine.snapshot();
    machine
        .hookward(&["install"])
        .exits(1)
        .says("not hookward's");
    assert_eq!(machine.read(SCRIPT), "// mine\n");
    machine.hookward(&["uninstall"]).success();
    machine.assert_is(&before);
}

#[test]
fn it_follows_the_binaries_and_goes_without_a_record() {
    let machine = installed();
    machine
        .hookward(&["install", "--scope", "project", "--bin-dir", "~/bin"])
        .success();
    assert!(
        machine
            .read(SCRIPT)
            .contains(&json!(machine.path("~/bin/secret-scan")).to_string())
    );
    fs::remove_dir_all(machine.path("~/.local")).unwrap();
    machine.hookward(&["uninstall"]).success();
    assert_eq!(machine.sh(FOLDER, "find . -type f").stdout, "");
}

#[test]
fn doctor_says_when_the_client_would_ignore_it() {
    let machine = installed();
    for (version, is_too_old) in [
        ("2.1.283", true),
        ("1.9.400", true),
        ("2.1.290", false),
        ("2.10.0", false),
    ] {
        machine.script(
            "~/../tools/claude",
            &format!("#!/bin/sh\necho '{version} (Claude Code)'\n"),
        );
        let ran = machine.hookward(&["doctor"]).success();
        assert_eq!(ran.stdout.contains("too old"), is_too_old, "{version}");
    }
    let mut settings = machine.settings();
    settings["enabledPlugins"] = json!({"hookward-redact@skills-dir": false});
    machine.write(SETTINGS, settings.to_string());
    machine
        .hookward(&["doctor"])
        .says("keeps the hooks module from loading");
}

#[test]
fn another_module_is_a_problem_exactly_when_it_keeps_our_hooks_from_running() {
    for (registration, is_in_the_way) in [
        ("on('classic.PreToolUse', () => ({}))", true),
        (
            "on(\n\"classic.*\", async function ($, e, next) { return {} })",
            true,
        ),
        (
            "on('classic.PreToolUse', async ($, e, go) => { return go(e) })",
            false,
        ),
        ("on('classic.Stop', ($, e) => ({}))", false),
    ] {
        let machine = installed();
        let write =
            |name, text: &str| machine.write(&format!("~/.claude/skills/other/{name}"), text);
        write(
            ".claude-plugin/plugin.json",
            r#"{"name": "other", "version": "1.0.0"}"#,
        );
        write("hooks/hooks.json", r#"{"modules": ["./main.js"]}"#);
        write(
            "hooks/main.js",
            &format!("export const register = on => {{ {registration} }}\n"),
        );
        assert_eq!(
            problems(&machine) == ["other-module"],
            is_in_the_way,
            "{registration}"
        );

        let Some(client) = Client::find(&machine) else {
            continue;
        };
        let input =
            json!({"file_path": machine.path("a.txt"), "content": fake::github_token("other")});
        client.run(&[Call::new("Write", input)]);
        assert_eq!(
            machine.path("a.txt").exists(),
            is_in_the_way,
            "{registration}"
        );
    }
}
