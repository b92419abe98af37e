//! The real hook managers, with the slots and snippets that we use for them.

use serde_json::json;

use super::machine::Machine;
use super::push::{assert_push_is_scanned, with_recording_scanner};
use crate::support::binary;

const PRE_COMMIT_CONFIG: &str = "repos:
  - repo: local
    hooks:
      - {id: theirs, name: theirs ran, entry: 'true', language: system, always_run: true}
";

#[track_caller]
fn assert_protected_beside_their_hook(machine: &Machine) {
    machine.assert_refuses_token("app");
    machine.commit_harmless("app").success().says("theirs ran");
    assert_eq!(machine.diagnose("app")["fix"], json!([]));
}

#[test]
fn husky_takes_over_from_our_hook_and_its_snippets_mend_that() {
    let Some(machine) = Machine::with_tools(&["husky"]) else {
        return;
    };
    machine.repository("app");
    with_recording_scanner(&machine);
    machine
        .sh("app", "husky; echo 'echo theirs ran' >.husky/pre-commit")
        .success();
    assert_eq!(
        machine.diagnose("app")["commit"],
        json!({"protected": false, "by": "husky"})
    );

    machine.paste_snippets("app");

    assert_protected_beside_their_hook(&machine);
    assert_push_is_scanned(&machine);
    machine
        .sh(
            "app",
            "git add .husky; git commit -qm husky; git worktree add -q ../side",
        )
        .success();
    assert!(
        machine.diagnose("side")["fix"]
            .to_string()
            .contains("npx husky")
    );
    machine.hookward(&["uninstall"]).success();
    machine.sh("~/", "rm bin/commit-scan").success();
    machine.commit_token("app").success().says("theirs ran");
}

#[test]
fn lefthook_renames_our_hooks_and_its_snippets_mend_that() {
    let Some(machine) = Machine::with_tools(&["lefthook"]) else {
        return;
    };
    machine.repository("app");
    with_recording_scanner(&machine);
    let commands = "  commands:\n    theirs:\n      run: echo theirs ran\n";
    machine.write(
        "app/lefthook.yml",
        format!("pre-commit:\n{commands}pre-push:\n{commands}"),
    );
    machine.sh("app", "lefthook install").success();
    assert_eq!(
        machine.diagnose("app")["commit"],
        json!({"protected": false, "by": "lefthook"})
    );

    machine.paste_snippets("app");

    assert_protected_beside_their_hook(&machine);
    assert_push_is_scanned(&machine);
    assert!(machine.path("app/.git/hooks/pre-commit.old").exists());
    machine.hookward(&["uninstall"]).success();
    assert!(!machine.path("app/.git/hooks/pre-commit.old").exists());
}

#[test]
fn pre_commit_runs_us_from_its_legacy_slot_through_reinstalls() {
    let Some(machine) = Machine::with_tools(&["pre-commit"]) else {
        return;
    };
    machine.write("app/.pre-commit-config.yaml", PRE_COMMIT_CONFIG);
    machine.repository("app");
    let install = "pre-commit install -t pre-commit -t pre-push";
    machine.sh("app", install).success();

    with_recording_scanner(&machine);
    machine.sh("app", install).success();

    assert_protected_beside_their_hook(&machine);
    assert_push_is_scanned(&machine);
    machine.sh("app", "pre-commit uninstall").success();
    machine.assert_refuses_token("app");
    machine.hookward(&["uninstall"]).success();
    assert!(!machine.path("app/.git/hooks/pre-commit").exists());
}

#[test]
fn pre_commit_with_its_legacy_slot_taken_gets_a_config_entry() {
    let Some(machine) = Machine::with_tools(&["pre-commit"]) else {
        return;
    };
    machine.write("app/.pre-commit-config.yaml", PRE_COMMIT_CONFIG);
    machine.repository("app");
    machine.script("app/.git/hooks/pre-commit", "#!/bin/sh\necho older ran\n");
    machine.sh("app", "pre-commit install").success();
    machine.put_on_path(&binary("commit-scan"), "commit-scan");
    machine
        .hookward(&["retrofit", "app"])
        .success()
        .says("under `repos:`");

    machine.paste_snippets("app");
    machine
        .sh("app", "git add .pre-commit-config.yaml")
        .success();

    machine
        .sh("app", "git commit -qm config")
        .success()
        .says("older ran");
    assert_protected_beside_their_hook(&machine);
}

#[test]
fn our_pre_commit_manifest_stops_a_token() {
    let Some(machine) = Machine::with_tools(&["pre-commit"]) else {
        return;
    };
    machine.write(
        "hookward/.pre-commit-hooks.yaml",
        include_str!("../../../.pre-commit-hooks.yaml"),
    );
    machine.repository("hookward");
    let revision = machine.sh("hookward", "git rev-parse HEAD").stdout;
    let source = machine.path("hookward");
    let entry = format!(
        "  - repo: {}\n    rev: {revision}    hooks: [{{id: hookward-system}}]\n",
        source.display()
    );
    machine.write(
        "app/.pre-commit-config.yaml",
        format!("{PRE_COMMIT_CONFIG}{entry}"),
    );
    machine.repository("app");
    machine.put_on_path(&binary("commit-scan"), "commit-scan");
    machine.sh("app", "pre-commit install").success();

    machine.assert_refuses_token("app");
    machine.commit_harmless("app").success();
    assert_eq!(
        machine.diagnose("app")["commit"],
        json!({"protected": true, "by": "pre-commit"})
    );
}
