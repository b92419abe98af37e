//! The doctrine and the agent hooks.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::thread;

use serde_json::json;

use super::machine::{BACKUPS, Machine, SETTINGS};
use crate::support::client::{Call, Client};
use crate::support::{Ran, binary, fake};

#[test]
fn the_real_client_is_stopped_after_an_install() {
    let machine = Machine::new();
    let Some(client) = Client::find(&machine) else {
        return;
    };
    machine.hookward(&["install"]).success();
    let write = |name, content| {
        Call::new(
            "Write",
            json!({"file_path": machine.path(name), "content": content}),
        )
    };

    let run = client.allow("Bash").run(&[
        write("a.txt", fake::github_token("client")),
        Call::bash("git commit --no-verify -m x"),
        write("b.txt", "harmless".to_owned()),
    ]);

    assert!(
        run.results[0].text.contains("[github-pat]") && !machine.path("a.txt").exists(),
        "{:#?}",
        run.results
    );
    assert!(
        run.results[1].text.contains("hook error"),
        "{:#?}",
        run.results
    );
    assert_eq!(machine.read("b.txt"), "harmless");
    assert!(run.model_saw("Never print a secret."));
}

#[test]
fn hooks_are_in_exec_form_and_only_those_before_a_tool_fail_closed() {
    let machine = Machine::new();
    machine.hookward(&["install"]).success();
    let hooks = machine.settings()["hooks"].as_object().unwrap().clone();
    assert_eq!(
        hooks.keys().collect::<Vec<_>>(),
        [
            "PreToolUse",
            "PreSkillShellCommand",
            "PostToolUse",
            "PostToolUseFailure",
            "UserPromptSubmit",
            "Stop",
            "SessionStart"
        ]
    );
    for (event, groups) in hooks {
        for handler in groups
            .as_array()
            .unwrap()
            .iter()
            .map(|group| &group["hooks"][0])
        {
            assert!(
                handler["command"].as_str().unwrap().starts_with('/')
                    && handler["args"] == json!([])
            );
            assert_eq!(handler["onFailure"] == "block", event == "PreToolUse");
        }
    }
}

#[test]
fn any_layout_gains_only_our_text_and_comes_back_byte_for_byte() {
    for text in [
        "",
        "{ }",
        "\u{feff}{\r\n\t\"ratio\": 1.50,\r\n\t\"name\": \"caf\\u00e9\"\r\n}",
        r#"{"hooks":{"PreToolUse":[],"Stop":[{"hooks":[{"type":"command","command":"true"}]}]}}"#,
    ] {
        let machine = Machine::new();
        machine.write(SETTINGS, text);
        machine.hookward(&["install", "--strict-env"]).success();

        let installed = machine.read(SETTINGS);
        let mut rest = installed.chars();
        assert!(
            text.chars().all(|wanted| rest.any(|found| found == wanted)),
            "{installed}"
        );
        machine.hookward(&["uninstall"]).success();
        assert_eq!(machine.read(SETTINGS), text);
    }
}

#[test]
fn a_link_to_a_link_into_dotfiles_is_followed_backed_up_and_warned_about() {
    let machine = Machine::new();
    machine.repository("~/dotfiles");
    let real = machine.write("~/dotfiles/settings.json", "{\"model\": \"opus\"}");
    machine.chmod("~/dotfiles/settings.json", 0o640);
    machine
        .sh(
            "~/",
            "mkdir .claude; ln -s dotfiles/settings.json hop; ln -s ../hop .claude/settings.json",
        )
        .success();

    machine
        .hookward(&["install"])
        .success()
        .says("is in a git work tree");

    assert!(machine.path(SETTINGS).is_symlink() && machine.path("~/hop").is_symlink());
    assert_eq!(
        fs::metadata(real).unwrap().permissions().mode() & 0o777,
        0o640
    );
    assert_eq!(
        machine.sh(BACKUPS, "cat settings.json.*").stdout,
        "{\"model\": \"opus\"}"
    );
}

#[test]
fn a_file_that_cannot_be_trusted_is_refused_with_its_place_and_nothing_is_written() {
    for (text, place) in [
        ("{\n  \"a\": 1,\n}", "line 3 column 1"),
        ("{\n  // mine\n}", "line 2 column 3"),
        ("{\"hooks\": {},\n \"hooks\": {}}", "line 2 column 2"),
        ("{\"hooks\": {\"PreToolUse\":\n{}}}", "line 2 column 1"),
        ("[]", "line 1 column 1"),
    ] {
        let machine = Machine::new();
        machine.write(SETTINGS, text);
        let before = machine.snapshot();
        machine
            .hookward(&["install"])
            .exits(2)
            .says("settings.json")
            .says(place);
        machine.assert_is(&before);
    }
}

#[test]
fn read_only_files_get_snippets_and_the_other_layers_go_ahead() {
    let machine = Machine::new();
    for file in [SETTINGS, "~/.gitconfig"] {
        machine.write(file, "\n");
        machine.chmod(file, 0o444);
    }
    let install = machine
        .hookward(&["install"])
        .exits(1)
        .never_says("Run `hookward install`");
    install
        .says("read-only")
        .says("\"PreToolUse\"")
        .says("[include]");
    assert_eq!(
        [machine.read(SETTINGS), machine.read("~/.gitconfig")],
        ["\n", "\n"]
    );
    assert!(
        machine
            .read("~/.claude/CLAUDE.md")
            .contains("PLACEHOLDER_<SYSTEM>_<TYPE>")
    );
}

#[test]
fn a_dry_run_shows_diffs_without_secrets_and_writes_nothing() {
    let machine = Machine::new();
    let token = fake::github_token("dry");
    machine.write(SETTINGS, json!({"env": {"GH_TOKEN": token}}).to_string());
    machine.repository("app");
    let before = machine.snapshot();

    let ran = machine
        .hookward(&["install", "--dry-run", "--repos", ".", "--bin-dir", "~/bin"])
        .success();

    ran.says("+*.pem")
        .says("bash-guard")
        .says("app/.git/hooks/pre-push")
        .never_says(&token);
    machine.assert_is(&before);
    assert!(!machine.path("~/.local").exists());
}

#[test]
fn installers_at_once_do_what_one_does_and_another_run_changes_nothing() {
    let machine = Machine::new();
    machine.write(SETTINGS, "{\"model\": \"opus\"}");
    machine.repository("app");
    let original = machine.snapshot();
    let install = || machine.hookward(&["install", "--repos", "."]).success();

    let runs = thread::scope(|scope| {
        [(); 4]
            .map(|()| scope.spawn(install))
            .map(|run| run.join().unwrap())
    });

    assert_eq!(
        runs.iter()
            .filter(|run| !run.stdout.contains("Nothing to change"))
            .count(),
        1
    );
    let installed = machine.snapshot();
    install().says("Nothing to change");
    machine.assert_is(&installed);
    machine.hookward(&["uninstall"]).success();
    machine.assert_is(&original);
}

#[test]
fn an_upgrade_replaces_our_entries_and_not_a_namesake() {
    let machine = Machine::new();
    machine.script("~/mine/secret-scan", "#!/bin/sh\n");
    let theirs =
        json!({"type": "command", "command": machine.path("~/mine/secret-scan"), "args": []});
    let stale = json!({"type": "command", "command": "/another/machine/bash-guard", "args": []});
    machine.write(
        SETTINGS,
        json!({"hooks": {"PreToolUse": [{"hooks": [stale, theirs]}]}}).to_string(),
    );

    machine.hookward(&["install"]).success();

    assert_eq!(
        machine.settings()["hooks"]["PreToolUse"][0],
        json!({"hooks": [theirs]})
    );
    assert!(!machine.read(SETTINGS).contains("/another/machine"));
    machine.hookward(&["doctor"]).success();
}

#[test]
fn the_doctrine_names_the_users_stores_and_follows_the_config_folder() {
    let machine = Machine::new();
    machine.write(
        "~/.config/hookward/config.toml",
        "[install]\nsecret_stores = [\"1Password\", \"Vault\"]\n",
    );
    let mut install = machine.command(binary("hookward"));
    Ran::of(
        install
            .arg("install")
            .env("CLAUDE_CONFIG_DIR", machine.path("~/elsewhere")),
        "",
    )
    .success();

    assert!(
        machine
            .read("~/elsewhere/CLAUDE.md")
            .contains("Secrets live in 1Password, Vault.")
    );
    assert!(
        machine.path("~/elsewhere/settings.json").exists() && !machine.path("~/.claude").exists()
    );
}

#[test]
fn each_scope_and_skip_touches_only_its_own_files() {
    let machine = Machine::new();
    let printed = machine
        .hookward(&["install", "--scope", "managed"])
        .success()
        .json();
    assert!(printed["hooks"]["PreToolUse"].is_array() && machine.snapshot().is_empty());

    machine
        .hookward(&["install", "--scope", "project", "--skip", "doctrine,git"])
        .success();
    let mut files: Vec<_> = machine.snapshot().into_keys().collect();
    files.retain(|file| !file.starts_with(machine.path(".claude/skills/hookward-redact")));
    assert_eq!(
        files,
        [
            "~/.local/state/hookward/install.json",
            ".claude/settings.local.json"
        ]
        .map(|it| machine.path(it))
    );
}

#[test]
fn strict_env_rules_hold_in_the_real_client_without_our_hooks() {
    let machine = Machine::new();
    let Some(client) = Client::find(&machine) else {
        return;
    };
    machine
        .hookward(&["install", "--strict-env"])
        .success()
        .says("`ls .env`");
    let read = |name| Call::new("Read", json!({"file_path": machine.write(name, "A=1\n")}));
    machine.write(".claude/settings.json", r#"{"disableAllHooks": true}"#);

    let run = client.run(&[
        read("api/.env"),
        read(".env.test.local"),
        read(".env.example"),
    ]);

    assert_eq!(
        run.results
            .iter()
            .map(|result| result.is_error)
            .collect::<Vec<_>>(),
        [true, true, false]
    );
}
