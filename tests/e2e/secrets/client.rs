//! secret-scan inside the real Claude Code, registered by `hookward install`.

use serde_json::json;

use super::shapeless;
use crate::support::client::{Call, Client};
use crate::support::{Sandbox, fake};

fn installed() -> Sandbox {
    let sandbox = Sandbox::with_repository();
    sandbox.hookward(&["install"]).success();
    sandbox
}

#[test]
fn a_write_of_a_token_is_refused() {
    let sandbox = installed();
    let Some(client) = Client::find(&sandbox) else {
        return;
    };
    let write = |content: &str| {
        Call::new(
            "Write",
            json!({"file_path": sandbox.path("a.py"), "content": content}),
        )
    };
    let run = client.run(&[
        write(&fake::github_token("client")),
        write("PLACEHOLDER_GITHUB_PAT"),
    ]);
    assert!(
        run.results[0].is_error && run.results[0].text.contains("[github-pat]"),
        "{:?}",
        run.results
    );
    assert_eq!(sandbox.read("a.py"), "PLACEHOLDER_GITHUB_PAT");
}

#[test]
fn secrets_in_a_log_reach_no_request_while_the_rest_arrives() {
    let (sandbox, token, value) = (
        installed(),
        fake::github_token("in log"),
        shapeless("in log"),
    );
    sandbox.write(".env", format!("DB_PASSWORD={value}\n"));
    let log = sandbox.write(
        "app.log",
        format!("first line\nsent {token}\nconnected with {value} today\nlast line\n"),
    );
    let Some(client) = Client::find(&sandbox) else {
        return;
    };
    let run = client.allow("Bash").run(&[
        Call::new("Read", json!({"file_path": log})),
        Call::bash("cat app.log"),
    ]);
    assert_eq!(run.results.len(), 2);
    for result in &run.results {
        assert!(
            result
                .text
                .contains("connected with [REDACTED:known-secret] today")
                && result.text.contains("last line"),
            "{result:?}"
        );
    }
    assert!(!run.model_saw(&token) && !run.model_saw(&value));
}

#[test]
fn a_redacted_file_can_be_edited_but_not_written_back() {
    let (sandbox, token) = (installed(), fake::github_token("round trip"));
    let path = sandbox.write("app.conf", format!("retries = 1\ntoken = {token}\n"));
    let Some(client) = Client::find(&sandbox) else {
        return;
    };
    let run = client.run(&[
        Call::new("Read", json!({"file_path": path})),
        Call::new(
            "Edit",
            json!({"file_path": path, "old_string": "retries = 1", "new_string": "retries = 2"}),
        ),
        Call::new(
            "Write",
            json!({"file_path": path, "content": "retries = 3\ntoken = [REDACTED:github-pat]\n"}),
        ),
    ]);
    assert!(
        run.results[2].text.contains("[redacted-value]"),
        "{:?}",
        run.results
    );
    assert_eq!(
        sandbox.read("app.conf"),
        format!("retries = 2\ntoken = {token}\n")
    );
    assert!(!run.model_saw(&token));
}

#[test]
fn a_prompt_with_a_token_is_neither_sent_nor_echoed() {
    let (sandbox, token) = (installed(), fake::github_token("prompt"));
    let Some(client) = Client::find(&sandbox) else {
        return;
    };
    let run = client.prompt(&format!("Deploy with {token}")).run(&[]);
    assert!(!run.model_saw(&token) && !run.model_saw("Deploy with"));
    run.client.says("[github-pat]").never_says(&token);
}
