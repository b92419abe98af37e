//! A copy of a spec section that disagrees with it: another number, duration or day, or the opposite rule.
//!
//! This is how memory does harm: the spec moved on and the agent still follows the copy. Values are
//! compared by meaning, so "one day" agrees with "24 hours". A note about the past, or about one named
//! exception, is not reported.

use super::canon_duplicate::copies;
use super::{Check, Excuse};
use crate::compare::{
    Conflict, Quantity, Statement, Strictness, conflict, other_value_in_place, shared, similarity,
    tense, terms_of,
};
use crate::finding::{Finding, Severity};
use crate::model::{Kind, Match, Note, Workspace};
use crate::text::lexicon::term_of;
use crate::text::words::Setting;
use crate::text::{Role, Sentence};

pub(super) const CHECK: Check = Check {
    id: "canon-drift",
    severity: Severity::Warning,
    gates: true,
    excuse: Excuse::Beside,
    fix: "Delete the copy and point to the spec. If the spec is the one that is wrong, change the spec.",
    find,
};

/// Wording that tells of a former rule or a deliberate departure, and does not pass as the rule.
const KNOWING: &str = "used to, previously|formerly|originally|exception|exceptions|negotiated|override, \
    raised|lowered|changed|increased|reduced|went|up|down .. from, wants|asked|proposed|proposes|suggested, \
    typically|usually|average";

/// The share of a sentence's terms that a section must have for the two to be about one rule.
const RESTATED: f32 = 0.6;

type Disagreement<'a> = (&'a Sentence, &'a Sentence, Conflict);

fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    let copies = copies(note, workspace);
    let mut found: Vec<_> = copies
        .iter()
        .flat_map(|copy| report(note, workspace, copy, disagreements(note, copy)))
        .collect();
    // One sentence is enough when it all but quotes the spec.
    let is_in_copy = |claim: &&Sentence| {
        copies
            .iter()
            .flat_map(|copy| &copy.coverage.repeated)
            .any(|(ours, _)| std::ptr::eq(*ours, *claim))
    };
    let alone = note.claims().filter(|claim| {
        claim.terms().len() >= 4 && workspace.is_about_project(note) && !is_in_copy(claim)
    });
    for claim in alone.filter(|claim| claim.role != Role::TableRow) {
        let source = workspace
            .canon()
            .closest(&[claim], RESTATED)
            .filter(|it| it.section.file.path != note.path);
        let Some(source) = source.filter(|source| source.coverage.share() >= RESTATED) else {
            continue;
        };
        let mut disagreements = disagreements(note, &source);
        disagreements.retain(|disagreement @ (ours, theirs, _)| {
            let likeness = similarity(ours.terms(), theirs.terms());
            let is_quotation = source.coverage.share() >= 0.8 && likeness >= 0.65;
            is_quotation
                || (is_in_one_unit(disagreement)
                    && likeness >= 0.5
                    && states_the_rule(note, ours, &source))
        });
        found.extend(report(note, workspace, &source, disagreements));
    }
    found
}

/// Whether both values plainly count the same thing.
fn is_in_one_unit((ours, theirs, conflict): &Disagreement) -> bool {
    let Conflict::Value(our, their) = conflict else {
        return false;
    };
    let quantity = |sentence, shown: &str| {
        Quantity::all_in(sentence)
            .into_iter()
            .find(|it| it.shown == shown)
    };
    quantity(ours, our)
        .zip(quantity(theirs, their))
        .is_some_and(|(our, their)| our.has_unit_of(&their))
}

/// Whether a short note's `claim` is general and present, and has a subject that its source knows.
fn states_the_rule(note: &Note, claim: &Sentence, source: &Match) -> bool {
    let known = terms_of(&source.section.file.document.sentences);
    let subject = claim.tokens().iter().find_map(|token| term_of(&token.word));
    note.kind == Kind::Note
        && source.coverage.shared_terms >= 3
        && subject.is_some_and(|subject| known.contains(&subject))
        && !Statement::of(claim).names_other_than(&known)
        && !tense::is_particular(claim)
        && !tense::is_past(claim)
        && !tense::is_plan(claim)
}

/// Where `copy` differs from its source, knowingly or not.
pub(super) fn differences<'a>(copy: &Match<'a>) -> Vec<Disagreement<'a>> {
    if copy.section.is_background() {
        return Vec::new();
    }
    let source = copy.section.text();
    let compare = |&(ours, closest): &(&'a Sentence, &'a Sentence)| {
        conflict_in(&source, ours, closest).map(|(theirs, found)| (ours, theirs, found))
    };
    copy.coverage.repeated.iter().filter_map(compare).collect()
}

/// The differences that pass as the rule itself.
fn disagreements<'a>(note: &Note, copy: &Match<'a>) -> Vec<Disagreement<'a>> {
    let passes_as_rule = |(ours, theirs, found): &Disagreement| {
        let is_special_case = Statement::of(ours)
            .names_other_than(&terms_of(&copy.section.file.document.sentences))
            && copy.coverage.share() < 0.7;
        let is_aware =
            (ours.says(KNOWING) && !theirs.says(KNOWING)) || tense::is_logged(&note.document, ours);
        !is_special_case && !is_aware && !points_back(ours, found) && !contrasts_wordings(ours)
    };
    differences(copy)
        .into_iter()
        .filter(passes_as_rule)
        .collect()
}

/// `"Renew it", not "it is renewed"` is about style.
fn contrasts_wordings(ours: &Sentence) -> bool {
    let mut unquoted = ours
        .tokens()
        .iter()
        .filter(|token| token.setting != Setting::Quoted);
    ours.says("^ not") && unquoted.all(|token| token.is_among("not say write"))
}

/// "The two readers" are those just mentioned, and no limit.
fn points_back(ours: &Sentence, conflict: &Conflict) -> bool {
    let Conflict::Value(value, _) = conflict else {
        return false;
    };
    let start = ours.tokens_of(value).start;
    ours.tokens()
        .find("^ the|these|those two")
        .any(|words| words.contains(&start))
}

/// The sentence of `source` that `ours` disagrees with: the closest, or another that the note merged with it.
fn conflict_in<'a>(
    source: &[&'a Sentence],
    ours: &Sentence,
    closest: &'a Sentence,
) -> Option<(&'a Sentence, Conflict)> {
    let others = || {
        source
            .iter()
            .copied()
            .filter(|it| !std::ptr::eq(*it, closest) && it.role == Role::Prose)
    };
    let with =
        |theirs: &'a Sentence| Some((theirs, conflict(ours, theirs, source, Strictness::Copy)?));
    let merged = || {
        let is_merged =
            |other: &&Sentence| shared(ours.terms(), other.terms()) * 2 > other.terms().len();
        let is_faithful = similarity(ours.terms(), closest.terms()) >= 0.8;
        others()
            .filter(is_merged)
            .filter_map(with)
            .find(|(_, found)| *found != Conflict::Negation || !is_faithful)
    };
    let in_passing =
        || others().find_map(|theirs| Some((theirs, other_value_in_place(ours, theirs, source)?)));
    with(closest).or_else(merged).or_else(in_passing)
}

fn report(
    note: &Note,
    workspace: &Workspace,
    copy: &Match,
    disagreements: Vec<Disagreement>,
) -> Vec<Finding> {
    let section = copy.section.describe(workspace.root());
    let finding = |(ours, theirs, conflict): Disagreement| {
        let (subject, we_say, they_say) = match conflict {
            Conflict::Value(our, their) => (our.clone(), our, their),
            Conflict::Negation => (
                format!("line {}", theirs.line),
                format!("\"{}\"", ours.excerpt()),
                format!("\"{}\"", theirs.excerpt()),
            ),
        };
        let message = format!("the note says {we_say}, {section} says {they_say}");
        Finding::new(
            &CHECK,
            &note.path,
            ours.line,
            format!("{section}: {subject}"),
            message,
        )
        .copied_from(note, copy, (ours, theirs))
    };
    disagreements.into_iter().map(finding).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::{assert_judges, messages};

    const SPEC: (&str, &str) = (
        "docs/specs/loans.md",
        "## 2. Renewals\n\nA reader may renew a loan 3 times, for 14 days each time. Loans are not renewed while \
         another reader has a hold on the book.\n",
    );

    #[test]
    fn the_message_gives_both_values() {
        let found = messages(
            &CHECK,
            &[
                (
                    "notes/a.md",
                    "Readers can renew a loan five times, two weeks each time. Loans are not renewed while the book has a hold.",
                ),
                SPEC,
            ],
        );
        assert_eq!(
            found,
            ["the note says five times, docs/specs/loans.md section 2 says 3 times"]
        );
    }

    #[test]
    fn only_a_claim_to_be_the_rule_can_drift() {
        assert_judges(
            &CHECK,
            &[SPEC],
            &[
                "Readers get to renew a loan 6 times online.",
                "A reader can renew a loan 3 times, each time for a month.",
                "Loans are renewed even while another reader has a hold on the book.",
            ],
            &[
                "Readers typically renew a loan 2 times.",
                "\"Renew the loan\", not \"the reader may renew a loan\".",
                "The two times a reader renews a loan online are free.",
                "A reader used to be able to renew a loan 5 times.",
                "Never renew a loan while another reader has a hold on the book.",
            ],
        );
    }
}
