//! What each tier may cost: the number of axioms, the length of files, and how lessons are looked up.

use super::Tiers;
use super::item::items;
use crate::deep::Rule;
use crate::finding::Finding;
use crate::model::{Kind, Note};

const MAX_AXIOMS: usize = 12;
const AXIOMS: Rule = Rule::minor(
    "tier-axioms",
    "Merge some, or move those for one kind of work to a rule with `paths:`.",
);
const LENGTH: Rule = Rule::minor(
    "tier-length",
    "Move the detail down a tier, and leave a pointer.",
);
const BULK_READ: Rule = Rule::minor(
    "tier-bulk-read",
    "Say \"grep lessons.md for the topic\" instead.",
);

pub(super) fn advise(tiers: &Tiers) -> Vec<Finding> {
    let mut advice = Vec::new();
    for note in &tiers.axioms {
        let axioms = items(note);
        if let Some(first_over) = axioms.get(MAX_AXIOMS) {
            let message = format!(
                "has {} axioms, and the budget is {MAX_AXIOMS}",
                axioms.len()
            );
            advice.push(AXIOMS.at(&note.path, first_over.title.line, "count", message));
        }
    }
    for note in tiers
        .workspace
        .notes
        .iter()
        .filter(|note| !tiers.holds(note))
    {
        if let Some(budget) = budget(note) {
            let lines = note.body().trim().lines().count();
            let message = || format!("has {lines} lines, and its tier's budget is about {budget}");
            advice.extend((lines > budget).then(|| LENGTH.at(&note.path, 1, "lines", message())));
        }
        if matches!(note.kind, Kind::Instructions | Kind::Index) {
            advice.extend(bulk_reads(note));
        }
    }
    advice
}

/// In lines.
fn budget(note: &Note) -> Option<usize> {
    match note.kind {
        Kind::Instructions if note.always_loaded && note.file_name().starts_with("CLAUDE") => {
            Some(70)
        }
        Kind::Index => Some(80),
        Kind::Note if !note.path.to_string_lossy().contains("archive") && !note.is_checkpoint() => {
            Some(50)
        }
        _ => None,
    }
}

fn bulk_reads(note: &Note) -> impl Iterator<Item = Finding> {
    let naming = note
        .prose()
        .filter(|it| it.text.to_lowercase().contains(super::LESSONS));
    let reading = naming.filter(|it| {
        let is_import = it
            .literals()
            .any(|(word, _)| word.starts_with('@') && word.ends_with(super::LESSONS));
        (is_import || it.says("read|load|review"))
            && !it.says("`grep|rg|search, never|don't|not|avoid .. read|load|reading|loading")
    });
    reading.map(|it| {
        BULK_READ
            .at(
                &note.path,
                it.line,
                super::LESSONS,
                "has all of lessons.md read",
            )
            .quoting(it)
    })
}
