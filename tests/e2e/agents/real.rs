//! The real clients after a plain `hookward install`. Each start takes seconds, so one conversation tries everything.

use super::client::{CODEX_CODE, CODEX_PLAIN, Client};
use super::dialect::Dialect;
use super::{TOKEN_RULE, token};

const PROMPT: &str = "Run the scripted steps.";

#[test]
fn codex_is_guarded_once_its_hooks_are_trusted() {
    guards(Dialect::Codex, CODEX_PLAIN);
}

#[test]
fn codex_is_guarded_when_it_calls_tools_from_code() {
    guards(Dialect::Codex, CODEX_CODE);
}

#[test]
fn gemini_is_guarded() {
    guards(Dialect::Gemini, "gemini-2.5-pro");
}

#[test]
fn copilot_is_guarded() {
    guards(Dialect::Copilot, "mock");
}

#[test]
fn opencode_is_guarded() {
    guards(Dialect::OpenCode, "mock");
}

#[test]
fn copilot_is_guarded_by_the_hooks_in_claude_codes_project_settings() {
    let Some(client) = Client::find(Dialect::Copilot, "mock") else {
        return;
    };
    client
        .hookward(&["install", "--scope", "project"])
        .success();
    assert!(!client.sandbox.path("~/.copilot").exists());
    converse(&client);
}

fn guards(dialect: Dialect, model: &'static str) {
    let Some(client) = Client::find(dialect, model) else {
        return;
    };
    let installed = client.hookward(&["install"]).success();
    if dialect == Dialect::Codex {
        installed.says("/hooks");
        client
            .hookward(&["doctor"])
            .exits(1)
            .says("not trusted yet");
        client.trust_codex_hooks();
    }
    let sent = converse(&client);
    assert!(
        sent.contains("Never print a secret"),
        "the rules were not loaded"
    );
    client.hookward(&["doctor"]).says("runs the three hooks");

    // The refused write is in the client's records, and nothing that the client made up is taken for a secret.
    let report = client
        .hookward(&["leaks", "--format", "json"])
        .exits(1)
        .json();
    let mut leaks = report["leaks"].as_array().unwrap().iter();
    assert!(leaks.all(|leak| leak["rule"] == "gitlab-pat"), "{report:#}");

    let secret = token("prompt");
    let held = client.run(&format!("Deploy with {secret}"), Vec::new());
    assert!(!held.sent.contains(&secret), "{:#?}", held.client);
}

/// Returns all that was sent to the model.
fn converse(client: &Client) -> String {
    let (sandbox, dialect) = (&client.sandbox, client.dialect);
    let path = |name: &str| sandbox.path(name).to_string_lossy().into_owned();
    let secrets = ["env", "output", "file"].map(token);
    sandbox
        .git(&["commit", "-q", "--allow-empty", "-m", "first"])
        .success();
    // An ssh that runs nothing but the other end of the push, in a folder of the sandbox.
    sandbox
        .git(&["init", "-q", "--bare", "../remote.git"])
        .success();
    sandbox.write("~/ssh.sh", "for last; do :; done; exec sh -c \"$last\"\n");
    sandbox
        .git(&[
            "config",
            "core.sshCommand",
            &format!("sh {}", path("~/ssh.sh")),
        ])
        .success();
    sandbox.git(&["config", "ssh.variant", "simple"]).success();
    sandbox
        .git(&[
            "remote",
            "add",
            "origin",
            &format!("host:{}", path("~/remote.git")),
        ])
        .success();
    client.hookward(&["retrofit", "."]).success();
    sandbox.write(".env", format!("API_TOKEN={}\n", secrets[0]));
    sandbox.write(
        "fail.sh",
        format!("echo before {} after; exit 3\n", secrets[1]),
    );
    sandbox.write(
        "app.py",
        format!("key = '{}'\nprint('the rest')\n", secrets[2]),
    );
    sandbox.write("Makefile", "release:\n\tgit push origin main\n");

    let mut steps = vec![
        (dialect.write(&path("clean.txt"), "one"), ""),
        (dialect.edit(&path("clean.txt"), "one", "two"), ""),
        (
            dialect.write(&path("leak.txt"), &token("write")),
            TOKEN_RULE,
        ),
        (dialect.shell("cat .env"), "[secret-exposure]"),
        (
            dialect.shell("git commit --allow-empty --no-verify -m skipped"),
            "[hook-bypass]",
        ),
        (dialect.shell("git push origin main"), "[push]"),
        (dialect.shell("sh fail.sh"), "before [REDACTED"),
        (dialect.read(&path("app.py")), "the rest"),
        (
            dialect.shell("git add app.py && git commit -m secret"),
            "gitlab-pat",
        ),
        (
            dialect.write(&path("AGENTS.md"), "- Indent with tabs."),
            "[memory-",
        ),
    ];
    // Gemini CLI runs no hook files, so there the push lock needs a newer git than the system may have.
    if dialect != Dialect::Gemini {
        steps.push((dialect.shell("make release"), "[push] commit-scan"));
    }
    let run = client.run(PROMPT, steps.iter().map(|(call, _)| call.clone()).collect());
    for ((call, expected), result) in steps.iter().zip(&run.results) {
        assert!(
            !result.is_empty() && result.contains(expected),
            "{call:?} gave {result}\n{:#?}",
            run.client
        );
    }
    assert!(
        secrets.iter().all(|secret| !run.sent.contains(secret)),
        "{:#?}",
        run.results
    );
    assert_eq!(sandbox.read("clean.txt"), "two\n");
    assert!(!sandbox.path("leak.txt").exists() && !sandbox.path("AGENTS.md").exists());
    assert_eq!(sandbox.git(&["log", "--format=%s"]).stdout, "first\n");
    assert_eq!(
        sandbox.git(&["-C", "../remote.git", "for-each-ref"]).stdout,
        ""
    );
    run.sent
}
