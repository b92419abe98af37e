//! What each tier may cost: the number of axioms, the length of files, and how lessons are looked up.

use super::Tiers;
use super::item::items;
use crate::finding::Finding;
use crate::model::{Kind, Note};
use crate::rules;

const MAX_AXIOMS: usize = 12;

pub(super) fn advise(tiers: &Tiers) -> Vec<Finding> {
    let mut advice = Vec::new();
    for note in &tiers.axioms {
        let axioms = items(note);
        if let Some(first_over) = axioms.get(MAX_AXIOMS) {
            let message = format!(
                "has {} axioms, and the budget is {MAX_AXIOMS}",
                axioms.len()
            );
            advice.push(rules::TIER_AXIOMS.at(&note.path, first_over.title.line, "count", message));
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
            advice.extend(
                (lines > budget).then(|| rules::TIER_LENGTH.at(&note.path, 1, "lines", message())),
            );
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
        rules::TIER_BULK_READ
            .at(
                &note.path,
                it.line,
                super::LESSONS,
                "has all of lessons.md read",
            )
            .quoting(it)
    })
}
