//! secret-scan on the file tools.

use serde_json::json;

use crate::support::{Sandbox, fake};

#[test]
fn a_token_is_denied_in_any_file_without_being_repeated() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("write"));
    for path in [
        "src/app.py",
        ".env",
        ".env.example",
        "tests/test_app.py",
        "~/.claude/CLAUDE.md",
    ] {
        sandbox
            .try_write(path, &format!("one\nTOKEN={token}\n"))
            .denies("github-pat")
            .says(":2")
            .says("PLACEHOLDER_")
            .never_says(&token[4..12]);
    }
}

#[test]
fn clean_content_passes_in_silence() {
    let ran = Sandbox::new()
        .try_write(
            "app.py",
            "token = os.environ['TOKEN']\nkey = 'PLACEHOLDER_ACME_KEY'\n",
        )
        .passes();
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("", ""));
}

#[test]
fn an_edit_is_read_in_the_context_of_its_file() {
    let sandbox = Sandbox::with_repository();
    sandbox.write(
        "settings.py",
        "DEBUG = True\r\nAPI_KEY = \u{201c}\u{201d}\r\nDB_PASSWORD = 'changeme'\r\n",
    );
    let value = fake::alphanumeric("value", 24);
    sandbox
        .try_edit("settings.py", "changeme", &value)
        .denies("generic-password")
        .says("settings.py:3");
    sandbox
        .try_edit(
            "settings.py",
            "True\nAPI_KEY = \"\"",
            &format!("True\nAPI_KEY = \"{value}\""),
        )
        .denies("generic-api-key");
    sandbox.try_edit("settings.py", "True", &value).passes();
}

#[test]
fn an_old_secret_can_be_removed_moved_or_edited_around_but_not_copied() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("old"));
    let line = format!("token = '{token}'\n");
    sandbox.write("app.py", format!("{line}retries = 1\n"));
    sandbox
        .try_edit("app.py", &token, "PLACEHOLDER_GITHUB_TOKEN")
        .passes();
    sandbox
        .try_edit(
            "app.py",
            &format!("{line}retries = 1"),
            &format!("{line}retries = 2"),
        )
        .passes();
    sandbox
        .try_write("app.py", &format!("import os\n\n{line}"))
        .passes();
    sandbox
        .try_edit("app.py", "retries = 1\n", &line)
        .denies("github-pat")
        .says("app.py:2");
}

#[test]
fn an_edit_that_cannot_be_applied_is_judged_by_its_fragment() {
    Sandbox::new()
        .try_edit("missing.py", "old", &fake::github_token("fragment"))
        .denies("github-pat");
}

#[test]
fn a_notebook_cell_is_compared_with_what_it_held() {
    let (sandbox, token) = (Sandbox::new(), fake::github_token("cell"));
    let path = sandbox.write(
        "n.ipynb",
        json!({"cells": [{"id": "a", "source": ["x = 1\n", token]}, {"id": "b", "source": ""}]})
            .to_string(),
    );
    let edit = |cell: &str, mode: &str| {
        sandbox.secret_scan(
            "NotebookEdit",
            json!({"notebook_path": path, "cell_id": cell, "edit_mode": mode, "new_source": token}),
        )
    };
    edit("a", "replace").passes();
    edit("a", "delete").passes();
    edit("a", "insert").denies("github-pat");
    edit("b", "replace").denies("github-pat");
}

#[test]
fn a_secret_on_a_marked_line_is_the_persons_call() {
    let (sandbox, token) = (Sandbox::new(), fake::github_token("marked"));
    sandbox
        .try_write("a.py", &format!("t = '{token}'  # hookward:allow\n"))
        .asks("github-pat")
        .never_says(&token);
    sandbox.write("b.py", "t = 'x'  # gitleaks:allow\n");
    sandbox
        .try_edit("b.py", "'x'", &format!("'{token}'"))
        .asks("github-pat");
    sandbox
        .try_write("c.py", &format!("# hookward:allow\nt = '{token}'\n"))
        .denies("github-pat");
}

#[test]
fn a_login_test_may_hold_a_password() {
    let sandbox = Sandbox::with_repository();
    let content = format!("login(password='Granite{}Otter!')\n", 47);
    sandbox.try_write("tests/test_login.py", &content).passes();
    sandbox
        .try_write("src/login.py", &content)
        .denies("generic-password");
}

#[test]
fn nul_bytes_hide_nothing() {
    let content = format!("{}{}", "\0".repeat(100), fake::github_token("nul"));
    Sandbox::new()
        .try_write("a.bin", &content)
        .denies("github-pat");
}
