//! The push hook's plumbing: what reaches `commit-scan`, git-lfs and the user's own lines.

use hookward_base::text::shell_quote;

use super::machine::Machine;
use crate::support::{binary, fake};

const ADD_REMOTE: &str = "git init -q --bare ~/remote.git; git remote add origin ~/remote.git";
const COMMIT_LARGE_FILE: &str = "git lfs install --skip-repo; git lfs track '*.bin'
    echo large >a.bin; git add .; git commit -qm large";

/// Retrofits `app` with a `commit-scan` that notes each push and refuses one of the branch `bad`.
pub(super) fn with_recording_scanner(machine: &Machine) {
    machine
        .hookward(&[
            "install",
            "--skip",
            "git,agent-hooks",
            "--bin-dir",
            "~/bin",
            "--repos",
            "app",
        ])
        .success();
    let real = binary("commit-scan");
    let real = shell_quote(real.to_str().unwrap());
    let record = r#"{ echo "$1 $2"; cut -d' ' -f3; } >~/pushed; ! grep -q bad ~/pushed"#;
    machine.script(
        "~/bin/commit-scan",
        &format!("#!/bin/sh\n[ $# -gt 0 ] || exec {real}\n{record}\n"),
    );
}

#[track_caller]
pub(super) fn assert_push_is_scanned(machine: &Machine) {
    machine.sh("app", ADD_REMOTE).success();
    machine
        .sh("app", "git push -q origin main main:second")
        .success();
    assert_eq!(
        machine.read("~/pushed"),
        "pre-push origin\nrefs/heads/main\nrefs/heads/second\n"
    );
    machine.sh("app", "git push -q origin main:bad").exits(1);
}

#[track_caller]
fn assert_large_file_is_uploaded(machine: &Machine) {
    machine.sh("app", "git push -q origin main").success();
    assert_eq!(
        machine.sh("~/remote.git", "cat lfs/objects/*/*/*").stdout,
        "large\n"
    );
}

#[test]
fn lines_added_to_our_hook_get_the_refs_too_and_outlive_it() {
    let machine = Machine::new();
    machine.repository("app");
    with_recording_scanner(&machine);
    machine
        .sh("app", "echo 'wc -l >~/count' >>.git/hooks/pre-push")
        .success();
    machine
        .hookward(&["retrofit", "app"])
        .success()
        .says("Nothing to change");

    assert_push_is_scanned(&machine);

    assert_eq!(machine.read("~/count").trim(), "2");
    machine.hookward(&["uninstall"]).success();
    assert_eq!(
        machine.read("app/.git/hooks/pre-push"),
        "#!/bin/sh\nwc -l >~/count\n"
    );
}

#[test]
fn a_repository_made_from_the_template_uploads_its_large_files_even_after_uninstall() {
    for is_uninstalled in [false, true] {
        let Some(machine) = Machine::with_tools(&["git-lfs"]) else {
            return;
        };
        machine.hookward(&["install"]).success();
        machine.repository("app");
        machine
            .sh("app", &format!("{ADD_REMOTE}; {COMMIT_LARGE_FILE}"))
            .success();
        if is_uninstalled {
            machine.hookward(&["uninstall"]).success();
        }
        assert!(machine.read("app/.git/hooks/pre-push").contains("hookward"));
        assert_large_file_is_uploaded(&machine);
    }
}

#[test]
fn plain_git_lfs_install_shows_our_advice_and_works_although_it_fails() {
    let Some(machine) = Machine::with_tools(&["git-lfs"]) else {
        return;
    };
    machine.hookward(&["install"]).success();
    machine.repository("app");

    machine
        .sh("app", "git lfs install")
        .exits(2)
        .says("git lfs install --skip-repo");

    let commit = COMMIT_LARGE_FILE.trim_start_matches("git lfs install --skip-repo; ");
    machine
        .sh("app", &format!("{ADD_REMOTE}; {commit}"))
        .success();
    assert_large_file_is_uploaded(&machine);
    machine.sh("app", "git lfs update --force").success();
    assert_eq!(machine.diagnose("app")["push"]["protected"], false);
}

#[test]
fn uninstall_leaves_git_lfs_the_hook_that_ours_kept_out() {
    let Some(machine) = Machine::with_tools(&["git-lfs"]) else {
        return;
    };
    machine.repository("app");
    machine.hookward(&["retrofit", "app"]).success();
    machine
        .sh("app", &format!("{ADD_REMOTE}; {COMMIT_LARGE_FILE}"))
        .success();

    machine.hookward(&["uninstall"]).success();

    assert!(!machine.read("app/.git/hooks/pre-push").contains("hookward"));
    assert_large_file_is_uploaded(&machine);
    machine.sh("app", "git lfs install").success();
}

#[test]
fn git_lfs_own_hook_is_kept_and_still_uploads_after_the_snippet() {
    let Some(machine) = Machine::with_tools(&["git-lfs"]) else {
        return;
    };
    machine.repository("app");
    machine
        .sh("app", &format!("git lfs install; {COMMIT_LARGE_FILE}"))
        .success();
    let theirs = machine.read("app/.git/hooks/pre-push");
    with_recording_scanner(&machine);
    assert_eq!(machine.read("app/.git/hooks/pre-push"), theirs);

    machine.paste_snippets("app");

    assert_push_is_scanned(&machine);
    assert_large_file_is_uploaded(&machine);
}

#[test]
fn a_token_that_the_commit_hook_never_saw_is_not_pushed_and_large_files_still_are() {
    for tools in [&["git-lfs"][..], &["git-lfs", "git"]] {
        for is_retrofitted in [true, false] {
            let Some(machine) = Machine::with_tools(tools) else {
                return;
            };
            if is_retrofitted {
                machine.repository("app");
                machine.hookward(&["install", "--repos", "."]).success();
            } else {
                machine.hookward(&["install"]).success();
                machine.repository("app");
            }
            machine
                .sh("app", &format!("{ADD_REMOTE}; {COMMIT_LARGE_FILE}"))
                .success();
            let token = fake::github_token("pushed");
            machine.write("app/deploy.txt", &token);
            let add_and_remove =
                "git add .; git commit -qnm add; git rm -q deploy.txt; git commit -qm remove";
            machine.sh("app", add_and_remove).success();

            let refused = machine.sh("app", "git push -q origin main");
            refused
                .exits(1)
                .says("github-pat")
                .says("deploy.txt")
                .never_says(&token);
            assert_eq!(
                machine
                    .sh("~/remote.git", "git for-each-ref")
                    .success()
                    .stdout,
                ""
            );

            machine.sh("app", "git reset -q --hard HEAD~2").success();
            assert_large_file_is_uploaded(&machine);
        }
    }
}
