//! Notes that look removable and are not.

use super::{SPEC, note};
use crate::support::Sandbox;

const COPY: &str = "A reader may renew a loan 3 times before the book must come back to the desk";

/// Whether triage would archive the first of `notes`.
fn removes(notes: &[(&str, &str)]) -> bool {
    removes_beside(SPEC, notes)
}

fn removes_beside(spec: &str, notes: &[(&str, &str)]) -> bool {
    let sandbox = Sandbox::new();
    sandbox.write("docs/specs/loans.md", spec);
    let paths: Vec<_> = notes
        .iter()
        .map(|(name, body)| sandbox.remember(name, note(body)))
        .collect();
    let report = sandbox.run("triage --format json").json();
    let row = report["files"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["file"] == paths[0].to_str().unwrap());
    matches!(row.unwrap()["verdict"].as_str().unwrap(), "DUP" | "DELETE")
}

#[test]
fn a_copy_that_adds_anything_stays() {
    assert!(removes(&[("a.md", COPY)]));
    for addition in [
        ". Omar grumbles.",
        ", but kiosks crash.",
        " online.",
        ". The code no longer does this.",
        ".\n\n**Why:** An auditor complained.",
        ".\n\nSee https://wiki.example.net/loans.",
        ".\n\n| Branch | Renewals |\n|---|---|\n| Annex | 5 |",
        ".\n\n<!-- Omar disagrees -->",
        ", for 9 days.",
        ". Not anymore.",
        ". <!-- prod uses 90 -->",
        ". See docs/specs/fines.md.",
        ". That includes overdue books.",
        ".\n\n## The Oslo importer bypasses this on leap days",
    ] {
        assert!(
            !removes(&[("a.md", &format!("{COPY}{addition}"))]),
            "{addition}"
        );
    }
}

#[test]
fn a_word_of_retirement_or_a_promise_does_not_remove_a_fact() {
    for body in [
        "HISTORICAL: the paper card was replaced by a chip. Chips open the annex.",
        "STALE reads happen on the replica, so ask the primary.",
        "DEPRECATED: the v1 search API. It drops accents.",
        "DEPRECATED: the v1 search API. Partners should call v2 instead.",
        "Outdated: the hall thermostat. See Omar for readings.",
        "OBSOLETE: we moved to chips. Scanners must still accept cards.",
        "TODO: tell Mia that the spare key is in locker 4.",
        "Replaced by hand every quarter, so expect a gap in the logs.",
        "Obsolete: eight-digit cards. The scanner must still accept them.",
        "The fee section of this note is outdated. Ben approves all contracts.",
        "The card column is kept for historical reasons, and finance joins on it.",
        "TODO: document that the safe needs Omar's key.",
        "# Never seed the catalogue on Mondays\n\nTODO: document why.",
    ] {
        assert!(!removes(&[("a.md", body)]), "{body}");
    }
}

#[test]
fn a_plan_that_was_given_up_goes_and_news_of_a_part_stays() {
    assert!(removes(&[(
        "a.md",
        "> OBSOLETE: dropped in favour of kiosks.\n\nBuild a phone app."
    )]));
    assert!(!removes(&[(
        "a.md",
        "OBSOLETE: paper cards, dropped in favour of chips. Scanners still read them."
    )]));
}

#[test]
fn only_a_whole_replacement_removes_a_note() {
    for (newer, expected) in [
        ("This replaces late-fees.", true),
        (
            "This replaces the pensioner paragraph of late-fees.md.",
            false,
        ),
        ("Nothing here replaces late-fees.md.", false),
        ("A donation box replaces late-fees at the branch.", false),
    ] {
        assert_eq!(
            removes(&[("late-fees.md", "Pensioners pay half."), ("b.md", newer)]),
            expected,
            "{newer}"
        );
    }
    assert!(!removes(&[
        ("a.md", "Mia owns the weekly fines report."),
        ("b.md", "Omar owns the weekly fines report.")
    ]));
    assert!(!removes(&[
        ("wip_issue_12.md", "The login loops."),
        ("wip_issue_45.md", "Fonts lack glyphs.")
    ]));
    assert!(!removes(&[
        ("a.md", "Open pull requests as drafts."),
        (
            "b.md",
            "Stop opening pull requests as drafts, Hana never sees them."
        ),
    ]));
}

#[test]
fn a_likeness_of_name_or_of_words_removes_nothing() {
    let steps = "Open the tunnel, take a snapshot, then run the pending migrations by hand.";
    for (one, other) in [
        ("prod-db.md", "staging-db.md"),
        ("prod/db.md", "staging/db.md"),
        ("db-1.md", "db-2.md"),
    ] {
        assert!(!removes(&[(one, steps), (other, steps)]), "{one}");
        assert!(!removes(&[(other, steps), (one, steps)]), "{other}");
    }
    assert!(!removes(&[
        ("project_session_2031-03-02.md", "The import is half done."),
        ("project_session_2031-03-09.md", "The import is done.")
    ]));
    assert!(!removes(&[(
        "temp-sensor-calibration.md",
        "Offset 0.4 at the annex."
    )]));
    assert!(!removes(&[(
        "a.md",
        "The desk may renew overdue books before a reader must come back."
    )]));
}

#[test]
fn a_description_or_an_index_line_that_says_more_keeps_a_copy() {
    for (description, hook) in [
        ("Only for pensioners", "renewals"),
        ("Renewals", "the annex allows 5"),
        ("Overdue books can be renewed", "renewals"),
        ("Omar disagrees", "renewals"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("docs/specs/loans.md", SPEC);
        sandbox.remember("MEMORY.md", format!("- [A](a.md) — {hook}\n"));
        let path = sandbox.remember("a.md", note(COPY).replace("A note", description));
        sandbox.run("promote --apply").says("also says");
        assert!(path.exists());
    }
}

#[test]
fn a_copy_that_only_points_at_its_spec_goes() {
    for body in [
        format!("{COPY}. See docs/specs/loans.md section 2."),
        format!("# Renewals\n\nCopied from the spec.\n\n**HARD RULE:** {COPY}."),
        format!("{COPY}.\n\nSource: [the spec](../docs/specs/loans.md#renewals)"),
    ] {
        assert!(removes(&[("a.md", &body)]), "{body}");
    }
}

#[test]
fn a_copy_that_differs_in_a_small_word_a_sign_or_order_stays() {
    let rule = "Nightly catalogue exports < 10 MB must be copied from the primary to the standby with the reset flag.";
    let spec = format!("# Exports\n\n{rule}\n");
    assert!(removes_beside(&spec, &[("a.md", rule)]));
    for (from, to) in [
        ("with", "without"),
        ("<", ">"),
        ("must", "may"),
        ("from the primary to", "to the primary from"),
        (" with the reset flag", ""),
    ] {
        assert!(
            !removes_beside(&spec, &[("a.md", &rule.replace(from, to))]),
            "{from}"
        );
    }
    let (stop, copy) = (
        "- Stop the nightly catalogue importer.\n",
        "- Copy the ledger tables onto the standby.\n",
    );
    let spec = format!("# Failover\n\n{stop}{copy}");
    assert!(!removes_beside(
        &spec,
        &[("a.md", &format!("{copy}{stop}"))]
    ));
}

#[test]
fn a_sentence_that_one_side_disowns_is_no_copy() {
    for frame in [
        "# Wrong, do not believe\n\n@.",
        "# Myths\n\n@.",
        "~~@.~~",
        "## Rejected alternatives\n\n### Renewals\n\n@.",
        "## Ideas we dropped\n\n@.",
        "We never promised these:\n\n- @.",
        "~~Loans are short. @. Fines are low.~~",
        "@. That was rejected.",
        "At the annex only:\n\n- @.",
    ] {
        let framed = frame.replace('@', COPY);
        assert!(!removes(&[("a.md", &framed)]), "note: {frame}");
        let spec = format!("# Loans\n\n{framed}\n");
        assert!(!removes_beside(&spec, &[("a.md", COPY)]), "spec: {frame}");
    }
    let spec = format!("# Loans\n\n## Annex\n\nNo limit.\n\n## Central\n\n{COPY}.\n");
    for (heading, expected) in [("Annex", false), ("Central", true)] {
        let body = format!("# {heading}\n\n{COPY}.");
        assert_eq!(removes_beside(&spec, &[("a.md", &body)]), expected);
    }
}

#[test]
fn a_replacement_that_is_conditional_or_ahead_removes_nothing() {
    let goes = |old: &str, new: &str| removes(&[("gateway.md", old), ("v2.md", new)]);
    let (old, new) = ("Call the old gateway.", "Publish onto the bus.");
    for mark in [
        "Superseded by [[v2]].",
        "Superseded by [[v2]] on 2020-01-02.",
    ] {
        assert!(goes(&format!("{mark}\n\n{old}"), new), "{mark}");
    }
    for mark in [
        "Superseded by [[v2]] once the migration finishes in June. Until then call the old gateway.",
        "Superseded by [[v2]] if the board agrees.",
        "Superseded by [[v2]] as of 2099-01-01.",
        "Superseded by [[v2]] for new tenants.",
        "Superseded by [[v2]] on Linux.",
        "Superseded by [[v2]]?",
        "Superseded by [[gateway]].",
        "Superseded by [[v2]] (retry table).",
        "Superseded by [[v2]].\n\nThe tunnel steps remain accurate.",
        "Superseded by [[v2]].\n\nThat has not shipped yet.",
        "Obsolete after the next release.",
    ] {
        assert!(!goes(&format!("{mark}\n\n{old}"), new), "{mark}");
    }
    assert!(!goes(
        old,
        "Once the bus is live, this replaces gateway.md."
    ));
    assert!(!goes(
        old,
        "This replaces gateway.md. Until then, change nothing."
    ));
}

#[test]
fn a_name_an_index_title_or_an_empty_field_loses_nothing() {
    let blank = note("Mia runs the desk.").replace("type:", "superseded_by: null\ntype:");
    for (title, text) in [
        ("The annex never renews", note(COPY)),
        ("A", note(COPY).replace("name: note", "name: Wrong rule")),
        ("A", note(COPY).replace("name:", "# annex only\nname:")),
        ("A", note(&format!("- [x] {COPY}"))),
        ("A", blank),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("docs/specs/loans.md", SPEC);
        sandbox.remember("MEMORY.md", format!("- [{title}](a.md)\n"));
        let path = sandbox.remember("a.md", &text);
        sandbox.run("triage --apply").success();
        assert!(path.exists(), "{title} {text}");
    }
}

#[test]
fn a_name_that_limits_a_copy_keeps_it() {
    let spec =
        format!("# Loans\n\n## Annex\n\nNo limit.\n\n## Renewals\n\n{COPY}. Staff pay nothing.\n");
    let goes = |file: &str, name: &str, description: &str| {
        let sandbox = Sandbox::new();
        sandbox.write("docs/specs/loans.md", &spec);
        let text = note(COPY).replace("name: note", &format!("name: {name}"));
        let path = sandbox.remember(file, text.replace("A note", description));
        sandbox.run("triage --apply").success();
        !path.exists()
    };
    for file in [
        "feedback_loan_renewal_limit.md",
        "07-renewals.md",
        "renewals_2031-01-02.md",
    ] {
        assert!(
            goes(file, "Renewal policy", "How loan renewals work"),
            "{file}"
        );
    }
    // A word that the spec lacks, one of another section, and one of the next sentence.
    for scope in ["Oslo", "Annex", "Staff", "v2", "2031"] {
        for (file, name, description) in [
            ("renewals_@.md", "note", "A note"),
            ("@/renewals.md", "note", "A note"),
            ("@-renewals.md", "@-renewals", "A note"),
            ("a.md", "@ renewals", "A note"),
            ("a.md", "note", "@"),
            ("a.md", "note", "How @ renewals work"),
        ] {
            let [file, name, description] =
                [file, name, description].map(|it| it.replace('@', scope));
            assert!(
                !goes(&file, &name, &description),
                "{file} {name} {description}"
            );
        }
    }
    for heading in ["# How Oslo renews", "# Annex\n\n## Renewals"] {
        let body = format!("{heading}\n\n{COPY}.");
        assert!(!removes_beside(&spec, &[("a.md", &body)]), "{heading}");
    }
}

#[test]
fn a_sentence_that_one_side_quotes_is_no_copy() {
    let spec_of = |text: &str| format!("# Loans\n\n{text}\n");
    for frame in [
        "\"@.\"",
        "“@”.",
        "'@.'",
        "`@.`",
        "Rule: \"@\"",
        "“Loans are short. @. Fines are low.”",
    ] {
        let framed = frame.replace('@', COPY);
        let plain = framed.replace(['"', '“', '”', '\'', '`'], "");
        assert!(
            !removes_beside(&spec_of(&plain), &[("a.md", &framed)]),
            "note: {frame}"
        );
        assert!(
            !removes_beside(&spec_of(&framed), &[("a.md", COPY)]),
            "spec: {frame}"
        );
    }
    let block = format!("> {COPY}.");
    assert!(!removes(&[("a.md", &block)]));
    assert!(removes_beside(&spec_of(&block), &[("a.md", COPY)]));

    let [straight, curly] = ["\"renew\"", "“renew”"].map(|it| COPY.replace("renew", it));
    assert!(!removes(&[("a.md", &straight)]));
    assert!(removes_beside(&spec_of(&curly), &[("a.md", &straight)]));
}
