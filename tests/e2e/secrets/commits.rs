//! commit-scan under real `git commit`: every way of staging, and every way of hiding content from a patch.

use std::os::unix::fs::symlink;

use super::offered_fingerprints;
use crate::support::{Ran, Sandbox, binary, fake};

fn token_line(seed: &str) -> String {
    format!("token = '{}'\n", fake::github_token(seed))
}

fn with_history() -> Sandbox {
    let sandbox = Sandbox::with_commit_scan(&[]);
    sandbox
        .stage("a.py", "a = 1\n")
        .stage("src/b.py", "b = 1\n")
        .try_commit()
        .success();
    sandbox
}

#[test]
fn a_file_that_the_config_lists_as_secret_is_refused_by_its_name() {
    let sandbox = with_history();
    sandbox.stage(
        ".hookward.toml",
        "secrets.files = ['*.licence', 'ops/private']",
    );
    sandbox
        .stage("ops/public/a.txt", "a")
        .try_commit()
        .success();
    sandbox
        .stage("app/site.licence", "a")
        .stage("ops/private/b.txt", "b");
    sandbox
        .try_commit()
        .exits(1)
        .says("secret-file")
        .says("site.licence")
        .says("b.txt");
}

#[test]
fn a_staged_token_is_refused_in_the_first_commit() {
    let sandbox = Sandbox::with_commit_scan(&[]);
    let refusal = sandbox
        .stage("src/a b.py", token_line("first"))
        .try_commit()
        .exits(1);
    refusal
        .says("src/a b.py:1:10: [github-pat]")
        .never_says(&fake::github_token("first")[4..]);
    sandbox.git(&["rev-parse", "HEAD"]).exits(128);
}

#[test]
fn temporary_indexes_are_what_is_scanned() {
    let sandbox = with_history();
    sandbox.write("src/b.py", token_line("unstaged"));
    for form in [&["-a"][..], &["src/b.py"], &["-i", "src/b.py"]] {
        sandbox
            .git(&[&["commit", "-m", "Change"], form].concat())
            .exits(1)
            .says("[github-pat]");
    }
    sandbox.git(&["add", "src/b.py"]).success();
    sandbox.write("a.py", "a = 2\n");
    sandbox
        .git(&["commit", "-m", "Only the clean file", "a.py"])
        .success();
}

#[test]
fn the_staged_blob_counts_and_not_the_file_on_disk() {
    let sandbox = with_history();
    sandbox
        .stage("1:name", token_line("staged"))
        .write("1:name", "clean\n");
    sandbox.try_commit().exits(1);
    sandbox
        .stage("1:name", "clean\n")
        .write("1:name", token_line("on disk"));
    sandbox.try_commit().success();
}

#[test]
fn only_what_the_commit_adds_is_reported() {
    let sandbox = with_history();
    sandbox.stage("a.py", token_line("old")).commit_unchecked();
    sandbox
        .stage("a.py", format!("import os\n    {}", token_line("old")))
        .try_commit()
        .success();
    sandbox.git(&["mv", "a.py", "moved.py"]).success();
    sandbox.try_commit().success();
    sandbox
        .git(&["commit", "--amend", "-m", "Reworded"])
        .success();
    sandbox
        .stage("moved.py", token_line("old") + &token_line("new"))
        .try_commit()
        .exits(1)
        .says("moved.py:2")
        .never_says("moved.py:1");
}

#[test]
fn new_env_and_key_files_are_refused_by_name() {
    let sandbox = with_history();
    for name in [".env", "app/.env.production", "id_ed25519", "cert.p12"] {
        sandbox
            .stage(name, "PORT=1\n")
            .try_commit()
            .exits(1)
            .says(name)
            .says("-file]");
        sandbox.git(&["reset", "-q"]).success();
    }
    for name in [".env.example", ".envrc", "id_ed25519.pub", "ca.pem"] {
        sandbox.stage(name, "PORT=1\n").try_commit().success();
    }
    sandbox
        .stage(".env.example", token_line("template"))
        .try_commit()
        .exits(1)
        .says("[github-pat]");
}

#[test]
fn a_rename_to_env_and_a_link_replaced_by_a_file_are_seen() {
    let sandbox = with_history();
    sandbox.git(&["mv", "a.py", ".env.local"]).success();
    sandbox.try_commit().exits(1).says("[env-file]");
    sandbox.git(&["reset", "-q", "--hard"]).success();

    symlink("../shared.env", sandbox.path(".env")).unwrap();
    sandbox.git(&["add", ".env"]).success();
    sandbox.try_commit().success();
    std::fs::remove_file(sandbox.path(".env")).unwrap();
    sandbox
        .stage(".env", "PORT=1\n")
        .try_commit()
        .exits(1)
        .says("[env-file]");
}

#[test]
fn each_refusal_prints_the_line_that_clears_it() {
    let sandbox = with_history();
    let refusal = sandbox
        .stage(".env.ci", "PORT=1\n")
        .stage("src/b.py", token_line("allowed"))
        .try_commit()
        .exits(1);
    let fingerprints = offered_fingerprints(&refusal);
    assert_eq!(fingerprints.len(), 2);
    sandbox
        .hookward(&[&["allow"], &fingerprints[..]].concat())
        .success();
    sandbox.git(&["add", ".hookward.toml"]).success();
    sandbox.try_commit().success();
}

#[test]
fn intent_to_add_and_submodules_are_not_content() {
    let sandbox = with_history();
    sandbox.write(".env", token_line("intent"));
    sandbox.git(&["add", "-N", ".env"]).success();
    sandbox
        .git(&[
            "update-index",
            "--add",
            "--cacheinfo",
            &format!("160000,{},vendor", "1".repeat(40)),
        ])
        .success();
    sandbox.try_commit().success();
}

#[test]
fn a_merge_answers_only_for_what_neither_side_had() {
    let sandbox = with_history();
    sandbox.git(&["switch", "-qc", "other"]).success();
    sandbox
        .stage("a.py", token_line("theirs"))
        .stage(".env", "PORT=1\n")
        .commit_unchecked();
    sandbox.git(&["switch", "-q", "main"]).success();
    sandbox.stage("a.py", "a = 2\n").try_commit().success();
    sandbox.git(&["merge", "other"]).exits(1);

    sandbox
        .stage("a.py", token_line("theirs") + &token_line("resolution"))
        .try_commit()
        .exits(1)
        .says("a.py:2")
        .never_says("a.py:1");
    sandbox
        .stage("a.py", token_line("theirs") + "a = 2\n")
        .try_commit()
        .success();
}

#[test]
fn nothing_that_hides_content_from_a_patch_hides_it_here() {
    let sandbox = with_history();
    for (key, value) in [
        ("diff.external", "true"),
        ("color.ui", "always"),
        ("core.bigFileThreshold", "1"),
    ] {
        sandbox.git(&["config", key, value]).success();
    }
    sandbox
        .stage(".gitattributes", "* -diff\n")
        .try_commit()
        .success();
    let line = token_line("hidden");
    for content in [
        format!("++ {line}").into_bytes(),
        format!("\0\n{line}").into_bytes(),
        [&[0, 0xff, 1, 2].repeat(64), line.as_bytes()].concat(),
        format!("\u{feff}{line}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
    ] {
        sandbox
            .stage("hidden", content)
            .try_commit()
            .exits(1)
            .says("[github-pat]");
    }
}

#[test]
fn a_blob_too_large_to_hold_is_streamed() {
    let sandbox = with_history();
    sandbox.stage("big.log", "\n".repeat(17 << 20) + &token_line("large"));
    sandbox
        .try_commit()
        .exits(1)
        .says(&format!("big.log:{}:10", (17 << 20) + 1));
}

#[test]
fn a_failed_scan_is_an_error_and_never_clean() {
    let outside = Sandbox::new();
    Ran::of(&mut outside.command(binary("commit-scan")), "")
        .exits(2)
        .says("not a git repository")
        .says("NOT checked");

    let sandbox = with_history();
    sandbox
        .git(&[
            "update-index",
            "--add",
            "--cacheinfo",
            &format!("100644,{},lost.py", "1".repeat(40)),
        ])
        .success();
    Ran::of(&mut sandbox.command(binary("commit-scan")), "")
        .exits(2)
        .says("lost.py");
}

#[test]
fn a_redaction_marker_given_as_a_value_is_refused_until_it_is_allowed() {
    let (sandbox, marker) = (Sandbox::with_commit_scan(&[]), "[REDACTED:github-pat]");
    sandbox.stage(
        "README.md",
        format!("A token is shown as {marker}, or `TOKEN={marker}`."),
    );
    sandbox.stage("tests/test_log.py", format!("line = 'token={marker}'"));
    sandbox
        .stage("sample.yml", format!("token: {marker} # hookward:allow"))
        .try_commit()
        .success();

    let refusal = sandbox
        .stage("app.yml", format!("token: {marker}"))
        .try_commit()
        .exits(1)
        .says("app.yml:1:8: [redacted-value]");
    sandbox
        .hookward(&["allow", super::offered_fingerprints(&refusal)[0]])
        .success();
    sandbox.try_commit().success();
}

#[test]
fn utf16_without_a_mark_hides_no_token() {
    let token = fake::github_token("unmarked");
    for text in [
        format!("key = {token}\r\n"),
        format!("{}\n{token}", "秘密の設定".repeat(200)),
    ] {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let content = Vec::from_iter(text.encode_utf16().flat_map(order));
            Sandbox::with_commit_scan(&[])
                .stage("a.txt", content)
                .try_commit()
                .exits(1)
                .says("[github-pat]");
        }
    }
}
