//! `hookward gitleaks` where there is nothing to compare with, or where it differs on purpose.

use crate::history::{commit, long_history};
use crate::support::fake::{alphanumeric, github_token};
use crate::support::{Ran, Sandbox, binary};

fn gitleaks(sandbox: &Sandbox, args: &str) -> Ran {
    sandbox.hookward(
        &["gitleaks"]
            .into_iter()
            .chain(args.split(' '))
            .collect::<Vec<_>>(),
    )
}

#[test]
fn a_link_named_gitleaks_answers_as_gitleaks() {
    let sandbox = Sandbox::new();
    let link = sandbox.path("~/gitleaks");
    std::os::unix::fs::symlink(binary("hookward"), &link).unwrap();
    let stdin = |text: &str| {
        Ran::of(
            sandbox
                .command(&link)
                .args(["stdin", "--no-banner=true", "--exit-code", "7"]),
            text,
        )
    };
    stdin(&github_token("linked"))
        .exits(7)
        .says("leaks found: 1");
    stdin("clean").success().says("no leaks found");
}

#[test]
fn values_are_shown_only_in_reports_and_never_under_redact() {
    let (sandbox, token) = (Sandbox::with_repository(), github_token("shown"));
    let config = "[extend]\nuseDefault = true\n[[rules]]\nid = 'wide'\nregex = 'user=(\\w+) .*'";
    commit(
        &sandbox,
        &format!("add {token}"),
        &[
            (".gitleaks.toml", config),
            ("a", &format!("user=someone {token}")),
        ],
    );
    gitleaks(&sandbox, "git").exits(1).never_says(&token);
    for output in [
        "-v",
        "-r - -f json",
        "-r - -f csv",
        "-r - -f sarif",
        "-r - -f junit",
    ] {
        gitleaks(&sandbox, &format!("git {output}")).says(&token);
        gitleaks(&sandbox, &format!("git --redact {output}"))
            .says("REDACTED")
            .never_says(&token);
    }
}

#[test]
fn git_settings_and_encodings_hide_nothing() {
    let (sandbox, token) = (Sandbox::with_repository(), github_token("hidden"));
    for (key, value) in [
        ("color.ui", "always"),
        ("diff.external", "true"),
        ("diff.noprefix", "true"),
    ] {
        sandbox.git(&["config", key, value]).success();
    }
    sandbox.write(".gitattributes", "marked -diff");
    sandbox.write("marked", &token);
    sandbox.write("plain", &token);
    sandbox.write(
        "wide",
        format!("\u{feff}\n{token}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    sandbox.git(&["add", "-A"]).success();
    let ran = gitleaks(&sandbox, "git --pre-commit --redact --staged --verbose").exits(1);
    ran.says("marked:github-pat:1")
        .says("plain:github-pat:1")
        .says("wide:github-pat:2");
}

#[test]
fn a_secret_beyond_the_first_chunk_has_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "long",
        "a line of no interest\n".repeat(60_000) + &github_token("far"),
    );
    gitleaks(&sandbox, "dir -v --redact").says("long:github-pat:60001");
}

#[test]
fn the_name_before_a_value_is_part_of_a_built_in_match() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a",
        format!("demo_api_key = \"{}\"", alphanumeric("match", 32)),
    );
    gitleaks(&sandbox, "dir -v --redact")
        .exits(1)
        .says("demo_api_key = \"REDACTED\"");
    sandbox.write(
        ".gitleaks.toml",
        "[extend]\nuseDefault = true\n[allowlist]\nregexTarget = 'match'\nregexes = ['^demo_']",
    );
    gitleaks(&sandbox, "dir").success();
}

#[test]
fn what_is_not_supported_is_named() {
    let sandbox = Sandbox::new();
    gitleaks(&sandbox, "dir -f template -r out")
        .exits(1)
        .says("templates are not supported");
    gitleaks(&sandbox, "dir --max-archive-depth 2")
        .success()
        .says("--max-archive-depth is not supported");
    sandbox.write(".gitleaks.toml", "flavour = 1");
    gitleaks(&sandbox, "dir")
        .success()
        .says("`flavour` is not supported")
        .says("has no rules");
}

#[test]
fn redact_covers_the_texts_that_come_with_a_finding() {
    let (sandbox, token, own) = (
        Sandbox::with_repository(),
        github_token("detail"),
        alphanumeric("own", 12),
    );
    let config =
        "[[rules]]\nid = 'own'\nregex = 'own=(\\w+)'\n[[rules]]\nid = 'name'\npath = 'vault$'";
    sandbox.write(".gitleaks.toml", config);
    sandbox.write("a", format!("own={own}"));
    sandbox.write(&format!("{token}.vault"), "text");
    sandbox.git(&["add", "-A"]).success();
    let author = format!("--author={token} <a@example.com>");
    sandbox
        .git(&["commit", "-m", &format!("use {own}"), &author])
        .success();
    gitleaks(&sandbox, "git --redact -v -f json -r -")
        .says("leaks found: 2")
        .never_says(&own)
        .never_says(&token);
}

#[test]
fn the_last_report_is_not_scanned() {
    let sandbox = Sandbox::new();
    sandbox.write("a", github_token("again"));
    for _ in 0..2 {
        gitleaks(&sandbox, "dir -r report.sarif").says("leaks found: 1");
    }
    gitleaks(&sandbox, "dir a -f sarif -r -").says("informationUri");
}

#[test]
fn log_options_choose_commits_and_cannot_hide_their_lines() {
    let sandbox = Sandbox::with_repository();
    commit(
        &sandbox,
        "add",
        &[("a", &github_token("a")), ("b", &github_token("b"))],
    );
    let with = |options: &str| sandbox.hookward(&["gitleaks", "git", "--log-opts", options]);
    for options in [
        "-z",
        "--graph --oneline",
        "--word-diff",
        "--name-only",
        "--color=always",
        "--stat -n 1",
    ] {
        with(options).says("leaks found: 2");
    }
    for options in ["HEAD a", "--all a", "HEAD -- a"] {
        with(options).says("leaks found: 1");
    }
}

#[test]
fn a_decoded_finding_is_tagged_with_its_encoding() {
    let sandbox = Sandbox::new();
    sandbox.write(
        ".gitleaks.toml",
        "[[rules]]\nid = 'pin'\nregex = 'the pin is [0-9]+'",
    );
    for (text, name) in [
        ("dGhlIHBpbiBpcyA0NzExIGZvciB0aGUgZnJvbnQgZG9vcg==", "base64"),
        ("the%20pin%20is%204711", "percent"),
    ] {
        sandbox.write("a", text);
        gitleaks(&sandbox, "dir -v --max-decode-depth 1")
            .says(&format!("[decoded:{name} decode-depth:1]"));
    }
}

#[test]
fn an_error_in_a_report_repeats_no_secret() {
    let (sandbox, token) = (Sandbox::with_repository(), github_token("error"));
    for format in ["sarif", "junit"] {
        gitleaks(
            &sandbox,
            &format!("git --redact --log-opts {token} -r - -f {format}"),
        )
        .exits(1)
        .says("`git log` failed")
        .never_says(&token);
    }
}

#[test]
fn patching_only_suspect_commits_finds_what_patching_all_does() {
    let sandbox = long_history(&[1, 72, 73, 136, 137, 200]);
    let report = |options: &str| gitleaks(&sandbox, &format!("git --redact -f json -r -{options}"));
    let of_suspects = report("")
        .says("200 commits scanned")
        .says("leaks found: 6");
    assert_eq!(of_suspects.json(), report(" --log-opts=--all").json());

    sandbox.git(&["replace", "--graft", "main~100"]).success();
    assert_eq!(report("").json(), report(" --log-opts=--all").json());
}
