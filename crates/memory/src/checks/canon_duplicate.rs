//! A note, or a whole paragraph of one, that repeats a spec, a standard or a decision.
//!
//! The spec will change and the copy will not, and the agent trusts its own notes. Verbatim and lightly
//! reworded copies are found; a paraphrase in other words is not. An instruction file may summarise the
//! docs, so the audit reports one only if it repeats several paragraphs of one document.

use super::copies::{Copy, copies};
use crate::finding::Finding;
use crate::model::{Among, Kind, Note, Workspace};
use crate::rules::CANON_DUPLICATE;

const PARAGRAPHS_IN_INSTRUCTIONS: usize = 2;

pub(super) fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    // An instruction file may import a spec, which is then read as both.
    if !workspace.is_about_project(note) || workspace.canon().file(&note.path).is_some() {
        return Vec::new();
    }
    let mut copies = copies(note, Among::Specs, workspace);
    copies.retain(|copy| copy.is_faithful(note));
    let report = |copy: &Copy, place: &str, message: String| {
        copy.support(
            CANON_DUPLICATE.at(&note.path, copy.ours[0].line, place, message),
            note,
        )
    };
    if note.kind == Kind::Instructions {
        copies.sort_by_key(|copy| copy.source.path);
        let by_source = copies.chunk_by(|a, b| a.source.path == b.source.path);
        let of_source = |all: &[Copy]| {
            let place = workspace.show(all[0].source.path);
            report(
                &all[0],
                &place,
                format!("repeats {} paragraphs of {place}", all.len()),
            )
        };
        return by_source
            .filter(|all| all.len() >= PARAGRAPHS_IN_INSTRUCTIONS)
            .map(of_source)
            .collect();
    }
    copies.dedup_by_key(|copy| workspace.place_of(&copy.source));
    let of_copy = |copy: &Copy| {
        let section = workspace.place_of(&copy.source);
        report(copy, &section, format!("repeats {section}"))
    };
    copies.iter().map(of_copy).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::{assert_judges, messages};

    const HOLDS: &str = "A held book waits at the desk for seven days. After that the hold lapses and the next \
        reader in the queue is notified by text message.";

    #[test]
    fn copies_are_found_and_notes_on_the_same_topic_are_not() {
        assert_judges(
            &CANON_DUPLICATE,
            &[(
                "docs/specs/loans.md",
                &format!("# Loans\n\n## Holds\n\n{HOLDS}"),
            )],
            &[
                "Held books wait 7 days at the desk, then the hold lapses and we notify the next reader in the queue.",
            ],
            &[
                "The text messages about holds go through a vendor whose contract Mia renews each spring.",
                "About half of the held books wait seven days.",
                "A held book waits at the desk for ten days. After that the hold lapses.",
            ],
        );
    }

    #[test]
    fn an_instruction_file_may_repeat_a_paragraph() {
        assert!(
            messages(
                &CANON_DUPLICATE,
                &[("CLAUDE.md", HOLDS), ("docs/holds.md", HOLDS)]
            )
            .is_empty()
        );
    }
}
