//! SARIF, JUnit and CSV, with names and authors that would act if they were not kept as text.

use crate::support::fake::github_token;
use crate::support::{Ran, Sandbox, binary};

fn report(format: &str) -> Ran {
    let (sandbox, token) = (Sandbox::with_repository(), github_token("formats"));
    sandbox.write("=a,\"b\" <&>\n\x1b[2J#.txt", &token);
    sandbox.git(&["add", "-A"]).success();
    sandbox
        .git(&[
            "commit",
            "-qm",
            "add",
            "--author",
            "@x\x1b[1m [y](z) <a@example.com>",
        ])
        .success();
    sandbox
        .hookward(&["scan", "--history", "--format", format])
        .exits(1)
        .never_says(&token)
        .never_says("\x1b")
}

#[test]
fn sarif_has_encoded_addresses_and_no_links() {
    let sarif = report("sarif").json();
    let (run, result) = (&sarif["runs"][0], &sarif["runs"][0]["results"][0]);
    let location = &result["locations"][0]["physicalLocation"];
    assert_eq!(sarif["version"], "2.1.0");
    assert_eq!(run["tool"]["driver"]["rules"][0]["id"], result["ruleId"]);
    assert_eq!(
        location["artifactLocation"]["uri"],
        "%3Da%2C%22b%22%20%3C%26%3E%0A%1B%5B2J%23.txt"
    );
    assert_eq!(location["region"]["startLine"], 1);
    assert!(
        result["message"]["text"]
            .as_str()
            .unwrap()
            .contains(r"\[y\](z)")
    );
}

#[test]
fn junit_csv_and_text_keep_names_inert() {
    report("junit")
        .says("failures=\"1\"")
        .says("&#34;b&#34; &#60;&#38;&#62;&#10;");
    report("csv")
        .says("\ngithub-pat,\"'=a,\"\"b\"\" <&>\n")
        .says(",'@x");
    report("text").says(r"<&>\n\u{1b}[2J");
}

#[test]
fn a_failed_scan_is_no_clean_report() {
    let scan = |format| {
        Sandbox::new()
            .hookward(&["scan", "absent", "--format", format])
            .exits(2)
    };
    assert_eq!(
        scan("sarif").json()["runs"][0]["invocations"][0]["executionSuccessful"],
        false
    );
    scan("junit").says("<error ");
}

#[test]
fn no_name_steers_a_terminal_a_runner_or_a_spreadsheet() {
    let sandbox = Sandbox::with_repository();
    let names = [
        "\tx",
        "::error::x",
        "a\n::error::x ##[error]",
        "b\u{9b}\u{202e}\u{2067}",
    ];
    names
        .iter()
        .for_each(|name| drop(sandbox.write(name, github_token(name))));
    let ours =
        ["text", "json", "sarif", "junit", "csv"].map(|format| vec!["scan", "--format", format]);
    let theirs = ["json", "sarif", "junit", "csv"]
        .map(|format| vec!["gitleaks", "dir", "--redact", "-r-", "-f", format]);
    for args in ours
        .iter()
        .chain(&theirs)
        .chain([&vec!["gitleaks", "dir", "--redact", "-v"]])
    {
        let ran = sandbox.hookward(args).exits(1);
        assert!(
            !ran.stdout
                .lines()
                .any(|line| line.trim_start().starts_with("::")),
            "{ran:?}"
        );
        ["\u{9b}", "\u{202e}", "\u{2067}", "##[", ",\t", "\"\t"]
            .into_iter()
            .fold(ran, Ran::never_says);
    }
    let report = sandbox.hookward(&["scan", "--format", "json"]).json();
    let files = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["file"].as_str().unwrap());
    assert_eq!(Vec::from_iter(files), names);
}

#[test]
fn sarif_paths_start_at_the_top_wherever_the_scan_does() {
    let sandbox = Sandbox::with_repository();
    sandbox.write("a/b/c.py", github_token("deep"));
    for (folder, path) in [("a", "."), ("a/b", "../b/c.py"), ("~/", "project/a")] {
        let mut command = sandbox.command(binary("hookward"));
        let sarif = Ran::of(
            command
                .current_dir(sandbox.path(folder))
                .args(["scan", path, "--format", "sarif"]),
            "",
        )
        .json();
        let location = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
        assert_eq!(location["artifactLocation"]["uri"], "a/b/c.py", "{folder}");
    }
}
