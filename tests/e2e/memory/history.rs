//! The checks that ask git for proof.

use super::note;
use crate::support::{Ran, Sandbox, binary};

const FINES: &str = "def compute_late_fee(days):\n    return days * 20\n\n\ndef waive(reader):\n    reader.balance = 0\n";

/// A project in which a file moved twice, a function was renamed, and a folder and a target were removed.
fn reorganised() -> Sandbox {
    let sandbox = Sandbox::with_repository();
    sandbox.write("app/old/fines.py", FINES);
    sandbox.write("app/holds.py", "class HoldQueue:\n    pass\n");
    sandbox.write("tools/importer/run.py", "print('importing')\n");
    sandbox.write("out/report.html", "<p>");
    sandbox.write("Makefile", "seed:\n\ttrue\ntest:\n\ttrue\n");
    sandbox.commit_everything();
    sandbox
        .git(&["mv", "app/old/fines.py", "app/fees.py"])
        .success();
    sandbox.git(&["rm", "-rq", "tools", "out"]).success();
    sandbox.write(".gitignore", "out/\n");
    sandbox.commit_everything();
    sandbox
        .git(&["mv", "app/fees.py", "app/charges.py"])
        .success();
    sandbox.write("app/holds.py", "class ReservationQueue:\n    pass\n");
    sandbox.write("Makefile", "test:\n\ttrue\n");
    sandbox.commit_everything();
    sandbox
}

#[test]
fn a_dead_reference_names_where_it_went_and_the_commit() {
    let sandbox = reorganised();
    sandbox.write("CLAUDE.md", "罚款逻辑在app/old/fines.py，见上。\n\nSee `tools/importer/` and `HoldQueue.pop()`. Run `make seed`.\n");
    let head = sandbox.git(&["rev-parse", "HEAD"]).stdout;
    let ran = sandbox
        .hookward(&["memory", "audit"])
        .exits(1)
        .says("app/old/fines.py was moved to app/charges.py in");
    let ran = ran.says("tools/importer was deleted in").says(&format!(
        "HoldQueue became ReservationQueue in app/holds.py, in {head:.7}"
    ));
    ran.says(&format!(
        "the script seed was removed from Makefile in {head:.7}"
    ));
    assert_eq!(
        sandbox.audit_findings("dead-path")[0]["evidence"]["replacement"],
        "app/charges.py"
    );
    sandbox
        .propose(
            &sandbox.memory("a.md"),
            &note("Fees are in `app/fees.py:2`."),
        )
        .denies("dead-path");
}

#[test]
fn a_one_word_type_and_a_command_in_plain_text_are_traced() {
    let sandbox = reorganised();
    sandbox.write("app/desk.py", "class Librarian:\n    pass\n");
    sandbox.commit_everything();
    sandbox.write("app/desk.py", "class Clerk:\n    pass\n");
    sandbox.commit_everything();
    sandbox.write(
        "CLAUDE.md",
        "`Librarian` holds the lock. To fill the shelves, run make seed first.\n",
    );
    sandbox
        .hookward(&["memory", "audit"])
        .exits(1)
        .says("Librarian became Clerk")
        .says("script seed was removed");
}

#[test]
fn a_dead_path_is_found_wherever_real_notes_put_one() {
    let sandbox = reorganised();
    let lines = [
        "## Layout (checked 2031-01-02)\n\nFees are in `app/fees.py`.",
        "| Fees | `old/fines.py:12` |\n|---|---|",
        "[The importer](tools/importer/run.py) is slow, and we plan to batch it.",
        "```sh\npython ./tools/importer/run.py --all\n```",
    ];
    for (number, line) in lines.iter().enumerate() {
        sandbox.remember(&format!("{number}.md"), note(line));
    }
    sandbox.remember(
        "MEMORY.md",
        "- [Layout](0.md) — see app/fees.py and app/old/fines.py\n",
    );
    assert_eq!(sandbox.audit_findings("dead-path").len(), lines.len() + 2);
}

#[test]
fn what_history_does_not_refute_is_not_reported() {
    let sandbox = reorganised();
    let lines = [
        "`never/tracked.py`, `out/report.html`, `/srv/app/fees.py` and `useState` are fine.",
        "`compute_late_fee` is in `charges.py`.",
        "We removed `tools/importer/run.py` and renamed `HoldQueue`.",
        "`app/fees.py` 已删除。",
        "Tickets mention `app/fees.py`. Read that as `app/charges.py`.",
        "Do not recreate `app/old/fines.py`.",
        "## 2031-01-02",
        "Look at `app/fees.py`.",
    ];
    sandbox.write("CLAUDE.md", lines.join("\n\n"));
    sandbox.write(
        "~/.claude/CLAUDE.md",
        "Look at `app/fees.py`, then `make seed`.",
    );
    sandbox.hookward(&["memory", "audit"]).success();
}

#[test]
fn shallow_history_and_missing_objects_are_said_once() {
    let sandbox = reorganised();
    sandbox.write(
        "CLAUDE.md",
        "See `app/fees.py`, `tools/importer/run.py` and `HoldQueue`.\n",
    );
    sandbox.commit_everything();
    sandbox
        .git(&["config", "uploadpack.allowFilter", "true"])
        .success();
    let origin = format!("file://{}", sandbox.project.display());
    for (option, notice, code) in [
        ("--depth=1", "history is shallow", 0),
        ("--filter=blob:none", "objects may be missing", 1),
    ] {
        let clone = sandbox.home.join(code.to_string());
        sandbox
            .git(&["clone", "-q", option, &origin, clone.to_str().unwrap()])
            .success();
        let ran = Ran::of(
            sandbox
                .command(binary("hookward"))
                .args(["memory", "audit"])
                .current_dir(clone),
            "",
        );
        assert_eq!(
            ran.exits(code)
                .says("Memory: 1 file")
                .stderr
                .matches(notice)
                .count(),
            1
        );
    }
}

#[test]
fn a_glob_a_key_a_section_a_constant_and_a_folder_can_be_outdated() {
    let sandbox = Sandbox::with_repository();
    sandbox.write("jobs/loans-import.js", "run()\n");
    sandbox.write("config.yaml", "late_fees: true\n");
    sandbox.write("docs/closing.md", "## Step 1: Count\n\n## Step 2: Lock\n");
    sandbox.write("limits.py", "MAX_HOLDS = 5\n");
    sandbox.write("src/desk.ts", "export {};\n");
    sandbox.commit_everything();
    sandbox.git(&["rm", "-rq", "jobs", "src"]).success();
    sandbox.write("config.yaml", "fines: true\n");
    sandbox.write("docs/closing.md", "## Step 1: Count\n");
    sandbox.write("limits.py", "MAX_HOLDS = 8\n");
    sandbox.write("apps/web/src/desk.ts", "export {};\n");
    sandbox.commit_everything();
    let text = "Imports are `jobs/*-import.js`. Fees need `late_fees`. Follow `docs/closing.md` step 2.\n\n\
        We have `MAX_HOLDS = 5`. The desk is in `src/desk.ts`.";
    sandbox.remember("a.md", note(text));
    let ran = sandbox
        .run("audit")
        .says("(5 references)")
        .says("jobs/*-import.js matches nothing")
        .says("late_fees was removed");
    ran.says("section 2 of docs/closing.md was removed")
        .says("limits.py says 8")
        .says("moved to apps/web/src/desk.ts");
    // The short form still leads to the file, so it is not surely wrong.
    sandbox
        .propose(&sandbox.memory("b.md"), &note("See `src/desk.ts`."))
        .asks("memory-review")
        .says("[dead-path]");
}

#[test]
fn open_work_is_stale_once_it_is_merged_or_long_overtaken() {
    let sandbox = Sandbox::with_repository();
    let commit = |subject: &str| {
        drop(
            sandbox
                .git(&["commit", "-q", "--allow-empty", "-m", subject])
                .success(),
        )
    };
    sandbox.remember("pr.md", note("As of 2020-01-01, PR #12 is open."));
    sandbox.remember("plan.md", note("Status (2020-01-01): not started."));
    sandbox.remember("done.md", note("Status (2020-01-01): done."));
    commit("Add kiosks (#123)");
    assert!(sandbox.audit_findings("stale-status").is_empty());
    commit("Add holds (#12)");
    assert_eq!(sandbox.audit_findings("stale-status").len(), 1);
    (0..28).for_each(|_| commit("Tidy"));
    assert_eq!(sandbox.audit_findings("stale-status").len(), 2);
}
