//! The lower tiers: journals to compress, tables of codes with no source, and what became of feedback.

use super::Tiers;
use super::item::covers;
use crate::compare::terms_of;
use crate::finding::Finding;
use crate::model::{Kind, Note};
use crate::rules::{self, Rule};
use crate::text::lexicon::Term;

const RECENT_DAYS: i64 = 30;
const LONG_JOURNAL: usize = 50;

pub(super) fn advise(tiers: &Tiers) -> Vec<Finding> {
    let notes = &tiers.workspace.notes;
    let of_type = |kind: &'static str| {
        let is_named = move |note: &Note| {
            note.declared_type() == Some(kind) || note.file_name().starts_with(kind)
        };
        notes
            .iter()
            .filter(move |note| note.kind == Kind::Note && is_named(note) && !tiers.holds(note))
    };
    let instructions = notes.iter().filter(|note| note.kind == Kind::Instructions);
    let upper = tiers
        .axioms
        .iter()
        .chain(&tiers.lessons)
        .copied()
        .chain(instructions);
    let passages: Vec<_> = upper
        .flat_map(|note| {
            note.prose()
                .map(move |it| (note, it.line, terms_of(note.document.paragraph_of(it))))
        })
        .collect();
    let with_tables = tiers
        .lessons
        .iter()
        .copied()
        .chain(of_type("feedback"))
        .chain(of_type("reference"));
    (notes.iter().filter_map(|note| journal(note, tiers)))
        .chain(with_tables.flat_map(code_tables))
        .chain(of_type("feedback").filter_map(|note| feedback(note, &passages, tiers)))
        .collect()
}

fn journal(note: &Note, tiers: &Tiers) -> Option<Finding> {
    let in_sessions = note
        .path
        .parent()
        .is_some_and(|folder| folder.ends_with("sessions"));
    if note.kind != Kind::Journal && !in_sessions {
        return None;
    }
    let (age, lines) = (tiers.age(note), note.text.lines().count());
    let is_indexed = tiers
        .workspace
        .index_of(note)
        .is_some_and(|index| index.text.contains(note.file_name()));
    let message = format!("is {age} days old, has {lines} lines and is not in the index");
    (age > RECENT_DAYS && lines > LONG_JOURNAL && !is_indexed)
        .then(|| rules::TIER_JOURNAL.at(&note.path, 1, "journal", message))
}

/// One suggestion a table, at its first row that gives a code a meaning and no source.
fn code_tables(note: &Note) -> Vec<Finding> {
    let lines: Vec<_> = note.text.lines().map(str::trim).zip(1..).collect();
    let tables = lines.chunk_by(|a, b| a.0.starts_with('|') && b.0.starts_with('|'));
    let advise = |table: &[(&str, usize)]| {
        let unsourced: Vec<_> = table
            .iter()
            .skip(2)
            .filter_map(|(row, at)| Some((unsourced_code(row)?, *at)))
            .collect();
        let (code, line) = *unsourced.first()?;
        let message = format!(
            "gives {} a meaning and no source",
            hookward_base::text::count(unsourced.len(), "code")
        );
        Some(rules::TIER_CODE_TABLE.at(&note.path, line, code, message))
    };
    tables.filter_map(advise).collect()
}

fn unsourced_code(row: &str) -> Option<&str> {
    let mut cells = row
        .split('|')
        .skip(1)
        .map(|cell| cell.trim().trim_matches(['`', '*']));
    let (code, meaning) = (cells.next()?, cells.next()?);
    let is_code = (1..=4).contains(&code.len())
        && code
            .chars()
            .all(|c| c.is_ascii_uppercase() || c.is_ascii_digit());
    let is_tagged = row.contains("[verified:") || row.contains("[HYPOTHESIS]");
    (is_code && meaning.contains(char::is_alphabetic) && !is_tagged).then_some(code)
}

fn feedback(note: &Note, passages: &[(&Note, usize, Vec<Term>)], tiers: &Tiers) -> Option<Finding> {
    let rule = note.claims().next()?;
    let age = tiers.age(note);
    let suggest = |kind: Rule, message: String| kind.at(&note.path, rule.line, "feedback", message);
    Some(
        match passages
            .iter()
            .find(|(_, _, terms)| covers(terms, rule.terms()))
        {
            Some((other, line, _)) => {
                let message = format!(
                    "is incorporated in {}, line {line}",
                    tiers.workspace.show(&other.path)
                );
                suggest(rules::TIER_FEEDBACK_INCORPORATED, message).related_to(
                    &other.path,
                    *line,
                    None,
                )
            }
            None if age < RECENT_DAYS => suggest(
                rules::TIER_FEEDBACK_PENDING,
                "is pending: recent, and in no axiom, lesson or rule".into(),
            ),
            None => suggest(
                rules::TIER_FEEDBACK_DORMANT,
                format!("is dormant: {age} days old, and in no axiom, lesson or rule"),
            ),
        },
    )
}
