//! The bash-guard binary and the hook protocol.

use serde_json::json;

use crate::support::{Ran, Sandbox, fake};

fn guard(sandbox: &Sandbox, tool: &str, command: &str) -> Ran {
    sandbox.hook(
        "bash-guard",
        &sandbox.payload(tool, json!({"command": command})),
    )
}

#[test]
fn each_verdict_has_its_form() {
    let sandbox = Sandbox::new();
    assert_eq!(guard(&sandbox, "Bash", "ls").passes().stdout, "");
    guard(&sandbox, "Bash", "CLAUDE_ALLOW_PUSH=1 git push").asks("push");
    guard(&sandbox, "Bash", "git push")
        .denies("push")
        .says("CLAUDE_ALLOW_PUSH=1");
    guard(&sandbox, "Monitor", "tail -f .env").denies("secret-exposure");
    guard(&sandbox, "Bash", "echo x >> CLAUDE.md")
        .denies("memory-write")
        .says("use Write or Edit");
}

#[test]
fn a_secret_is_named_by_its_rule_and_never_repeated() {
    let (sandbox, token) = (Sandbox::new(), fake::github_token("literal"));
    guard(&sandbox, "Bash", &format!("cat .env > {token}.txt"))
        .denies("github-pat")
        .never_says(&token);
}

#[test]
fn powershell_gets_the_text_check() {
    let sandbox = Sandbox::new();
    for command in [
        r"Get-Content .\.env",
        "gci Env:",
        "Write-Host $env:GITHUB_TOKEN",
        "git.exe push",
    ] {
        guard(&sandbox, "PowerShell", command).asks("unreadable");
    }
    guard(
        &sandbox,
        "PowerShell",
        "Get-ChildItem src | Select-Object Name; $env:PATH",
    )
    .passes();
}

#[test]
fn other_tools_pass_and_a_missing_command_is_an_error() {
    let sandbox = Sandbox::new();
    let call = |tool, input| sandbox.hook("bash-guard", &sandbox.payload(tool, input));
    call("Write", json!({"command": "git push"})).passes();
    call("Monitor", json!({"ws": {"url": "ws://localhost"}})).passes();
    call("Bash", json!({"command": 1})).denies("bad-payload");
}

#[test]
fn a_broken_config_is_reported_and_the_guards_still_run() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "~/.config/hookward/config.toml",
        "[bash]\npush = 'sometimes'\n",
    );
    guard(&sandbox, "Bash", "git push")
        .denies("push")
        .says("config.toml:2");
}

#[test]
fn deep_and_huge_commands_get_a_verdict() {
    let sandbox = Sandbox::new();
    let nested = format!("echo {}ls{}", "$(".repeat(20_000), ")".repeat(20_000));
    guard(&sandbox, "Bash", &nested).denies("limit").says("64");
    let heredoc = format!(
        "cat > a.txt <<'EOF'\n{}EOF\ngit push",
        "some ordinary text\n".repeat(170_000)
    );
    guard(&sandbox, "Bash", &heredoc).denies("push");
}
