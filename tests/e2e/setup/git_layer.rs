//! The template, the global ignore list and config hooks.

use std::fs;

use super::machine::Machine;
use crate::support::{Ran, binary};

#[test]
fn new_repositories_and_clones_refuse_a_token_and_keep_gits_own_files() {
    let machine = Machine::new();
    machine.hookward(&["install"]).success();
    machine.repository("new");
    machine
        .sh(".", "git clone -q new clone; ! git config core.hooksPath")
        .success();

    for folder in ["new", "clone"] {
        machine.assert_refuses_token(folder);
        assert!(
            machine
                .path(&format!("{folder}/.git/info/exclude"))
                .exists()
        );
        assert!(
            !machine
                .path(&format!("{folder}/.git/hooks/pre-commit"))
                .is_symlink()
        );
    }
}

#[test]
fn a_template_and_ignore_file_named_in_an_include_are_added_to() {
    let machine = Machine::new();
    machine.write("~/.gitconfig", "[include]\n\tpath = more");
    machine.write(
        "~/more",
        "[init]\n\ttemplateDir = ~/template\n[core]\n\texcludesFile = ~/ignore\n",
    );
    machine.script(
        "~/template/hooks/commit-msg",
        "#!/bin/sh\necho theirs ran >&2\n",
    );
    machine.write("~/ignore", "*.scratch");
    let before = machine.snapshot();

    machine.hookward(&["install"]).success();

    machine.repository("~/../new");
    machine.assert_refuses_token("~/../new");
    machine
        .commit_harmless("~/../new")
        .success()
        .says("theirs ran");
    assert_eq!(
        machine
            .sh("~/../new", "git check-ignore a.scratch .env")
            .stdout,
        "a.scratch\n.env\n"
    );
    machine.hookward(&["uninstall"]).success();
    machine.assert_is(&before);
}

#[test]
fn the_ignore_list_hides_secrets_only_and_the_users_own_lines_win() {
    let machine = Machine::new();
    machine.write(
        "~/.config/git/ignore",
        "*.scratch\n!slides.key\nchain.pem\n",
    );
    machine.write("~/.config/git/config", "[user]\n\tname = Someone\n");
    machine.hookward(&["install"]).success();
    machine.repository("app");

    let hidden = ".env .env.local .env.prod.local a.key privkey.pem service-account-1.json id_rsa a.scratch chain.pem";
    let visible = ".env.example fullchain.pem ca.pem server-cert.pem id_rsa.pub slides.key";
    let ignored = machine
        .sh("app", &format!("git check-ignore {hidden} {visible}"))
        .stdout;
    assert_eq!(ignored.lines().collect::<Vec<_>>().join(" "), hidden);
    assert!(!machine.path("~/.gitconfig").exists());
}

#[test]
fn a_template_set_later_wins_and_doctor_sees_it() {
    let machine = Machine::new();
    machine.hookward(&["install"]).success();
    machine
        .sh(
            ".",
            "mkdir ~/mine; git config --global init.templateDir ~/mine",
        )
        .success();
    // Without config hooks, as before git 2.54.
    let _ = fs::remove_file(machine.path("~/.local/share/hookward/git/config-hooks"));

    machine
        .hookward(&["doctor"])
        .exits(1)
        .says("new repositories and clones do not scan");
    machine.hookward(&["install"]).success();
    assert!(machine.path("~/mine/hooks/pre-commit").exists());
}

#[test]
fn hooks_work_from_an_awkward_folder_with_a_bare_path_and_say_when_the_binary_is_gone() {
    let machine = Machine::new();
    machine.repository("app");
    let folder = "~/it's \"my\" $bin";
    machine
        .hookward(&[
            "install",
            "--skip",
            "git",
            "--bin-dir",
            folder,
            "--repos",
            ".",
        ])
        .success();
    machine.assert_refuses_token("app");

    fs::remove_file(machine.path(folder).join("commit-scan")).unwrap();
    let hook = || {
        Ran::of(
            machine
                .command(machine.path("app/.git/hooks/pre-commit"))
                .env("PATH", "/none"),
            "",
        )
    };
    hook().exits(2).says("NOT checked").says("install.json");

    machine.put_on_path(&binary("commit-scan"), "commit-scan");
    machine.assert_refuses_token("app");
}

#[test]
fn config_hooks_cover_every_repository_and_scan_once() {
    let Some(machine) = Machine::with_tools(&["git"]) else {
        return;
    };
    machine.repository("old");
    machine
        .sh("old", "git config core.hooksPath /dev/null")
        .success();
    machine
        .hookward(&["install", "--bin-dir", "~/it's \"my\" $bin"])
        .success();
    machine.repository("new");

    let [old, new] = ["old", "new"].map(|it| {
        machine
            .commit_token(it)
            .exits(1)
            .stderr
            .matches("github-pat")
            .count()
    });
    assert!(old > 0 && new == old, "{old} {new}");
    machine.hookward(&["doctor", "--repos", "."]).success();

    machine.hookward(&["uninstall"]).success();
    machine.commit_token("old").success();
}

#[test]
fn doctor_agrees_with_git_about_switched_off_config_hooks() {
    let Some(machine) = Machine::with_tools(&["git"]) else {
        return;
    };
    machine.hookward(&["install"]).success();
    let keys = [
        "hookward-pre-commit.enabled false",
        "hookward-pre-commit.command true",
        "hookward-pre-commit.event ''",
    ];
    for (index, key) in keys
        .into_iter()
        .chain(["pre-commit.enabled false"])
        .enumerate()
    {
        for (name, removal) in [("with-file", ":"), ("without", "rm .git/hooks/pre-commit")] {
            let folder = &format!("{name}-{index}");
            machine.repository(folder);
            machine
                .sh(folder, &format!("git config hook.{key}; {removal}"))
                .success();
            let is_refused = machine.commit_token(folder).code != 0;
            assert_eq!(
                machine.diagnose(folder)["commit"]["protected"],
                is_refused,
                "{key} {name}"
            );
        }
    }
}

#[test]
fn a_config_hook_says_when_the_binary_is_gone_and_finds_one_on_path() {
    let Some(machine) = Machine::with_tools(&["git"]) else {
        return;
    };
    machine.repository("app");
    machine
        .hookward(&["install", "--bin-dir", "~/bin"])
        .success();
    fs::remove_file(machine.path("~/bin/commit-scan")).unwrap();

    let bare_path = "git=$(command -v git); PATH=/none $git commit -q --allow-empty -m empty";
    machine
        .sh("app", bare_path)
        .exits(1)
        .says("NOT checked")
        .says("install.json and")
        .says("config-hooks");

    machine.put_on_path(&binary("commit-scan"), "commit-scan");
    machine.assert_refuses_token("app");
}
