//! What every hook does with input that is broken, foreign or not a payload at all.

use serde_json::json;

use crate::support::{Ran, Sandbox, binary, fake};

const HOOKS: [&str; 3] = ["secret-scan", "bash-guard", "memory-gate"];

#[test]
fn a_broken_payload_is_denied_with_its_cause() {
    let sandbox = Sandbox::new();
    for hook in HOOKS {
        for (payload, cause) in [
            ("", "empty"),
            ("{bad", "not valid JSON"),
            ("[1]", "not a JSON object"),
            (&"[".repeat(9999), "recursion"),
        ] {
            Ran::of(&mut sandbox.command(binary(hook)), payload)
                .denies("bad-payload")
                .says(cause);
        }
    }
}

#[test]
fn a_payload_past_the_limit_is_denied() {
    let mut command = Sandbox::new().command(binary("secret-scan"));
    Ran::of(command.current_dir("/"), vec![b' '; (64 << 20) + 1])
        .denies("bad-payload")
        .says("64 MiB");
}

#[test]
fn a_call_that_lacks_what_its_tool_must_have_is_denied() {
    let sandbox = Sandbox::new();
    sandbox
        .secret_scan("Write", json!({"file_path": "a"}))
        .denies("bad-payload")
        .says("tool_input.content");
    sandbox
        .secret_scan("Write", json!({"content": "a", "file_path": 1}))
        .denies("bad-payload")
        .says("file_path");
    sandbox
        .secret_scan("Edit", json!({"file_path": "a"}))
        .denies("bad-payload")
        .says("old_string");
}

#[test]
fn other_tools_events_and_fields_pass() {
    let sandbox = Sandbox::new();
    for hook in HOOKS {
        sandbox
            .hook(
                hook,
                &sandbox.payload("Glob", json!({"pattern": "*", "new_field": 1})),
            )
            .passes();
        sandbox
            .hook(
                hook,
                &json!({"hook_event_name": "Stop", "tool_name": "Write"}),
            )
            .passes();
    }
}

#[test]
fn the_verdict_does_not_need_a_home() {
    let sandbox = Sandbox::new();
    let payload = sandbox.payload(
        "Write",
        json!({"file_path": "a.py", "content": fake::github_token("homeless")}),
    );
    Ran::of(
        sandbox.command(binary("secret-scan")).env_clear(),
        payload.to_string(),
    )
    .denies("github-pat");
}

#[test]
fn every_binary_answers_help_and_version() {
    let sandbox = Sandbox::new();
    for name in HOOKS.into_iter().chain(["commit-scan", "hookward"]) {
        Ran::of(sandbox.command(binary(name)).arg("--help"), "")
            .success()
            .says("Usage:");
        Ran::of(sandbox.command(binary(name)).arg("--version"), "")
            .success()
            .says(&format!("{name} {}", env!("CARGO_PKG_VERSION")));
        Ran::of(sandbox.command(binary(name)).arg("--nonsense"), "").exits(2);
    }
}
