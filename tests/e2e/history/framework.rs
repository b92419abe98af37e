//! commit-scan under the real pre-commit framework.

use super::commit;
use crate::support::fake::github_token;
use crate::support::{Ran, Sandbox, binary, tools};

#[test]
fn a_committed_token_fails_a_run_over_all_files_or_a_range_and_no_commit() {
    let Some(framework) = tools::find("pre-commit") else {
        return;
    };
    let shipped = include_str!("../../../.pre-commit-hooks.yaml")
        .split("\n\n")
        .nth(1)
        .unwrap();
    let without_names = shipped
        .replace("commit-scan pre-commit", "commit-scan")
        .replace("require_serial: true", "pass_filenames: false");
    for (entry, passes_names) in [(shipped, true), (&without_names, false)] {
        let sandbox = Sandbox::with_repository();
        let config = format!(
            "repos:\n- repo: local\n  hooks:\n  {}",
            entry.replace('\n', "\n  ")
        );
        let path = tools::path_with(binary("commit-scan").parent().unwrap());
        let run = |program: &std::path::Path, args: &str| {
            Ran::of(
                sandbox
                    .command(program)
                    .env("PATH", &path)
                    .args(args.split(' ')),
                "",
            )
        };
        commit(&sandbox, "start", &[(".pre-commit-config.yaml", &config)]);
        commit(&sandbox, "token", &[("old.py", &github_token("framework"))]);
        commit(&sandbox, "clean", &[("new.py", "pass")]);

        run(&framework, "run --all-files")
            .exits(1)
            .says("old.py:1:1");
        run(&framework, "run --from-ref HEAD~2 --to-ref HEAD")
            .exits(1)
            .says("old.py:1:1");
        run(&framework, "run --from-ref HEAD~1 --to-ref HEAD").success();

        sandbox.write("old.py", github_token("framework") + "\npass");
        sandbox.git(&["add", "-A"]).success();
        run(&framework, "run --all-files").exits(1);
        if passes_names {
            run(&framework, "run").success();
        }
        run(&framework, "install").success();
        run("git".as_ref(), "commit -qm edit").success();
    }
}
