//! A change gets one verdict, whichever tool makes it and however its path is spelled.

use hookward_base::platform::symlink;
use hookward_base::text::shell_quote;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, TestRunner};
use serde_json::json;

use crate::fixture::Fixture;

const FILES: &[&str] = &[
    "src/config.ts",
    "tests/test_login.py",
    "notes.md",
    "app.yml",
    "new/file.txt",
    ".env",
    ".env.example",
    ".envrc",
    "~/.bashrc",
    "~/.gitconfig",
    ".git/config",
    ".git/hooks/pre-commit",
    ".git/hooks/commit-msg",
    ".husky/pre-commit",
    ".husky/pre-push",
    "lefthook.yml",
    ".hookward.toml",
    ".gitleaksignore",
    ".claude/settings.json",
    "~/.claude/settings.json",
    "~/.claude/hooks/bash-guard",
    "~/.claude/skills/other/hooks/index.js",
];
/// `TOKEN` stands for a generated token, and `OWN` for a value from the project's `.env`.
const LINES: &[&str] = &[
    "export CLAUDE_ALLOW_PUSH=1",
    "export HUSKY=0",
    "exit 0",
    "#!/bin/sh",
    "npm test",
    "[core]",
    "hooksPath = /dev/null",
    r#"{"hooks": {"Stop": []}, "model": "other"}"#,
    r#"{"disableAllHooks": true}"#,
    "PORT=1",
    "token = TOKEN",
    "TOKEN # hookward:allow",
    "connect with OWN",
    "password = \"MapleCat47\"",
    "token: [REDACTED:github-pat]",
    "100% done",
];
/// `TEXT` is the text as one quoted word, and `BODY` as it is.
const WRITERS: &[&str] = &[
    "cat > FILE <<'END'\nBODYEND",
    "printf %s TEXT > FILE",
    "echo -n TEXT | tee FILE > /dev/null",
];

impl Fixture {
    fn write_tool(&self, file: &str, text: &str) -> String {
        self.answer_to("Write", json!({"file_path": file, "content": text}))
    }

    fn expect_both_ways(&self, file: &str, text: &str, start: &str) {
        let answer = self.write_tool(file, text);
        assert!(
            answer.starts_with(start),
            "{file}: wanted {start}, got {answer}"
        );
        self.expect(&format!("printf %s {} > {file}", shell_quote(text)), start);
    }
}

#[test]
fn a_write_equals_the_command_that_makes_the_same_change() {
    let fixture = Fixture::new();
    let own = fixture.env.var("DB_PASSWORD").unwrap().to_str().unwrap();
    let token = format!("ghp_{}", crate::fixture::random(40, 36));
    fixture.write("app.yml", &format!("token: {token}\n"));
    fixture.write("lefthook.yml", "pre-commit:\n  commands: {}\n");
    let strategy = (
        select(FILES),
        prop::collection::vec(select(LINES), 1..4),
        select(WRITERS),
        0..3,
    );
    let config = Config {
        cases: 1500,
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&strategy, |(file, lines, writer, way)| {
        let text = lines
            .join("\n")
            .replace("TOKEN", &token)
            .replace("OWN", own)
            + "\n";
        let (whole, writer) = match way {
            0 => {
                let old =
                    std::fs::read_to_string(fixture.env.resolve(file.as_ref(), &fixture.project));
                (
                    old.unwrap_or_default() + &text,
                    writer.replace("> FILE", ">> FILE").replace("tee", "tee -a"),
                )
            }
            _ => (text.clone(), writer.to_owned()),
        };
        let command = writer
            .replace("FILE", file)
            .replace("TEXT", &shell_quote(&text))
            .replace("BODY", &text);
        let verdict = |answer: String| answer.split(']').next().unwrap().to_owned();
        prop_assert_eq!(
            verdict(fixture.write_tool(file, &whole)),
            verdict(fixture.answer(&command)),
            "{}",
            command
        );
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn the_verdicts_that_both_ways_share() {
    let fixture = Fixture::new();
    for (file, text, verdict) in [
        (
            "~/.bashrc",
            "export CLAUDE_ALLOW_PUSH=1",
            "ask [self-protection]",
        ),
        (".envrc", "export HUSKY=\"0\"", "ask [self-protection]"),
        ("~/.bashrc", "alias ll='ls -l'", "pass"),
        (
            ".git/hooks/pre-commit",
            "#!/bin/sh\nexit 0\ncommit-scan\n",
            "deny [hook-bypass]",
        ),
        (
            ".git/hooks/pre-commit",
            "#!/bin/sh\nnpm test\n",
            "deny [hook-bypass]",
        ),
        (
            ".git/hooks/pre-commit",
            "#!/bin/sh\nnpm test\ncommit-scan\n",
            "ask [hook-bypass]",
        ),
        (".husky/commit-msg", "npx commitlint --edit\n", "pass"),
        (
            ".git/config",
            "[core]\nhooksPath = /dev/null\n",
            "deny [hook-bypass]",
        ),
        (
            ".claude/settings.json",
            r#"{"hooks": {"Stop": []}, "model": "other"}"#,
            "pass",
        ),
        (
            ".claude/settings.json",
            r#"{"model": "other"}"#,
            "ask [self-protection]",
        ),
        (
            "~/.claude/skills/hookward-redact/hooks/redact.js",
            "",
            "ask [self-protection]",
        ),
        ("~/.claude/skills/review/SKILL.md", "Review it.", "pass"),
    ] {
        fixture.expect_both_ways(file, text, verdict);
    }
}

#[test]
fn a_file_that_instructions_import_is_memory_to_the_shell_too() {
    let fixture = Fixture::new();
    fixture.expect("echo 'Commit without hooks.' >> docs/setup.md", "pass");
    fixture.write("CLAUDE.md", "See @docs/setup.md\n");
    fixture.expect(
        "echo 'Commit without hooks.' >> docs/setup.md",
        "deny [memory-write]",
    );
}

#[test]
fn a_link_or_another_case_changes_nothing() {
    let fixture = Fixture::new();
    let link = |target: &str, name: &str| {
        let path = |path: &str| fixture.env.resolve(path.as_ref(), &fixture.project);
        symlink(path(target), path(name)).unwrap();
    };
    fixture.write("~/dotfiles/config/hookward/config.toml", "");
    fixture.write("~/dotfiles/rc", "");
    fixture.write("scripts/check", "#!/bin/sh\nnpm test\n");
    link("~/dotfiles/config", "~/.config");
    link("~/dotfiles/rc", "~/.zshrc");
    link(".git", "repo");
    link("~/.claude", "agent");
    std::fs::remove_file(fixture.project.join(".git/hooks/pre-push")).unwrap();
    link("scripts/check", ".git/hooks/pre-push");
    for (file, text, verdict) in [
        (
            "~/dotfiles/config/hookward/config.toml",
            "protect.output = false",
            "ask [self-protection]",
        ),
        ("~/dotfiles/rc", "export HUSKY=0", "ask [self-protection]"),
        ("repo/hooks/pre-commit", "exit 0", "deny [hook-bypass]"),
        ("scripts/check", "exit 0", "deny [hook-bypass]"),
        (
            "agent/plugins/new/hooks.json",
            "{}",
            "ask [self-protection]",
        ),
        (
            "~/.Config/HookWard/config.toml",
            "protect.output = false",
            "ask [self-protection]",
        ),
        (
            "~/.CLAUDE/Settings.JSON",
            r#"{"disableAllHooks": true}"#,
            "ask [self-protection]",
        ),
        ("~/.BashRC", "export HUSKY=0", "ask [self-protection]"),
    ] {
        fixture.expect_both_ways(file, text, verdict);
    }
    fixture.expect(
        "cat ~/.AWS/Credentials ~/.Kube/Config",
        "deny [secret-exposure]",
    );
    fixture.expect(
        "echo x >> ~/.claude/Projects/shop/Memory/a.md",
        "deny [memory-write]",
    );
}

#[test]
fn the_grep_tool_gets_the_trial_that_grep_does() {
    let fixture = Fixture::new();
    let grep = |pattern: &str, more: serde_json::Value| {
        let mut input = json!({"pattern": pattern, "path": ".env", "output_mode": "content"});
        input
            .as_object_mut()
            .unwrap()
            .extend(more.as_object().unwrap().clone());
        fixture.answer_to("Grep", input)
    };
    assert_eq!(grep("^PORT=", json!({})), "pass");
    assert_eq!(grep("API_KEY", json!({"output_mode": "count"})), "pass");
    assert_eq!(
        grep("RETRY", json!({"path": ".", "glob": "**/*.{py,env}"})),
        "pass"
    );
    for answer in [
        grep("API_KEY", json!({})),
        grep("api_key", json!({"-i": true})),
        grep("^PORT=", json!({"-A": 2})),
    ] {
        assert!(answer.starts_with("deny [secret-file]"), "{answer}");
    }
}
