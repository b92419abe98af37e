//! The rules behind the verdicts. Removal needs proof that nothing of use goes; any doubt is REVIEW.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::{Row, Verdict};
use crate::checks::is_wholly_replaced;
use crate::cleanup::is_pinned;
use crate::cleanup::redundant::{Likeness, SpecCopy, why_needed_beside};
use crate::finding::Finding;
use crate::lifecycle::provenance;
use crate::model::{Kind, Note, Workspace};
use crate::rules::{CONTRADICTION, INDEX_ORPHAN, MEMORY_DUPLICATE, SUPERSEDED, Severity};

/// Takes each note's findings out of `findings`.
pub(super) fn judge<'a>(
    notes: &[&'a Note],
    findings: &mut HashMap<PathBuf, Vec<Finding>>,
    workspace: &Workspace,
) -> Vec<Row<'a>> {
    let row = |note: &&'a Note| {
        let mut row = Row {
            file: note.path.clone(),
            verdict: Verdict::Keep,
            reason: String::new(),
            evidence: findings.remove(&note.path).unwrap_or_default(),
            note,
            canon: None,
        };
        (row.verdict, row.reason) = row.decide(workspace);
        if row.verdict.removes() && is_pinned(note) {
            (row.verdict, row.reason) = (Verdict::Review, format!("{}, but is pinned", row.reason));
        }
        row
    };
    let mut rows: Vec<_> = notes.iter().map(row).collect();
    reconcile(&mut rows, workspace);
    rows
}

impl Row<'_> {
    fn decide(&mut self, workspace: &Workspace) -> (Verdict, String) {
        if let Some(message) = self.cite(|it| it.severity == Severity::Critical) {
            return (Verdict::Review, message);
        }
        if let Some(message) = self.cite(|it| it.check == SUPERSEDED.id) {
            return match is_wholly_replaced(self.note, workspace) {
                true => (Verdict::Delete, message),
                false => (Verdict::Review, message),
            };
        }
        if let Some(copy) = SpecCopy::of(self.note, &self.evidence, workspace) {
            self.cite(|it| it.check.starts_with("canon-"));
            return match copy.likeness {
                Likeness::Drifted(why) | Likeness::Needed(why) => (Verdict::Review, why),
                Likeness::Covered => (
                    Verdict::Dup,
                    format!("repeats {}", self.canon.insert(copy.section)),
                ),
            };
        }
        if let Some(message) = self.cite(|it| it.check == MEMORY_DUPLICATE.id)
            && let Some(twin) = self.leans_on().and_then(|path| workspace.note_at(path))
        {
            return match why_needed_beside(self.note, twin, workspace) {
                Some(why) => (Verdict::Review, format!("{message}, but {why}")),
                None => (Verdict::Dup, message),
            };
        }
        if self.note.kind == Kind::Note && self.note.body().trim().is_empty() {
            let is_listed = !workspace.index_lines_of(self.note).is_empty();
            return match self.note.text.trim() {
                "" if !is_listed => (Verdict::Delete, "is empty".to_owned()),
                "" => (
                    Verdict::Review,
                    "is empty, but the index lists it".to_owned(),
                ),
                _ => (Verdict::Review, "has nothing but frontmatter".to_owned()),
            };
        }
        // `--apply` lists an orphan, and a note from outside the gate is for `review` to settle.
        let needs_a_person =
            |it: &Finding| it.check != INDEX_ORPHAN.id && it.subject != provenance::UNRECORDED;
        match self.cite(needs_a_person) {
            Some(message) => (Verdict::Review, message),
            None if self.evidence.iter().any(|it| it.check == INDEX_ORPHAN.id) => (
                Verdict::Keep,
                "is sound, but missing from the index".to_owned(),
            ),
            None => (Verdict::Keep, "no check finds anything wrong".to_owned()),
        }
    }

    /// Moves the first such finding to the front, and gives its message.
    fn cite(&mut self, is_wanted: impl Fn(&Finding) -> bool) -> Option<String> {
        let at = self.evidence.iter().position(is_wanted)?;
        self.evidence[..=at].rotate_right(1);
        Some(self.evidence[0].message.clone())
    }

    /// The file that the finding behind the verdict points to.
    fn leans_on(&self) -> Option<&Path> {
        self.evidence.first()?.related_file()
    }
}

/// Verdicts that depend on another note's.
fn reconcile(rows: &mut [Row], workspace: &Workspace) {
    let positions: HashMap<_, _> = rows.iter().map(|row| row.file.clone()).zip(0..).collect();
    for at in 0..rows.len() {
        // Of notes that repeat or replace each other, one must stay.
        let heir = |at: &usize| {
            let row = &rows[*at];
            positions
                .get(row.leans_on().filter(|_| row.verdict.removes())?)
                .copied()
        };
        let is_circular = std::iter::successors(heir(&at), heir)
            .take(rows.len())
            .any(|other| other == at);
        let twin_is_dropped = rows[at].verdict == Verdict::Dup
            && heir(&at).is_some_and(|twin| rows[twin].verdict == Verdict::Delete);
        if is_circular || twin_is_dropped {
            rows[at].verdict = Verdict::Review;
        }
        // A contradiction is reported on one side, and either may be the wrong one.
        let contradictions = rows[at]
            .evidence
            .iter()
            .filter(|it| it.check == CONTRADICTION.id && !rows[at].verdict.removes());
        let others: Vec<usize> = contradictions
            .filter_map(|it| positions.get(it.related_file()?).copied())
            .collect();
        for other in others {
            if rows[other].verdict == Verdict::Keep {
                rows[other].reason =
                    format!("is contradicted by {}", workspace.show(&rows[at].file));
                rows[other].verdict = Verdict::Review;
            }
        }
    }
}
