//! `hookward docs audit`.

use super::summary;
use crate::support::{Ran, Sandbox, fake};

const AUDIT: [&str; 4] = ["docs", "audit", "--format", "json"];
const MIGRATE: [&str; 3] = ["docs", "audit", "--migrate"];

fn record(sandbox: &Sandbox, name: &str, title: u32, status: &str) {
    let text = format!(
        "# ADR-{title:04}: {name}\n\n## Status\n\n{status}\n\n## Context\n\nWhy.\n\n## Decision\n\nWhat.\n"
    );
    sandbox.write(&format!("docs/decisions/{name}.md"), text);
}

#[test]
fn records_need_their_own_number_a_matching_title_links_both_ways_and_an_index() {
    let sandbox = Sandbox::with_repository();
    record(
        &sandbox,
        "0001-a",
        1,
        "Superseded by [ADR-0002](0002-b.md) on 2031-01-02",
    );
    record(&sandbox, "0002-b", 2, "Accepted. Supersedes ADR-1.");
    sandbox.hookward(&AUDIT).success();

    record(&sandbox, "0002-c", 2, "Accepted");
    record(&sandbox, "0003-d", 4, "Accepted");
    record(&sandbox, "0005-e", 5, "Supersedes: 0003");
    let report = sandbox.hookward(&AUDIT).exits(1).json();
    let expected = [
        "adr-number 0002-c.md:1",
        "adr-supersedes 0005-e.md:5",
        "adr-title 0003-d.md:1",
    ];
    assert_eq!(summary(&report["findings"], ""), expected);
    assert_eq!(
        summary(&report["advice"], "adr-gap"),
        ["adr-gap 0005-e.md:1"]
    );

    (6..12).for_each(|number| record(&sandbox, &format!("{number:04}-x"), number, "Accepted"));
    assert_eq!(
        summary(&sandbox.hookward(&AUDIT).json()["findings"], "adr-index"),
        ["adr-index decisions:1"]
    );
    let index: String = (1..11).map(|number| format!("- {number:04}\n")).collect();
    sandbox.write("docs/decisions/README.md", index);
    assert_eq!(
        summary(&sandbox.hookward(&AUDIT).json()["findings"], "adr-index"),
        ["adr-index 0011-x.md:1"]
    );
}

#[test]
fn loose_files_twins_clutter_and_stale_pages_are_reported() {
    let sandbox = Sandbox::with_repository();
    for file in ["analysis/old.md", "analysis/linked.md"] {
        sandbox.write(&format!("docs/{file}"), "Text.\n");
    }
    sandbox.git(&["add", "-A"]).success();
    Ran::of(
        sandbox
            .command("git")
            .args(["commit", "-qm", "Add", "--date", "2001-01-02T00:00:00"]),
        "",
    )
    .success();
    sandbox.write("docs/README.md", "[a](analysis/linked.md)\n");
    for file in [
        "setup_guide.md",
        "handoff/a.md",
        "handoffs/b.md",
        "misc/c.md",
        "img/a.png",
        "analysis/plot.py",
        "reviews/x_v2.md",
        "reviews/x_v10.md",
    ] {
        sandbox.write(&format!("docs/{file}"), "Text.\n");
    }
    assert_eq!(
        summary(&sandbox.hookward(&AUDIT).exits(1).json()["findings"], ""),
        [
            "docs-folder misc:1",
            "docs-loose-file setup_guide.md:1",
            "docs-non-document plot.py:1",
            "docs-stale old.md:1",
            "docs-stale x_v2.md:1",
            "docs-twin-folder handoff:1",
            "docs-version-ladder x_v2.md:1",
        ]
    );
}

#[test]
fn a_migration_needs_a_clean_tree_and_leaves_the_old_branch_alone() {
    let (sandbox, token) = (Sandbox::with_repository(), fake::github_token("page"));
    let page = |link: &str| format!("\u{feff}Use {token}.\r\n[Audit]({link}#top)\r\n");
    sandbox.write(
        "docs/setup_guide.md",
        page("audits/q 1.md").replace("q 1", "q%201"),
    );
    sandbox.write("docs/audits/q 1.md", "[Home](../../README.md)\n");
    sandbox.write("docs/thoughts.md", "Hm.\n");
    sandbox.write("README.md", "[Guide](docs/setup_guide.md)\n");
    sandbox.hookward(&MIGRATE).exits(2).says("not clean");
    sandbox.commit_everything();
    let before = sandbox.git(&["rev-parse", "main"]).stdout;
    sandbox.hookward(&MIGRATE).exits(2).says("docs/thoughts.md");
    assert_eq!(sandbox.git(&["branch"]).stdout, "* main\n");

    sandbox
        .hookward(&[&MIGRATE[..], &["--leave-unsure"]].concat())
        .success()
        .says("chore/docs-taxonomy-");

    assert_eq!(
        sandbox.read("docs/runbooks/setup_guide.md"),
        page("../reviews/q%201.md")
    );
    assert_eq!(
        sandbox.read("README.md"),
        "[Guide](docs/runbooks/setup_guide.md)\n"
    );
    assert!(
        sandbox
            .read("docs/README.md")
            .contains("(reviews/q%201.md)")
            && !sandbox.path("docs/audits").exists()
    );
    assert_eq!(sandbox.git(&["status", "--porcelain"]).stdout, "");
    assert_eq!(
        sandbox.git(&["rev-list", "--count", "main..HEAD"]).stdout,
        "3\n"
    );
    assert_eq!(sandbox.git(&["rev-parse", "main"]).stdout, before);
}

#[test]
fn two_files_with_one_destination_stop_a_migration() {
    let sandbox = Sandbox::with_repository();
    sandbox.write("docs/handoff/a.md", "One.\n");
    sandbox.write("docs/tickets/a.md", "Two.\n");
    sandbox.commit_everything();
    sandbox
        .hookward(&MIGRATE)
        .exits(2)
        .says("would land on another file");
    assert_eq!(sandbox.git(&["branch"]).stdout, "* main\n");
}

#[test]
fn a_symbolic_link_to_what_would_move_stops_a_migration() {
    for target in ["docs/audits/q1.md", "docs/audits"] {
        let sandbox = Sandbox::with_repository();
        sandbox.write("docs/audits/q1.md", "One.\n");
        std::os::unix::fs::symlink(target, sandbox.path("latest")).unwrap();
        sandbox.commit_everything();
        sandbox
            .hookward(&MIGRATE)
            .exits(2)
            .says(&format!("latest is a symbolic link to {target},"));
        assert_eq!(sandbox.git(&["branch"]).stdout, "* main\n");
    }
}

#[test]
fn a_secret_in_a_file_name_reaches_no_report_or_notice() {
    let (sandbox, token) = (Sandbox::new(), fake::github_token("name"));
    for version in [1, 2] {
        sandbox.write(&format!("docs/run {token} _v{version}.md"), "# Steps\n");
    }
    let index = sandbox.remember("MEMORY.md", "");
    std::os::unix::fs::symlink("gone.md", index.with_file_name(format!("{token}.md"))).unwrap();
    for command in [
        "docs audit",
        "memory audit",
        "memory triage",
        "memory audit --llm --dry-run",
    ] {
        for format in ["text", "json"] {
            let words = Vec::from_iter(command.split(' ').chain(["--format", format]));
            sandbox.hookward(&words).says("REDACTED").never_says(&token);
        }
    }
}
