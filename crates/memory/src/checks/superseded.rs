//! A note that has been replaced: it says so itself, another note says so, or it is a checkpoint with a
//! later one in the same series.
//!
//! An old checkpoint reads like the present state of the work.

use super::{Check, Excuse};
use crate::finding::{Finding, Severity};
use crate::model::{Kind, Note, Workspace};
use crate::succession::{Mark, announcement, last_of_series};

pub(super) const CHECK: Check = Check {
    id: "superseded",
    severity: Severity::Minor,
    gates: false,
    excuse: Excuse::InFile,
    fix: "Move anything that still holds into the newer note, and remove this one.",
    find,
};

fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    if note.kind != Kind::Note {
        return Vec::new();
    }
    if let Some(Mark { sentence, .. }) = Mark::on(note) {
        let finding = Finding::new(
            &CHECK,
            &note.path,
            sentence.line,
            "marked",
            "says that it has been replaced",
        );
        return vec![finding.quoting(sentence)];
    }
    let others = || {
        workspace
            .notes
            .iter()
            .filter(|other| other.kind == Kind::Note && note.is_read_with(other))
    };
    let announced = workspace
        .notes
        .iter()
        .find_map(|other| Some((other, Some(announcement(other, note)?))));
    let successor = announced.or_else(|| Some((last_of_series(note, others())?, None)));
    let Some((other, sentence)) = successor else {
        return Vec::new();
    };
    let (name, line) = (
        workspace.show(&other.path),
        sentence.map_or(1, |it| it.line),
    );
    let finding = Finding::new(
        &CHECK,
        &note.path,
        1,
        &name,
        format!("was replaced by {name}"),
    );
    vec![finding.related_to(&other.path, line, sentence)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::{assert_judges, messages, with_note};

    #[test]
    fn a_note_can_mark_itself() {
        assert_judges(
            &CHECK,
            &[],
            &[
                "> OBSOLETE since the move to queues.\n\nPoll the table.",
                "This plan was replaced in May.",
                "Replaced by [[sync-plan-v2]].",
                "This is out of date. Ask Mia.",
                "[ARCHIVED] The first idea for sync.",
                "DO NOT USE - replaced by the outbox design.",
                "This was the first kiosk design. It has since been replaced by the tablet flow.",
            ],
            &[
                "The v1 client (deprecated) still runs at two branches.",
                "Replaced by hand every quarter.",
                "Superseded by a newer bid, an offer stays visible.",
                "Out of date, a certificate blanks the kiosk.",
                "This plan is replaced by the annual one when a reader upgrades.",
                "Obsolete 8-digit cards are still in use.",
                "Stale: any entry older than an hour.",
                "This is deprecated in v4: the `sync` flag.",
                "This plan is outdated in one respect: there are nine branches.",
                "Deprecated endpoints get a Sunset header.",
            ],
        );
    }

    #[test]
    fn another_note_can_retire_it() {
        for text in [
            "This replaces fee_draft.md.",
            "The earlier fee_draft.md is now obsolete.",
            "This makes [[fee-draft]] obsolete.",
            "Read this instead of fee_draft.md.",
            "---\nsupersedes: fee_draft\n---\nHi.",
        ] {
            let files = [
                ("notes/fee_draft.md", "Fees are flat."),
                ("notes/fees.md", text),
            ];
            assert_eq!(messages(&CHECK, &files), ["was replaced by fees.md"]);
        }
    }

    #[test]
    fn a_note_can_retire_its_forerunner_without_naming_it() {
        let found = |text| {
            messages(
                &CHECK,
                &[
                    ("notes/import_day1.md", "Half done."),
                    ("notes/import_day2.md", text),
                ],
            )
        };
        assert_eq!(
            found("Supersedes the earlier notes."),
            ["was replaced by import_day2.md"]
        );
        assert!(found("This note is outdated.").is_empty());
        assert!(found("The new importer replaces the old one.").is_empty());
    }

    #[test]
    fn a_numbered_checkpoint_is_not_replaced_by_an_older_plain_one() {
        let files = [
            ("notes/handoff.md", "Tests are red."),
            ("notes/handoff_2.md", "Tests are green."),
        ];
        with_note(&files, |_, workspace| {
            assert!(find(&workspace.notes[1], workspace).is_empty())
        });
    }

    #[test]
    fn only_the_last_checkpoint_of_a_series_stands() {
        let [old, new, other] = [
            "notes/handoff_2031-01-02.md",
            "notes/handoff_2031-01-09.md",
            "notes/search_handoff_2031-02-01.md",
        ]
        .map(|path| (path, "Tests are red."));
        assert_eq!(
            messages(&CHECK, &[old, new, other]),
            ["was replaced by handoff_2031-01-09.md"]
        );
        assert!(messages(&CHECK, &[new, old, other]).is_empty());
    }
}
