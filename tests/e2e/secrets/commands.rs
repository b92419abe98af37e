//! `hookward scan`, `redact` and `rules`.

use std::path::Path;

use crate::support::{Ran, Sandbox, binary, fake};

pub(super) fn found_files(sandbox: &Sandbox, args: &[&str]) -> Vec<String> {
    let report = sandbox
        .hookward(&[&["scan", "--format", "json"], args].concat())
        .json();
    report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| found["file"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_finding_has_its_place_and_never_its_value() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("scan"));
    sandbox.write("src/a.py", format!("\né = '{token}'\n"));
    sandbox
        .hookward(&["scan"])
        .exits(1)
        .says("src/a.py:2:6: [github-pat]")
        .says("hookward allow ")
        .never_says(&token[4..9]);
    let report = sandbox
        .hookward(&["scan", "src", "--format", "json"])
        .exits(1)
        .never_says(&token[4..9])
        .json();
    let found = &report["findings"][0];
    assert_eq!(
        (&found["rule"], &found["line"], &found["column"]),
        (&"github-pat".into(), &2.into(), &6.into())
    );
}

#[test]
fn ignored_files_are_left_out_unless_tracked_named_or_asked_for() {
    let sandbox = Sandbox::with_repository();
    for path in [".hidden", "ignored.log", "forced.log", ".git/note"] {
        sandbox.write(path, fake::github_token(path));
    }
    sandbox.write(".gitignore", "*.log\n");
    sandbox.write("~/.gitignore", "*\n");
    sandbox.git(&["add", "-f", "forced.log"]).success();
    assert_eq!(found_files(&sandbox, &[]), [".hidden", "forced.log"]);
    assert_eq!(found_files(&sandbox, &["ignored.log"]), ["ignored.log"]);
    assert_eq!(
        found_files(&sandbox, &["--no-ignore"]),
        [".hidden", "forced.log", "ignored.log"]
    );
    assert_eq!(found_files(&sandbox, &["--staged"]), ["forced.log"]);
}

#[test]
fn a_folder_is_walked_as_git_would_walk_it() {
    let sandbox = Sandbox::with_repository();
    let files = "a.log keep.log top sub/top sub/a.log sub/b.tmp sub/deep/c.tmp sub/deep/d.log out/keep.log \
        sub/out private.bak sub/local sub/local.x";
    for path in files.split(' ') {
        sandbox.write(path, fake::github_token(path));
    }
    sandbox.write(
        ".gitignore",
        "\u{feff}*.log\r\n!keep.log\r\n/top\r\nout/\r\n",
    );
    sandbox.write("sub/.gitignore", "!a.log\ndeep/*.tmp\n!local.x\n");
    sandbox.write(".git/info/exclude", "local*\n");
    sandbox.write("~/.config/git/ignore", "*.bak\n");
    for folder in [".", "sub", "sub/deep"] {
        let listed = sandbox
            .git(&["ls-files", "--others", "--exclude-standard", folder])
            .success()
            .stdout;
        let by_git: Vec<&str> = listed
            .lines()
            .filter(|file| !file.ends_with(".gitignore"))
            .collect();
        assert_eq!(found_files(&sandbox, &[folder]), by_git, "{folder}");
    }
}

#[test]
fn a_repository_inside_another_has_its_own_ignores() {
    let sandbox = Sandbox::with_repository();
    sandbox.git(&["init", "-q", "inner"]).success();
    for path in ["a.log", "inner/a.log", "inner/b.tmp", "inner/forced.tmp"] {
        sandbox.write(path, fake::github_token(path));
    }
    sandbox.write(".gitignore", "*.log\n");
    sandbox.write("inner/.gitignore", "*.tmp\n");
    sandbox
        .git(&["-C", "inner", "add", "-f", "forced.tmp"])
        .success();
    assert_eq!(
        found_files(&sandbox, &[]),
        ["inner/a.log", "inner/forced.tmp"]
    );
}

#[test]
fn files_are_judged_by_content_and_binary_ones_are_counted() {
    let sandbox = Sandbox::with_repository();
    sandbox
        .stage(".env", "PORT=1\n")
        .write("logo.png", [0x89, 0, 0, 1, 2, 3, 0xff]);
    sandbox
        .hookward(&["scan"])
        .success()
        .says("0 findings in 1 scanned file; 1 binary file skipped");
    sandbox.hookward(&["scan", "--staged"]).success();
}

#[test]
fn pipes_and_link_loops_in_a_tree_are_passed_over() {
    let sandbox = Sandbox::new();
    Ran::of(sandbox.command("mkfifo").arg(".env"), "").success();
    std::os::unix::fs::symlink(".", sandbox.path("loop")).unwrap();
    sandbox.hookward(&["scan"]).success();
}

#[test]
fn a_missing_path_is_an_error_beside_the_findings() {
    let sandbox = Sandbox::new();
    sandbox.write("a.py", fake::github_token("beside"));
    sandbox
        .hookward(&["scan", "a.py", "absent"])
        .exits(2)
        .says("cannot read absent")
        .says("[github-pat]");
}

#[test]
fn a_file_name_stays_text() {
    let sandbox = Sandbox::new();
    sandbox.write("a\u{1b}[2J\n.py", fake::github_token("name"));
    sandbox
        .hookward(&["scan"])
        .exits(1)
        .never_says("\u{1b}")
        .says(r"a\u{1b}[2J\n.py:1:1");
}

#[test]
fn standard_input_is_scanned_and_redacted() {
    let sandbox = Sandbox::new();
    let text = format!("before\r\nkey {} after", fake::github_token("stdin"));
    let run = |args: &[&str]| Ran::of(sandbox.command(binary("hookward")).args(args), &text);
    run(&["scan", "-"]).exits(1).says("-:2:5: [github-pat]");
    assert_eq!(
        run(&["redact"]).success().stdout,
        "before\r\nkey [REDACTED:github-pat] after"
    );
}

#[test]
fn a_closed_pipe_does_not_change_the_exit_code() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.py",
        format!("{}\n", fake::github_token("pipe")).repeat(2000),
    );
    let script = format!(
        "('{}' scan; echo \"exit $?\" >&2) | head -c 1",
        binary("hookward").display()
    );
    Ran::of(sandbox.command("sh").args(["-c", &script]), "")
        .says("exit 1")
        .never_says("error");
}

#[test]
fn rules_are_listed_and_described() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .hookward(&["rules"])
            .success()
            .stdout
            .lines()
            .count()
            > 250
    );
    sandbox
        .hookward(&["rules", "github-pat"])
        .success()
        .says("github.com/settings");
    sandbox
        .hookward(&["rules", "github"])
        .exits(2)
        .says("similar: github-");
}

#[test]
fn the_rules_page_is_current() {
    let report = Sandbox::new()
        .hookward(&["rules", "--format", "json"])
        .success()
        .json();
    let mut page = String::from(
        "# Secret rules\n\nGenerated from `crates/core/rules/` by `UPDATE_DOCS=1 cargo test`. `hookward rules ID` says where to\n\
         revoke a credential, and [Secrets](secrets.md) how rules are applied.\n\n| Id | Finds |\n|---|---|\n",
    );
    for rule in report["rules"].as_array().unwrap() {
        page += &format!(
            "| `{}` | {} |\n",
            rule["id"].as_str().unwrap(),
            rule["description"].as_str().unwrap()
        );
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/rules.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "run the tests with UPDATE_DOCS=1"
    );
}

#[test]
fn this_repository_passes_its_own_scan() {
    Sandbox::new()
        .hookward(&["scan", env!("CARGO_MANIFEST_DIR")])
        .success();
}

#[test]
fn rules_also_describes_guards_and_memory_checks() {
    let sandbox = Sandbox::new();
    sandbox
        .hookward(&["rules", "push"])
        .success()
        .says("bash.push = \"pass\"");
    sandbox
        .hookward(&["rules", "canon-drift"])
        .success()
        .says("memory.disable = [\"canon-drift\"]");
}

#[test]
fn allow_warns_outside_a_project() {
    let allow = ["allow", "0123456789abcdef"];
    Sandbox::new()
        .hookward(&allow)
        .success()
        .says("in no repository");
    Sandbox::with_repository()
        .hookward(&allow)
        .success()
        .never_says("in no repository")
        .says("no finding here");
}

#[test]
fn explain_gives_each_candidate_that_passed_a_reason() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("explain"));
    let lines = [
        (
            "db_password = \"MapleKey47\"".to_owned(),
            "speaks-of-a-secret",
        ),
        ("db_password = read_password(2024)".into(), "expression"),
        ("db_password = \"changeme\"".into(), "made-up"),
        (
            "token_url = \"login2024.corp\"".into(),
            "names-something-else",
        ),
        ("url = \"postgres://app:${PW}@db/app\"".into(), "reference"),
        (format!("x = '{token}'  # hookward:allow"), "allowed"),
    ];
    let text: String = lines.iter().map(|(line, _)| format!("{line}\n")).collect();
    sandbox.write("a.py", format!("{text}token = '{token}'\n"));
    let report = sandbox
        .hookward(&["scan", "--explain", "--format", "json", "a.py"])
        .exits(1)
        .never_says("Maple")
        .json();
    let passed = report["passed"].as_array().unwrap().iter();
    let reasons = Vec::from_iter(passed.map(|passed| {
        (
            passed["line"].as_u64().unwrap(),
            passed["reason"].as_str().unwrap(),
        )
    }));
    assert_eq!(
        reasons,
        Vec::from_iter((1..).zip(lines.iter().map(|(_, reason)| *reason)))
    );
    assert_eq!(report["findings"][0]["line"], 7);
    sandbox
        .hookward(&["scan", "--explain", "a.py"])
        .says("a.py:2: passed (expression): the value is code");
    sandbox
        .hookward(&["scan", "--format", "json", "a.py"])
        .never_says("passed");
}
