//! Which secrets a history scan finds, and what it says of each.

use serde_json::Value;

use super::{commit, long_history};
use crate::support::fake::github_token;
use crate::support::{Ran, Sandbox, binary, tools};

fn findings(sandbox: &Sandbox, range: &[&str]) -> Vec<Value> {
    let ran = sandbox.hookward(&[&["scan", "--format", "json", "--history"], range].concat());
    let findings = ran.json()["findings"].as_array().unwrap().clone();
    ran.exits(i32::from(!findings.is_empty()));
    findings
}

fn files(findings: &[Value]) -> Vec<&str> {
    findings
        .iter()
        .map(|finding| finding["file"].as_str().unwrap())
        .collect()
}

#[test]
fn a_secret_is_reported_once_at_the_commit_that_introduced_it() {
    for hash in ["sha1", "sha256"] {
        let (sandbox, kept, gone) = (Sandbox::new(), github_token("kept"), github_token("gone"));
        sandbox
            .git(&["init", "-q", "--object-format", hash])
            .success();
        commit(
            &sandbox,
            "start",
            &[("src.txt", "clean\n"), ("src/z", "clean\n")],
        );
        let first = commit(
            &sandbox,
            "add",
            &[("src/a", &format!("\n{kept}\n{gone}\n"))],
        );
        commit(
            &sandbox,
            "copy",
            &[("src/a", &format!("{gone}\n")), ("b", &kept)],
        );
        commit(&sandbox, "remove", &[("src/a", "clean\n")]);
        let loose = findings(&sandbox, &[]);
        sandbox.git(&["gc", "-q"]).success();

        assert_eq!(findings(&sandbox, &[]), loose);
        assert_eq!(files(&loose), ["src/a", "src/a"]);
        for (finding, (line, in_head)) in loose.iter().zip([(2, true), (3, false)]) {
            assert!(
                finding["commit"] == first && finding["author"] == "Test",
                "{finding}"
            );
            assert!(
                finding["line"] == line && finding["in_head"] == in_head,
                "{finding}"
            );
            assert!(finding["date"].as_str().unwrap().ends_with('Z'));
        }
        sandbox
            .hookward(&["scan", "--history"])
            .says(&first[..12])
            .says("still in HEAD")
            .never_says(&kept);
    }
}

#[test]
fn merges_messages_tags_stashes_and_other_branches_are_covered() {
    let sandbox = Sandbox::with_repository();
    commit(
        &sandbox,
        &format!("use {}", github_token("message")),
        &[("a", "a")],
    );
    sandbox.git(&["checkout", "-qb", "side"]).success();
    let side = commit(&sandbox, "side", &[("merged", &github_token("side"))]);
    sandbox.git(&["checkout", "-qb", "unmerged"]).success();
    commit(
        &sandbox,
        "unmerged",
        &[("unmerged", &github_token("unmerged"))],
    );
    sandbox.git(&["checkout", "-q", "main"]).success();
    sandbox
        .git(&["merge", "--no-ff", "--no-commit", "side"])
        .success();
    let merge = commit(&sandbox, "merge", &[("resolved", &github_token("merge"))]);
    sandbox
        .git(&["tag", "-am", &github_token("tag"), "v1"])
        .success();
    sandbox.write("a", github_token("stash"));
    sandbox.git(&["stash", "-q"]).success();

    let found = findings(&sandbox, &[]);
    assert_eq!(
        files(&found),
        [
            "(commit message)",
            "(tag message)",
            "a",
            "merged",
            "resolved",
            "unmerged"
        ]
    );
    assert!(found[3]["commit"] == side && found[4]["commit"] == merge);
}

#[test]
fn a_range_reports_only_what_it_brings_in() {
    let (sandbox, old) = (Sandbox::with_repository(), github_token("old"));
    let base = commit(
        &sandbox,
        "old",
        &[("a", &old), ("moved", &github_token("moved"))],
    );
    sandbox.git(&["mv", "moved", "renamed"]).success();
    commit(
        &sandbox,
        "new",
        &[("a", &format!("{}\n{old}", github_token("new")))],
    );

    let found = findings(&sandbox, &[&format!("{base}..HEAD")]);
    assert!(found.len() == 1 && found[0]["line"] == 1, "{found:?}");
    for bad in [
        "--history=nope..HEAD",
        "--history=--output=written",
        "--history=a",
        "--history=",
    ] {
        sandbox
            .hookward(&["scan", bad])
            .exits(2)
            .says("`git rev-list` failed");
    }
    assert!(!sandbox.path("written").exists());
}

#[test]
fn a_long_history_gives_the_oldest_commit_whatever_the_threads_do() {
    let (sandbox, token) = (Sandbox::with_repository(), github_token("long"));
    let commits = (1..=700).map(|number| {
        let content = if number % 200 == 0 {
            token.as_str()
        } else {
            "clean"
        };
        format!(
            "commit refs/heads/main\ncommitter A{number} <a@example.com> {} +0000\ndata 0\n\
             M 100644 inline dir/file\ndata <<END\n{number} {content}\nEND\n",
            9000 - number
        )
    });
    Ran::of(
        sandbox.command("git").args(["fast-import", "--quiet"]),
        commits.collect::<String>(),
    )
    .success();

    let found = findings(&sandbox, &[]);
    assert!(
        found.len() == 1 && found[0]["author"] == "A200",
        "{found:?}"
    );
    sandbox
        .hookward(&["scan", "--history"])
        .says("700 commits with 700 file versions");
}

#[test]
fn long_chains_of_either_kind_of_delta_are_rebuilt() {
    let leaking = [1, 64, 65, 137, 200];
    let sandbox = long_history(&leaking);
    for by_offset in [true, false] {
        let setting = format!("repack.useDeltaBaseOffset={by_offset}");
        sandbox
            .git(&[
                "-c",
                &setting,
                "repack",
                "-adfq",
                "--depth=200",
                "--threads=1",
            ])
            .success();
        let statistics = "git verify-pack --stat-only .git/objects/pack/*.idx";
        Ran::of(sandbox.command("sh").args(["-c", statistics]), "").says("chain length = 20:");

        let found = findings(&sandbox, &[]);
        assert_eq!(found.len(), leaking.len());
        for (finding, number) in found.iter().zip(leaking) {
            assert!(
                finding["line"] == number && finding["author"] == format!("A{number}"),
                "{finding}"
            );
        }
    }
}

#[test]
fn a_blob_too_large_to_hold_is_streamed() {
    let sandbox = Sandbox::with_repository();
    commit(
        &sandbox,
        "large",
        &[(
            "large",
            &(" ".repeat(9 << 20) + "\n" + &github_token("large")),
        )],
    );
    sandbox.git(&["gc", "-q"]).success();
    assert_eq!(findings(&sandbox, &[])[0]["line"], 2);
}

#[test]
fn an_allowance_for_one_commit_lasts_while_the_secret_stays() {
    let (sandbox, token) = (Sandbox::with_repository(), github_token("ignored"));
    let first = commit(&sandbox, "add", &[("a", &token)]);
    commit(&sandbox, "shift", &[("a", &format!("\n{token}"))]);
    for (file, text) in [
        (".gitleaksignore", format!("{first}:a:github-pat:1")),
        (
            ".gitleaks.toml",
            format!("[allowlist]\ncommits = ['{}']", first.to_uppercase()),
        ),
    ] {
        assert_eq!(findings(&sandbox, &[]).len(), 1);
        let path = sandbox.write(file, text);
        assert_eq!(findings(&sandbox, &[]).len(), 0, "{file}");
        std::fs::remove_file(path).unwrap();
    }
}

#[test]
fn what_a_clone_lacks_is_said() {
    let sandbox = Sandbox::with_repository();
    sandbox
        .hookward(&["scan", "--history"])
        .success()
        .says("0 commits");
    commit(&sandbox, "add", &[("a", &github_token("lacking"))]);
    commit(&sandbox, "remove", &[("a", "clean")]);
    sandbox
        .git(&["config", "uploadpack.allowFilter", "true"])
        .success();
    let scan_clone = |name: &str, option| {
        let (url, folder) = (
            format!("file://{}", sandbox.project.display()),
            sandbox.home.join(name),
        );
        sandbox
            .git(&["clone", "-q", option, &url, folder.to_str().unwrap()])
            .success();
        Ran::of(
            sandbox
                .command(binary("hookward"))
                .current_dir(folder)
                .args(["scan", "--history"]),
            "",
        )
    };
    scan_clone("shallow", "--depth=1")
        .success()
        .says("this clone is shallow");
    scan_clone("partial", "--filter=blob:none")
        .exits(2)
        .says("cannot scan a in commit");
    scan_clone("bare", "--bare").exits(1).says("a:1:1");
    Sandbox::new()
        .hookward(&["scan", "--history"])
        .exits(2)
        .says("not a git repository");
}

#[test]
fn a_reftable_repository_is_read() {
    let Some(git) = tools::find("git") else {
        return;
    };
    let (sandbox, path) = (Sandbox::new(), tools::path_with(git.parent().unwrap()));
    sandbox.write("a", github_token("reftable"));
    let script = "git init -q --ref-format=reftable && git add a && git commit -qm a && \"$0\" scan --history";
    Ran::of(
        sandbox
            .command("sh")
            .env("PATH", path)
            .args(["-c", script])
            .arg(binary("hookward")),
        "",
    )
    .exits(1)
    .says("a:1:1");
}

#[test]
fn a_range_that_names_no_commit_is_an_error() {
    let sandbox = Sandbox::with_repository();
    commit(&sandbox, "add", &[("a", "clean")]);
    for range in ["HEAD:a", "HEAD^{tree}"] {
        sandbox
            .hookward(&["scan", "--history", range])
            .exits(2)
            .says("not a commit");
    }
    sandbox.hookward(&["scan", "--history", "HEAD^!"]).success();
}
