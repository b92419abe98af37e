//! `hookward scan --baseline`.

use super::commit;
use crate::support::Sandbox;
use crate::support::fake::github_token;

#[test]
fn our_own_report_hides_old_findings_and_no_new_one() {
    let (sandbox, old) = (Sandbox::with_repository(), github_token("old"));
    commit(&sandbox, "add", &[("a", &old)]);
    commit(&sandbox, "copy", &[("b", &old)]);
    sandbox.write(
        "~/files.json",
        sandbox.hookward(&["scan", "--format", "json"]).stdout,
    );
    sandbox.write(
        "~/history.json",
        sandbox
            .hookward(&["scan", "--history", "--format", "json"])
            .stdout,
    );
    sandbox
        .hookward(&["scan", "--history", "--baseline", "../history.json"])
        .success()
        .says("1 in the baseline");

    sandbox.write("a", format!("{}\n{old}", github_token("new")));
    sandbox
        .hookward(&["scan", "--baseline", "../files.json"])
        .exits(1)
        .says("a:1:1")
        .says("1 finding in");
}

#[test]
fn a_report_of_gitleaks_serves_redacted_or_not() {
    for redact in ["--redact=0", "--redact=50", "--redact"] {
        let sandbox = Sandbox::new();
        sandbox.write("a", github_token("old"));
        sandbox
            .hookward(&["gitleaks", "dir", redact, "-r", "baseline.json"])
            .exits(1);
        sandbox
            .hookward(&["scan", "--baseline", "baseline.json"])
            .success();
        sandbox.write("a", format!("{}x", &github_token("another")[..39]));
        sandbox
            .hookward(&["scan", "--baseline", "baseline.json"])
            .exits(1);
    }
}

#[test]
fn a_report_of_version_1_stays_readable() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitleaks.toml", "[[rules]]\nid = 'rule'\nregex = 'value'");
    sandbox.write("src/a.py", "value");
    sandbox.write("~/old.json", include_str!("report-v1.json"));
    sandbox
        .hookward(&["scan", "--baseline", "../old.json"])
        .success()
        .says("1 in the baseline");
}

#[test]
fn what_is_no_baseline_is_an_error() {
    let (sandbox, token) = (Sandbox::new(), github_token("quoted"));
    sandbox
        .hookward(&["scan", "--baseline", "absent.json"])
        .exits(2)
        .says("absent.json");
    for text in [
        "",
        "{}",
        "[{}]",
        "{\"version\": 2, \"findings\": []}",
        &format!("[\"{token}\"]"),
    ] {
        sandbox.write("~/bad.json", text);
        sandbox
            .hookward(&["scan", "--baseline", "../bad.json"])
            .exits(2)
            .says("no baseline")
            .never_says(&token);
    }
}
