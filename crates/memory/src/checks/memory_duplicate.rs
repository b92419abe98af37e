//! A note that says what another note, or an instruction file, already says.
//!
//! Each copy costs context, and when one is corrected the other stays wrong. Notes of the same shape
//! about different people, customers or values are not reported.

use super::{Check, Excuse};
use crate::compare::{
    Coverage, Polarity, Statement, Strictness, conflict, ratio, shared, similarity, swaps_one_word,
    terms_of,
};
use crate::finding::{Finding, Severity};
use crate::model::{Kind, Note, Workspace};
use crate::succession::{Mark, are_successive};
use crate::text::Sentence;

pub(super) const CHECK: Check = Check {
    id: "memory-duplicate",
    severity: Severity::Minor,
    gates: true,
    excuse: Excuse::InFile,
    fix: "Merge what is new into the existing note, and keep one.",
    find,
};

/// How alike two notes must be, in their claims or in all their words.
const ALIKE: f32 = 0.58;
/// How much of a note a longer file must hold.
const CONTAINED: f32 = 0.85;
const LEAST_TERMS: usize = 4;

fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    let ours: Vec<_> = note.claims().collect();
    let claimed = terms_of(note.claims());
    if note.kind != Kind::Note || note.is_checkpoint() || claimed.len() < LEAST_TERMS {
        return Vec::new();
    }
    let (worded, size) = (
        terms_of(note.prose()),
        ours.iter().map(|claim| claim.terms().len()).sum(),
    );
    let compare = |other: &Note| {
        if other.kind == Kind::Journal || other.kind == Kind::Index || other.is_checkpoint() {
            return None;
        }
        let theirs: Vec<_> = other.claims().collect();
        let their_terms = terms_of(other.claims());
        let is_alike = other.kind == Kind::Note
            && ((similarity(&claimed, &their_terms) >= ALIKE
                && shared(&claimed, &their_terms) >= LEAST_TERMS)
                || similarity(&worded, &terms_of(other.prose())) >= ALIKE);
        // Coverage is costly, and cannot exceed this.
        let most = ours
            .iter()
            .map(|claim| shared(claim.terms(), &their_terms))
            .sum();
        if !is_alike && ratio(most, size) < CONTAINED {
            return None;
        }
        let coverage = Coverage::of(&ours, &theirs);
        let (first, source) = *coverage.repeated.first()?;
        let is_contained = coverage.share() >= CONTAINED && coverage.shared_terms > LEAST_TERMS;
        let differs =
            || {
                coverage.repeated.iter().any(|(ours, closest)| {
                    conflict(ours, closest, &theirs, Strictness::Copy).is_some()
                }) || coverage
                    .repeated
                    .iter()
                    .all(|(ours, closest)| swaps_one_word(ours, closest))
                    || takes_other_side(&ours, &theirs)
                    || takes_other_side(&theirs, &ours)
                    || (has_own_names(&ours, other) && has_own_names(&theirs, note))
            };
        if !(is_alike || is_contained)
            || differs()
            || Mark::on(other).is_some()
            || are_successive(note, other)
        {
            return None;
        }
        let place = workspace.show(&other.path);
        let finding = Finding::new(
            &CHECK,
            &note.path,
            first.line,
            &place,
            format!("says the same as {place}"),
        );
        let mut finding = finding
            .quoting(first)
            .related_to(&other.path, source.line, Some(source));
        finding.evidence.coverage = Some((coverage.share() * 100.0).round() as u8);
        Some(finding)
    };
    workspace
        .similar_notes(note)
        .into_iter()
        .find_map(compare)
        .into_iter()
        .collect()
}

/// Whether `denier` opens by forbidding much of what `other`, which forbids nothing, asks for.
fn takes_other_side(denier: &[&Sentence], other: &[&Sentence]) -> bool {
    let asked = terms_of(other.iter().copied());
    let only_affirms = |it: &&Sentence| {
        Statement::of(it)
            .clauses
            .iter()
            .all(|it| it.polarity == Polarity::Affirms)
    };
    let opening = denier
        .first()
        .and_then(|first| Statement::of(first).clauses.first());
    opening.is_some_and(|it| {
        it.polarity == Polarity::Denies && ratio(shared(&it.terms, &asked), it.terms.len()) > 0.5
    }) && other.iter().all(only_affirms)
}

/// Whether `claims` name somebody or something that `other` does not mention.
fn has_own_names(claims: &[&Sentence], other: &Note) -> bool {
    let known = terms_of(&other.document.sentences);
    claims
        .iter()
        .any(|claim| Statement::of(claim).names_other_than(&known))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::assert_judges;

    #[test]
    fn a_rewording_is_a_duplicate_and_a_twin_about_somebody_else_is_not() {
        assert_judges(
            &CHECK,
            &[(
                "notes/other.md",
                "Send the weekly circulation report to Mia as a spreadsheet attachment.",
            )],
            &["Mia gets the circulation report weekly, sent as a spreadsheet."],
            &[
                "Send the weekly circulation report to Omar as a spreadsheet attachment.",
                "Send the weekly overdue report to Mia as a spreadsheet attachment.",
                "Never send the weekly circulation report to Mia as a spreadsheet attachment.",
            ],
        );
    }
}
