//! The client harness itself: a test that says "the model never saw it" is only as good as this.

use serde_json::json;

use crate::support::client::{Call, Client, Model};
use crate::support::{Ran, Sandbox};

#[test]
fn scripted_calls_run_and_their_results_reach_the_model() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::find(&sandbox) else {
        return;
    };
    sandbox.write("note.txt", "a \"quoted\" line");

    let client = client
        .prompt("Two steps.")
        .permission_mode("dontAsk")
        .allow("Bash")
        .env("STATUS", "3");
    let run = client
        .hook("PreToolUse", "Bash", "bash-guard")
        .run(&[Call::bash("cat note.txt"), Call::bash("exit $STATUS")]);

    assert!(
        !run.results[0].is_error && run.results[0].text.contains("quoted"),
        "{:#?}",
        run.results
    );
    assert!(
        run.results[1].is_error && run.results[1].text.contains("code 3"),
        "{:#?}",
        run.results
    );
    assert!(run.model_saw("Two steps.") && run.model_saw("a \"quoted\" line"));
    assert!(!run.model_saw("never written"));
    run.client.success();
}

#[test]
fn a_claude_on_path_talks_to_the_scripted_model() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::find(&sandbox) else {
        return;
    };
    let model = Model::playing(&[Call::new("StructuredOutput", json!({"answer": 42}))]);
    let schema =
        json!({"type": "object", "properties": {"answer": {"type": "number"}}}).to_string();

    let mut command = sandbox.command("claude");
    command.env("PATH", client.on_path(&model));
    command.args([
        "-p",
        "--tools",
        "",
        "--output-format",
        "json",
        "--json-schema",
        &schema,
    ]);

    assert_eq!(
        Ran::of(&mut command, "Well?").success().json()["structured_output"]["answer"],
        42
    );
    assert!(
        model
            .requests()
            .iter()
            .any(|request| request.to_string().contains("Well?"))
    );
}
