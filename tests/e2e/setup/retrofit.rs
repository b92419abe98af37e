//! Finding repositories, and leaving other people's hooks alone.

use std::fs;

use super::machine::Machine;
use crate::support::{Ran, binary};

#[test]
fn every_kind_of_repository_is_found_but_not_dependencies() {
    let machine = Machine::new();
    let odd = ["my app", "line\nbreak", "no-hooks"];
    for folder in odd.iter().chain(&["main", "main/node_modules/dependency"]) {
        machine.repository(folder);
    }
    let others = "rm -r no-hooks/.git/hooks
        git -C main worktree add -q ../worktree
        git clone -q --bare main bare.git
        git -C bare.git worktree add -q -b side ../of-bare
        git clone -q --separate-git-dir ~/separate.git main separate
        git -C main -c protocol.file.allow=always submodule -q add ../bare.git vendor/module
        ln -s . loop";
    machine.sh(".", others).success();

    machine
        .hookward(&["retrofit", "."])
        .success()
        .says("protected: 9 of 9");

    for folder in odd.iter().chain(&[
        "main",
        "worktree",
        "of-bare",
        "separate",
        "main/vendor/module",
    ]) {
        machine.assert_refuses_token(folder);
    }
    assert!(
        !machine
            .path("main/node_modules/dependency/.git/hooks/pre-commit")
            .exists()
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_path_that_is_not_utf8_is_retrofitted_and_undone() {
    let machine = Machine::new();
    machine
        .sh(".", r#"git init -q "$(printf 'caf\351')""#)
        .success();
    let before = machine.snapshot();
    machine
        .hookward(&["retrofit", "."])
        .success()
        .says("protected: 1 of 1");
    assert_eq!(machine.snapshot().len(), before.len() + 3);
    machine.hookward(&["uninstall"]).success();
    machine.assert_is(&before);
}

#[test]
fn broken_repositories_are_named_and_their_surroundings_left_alone() {
    let machine = Machine::new();
    machine.repository(".");
    machine.write("inner/stale/.git", "gitdir: /nowhere\n");
    fs::create_dir_all(machine.path("inner/hollow/.git")).unwrap();

    machine
        .hookward(&["retrofit", "inner"])
        .success()
        .says("stale")
        .says("hollow")
        .says("protected: 0 of 2");

    assert!(!machine.path(".git/hooks/pre-commit").exists());
    machine
        .hookward(&["retrofit", "missing"])
        .exits(2)
        .says("missing");
}

#[test]
fn another_users_repository_is_reported_and_skipped() {
    let machine = Machine::new();
    machine.repository("theirs");
    let mut retrofit = machine.command(binary("hookward"));
    retrofit
        .args(["retrofit", "."])
        .env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
    Ran::of(&mut retrofit, "")
        .success()
        .says("dubious ownership");
    assert!(!machine.path("theirs/.git/hooks/pre-commit").exists());
}

#[test]
fn variables_inherited_from_a_git_hook_do_not_redirect_it() {
    let machine = Machine::new();
    machine.repository("wanted");
    machine.repository("other");
    let mut retrofit = machine.command(binary("hookward"));
    Ran::of(
        retrofit
            .args(["retrofit", "wanted"])
            .env("GIT_DIR", machine.path("other/.git")),
        "",
    )
    .success();
    machine.assert_refuses_token("wanted");
    assert!(!machine.path("other/.git/hooks/pre-commit").exists());
}

#[test]
fn other_hooks_are_untouched_and_their_snippets_work() {
    let machine = Machine::new();
    let theirs =
        "#!/bin/sh\n[ \"${0##*/}\" = pre-commit ] || exit 0\necho theirs ran >&2\nexit 0\n";
    let cases = [
        ("script", "mv hook .git/hooks/pre-commit"),
        ("link", "ln -s ../../hook .git/hooks/pre-commit"),
        (
            "path",
            "mkdir shared; mv hook shared/pre-commit; git config core.hooksPath shared",
        ),
        (
            "linked-folder",
            "mkdir shared; mv hook shared/pre-commit; rm -r .git/hooks; ln -s ../shared .git/hooks",
        ),
    ];
    for (folder, set_up) in cases {
        machine.repository(folder);
        machine.script(&format!("{folder}/hook"), theirs);
        machine.sh(folder, set_up).success();
    }
    let before = machine.snapshot();

    machine
        .hookward(&["retrofit", "."])
        .success()
        .says("protected: 0 of 4");

    let after = machine.snapshot();
    assert!(before.iter().all(|(path, file)| after[path] == *file));
    assert!(!after.keys().any(|path| path.ends_with("shared/pre-push")));
    for (folder, _) in cases {
        machine.paste_snippets(folder);
        machine.assert_refuses_token(folder);
        machine.commit_harmless(folder).success().says("theirs ran");
        assert_eq!(machine.diagnose(folder)["fix"], serde_json::json!([]));
    }
}

#[test]
fn an_upgrade_reaches_the_hooks_of_earlier_runs() {
    let machine = Machine::new();
    machine.repository("app");
    machine
        .hookward(&["install", "--bin-dir", "~/old", "--repos", "."])
        .success();
    machine
        .hookward(&["install", "--bin-dir", "~/old", "--scope", "project"])
        .success()
        .says("twice");
    machine.repository("from-template");

    machine
        .hookward(&["install", "--bin-dir", "~/new"])
        .success();

    fs::remove_dir_all(machine.path("~/old")).unwrap();
    machine.assert_refuses_token("app");
    machine.assert_refuses_token("from-template");
    let project_settings = machine.read(".claude/settings.local.json");
    assert!(project_settings.contains("/new/bash-guard") && !project_settings.contains("/old/"));
}

#[test]
fn a_dangling_link_is_not_written_through() {
    let machine = Machine::new();
    machine.repository("app");
    machine
        .sh("app", "ln -s ../../gone .git/hooks/pre-commit")
        .success();
    machine
        .hookward(&["retrofit", "."])
        .success()
        .says("Git cannot run");
    assert!(!machine.path("app/gone").exists());
}

#[test]
fn a_hook_that_git_would_not_reach_does_not_count() {
    let machine = Machine::new();
    let appended = format!(
        "printf '#!/bin/sh\\nexit 0\\n%s\\n' '{}' >.git/hooks/pre-commit",
        binary("commit-scan").display()
    );
    let damages = [
        "chmod -x .git/hooks/pre-commit",
        "git config core.hooksPath /dev/null",
        "git config core.hooksPath ''",
        "{ echo '#!/bin/sh'; echo 'exit 0'; cat .git/hooks/pre-commit; } >new; cat new >.git/hooks/pre-commit",
        &appended,
        "grep -v '|| exit$' .git/hooks/pre-commit | sed 's/^fi$/:; fi/' >new; cat new >.git/hooks/pre-commit",
    ];
    for (index, damage) in damages.into_iter().enumerate() {
        let folder = &index.to_string();
        machine.repository(folder);
        machine.hookward(&["retrofit", folder]).success();
        assert_eq!(machine.diagnose(folder)["commit"]["protected"], true);

        machine.sh(folder, damage).success();
        machine.commit_token(folder).success();
        assert_eq!(
            machine.diagnose(folder)["commit"]["protected"],
            false,
            "{damage}"
        );
    }
    machine.hookward(&["retrofit", "0"]).success();
    machine
        .sh("0", "git commit -q --no-verify -m clean")
        .success();
    machine.assert_refuses_token("0");
}
