//! Tier advice, `--sample` and `--missing`. None of them changes the exit code.

use std::fs::File;
use std::time::SystemTime;

use serde_json::{Value, json};

use super::summary;
use crate::memory::note;
use crate::support::Sandbox;

fn audit(sandbox: &Sandbox, flags: &[&str]) -> Value {
    sandbox
        .hookward(&[&["memory", "audit", "--format", "json"], flags].concat())
        .json()
}

fn make_old(path: std::path::PathBuf) {
    File::options()
        .write(true)
        .open(path)
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();
}

#[test]
fn budgets_and_rules_are_advised_on_only_where_tiers_are_kept() {
    let sandbox = Sandbox::with_repository();
    let filler: String = (0..80)
        .map(|number| format!("- Shelf {number}\n"))
        .collect();
    sandbox.write(
        "CLAUDE.md",
        format!("Read lessons.md first.\n\nDo not read lessons.md whole.\n\n{filler}"),
    );
    sandbox.write("src/a.rs", "");
    sandbox.write(
        ".claude/rules/web.md",
        "---\npaths:\n  - \"web/**\"\n---\nKeep pages small.\n",
    );
    sandbox.write(
        ".claude/rules/phase-build.md",
        "---\npaths: src/**/*.{rs,go}\n---\nKeep builds quiet.\n",
    );
    sandbox.write(
        "~/.claude/templates/phase_build.md",
        "Keep builds quiet.\n\nPin the compiler.\n",
    );
    assert_eq!(audit(&sandbox, &[])["advice"], json!([]));

    let axioms = |count| {
        (1..=count)
            .map(|number| format!("{number}. Axiom.\n   - Detail.\n"))
            .collect::<String>()
    };
    sandbox.write("~/.claude/axioms.md", axioms(12));
    assert!(summary(&audit(&sandbox, &[])["advice"], "tier-axioms").is_empty());
    sandbox.write("~/.claude/axioms.md", axioms(13));
    assert_eq!(
        summary(&audit(&sandbox, &[])["advice"], ""),
        [
            "tier-axioms axioms.md:25",
            "tier-bulk-read CLAUDE.md:1",
            "tier-length CLAUDE.md:1",
            "tier-rule-drift phase-build.md:1",
            "tier-rule-paths web.md:2",
        ]
    );
    sandbox
        .hookward(&["memory", "audit"])
        .success()
        .says("Advice (5)")
        .says("No findings");
}

#[test]
fn lessons_feedback_and_axioms_are_followed_across_projects() {
    let sandbox = Sandbox::with_repository();
    let lesson = "### 1. Quote shell variables inside deploy scripts\n";
    let lessons = format!(
        "# Lessons\n{lesson}### 2. Restart the indexer following schema edits\nSeen twice.\n### 3. Label printers jam with glossy paper\n\n\
         | Code | Meaning |\n|---|---|\n| OV | Overdue [verified: src/a.rs:3] |\n| LS | Lost |\n"
    );
    sandbox.remember("lessons.md", lessons);
    make_old(sandbox.write(
        "~/.claude/axioms.md",
        "- Compress tape backups with parity files.\n- Rotate signing keys every quarter.\n",
    ));
    for project in ["a", "b"] {
        sandbox.write(
            &format!("~/.claude/projects/{project}/memory/lessons.md"),
            lesson,
        );
    }
    sandbox.write(
        "~/.claude/projects/b/memory/feedback_keys.md",
        "Rotate the signing keys each quarter.\n",
    );
    sandbox.remember(
        "feedback_paper.md",
        note("Glossy paper jams the label printers."),
    );
    sandbox.remember("feedback_new.md", note("Greet readers by surname."));
    make_old(sandbox.remember("feedback_old.md", note("Sort receipts by colour.")));
    sandbox.remember("sessions/2001-01-02-fines.md", "- Step\n".repeat(60));
    assert_eq!(
        summary(&audit(&sandbox, &[])["advice"], ""),
        [
            "tier-code-table lessons.md:10",
            "tier-demote axioms.md:1",
            "tier-feedback-dormant feedback_old.md:7",
            "tier-feedback-incorporated feedback_paper.md:7",
            "tier-feedback-pending feedback_new.md:7",
            "tier-journal 2001-01-02-fines.md:1",
            "tier-promote lessons.md:2",
            "tier-promote lessons.md:3",
        ]
    );
}

#[test]
fn a_sample_holds_rules_and_unfinished_work_and_missing_commands_are_listed() {
    let sandbox = Sandbox::with_repository();
    sandbox.write(
        "CLAUDE.md",
        "Never edit generated files.\n\nTests: `pnpm --filter web test`. The build is slow.\n",
    );
    sandbox.remember("kiosk.md", note("The kiosk rewrite is in progress."));
    sandbox.remember("mia.md", note("Mia runs the front desk."));
    sandbox.write(
        "package.json",
        r#"{"scripts": {"test": "x", "pretest": "x", "build": "x", "release": "x"}}"#,
    );
    sandbox.write("Makefile", ".PHONY: run\nrun:\n\ttrue\n");
    let report = audit(&sandbox, &["--sample", "5", "--missing"]);
    let values = |list: &str, key: &str| {
        let mut values: Vec<_> = report[list]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it[key].as_str().unwrap())
            .collect();
        values.sort_unstable();
        values
    };
    assert_eq!(values("sample", "kind"), ["in-progress", "rule"]);
    assert_eq!(values("missing", "command"), ["make run", "npm run build"]);
    assert_eq!(
        audit(&sandbox, &["--sample", "1"])["sample"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn an_instruction_file_of_plain_orders_is_sampled() {
    let sandbox = Sandbox::with_repository();
    sandbox.write("CLAUDE.md", "Run the tests with `npm test`.\n");
    sandbox
        .hookward(&["memory", "audit", "--sample", "3"])
        .says("CLAUDE.md:1 [rule]");
}
