//! The decision log and `hookward log`.

use serde_json::json;

use super::USER_CONFIG;
use crate::support::{Sandbox, fake};

const LOG: &str = "~/.local/state/hookward/log.jsonl";

#[test]
fn stops_are_recorded_without_values_and_a_pass_writes_nothing() {
    let (sandbox, token) = (Sandbox::with_commit_scan(&[]), fake::github_token("log"));
    sandbox.try_write("a.py", "clean").passes();
    assert!(!sandbox.path("~/.local").exists());

    let refusal = sandbox.try_write("a.py", &token).denies("github-pat");
    sandbox
        .try_write(".hookward.toml", "# changed")
        .asks("self-protection");
    sandbox.stage("a.py", &token).try_commit().exits(1);
    let stored = sandbox.read(LOG);
    assert!(
        !stored.contains(&token[4..]) && !stored.contains(super::offered_fingerprints(&refusal)[0])
    );

    let report = sandbox
        .hookward(&["log", "--format", "json"])
        .success()
        .json();
    let seen: Vec<_> = report["decisions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| json!([entry["hook"], entry["decision"], entry["rule"]]))
        .collect();
    assert_eq!(
        json!(seen),
        json!([
            ["secret-scan", "deny", "github-pat"],
            ["secret-scan", "ask", "self-protection"],
            ["commit-scan", "deny", "github-pat"]
        ])
    );
    assert_eq!(report["decisions"][0]["project"], json!(sandbox.project));
    sandbox.hookward(&["log"]).says("2  github-pat");
}

#[test]
fn the_offered_config_line_quietens_its_rule() {
    for (hook, tool, input) in [
        (
            "secret-scan",
            "Write",
            json!({"file_path": "a.py", "content": fake::github_token("noisy")}),
        ),
        (
            "secret-scan",
            "Write",
            json!({"file_path": ".gitleaksignore", "content": "x"}),
        ),
        (
            "bash-guard",
            "Bash",
            json!({"command": "git push origin topic"}),
        ),
        (
            "bash-guard",
            "Bash",
            json!({"command": "git commit --no-verify"}),
        ),
        (
            "memory-gate",
            "Write",
            json!({"file_path": "CLAUDE.md", "content": "Use tabs.\n"}),
        ),
    ] {
        let sandbox = Sandbox::with_repository();
        sandbox
            .git(&["remote", "add", "origin", "../remote.git"])
            .success();
        let payload = sandbox.payload(tool, input);
        sandbox.hook(hook, &payload).says("permissionDecision");
        let report = sandbox.hookward(&["log", "--format", "json"]).json();
        let line = report["rules"][0]["quieten"].as_str().unwrap();
        sandbox.hookward(&["log"]).says(line);
        sandbox.write(USER_CONFIG, line);
        sandbox
            .hook(hook, &payload)
            .passes()
            .never_says("config error");
    }
}

#[test]
fn a_version_1_log_opens_and_old_entries_need_lifetime() {
    let sandbox = Sandbox::new();
    sandbox.write(
        LOG,
        include_str!("fixtures/log.v1.jsonl").to_owned() + "{\"cut sho",
    );
    sandbox
        .try_write("a.py", &fake::github_token("after damage"))
        .denies("github-pat");
    sandbox
        .hookward(&["log"])
        .success()
        .says("1 decision in")
        .says("1 line of the log")
        .never_says("hook-bypass");
    sandbox
        .hookward(&["log", "--lifetime"])
        .success()
        .says("2023-11-14 22:13  deny    bash-guard   hook-bypass")
        .says("3 decisions");
}

#[test]
fn the_verdict_stands_when_nothing_can_be_logged_or_the_log_is_off() {
    let (sandbox, token) = (Sandbox::new(), fake::github_token("unlogged"));
    sandbox.write(USER_CONFIG, "protect.log = false");
    sandbox.try_write("a.py", &token).denies("github-pat");
    assert!(!sandbox.path(LOG).exists());

    sandbox.write(USER_CONFIG, "");
    sandbox.write("~/.local/state", "a file, not a folder");
    sandbox.try_write("a.py", &token).denies("github-pat");
}
