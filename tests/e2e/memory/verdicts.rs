//! Notes that look removable and are not.

use super::{SPEC, note};
use crate::support::Sandbox;

const COPY: &str = "A reader may renew a loan 3 times before the book must come back to the desk";

/// Whether triage would archive the first of `notes`.
fn removes(notes: &[(&str, &str)]) -> bool {
    let sandbox = Sandbox::with_repository();
    sandbox.write("docs/specs/loans.md", SPEC);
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
    for name in ["prod-db.md", "staging-db.md"] {
        let other = if name == "prod-db.md" {
            "staging-db.md"
        } else {
            "prod-db.md"
        };
        assert!(!removes(&[(name, steps), (other, steps)]));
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
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("docs/specs/loans.md", SPEC);
        sandbox.remember("MEMORY.md", format!("- [A](a.md) — {hook}\n"));
        let path = sandbox.remember("a.md", note(COPY).replace("A note", description));
        sandbox.run("promote --apply").says("also says");
        assert!(path.exists());
    }
}
