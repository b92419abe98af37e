//! The routes to the model that no command hook can change, in the real client, with and without the hooks module.

use std::fs;

use serde_json::json;

use super::shapeless;
use crate::support::client::{Call, Client, Run};
use crate::support::{Sandbox, fake};

const MODULE: &str = "~/.claude/skills/hookward-redact";

/// An installed home, and a script `./leak STATUS` that prints a token and an own value between two plain lines.
struct Leaky {
    sandbox: Sandbox,
    secrets: [String; 2],
}

impl Leaky {
    fn new() -> Self {
        let sandbox = Sandbox::with_repository();
        sandbox.hookward(&["install"]).success();
        let [token, value] = [fake::github_token("routes"), shapeless("routes")];
        sandbox.write(".env", format!("DB_PASSWORD={value}\n"));
        sandbox.write(
            "leak",
            format!("echo before it\necho using {token} and {value}\necho after it\nexit $1\n"),
        );
        Self {
            sandbox,
            secrets: [token, value],
        }
    }

    fn without_module() -> Self {
        let leaky = Self::new();
        fs::remove_dir_all(leaky.sandbox.path(MODULE)).unwrap();
        leaky
    }

    fn run(&self, calls: &[Call]) -> Option<Run> {
        Some(
            Client::find(&self.sandbox)?
                .allow("Bash,Skill,Monitor,CronCreate")
                .run(calls),
        )
    }

    #[track_caller]
    fn assert_redacted(&self, run: &Run) {
        assert!(
            run.model_saw("using [REDACTED:github-pat] and [REDACTED:known-secret]"),
            "{:?}",
            run.results
        );
        assert!(run.model_saw("before it") && run.model_saw("after it"));
        assert!(!self.secrets.iter().any(|secret| run.model_saw(secret)));
    }
}

fn monitor_then_wait() -> [Call; 3] {
    let monitor = Call::new(
        "Monitor",
        json!({"description": "watch", "timeout_ms": 20_000, "command": "sh leak 0; touch done"}),
    );
    [
        monitor,
        Call::bash("until [ -e done ]; do sleep 0.1; done; sleep 1"),
        Call::bash("sleep 1"),
    ]
}

#[test]
fn a_failing_command_arrives_redacted_with_its_exit_code() {
    let leaky = Leaky::new();
    let Some(run) = leaky.run(&[Call::bash("sh leak 3")]) else {
        return;
    };
    leaky.assert_redacted(&run);
    assert!(run.results[0].is_error && run.results[0].text.contains("Exit code 3"));
    run.client.never_says("Rotate it");
}

#[test]
fn without_the_module_the_person_is_told_what_to_rotate() {
    let leaky = Leaky::without_module();
    let Some(run) = leaky.run(&[Call::bash("sh leak 3")]) else {
        return;
    };
    run.client
        .says("DB_PASSWORD from .env")
        .says("Rotate it now");
    let log = leaky.sandbox.hookward(&["log", "--format", "json"]).json();
    assert_eq!(
        (&log["decisions"][0]["decision"], &log["total"]),
        (&json!("leak"), &json!(2))
    );
}

#[test]
fn a_file_that_changed_on_disk_is_shown_redacted() {
    let leaky = Leaky::new();
    let write = Call::new(
        "Write",
        json!({"file_path": leaky.sandbox.path("out.txt"), "content": "start\n"}),
    );
    let Some(run) = leaky.run(&[
        write,
        Call::bash("sleep 0.1; sh leak 0 >> out.txt"),
        Call::bash("true"),
    ]) else {
        return;
    };
    leaky.assert_redacted(&run);
}

#[test]
fn an_import_is_redacted_under_the_projects_allow_lists() {
    let (leaky, fixture) = (Leaky::new(), fake::github_token("allowed fixture"));
    leaky.sandbox.write(
        "CLAUDE.md",
        "Follow these.\n@fixtures/sample.md\n@setup.md\n",
    );
    leaky.sandbox.write(
        "setup.md",
        format!(
            "before it\nusing {}\nafter it\n",
            leaky.secrets.join(" and ")
        ),
    );
    leaky.sandbox.write("fixtures/sample.md", &fixture);
    leaky
        .sandbox
        .write(".hookward.toml", "secrets.allow_paths = ['fixtures']");
    let Some(run) = leaky.run(&[]) else { return };
    leaky.assert_redacted(&run);
    assert!(run.model_saw(&fixture));
}

#[test]
fn a_skills_commands_are_guarded_and_their_output_is_redacted() {
    let leaky = Leaky::new();
    leaky.sandbox.write(
        ".claude/skills/s/SKILL.md",
        "---\ndescription: d\n---\nOne: !`sh leak 0`\n\nTwo: !`cat .env`\n",
    );
    let Some(run) = leaky.run(&[Call::new("Skill", json!({"skill": "s"}))]) else {
        return;
    };
    leaky.assert_redacted(&run);
    assert!(run.model_saw("[secret-exposure]"));
}

#[test]
fn a_report_from_the_background_arrives_redacted_with_or_without_the_module() {
    for (leaky, is_late) in [(Leaky::new(), false), (Leaky::without_module(), true)] {
        let Some(run) = leaky.run(&monitor_then_wait()) else {
            return;
        };
        leaky.assert_redacted(&run);
        assert_eq!(run.model_saw("hookward withheld a report"), is_late);
    }
}

#[test]
fn the_saved_copy_of_large_output_is_redacted() {
    let leaky = Leaky::new();
    let tail = Call::bash("tail -n 3 ~/.claude/projects/*/*/tool-results/*.txt | tr a-z A-Z");
    let Some(run) = leaky.run(&[Call::bash("seq 20000; sh leak 0"), tail]) else {
        return;
    };
    assert!(
        run.results[1]
            .text
            .contains("BEFORE IT\nUSING [REDACTED:GITHUB-PAT] AND [REDACTED:KNOWN-SECRET]"),
        "{:?}",
        run.results[1]
    );
}

#[test]
fn any_tools_input_is_scanned() {
    let leaky = Leaky::new();
    let token = &leaky.secrets[0];
    let calls = [
        Call::new(
            "CronCreate",
            json!({"cron": "0 1 * * *", "prompt": format!("Deploy with {token}")}),
        ),
        Call::new(
            "Monitor",
            json!({"description": "d", "timeout_ms": 1000, "ws": {"url": format!("ws://127.0.0.1:1/?t={token}")}}),
        ),
    ];
    let Some(run) = leaky.run(&calls) else { return };
    assert!(
        run.results.len() == 2
            && run
                .results
                .iter()
                .all(|result| result.text.contains("[github-pat]")),
        "{:?}",
        run.results
    );
}

#[test]
fn with_the_scanner_gone_instructions_arrive_and_output_does_not() {
    let leaky = Leaky::new();
    let script = format!("{MODULE}/hooks/redact.js");
    leaky.sandbox.write(
        &script,
        leaky
            .sandbox
            .read(&script)
            .replace("/secret-scan\"", "/gone\""),
    );
    leaky.sandbox.write("CLAUDE.md", "Use tabs everywhere.\n");
    let Some(run) = leaky.run(&[Call::bash("sh leak 3")]) else {
        return;
    };
    assert!(
        run.model_saw("Use tabs everywhere.") && run.results[0].text.contains("withheld"),
        "{:?}",
        run.results
    );
    assert!(!run.model_saw(&leaky.secrets[0]));
}

#[test]
fn a_prompt_that_the_person_insists_on_is_left_whole() {
    let leaky = Leaky::new();
    let Some(client) = Client::find(&leaky.sandbox) else {
        return;
    };
    assert!(
        client
            .prompt(&format!("hookward:send use {}", leaky.secrets[0]))
            .run(&[])
            .model_saw(&leaky.secrets[0])
    );
}
