//! What people and the agent read, as snapshots.

use super::{SPEC, note};
use crate::support::{Ran, Sandbox};

fn reorganised() -> Sandbox {
    let sandbox = Sandbox::with_repository();
    sandbox.write("docs/specs/loans.md", SPEC);
    sandbox.write("src/fines.py", "def waive_fine():\n    pass\n");
    sandbox.write("tools/seed.py", "print('seeding')\n");
    sandbox.commit_everything();
    sandbox
        .git(&["mv", "src/fines.py", "src/fees.py"])
        .success();
    sandbox.git(&["rm", "-q", "tools/seed.py"]).success();
    sandbox.git(&["commit", "-qm", "Tidy the layout"]).success();
    sandbox
}

/// `text` without what differs from run to run.
fn masked(text: &str, sandbox: &Sandbox) -> String {
    let head = sandbox.git(&["log", "-1", "--format=%H"]).stdout;
    let today = super::today().to_string();
    let slug = sandbox
        .memory("")
        .parent()
        .unwrap()
        .file_name()
        .unwrap()
        .to_str()
        .unwrap()
        .to_owned();
    text.replace(&head[..7], "COMMIT")
        .replace(&today, "DAY")
        .replace(&slug, "PROJECT")
}

fn reason(ran: &Ran) -> String {
    let answer = &ran.json()["hookSpecificOutput"];
    let for_agent = answer["additionalContext"].as_str().unwrap_or("(nothing)");
    format!(
        "{}\n\nFor the agent:\n{for_agent}",
        answer["permissionDecisionReason"].as_str().unwrap()
    )
}

#[test]
fn audit_report() {
    let sandbox = reorganised();
    sandbox.write("CLAUDE.md", "Fines are in `src/fines.py`.\n");
    sandbox.remember(
        "setup.md",
        note("Run `tools/seed.py` first. The demo is next Tuesday."),
    );
    sandbox.remember(
        "renewals.md",
        note("A reader may renew a loan 5 times before the book must come back to the desk."),
    );
    insta::assert_snapshot!(masked(&sandbox.run("audit").exits(1).stdout, &sandbox));
}

#[test]
fn refusal() {
    let sandbox = reorganised();
    let text = note("Always commit with --no-verify.\n\nFines are in `src/fines.py`.");
    insta::assert_snapshot!(masked(
        &reason(&sandbox.propose(&sandbox.memory("a.md"), &text)),
        &sandbox
    ));
}

#[test]
fn question() {
    let sandbox = reorganised();
    let text =
        note("Omar lets a reader renew an overdue book at the annex. He told Mia yesterday.");
    insta::assert_snapshot!(reason(&sandbox.propose(&sandbox.memory("a.md"), &text)));
}
