//! Taking out exactly what was added.

use std::fs;

use serde_json::json;

use super::machine::{BACKUPS, Machine, SETTINGS};
use crate::support::Ran;

const INSTRUCTIONS: &str = "~/.claude/CLAUDE.md";

#[test]
fn an_empty_home_is_empty_again_even_when_the_copy_removes_itself() {
    let machine = Machine::new();
    machine
        .hookward(&["install", "--bin-dir", "~/.local/bin"])
        .success();
    Ran::of(
        machine
            .command(machine.path("~/.local/bin/hookward"))
            .arg("uninstall"),
        "",
    )
    .success();
    assert_eq!(machine.sh("~/", "ls -A").stdout, "project\n");
    machine
        .hookward(&["uninstall"])
        .success()
        .says("Nothing to change");
}

#[test]
fn untouched_files_come_back_byte_for_byte_after_an_upgrade() {
    let machine = Machine::new();
    machine.write(INSTRUCTIONS, b"# Mine\r\ncaf\xe9, and no last line break");
    machine.write("~/.gitconfig", "\u{feff}[user]\n\tname = Someone");
    machine.write(SETTINGS, "{\"hooks\": {\n}}");
    machine.repository("app");
    let before = machine.snapshot();
    machine.hookward(&["install", "--repos", "."]).success();
    machine
        .hookward(&[
            "install",
            "--repos",
            ".",
            "--strict-env",
            "--bin-dir",
            "~/bin",
        ])
        .success();
    let installed = machine.snapshot();

    machine
        .hookward(&["uninstall", "--dry-run"])
        .success()
        .says("Would remove");
    machine.assert_is(&installed);
    machine
        .hookward(&["uninstall"])
        .success()
        .says("Kept ~/.local/share/hookward");
    machine.assert_is(&before);
}

#[test]
fn later_edits_survive_even_with_an_upgrade_in_between() {
    let machine = Machine::new();
    machine.write(
        SETTINGS,
        json!({"permissions": {"deny": ["Read(//**/.env)"]}}).to_string(),
    );
    machine.hookward(&["install", "--strict-env"]).success();
    let mut settings = machine.settings();
    let theirs = json!({"type": "command", "command": "true"});
    settings["hooks"]["SessionStart"][0]["hooks"]
        .as_array_mut()
        .unwrap()
        .push(theirs.clone());
    machine.write(SETTINGS, format!("{settings:#}"));
    machine.write(
        INSTRUCTIONS,
        machine.read(INSTRUCTIONS).replace("1. ", "Inside.\n1. ") + "After.\n",
    );
    machine
        .sh(
            ".",
            "git config --global --add include.path mine; git config --global user.name Me",
        )
        .success();

    machine
        .hookward(&["install", "--bin-dir", "~/bin"])
        .success();
    machine.hookward(&["uninstall"]).success();

    let hooks = json!({"SessionStart": [{"hooks": [theirs]}]});
    assert_eq!(
        machine.settings(),
        json!({"permissions": {"deny": ["Read(//**/.env)"]}, "hooks": hooks})
    );
    assert_eq!(machine.read(INSTRUCTIONS), "Inside.\nAfter.\n");
    assert_eq!(
        machine.sh(".", "git config --global --list").stdout,
        "include.path=mine\nuser.name=Me\n"
    );
}

#[test]
fn a_clone_loses_its_hooks_where_we_can_find_it_and_elsewhere_they_do_nothing() {
    let machine = Machine::new();
    machine.hookward(&["install", "--repos", "."]).success();
    machine.repository("found");
    machine.repository("~/unknown");

    machine.hookward(&["uninstall"]).success();

    assert!(!machine.path("found/.git/hooks/pre-commit").exists());
    assert!(machine.path("~/unknown/.git/hooks/pre-commit").exists());
    assert_eq!(machine.commit_token("~/unknown").success().stderr, "");
}

#[test]
fn an_interrupted_install_is_finished_by_the_next() {
    let machine = Machine::new();
    machine.write(SETTINGS, "{ }");
    machine.repository("app");
    let before = machine.snapshot();
    machine.hookward(&["install", "--repos", "."]).success();
    let installed = machine.snapshot();
    // The record is written first, so this is how a run that died soon after leaves things.
    machine.write(SETTINGS, "{ }");
    machine
        .sh(
            "~/",
            "rm -r .gitconfig .local/share project/app/.git/hooks/pre-push",
        )
        .success();

    machine.hookward(&["install", "--repos", "."]).success();

    machine.assert_is(&installed);
    machine.hookward(&["uninstall"]).success();
    machine.assert_is(&before);
}

#[test]
fn the_binaries_stay_while_settings_that_cannot_be_edited_name_them() {
    let machine = Machine::new();
    machine
        .hookward(&["install", "--bin-dir", "~/bin"])
        .success();
    machine.chmod(SETTINGS, 0o444);
    machine.hookward(&["uninstall"]).exits(2).says("read-only");
    assert!(machine.path("~/bin/bash-guard").exists());

    machine.chmod(SETTINGS, 0o600);
    machine.hookward(&["uninstall"]).success();
    assert!(!machine.path("~/bin").exists());
}

#[test]
fn without_a_record_the_usual_files_are_still_cleaned() {
    let machine = Machine::new();
    machine.write(INSTRUCTIONS, "Mine.\n");
    machine.hookward(&["install"]).success();
    fs::remove_dir_all(machine.path("~/.local")).unwrap();
    machine.hookward(&["uninstall"]).success();
    assert_eq!(
        (machine.read(INSTRUCTIONS), machine.settings()),
        ("Mine.\n".to_owned(), json!({}))
    );
}

#[test]
fn someone_elses_program_in_the_bin_folder_is_never_replaced() {
    let machine = Machine::new();
    machine.script("~/bin/secret-scan", "#!/bin/sh\n");
    let before = machine.snapshot();
    machine
        .hookward(&["install", "--bin-dir", "~/bin"])
        .exits(2)
        .says("secret-scan exists and is not hookward's");
    machine.assert_is(&before);
}

#[test]
fn the_half_written_files_of_a_killed_run_are_cleared_and_older_namesakes_kept() {
    let machine = Machine::new();
    machine.repository("app");
    machine.write("~/.hookward-backup", "Mine.");
    machine
        .sh("~/", "touch -t 202001010000 .hookward-backup")
        .success();
    let before = machine.snapshot();
    machine.hookward(&["install", "--repos", "."]).success();
    machine.write("~/.local/state/hookward/install.lock", "held\n");
    for folder in [
        "~",
        "~/.claude",
        "~/.local/state/hookward",
        "app/.git/hooks",
    ] {
        machine.write(&format!("{folder}/.hookward-a1B2c3"), "half");
    }

    machine.hookward(&["uninstall"]).success();

    machine.assert_is(&before);
}

#[test]
fn a_line_added_inside_our_hook_is_backed_up() {
    let machine = Machine::new();
    machine.repository("app");
    machine.hookward(&["retrofit", "."]).success();
    let edited = machine
        .read("app/.git/hooks/pre-commit")
        .replace("\nfi\n", "\n\tmake lint\nfi\n");
    machine.write("app/.git/hooks/pre-commit", &edited);

    machine.hookward(&["uninstall"]).success().says(BACKUPS);

    assert_eq!(machine.sh(BACKUPS, "cat *").stdout, edited);
}

#[test]
fn it_says_which_secret_files_git_no_longer_ignores() {
    let machine = Machine::new();
    machine.write(
        "~/.config/git/ignore",
        "*.pem
",
    );
    machine.hookward(&["install"]).success();
    for args in [&["uninstall", "--dry-run"][..], &["uninstall"]] {
        let ran = machine.hookward(args).success();
        let warning = ran
            .stdout
            .lines()
            .find(|line| line.contains("no longer ignored"))
            .unwrap();
        assert!(
            warning.contains(": .env ") && !warning.contains("*.pem"),
            "{warning}"
        );
    }
    machine
        .hookward(&["uninstall"])
        .success()
        .never_says("ignored");
}

#[test]
fn root_writes_nothing_into_another_users_folders() {
    for folder in ["~/", "~/.claude", "~/.local"] {
        let machine = Machine::new();
        fs::create_dir_all(machine.path(folder)).unwrap();
        // Only root can give a folder away, and only root could write into it afterwards.
        if std::os::unix::fs::chown(machine.path(folder), Some(12345), None).is_err() {
            return;
        }
        for args in [
            &["install"][..],
            &["retrofit", "."],
            &["uninstall"],
            &["memory", "schedule"],
        ] {
            machine
                .hookward(args)
                .exits(2)
                .says("belongs to user 12345")
                .says("sudo -H -u");
        }
        assert!(machine.snapshot().is_empty() && !machine.path("~/.local/state").exists());
    }
}
