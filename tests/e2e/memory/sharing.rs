//! Memory that more than one checkout reads.

use super::recovery::COPY;
use super::{SPEC, note};
use crate::support::Sandbox;

#[test]
fn a_spec_stands_in_for_a_note_only_once_every_work_tree_has_it() {
    let sandbox = Sandbox::with_repository();
    sandbox.write("src/fines.py", "print('fines')\n");
    sandbox.commit_everything();
    sandbox
        .git(&["worktree", "add", "-q", "../linked"])
        .success();
    let copy = sandbox.remember("copy.md", note(COPY));
    let code = sandbox.remember("code.md", note("Fines are in `src/fines.py`."));
    sandbox.write("docs/specs/loans.md", SPEC);
    sandbox.run("promote --apply").says("other work trees");
    sandbox
        .git(&["mv", "src/fines.py", "src/fees.py"])
        .success();
    sandbox.commit_everything();
    let is_repaired = || {
        sandbox.run("audit --fix");
        std::fs::read_to_string(&code)
            .unwrap()
            .contains("src/fees.py")
    };
    sandbox.run("triage --apply").success();
    assert!(copy.exists() && !is_repaired());

    let head = sandbox.git(&["rev-parse", "HEAD"]).stdout;
    sandbox
        .git(&["-C", "../linked", "merge", "-q", head.trim()])
        .success();
    sandbox.run("promote --apply").success();
    assert!(!copy.exists() && is_repaired());
}

#[test]
fn one_project_does_not_speak_for_a_folder_that_all_share() {
    let sandbox = Sandbox::with_repository();
    sandbox.write(
        "~/.claude/settings.json",
        r#"{"autoMemoryDirectory": "~/notes"}"#,
    );
    sandbox.write("docs/specs/loans.md", SPEC);
    sandbox.commit_everything();
    let copies = ["~/notes/copy.md", "~/.claude/agent-memory/clerk/copy.md"]
        .map(|path| sandbox.write(path, note(COPY)));
    sandbox
        .run("promote --apply")
        .says("other projects read it too");
    sandbox.run("triage --apply").success();
    assert!(copies.iter().all(|copy| copy.exists()));
}
