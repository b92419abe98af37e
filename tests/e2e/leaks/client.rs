//! Secrets that leaked through the real client, with no hooks in its way.

use std::sync::{Arc, Mutex};

use serde_json::json;

use super::{holding, leaks, listed, report, shapeless};
use crate::support::client::{Call, Client, Model};
use crate::support::{Ran, Sandbox, binary, fake};

#[test]
fn five_leaks_are_listed_by_variable_and_scrubbed_and_the_conversation_resumes() {
    let sandbox = Sandbox::with_repository();
    let Some(client) = Client::find(&sandbox) else {
        return;
    };
    let secrets = [
        ("ADMIN_PASSWORD", format!("{}\"é", shapeless("admin"))),
        ("DB_PASSWORD", shapeless("db")),
        ("GH_TOKEN", fake::github_token("prompt")),
        (
            "GITLAB_TOKEN",
            format!("glpat-{}", fake::alphanumeric("large", 20)),
        ),
        (
            "NPM_TOKEN",
            format!("npm_{}", fake::alphanumeric("write", 36)),
        ),
    ];
    let lines = secrets
        .each_ref()
        .map(|(name, value)| format!("{name}='{value}'\n"));
    sandbox.write(
        ".env",
        lines.concat() + &format!("KEPT_TOKEN={}\n", fake::github_token("kept")),
    );
    let note = sandbox.write("note.txt", format!("log in with {}\n", secrets[0].1));
    let client = client.allow("Bash");
    client.prompt(&format!("Use {}", secrets[2].1)).run(&[
        Call::new("Read", json!({"file_path": note})),
        Call::bash(". ./.env; echo refused $DB_PASSWORD; exit 1"),
        Call::bash(". ./.env; seq 20000; echo $GITLAB_TOKEN; seq 20000"),
        Call::new(
            "Write",
            json!({"file_path": sandbox.path("deploy.txt"), "content": secrets[4].1}),
        ),
    ]);

    let mut names = listed(&sandbox);
    names.sort();
    assert_eq!(names, secrets.each_ref().map(|(name, _)| *name));
    let all = report(&sandbox)["leaks"].as_array().unwrap().clone();
    for ((name, _), route) in secrets.iter().zip([
        "read",
        "command-output",
        "prompt",
        "command-output",
        "write",
    ]) {
        let leak = all.iter().find(|leak| leak["name"] == *name).unwrap();
        assert_eq!(leak["routes"], json!([route]), "{name}");
    }

    let scrub = leaks(&sandbox, &["--scrub"])
        .exits(1)
        .says("does not undo a leak");
    let resumed = Client::find(&sandbox)
        .unwrap()
        .args(&["--continue"])
        .prompt("Go on.")
        .run(&[]);
    for (name, value) in &secrets {
        let plain = value.split('"').next().unwrap();
        assert!(
            !scrub.stdout.contains(plain) && !resumed.model_saw(plain),
            "{name}"
        );
        let left = holding(&sandbox, "~/.claude", plain);
        assert!(
            left.iter().all(|file| file.contains("file-history")),
            "{left:?}"
        );
    }
    assert!(
        resumed.model_saw("refused [REDACTED:known-secret]")
            && resumed.model_saw("Use [REDACTED:github-pat]")
    );
    resumed.client.success();
}

#[test]
fn the_transcript_of_a_running_session_is_skipped_and_named() {
    let sandbox = Sandbox::new();
    let Some(client) = Client::find(&sandbox) else {
        return;
    };
    let (token, said) = (
        fake::github_token("running"),
        Arc::new(Mutex::new(String::new())),
    );
    let (home, heard) = (sandbox.home.clone(), Arc::clone(&said));
    // The client waits for the model's answer, so it is running while the scrub is.
    let model = Model::answering(move |request| {
        if !request.to_string().contains("tool_result") {
            return Some(Call::bash("sleep 1"));
        }
        let mut scrub = std::process::Command::new(binary("hookward"));
        scrub
            .env_clear()
            .env("HOME", &home)
            .env("TMPDIR", home.with_file_name("tmp"))
            .current_dir(&home);
        *heard.lock().unwrap() = Ran::of(scrub.args(["leaks", "--scrub"]), "").stdout;
        None
    });

    Ran::of(
        client
            .command(&model)
            .args(["-p", "--allowedTools", "Bash"]),
        &token,
    )
    .success();

    let said = said.lock().unwrap();
    assert!(
        said.contains("It is in use") && said.contains(".jsonl"),
        "{said}"
    );
    leaks(&sandbox, &["--scrub"]).never_says("in use");
    assert_eq!(holding(&sandbox, "~/.claude", &token), [""; 0]);
}
