//! The words of each kind of refusal, as the agent and the person read them.

use serde_json::json;

use crate::support::{Ran, Sandbox, fake};

fn reason(ran: &Ran) -> String {
    let answer = &ran.json()["hookSpecificOutput"];
    format!(
        "{}: {}\n\n",
        answer["permissionDecision"].as_str().unwrap(),
        answer["permissionDecisionReason"].as_str().unwrap()
    )
}

#[test]
fn refusals_read_as_recorded() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("snapshot"));
    sandbox.write(".env", format!("PORT=3000\nGITHUB_TOKEN={token}\n"));
    sandbox.write(".git/hooks/pre-commit", "#!/bin/sh\ncommit-scan\n");
    let by_tool = [
        sandbox.try_write(
            "deploy.py",
            &format!("token = '{}'\n", fake::github_token("other")),
        ),
        sandbox.try_write("copy.yml", "token: [REDACTED:github-pat]\n"),
        sandbox.try_write(".env", "PORT=1\n"),
        sandbox.try_write(".git/hooks/pre-commit", "exit 0\n"),
        sandbox.try_write(".claude/settings.json", r#"{"disableAllHooks": true}"#),
        sandbox.secret_scan("Read", json!({"file_path": ".env"})),
        sandbox.secret_scan("SendUserFile", json!({"files": [".env"]})),
        sandbox.secret_scan("WebSearch", json!({"query": token})),
    ];
    let commands = [
        "cat .env",
        "git commit -n",
        "git push",
        "terraform -chdir=prod apply",
        "echo x >> CLAUDE.md",
        "$(pick) .env",
    ];
    let by_shell = commands.map(|command| {
        sandbox.hook(
            "bash-guard",
            &sandbox.payload("Bash", json!({"command": command})),
        )
    });
    let all: String = by_tool.iter().chain(&by_shell).map(reason).collect();
    insta::assert_snapshot!(all.replace(sandbox.home.to_str().unwrap(), "~"));
}
