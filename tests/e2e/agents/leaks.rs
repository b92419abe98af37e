//! `hookward leaks` in the other agents' records. The tests of the real clients search real ones.

use serde_json::json;

use super::token;
use crate::support::{Sandbox, fake};

#[test]
fn every_agents_records_are_searched_and_no_database_is_edited() {
    let sandbox = Sandbox::new();
    // Only the project's `.env` gives this away, and only the transcript names the project.
    let password = format!("plum-{}-Orchard", fake::alphanumeric("shop", 9));
    sandbox.write("~/shop/.env", format!("DB_PASSWORD={password}\n"));
    let start = json!({"type": "session_meta", "payload": {"cwd": sandbox.path("~/shop")}});
    let output = json!({"type": "response_item", "payload": {"type": "function_call_output", "output": password}});
    sandbox.write(
        "~/.codex/sessions/2026/01/02/rollout-a.jsonl",
        format!("{start}\n{output}\n"),
    );
    let records = [
        ("~/.gemini/tmp/shop/chats/session-a.jsonl", true),
        ("~/.copilot/session-state/a/events.jsonl", true),
        ("~/.cursor/projects/shop/agent-transcripts/a.jsonl", true),
        ("~/.local/share/opencode/tool-output/a", true),
        ("~/.local/share/opencode/opencode.db-wal", false),
        ("~/.copilot/session-state/a/session.db-wal", false),
    ];
    for (file, _) in records {
        sandbox.write(file, format!("{}\n", json!({"content": token(file)})));
    }
    sandbox.write(
        "~/.codex/auth.json",
        json!({"key": token("login")}).to_string(),
    );

    let report = sandbox
        .hookward(&["leaks", "--format", "json"])
        .exits(1)
        .json();
    assert_eq!(
        report["leaks"].as_array().unwrap().len(),
        records.len() + 1,
        "{report:#}"
    );
    assert_eq!(report["leaks"][0]["name"], "DB_PASSWORD");
    sandbox.hookward(&["leaks"]).says("a tool's result");

    sandbox.hookward(&["leaks", "--scrub"]).says("database");
    for (file, is_edited) in records {
        assert_eq!(
            sandbox.read(file).contains(&token(file)),
            !is_edited,
            "{file}"
        );
    }
}
