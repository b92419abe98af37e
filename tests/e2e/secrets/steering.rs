//! What the person sees of the hooks, and how they pause them or allow a finding.

use serde_json::{Value, json};

use super::offered_fingerprints;
use crate::support::{Ran, Sandbox, fake};

fn bash(sandbox: &Sandbox, command: &str) -> Ran {
    sandbox.hook(
        "bash-guard",
        &sandbox.payload("Bash", json!({"command": command})),
    )
}

fn after_printing(sandbox: &Sandbox, session: &str, text: &str) -> Value {
    let mut payload = sandbox.payload("Bash", json!({"command": "./run"}));
    payload["hook_event_name"] = json!("PostToolUse");
    payload["session_id"] = json!(session);
    payload["tool_response"] = json!({"stdout": text});
    sandbox
        .hook("secret-scan", &payload)
        .never_says(text)
        .says("REDACTED")
        .json()
}

#[test]
fn the_person_gets_one_line_for_a_denial_and_one_for_each_secret() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("told"));
    assert_eq!(
        bash(&sandbox, "git push").json()["systemMessage"],
        "hookward: denied [push] git push"
    );
    let line = json!("hookward: hid 1 secret from the model: [github-pat] run");
    assert_eq!(
        after_printing(&sandbox, "one", &token)["systemMessage"],
        line
    );
    assert_eq!(
        after_printing(&sandbox, "one", &token)["systemMessage"],
        Value::Null
    );
    assert_eq!(
        after_printing(&sandbox, "two", &token)["systemMessage"],
        line
    );
    assert_eq!(
        after_printing(&sandbox, "one", &fake::github_token("other"))["systemMessage"],
        line
    );
}

#[test]
fn a_pause_lifts_the_guards_but_not_redaction_or_the_commit_check() {
    let (sandbox, token) = (Sandbox::with_commit_scan(&[]), fake::github_token("pause"));
    let memory_write = sandbox.payload(
        "Write",
        json!({"file_path": "CLAUDE.md", "content": "Use tabs.\n"}),
    );
    for too_long in ["9h", "0m", "10", "soon"] {
        sandbox
            .hookward(&["pause", too_long])
            .exits(2)
            .says("such as 10m");
    }
    sandbox.hookward(&["pause", "10m"]).success();
    bash(&sandbox, "git push").passes().says("paused");
    sandbox
        .hookward(&["explain", "git push"])
        .says("paused for");
    sandbox.try_write("a.py", &token).passes();
    sandbox.hook("memory-gate", &memory_write).passes();
    bash(&sandbox, "git push; hookward pause 8h").asks("self-protection");
    after_printing(&sandbox, "one", &token);
    sandbox.stage("a.py", &token).try_commit().exits(1);
    sandbox
        .hookward(&["doctor"])
        .says("paused for another 10 minutes");

    sandbox.hookward(&["resume"]).success();
    bash(&sandbox, "git push").denies("push");
    sandbox
        .hook("memory-gate", &memory_write)
        .says("permissionDecision");
    sandbox.hookward(&["doctor"]).never_says("paused");
}

#[test]
fn the_log_names_the_subject_and_offers_nothing_wider_than_it_must() {
    let sandbox = Sandbox::with_repository();
    sandbox.write(".env", "DB_PASSWORD=sunflower\n");
    bash(&sandbox, "cat .env").denies("secret-exposure");
    bash(&sandbox, "echo $API_KEY").denies("secret-exposure");
    bash(&sandbox, "git push").denies("push");
    sandbox
        .try_write("src/a.py", &fake::github_token("about"))
        .denies("github-pat");
    let report = sandbox.hookward(&["log", "--format", "json"]).json();
    let subjects = report["decisions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| &entry["about"]);
    assert_eq!(
        json!(Vec::from_iter(subjects)),
        json!([{"file": ".env"}, {"variable": "API_KEY"}, {"program": "git push"}, {"file": "src/a.py"}])
    );
    sandbox
        .hookward(&["log"])
        .says("hookward env show .env")
        .says("hookward allow")
        .says("\"branches\"")
        .never_says("disable");
}

#[test]
fn an_allowance_names_its_rule_and_file() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("allowed"));
    let refusal = sandbox
        .try_write("never/written.py", &token)
        .denies("github-pat");
    sandbox.write("on/disk.py", &token);
    let report = sandbox.hookward(&["scan", "--format", "json"]).json();
    sandbox
        .hookward(&[
            "allow",
            offered_fingerprints(&refusal)[0],
            report["findings"][0]["fingerprint"].as_str().unwrap(),
        ])
        .success();
    let config = sandbox.read(".hookward.toml");
    for file in ["never/written.py", "on/disk.py"] {
        assert!(
            config.contains(&format!("rule = \"github-pat\"\nfile = \"{file}\"\n")),
            "{config}"
        );
    }
    sandbox
        .try_write("never/written.py", &token)
        .passes()
        .never_says("config error");
}
