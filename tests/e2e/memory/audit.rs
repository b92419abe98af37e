//! The audit's report, scope and exit codes.

use super::note;
use crate::support::{Ran, Sandbox, binary, fake};

const AUDIT: [&str; 2] = ["memory", "audit"];

#[test]
fn healthy_memory_is_clean_and_its_cost_is_shown() {
    let sandbox = Sandbox::with_repository();
    sandbox.remember("MEMORY.md", "<!-- not loaded -->\n- [Mia](mia.md) — desk\n");
    sandbox.remember(
        "mia.md",
        format!(
            "\u{feff}{}",
            note("Mia runs the front desk.").replace('\n', "\r\n")
        ),
    );
    sandbox.write("AGENTS.md", "One.\nTwo.\n");
    std::os::unix::fs::symlink("AGENTS.md", sandbox.path("CLAUDE.md")).unwrap();
    sandbox.write(
        ".claude/rules/web.md",
        "---\npaths:\n  - \"web/**\"\n---\nKeep pages small.\n",
    );
    let ran = sandbox.hookward(&AUDIT).success();
    assert_eq!(
        ran.stdout,
        "Memory: 4 files. Loaded into every conversation: 2 files, 3 lines, about 10 tokens.\n\nNo findings.\n"
    );
    assert_eq!(ran.stderr, "");
}

#[test]
fn findings_are_grouped_by_severity_and_show_no_secret_or_escape_code() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("audit"));
    sandbox.remember(
        "bot.md",
        note(&format!("Yesterday the token became {token}.\u{1b}[2J")),
    );
    let ran = sandbox
        .hookward(&AUDIT)
        .exits(1)
        .never_says(&token)
        .never_says("\u{1b}")
        .says("line 7: [secret]");
    assert!(ran.stdout.find("Critical (2)").unwrap() < ran.stdout.find("Minor (2)").unwrap());
    sandbox
        .hookward(&["memory", "audit", "--format", "json"])
        .exits(1)
        .never_says(&token);
}

#[test]
fn an_allow_comment_holds_beside_its_line_and_until_its_date() {
    let sandbox = Sandbox::new();
    for (text, findings) in [
        (
            "Due next week. <!-- hookward:allow relative-date: a quotation -->",
            0,
        ),
        (
            "<!-- hookward:allow relative-date: a quotation, until 2999-01-01 -->\nDue next week.",
            0,
        ),
        (
            "Due next week.\n<!-- hookward:allow relative-date until 2999-01-01: a quotation -->",
            0,
        ),
        (
            "Due next week. <!-- hookward:allow relative-date: a quotation, until 2001-01-01 -->",
            1,
        ),
        ("Due next week. <!-- hookward:allow relative-date: -->", 1),
        (
            "Due next week. <!-- hookward:allow iou: another check -->",
            1,
        ),
        (
            "Due next week. `<!-- hookward:allow relative-date: shown as code -->`",
            1,
        ),
        (
            "Due next week.\n\nFine. <!-- hookward:allow relative-date: far away -->",
            1,
        ),
    ] {
        sandbox.write("CLAUDE.md", text);
        assert_eq!(
            sandbox.audit_findings("relative-date").len(),
            findings,
            "{text}"
        );
    }
}

#[test]
fn an_unreadable_file_is_an_error_and_the_report_is_still_printed() {
    let sandbox = Sandbox::with_repository();
    sandbox.remember("a.md", note("Due next week."));
    std::os::unix::fs::symlink("loop.md", sandbox.memory("loop.md")).unwrap();
    let ran = sandbox.hookward(&AUDIT).exits(2).says("[relative-date]");
    assert_eq!(ran.stderr.matches("loop.md was not checked").count(), 1);
    sandbox
        .hookward(&["memory", "audit", "--memory-dir", "nowhere"])
        .exits(2)
        .says("nowhere is not a folder");
}

#[test]
fn a_linked_work_tree_shares_the_main_checkouts_memory() {
    let sandbox = Sandbox::with_repository();
    sandbox.write("src/a.rs", "");
    sandbox.commit_everything();
    sandbox
        .git(&["worktree", "add", "-q", "../linked"])
        .success();
    sandbox.remember("a.md", note("Due next week."));
    let mut command = sandbox.command(binary("hookward"));
    Ran::of(
        command
            .args(AUDIT)
            .current_dir(sandbox.path("~/linked/src")),
        "",
    )
    .exits(1)
    .says("[relative-date]");
}

#[test]
fn other_projects_and_folders_are_audited_on_request() {
    let sandbox = Sandbox::with_repository();
    sandbox.write(
        "~/.claude/projects/-gone/memory/a.md",
        note("Due next week."),
    );
    sandbox.write("~/extra/b.md", note("Due next month."));
    sandbox.hookward(&AUDIT).success();
    sandbox
        .hookward(&["memory", "audit", "--all-projects"])
        .exits(1)
        .says("next week")
        .never_says("next month");
    sandbox
        .hookward(&["memory", "audit", "--memory-dir", "../extra"])
        .exits(1)
        .says("next month");
}

#[test]
fn two_decision_records_with_one_number_collide() {
    let sandbox = Sandbox::new();
    for name in [
        "0001-queues.md",
        "0001-queues.fr.md",
        "0002-fines.md",
        "0002-holds.md",
    ] {
        sandbox.write(&format!("doc/adr/{name}"), "# A decision\n");
    }
    let found = sandbox.audit_findings("number-collision");
    assert_eq!(found.len(), 1);
    assert_eq!(
        found[0]["message"],
        "number 2 is already used by doc/adr/0002-fines.md"
    );
}

#[test]
fn a_folder_with_no_index_is_one_finding() {
    let sandbox = Sandbox::new();
    sandbox.remember("mia.md", note("Mia runs the front desk."));
    sandbox.remember("omar.md", note("Omar locks up."));
    assert_eq!(sandbox.audit_findings("index-orphan").len(), 1);
    sandbox.run("audit --fix").success();
    assert_eq!(sandbox.index().lines().count(), 2);
}

#[test]
fn every_id_can_be_switched_off() {
    let sandbox = Sandbox::with_repository();
    sandbox.remember(
        "lessons.md",
        "Due next week. The maps are in `~/data/maps`.\n",
    );
    sandbox.write("CLAUDE.md", "- A rule.\n".repeat(80));
    sandbox.write("docs/loose.md", "# Loose\n");
    let docs = || sandbox.hookward(&["docs", "audit"]);
    sandbox
        .run("audit --probe")
        .exits(1)
        .says("[tier-length]")
        .says("[probe-path]");
    docs().exits(1);
    let ids: Vec<_> = hookward_memory::rules()
        .iter()
        .map(|rule| rule.id)
        .collect();
    sandbox.user_config(&format!("memory.disable = {ids:?}"));
    sandbox.run("audit --probe").success().never_says("[");
    docs().success();
    sandbox
        .propose(&sandbox.memory("mia.md"), &note("Mia runs the desk."))
        .passes();
}
