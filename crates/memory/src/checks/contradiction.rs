//! Two files that the agent reads together and that disagree: one orders what the other forbids, they
//! give different values for one thing, or one calls live what the other says was never built.
//!
//! The agent follows whichever it read last. The sentences must share nearly all their words, so a
//! disagreement in other words is not found. Logs, checkpoints and rules for one folder are left out,
//! and so is a "not" about another subject.

use super::{Check, Excuse};
use crate::compare::deployment::{relies_on, says_built, unbuilt_system};
use crate::compare::{
    Conflict, Statement, Strictness, conflict, differ_in_subject, similarity, tense,
};
use crate::finding::{Finding, Severity};
use crate::model::{Kind, Note, Reach, Workspace};
use crate::succession;
use crate::text::{Role, Sentence};

pub(super) const CHECK: Check = Check {
    id: "contradiction",
    severity: Severity::Warning,
    gates: true,
    excuse: Excuse::Beside,
    fix: "Find out which is true, then correct or remove the other.",
    find,
};

/// A claim, and the file that makes it.
type Claim<'a> = (&'a Note, &'a Sentence);

fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    if !holds_standing_claims(note) {
        return Vec::new();
    }
    let report = |ours: &Sentence| {
        let (other, theirs) = opposed((note, ours), workspace)?;
        let (place, line) = (workspace.show(&other.path), theirs.line);
        let message = format!(
            "says \"{}\", but {place} line {line} says \"{}\"",
            ours.excerpt(),
            theirs.excerpt()
        );
        let finding = Finding::new(&CHECK, &note.path, ours.line, place, message);
        Some(
            finding
                .quoting(ours)
                .related_to(&other.path, line, Some(theirs)),
        )
    };
    note.claims()
        .filter(|claim| claim.role == Role::Prose && claim.terms().len() >= 2)
        .filter_map(report)
        .collect()
}

/// A claim in another file that cannot hold together with this one.
fn opposed<'a>((note, ours): Claim, workspace: &'a Workspace) -> Option<Claim<'a>> {
    let is_binding = |(other, theirs): &Claim| {
        theirs.role == Role::Prose
            && holds_standing_claims(other)
            && !may_override(note, other)
            && !succession::are_successive(note, other)
            && !tense::is_logged(&note.document, ours)
            && !tense::is_logged(&other.document, theirs)
    };
    let relying = unbuilt_system(&note.document, ours).and_then(|system| {
        let mentions = workspace.similar_claims(note, &system, system.len());
        mentions
            .into_iter()
            .filter(|(_, theirs)| relies_on(theirs, &system))
            .find(is_binding)
    });
    let is_built = says_built(ours);
    let disagrees = |&(other, theirs): &Claim| {
        (is_built
            && unbuilt_system(&other.document, theirs)
                .is_some_and(|system| relies_on(ours, &system)))
            || state_opposites((note, ours), (other, theirs))
    };
    let least = if is_built {
        1
    } else {
        (ours.terms().len() / 3).clamp(2, 3)
    };
    relying.or_else(|| {
        workspace
            .similar_claims(note, ours.terms(), least)
            .into_iter()
            .filter(disagrees)
            .find(is_binding)
    })
}

fn holds_standing_claims(note: &Note) -> bool {
    note.kind != Kind::Journal && !note.is_checkpoint() && succession::Mark::on(note).is_none()
}

/// A rule for one part of a project is meant to differ from the general one.
fn may_override(ours: &Note, theirs: &Note) -> bool {
    ours.reach == Reach::Part || theirs.reach == Reach::Part
}

/// Whether a list item takes its meaning from what introduces it, such as "Never:".
fn is_listed(note: &Note, sentence: &Sentence) -> bool {
    let forbids = |context: &Sentence| {
        (context.text.ends_with(':') || matches!(context.role, Role::Heading(_)))
            && (context.has_negator() || context.says("bad|wrong|anti*|mistakes|don'ts"))
    };
    let is_fragment = sentence.terms().len() < 4 && !tense::is_directive(sentence);
    sentence.lead.is_some() && (is_fragment || note.document.context_of(sentence).any(forbids))
}

fn state_opposites((note, ours): Claim, (other, theirs): Claim) -> bool {
    // What "it" or "this" stands for, and what a colon introduces, differs from file to file.
    let leans_on_context = |sentence: &Sentence| {
        sentence.text.ends_with([':', '?', '：'])
            || sentence
                .tokens()
                .first()
                .is_some_and(|first| first.is_among("it this these they here"))
    };
    let is_pointed = || {
        let is_rule = tense::is_directive(ours) || tense::is_directive(theirs);
        // "Merging it tags the release" tells what happens, and orders nothing.
        let describes = |it: &Sentence| {
            it.tokens()
                .first()
                .is_some_and(|first| first.word.ends_with("ing"))
        };
        let is_order = is_rule && !describes(ours) && !describes(theirs);
        similarity(ours.terms(), theirs.terms()) >= if is_order { 0.45 } else { 0.75 }
    };
    match conflict(ours, theirs, &[], Strictness::Unrelated) {
        Some(_) if leans_on_context(ours) || leans_on_context(theirs) => false,
        // Two events may differ in any value, and what once happened does not break a rule.
        Some(_) if tense::is_past(ours) || tense::is_past(theirs) => false,
        Some(Conflict::Negation) => {
            !is_listed(note, ours)
                && !is_listed(other, theirs)
                && is_pointed()
                && !differ_in_subject(ours, theirs)
        }
        Some(Conflict::Value(..)) => {
            !(leans_on_topic((note, ours)) && leans_on_topic((other, theirs)))
        }
        None => false,
    }
}

/// In a note about one customer, or under that heading, "the contract renews in May" is about that customer.
fn leans_on_topic((note, sentence): Claim) -> bool {
    let is_first = note
        .claims()
        .next()
        .is_some_and(|first| std::ptr::eq(first, sentence));
    let is_vague = sentence.terms().len() < 4 && Statement::of(sentence).names.is_empty();
    match note.kind {
        Kind::Note => {
            (sentence.heading.is_some() && sentence.says("^ the .. is")) || (!is_first && is_vague)
        }
        _ => sentence.heading.is_some() && is_vague,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::assert_judges;

    #[test]
    fn a_list_item_is_read_with_its_introduction() {
        let rules = "Style:\n\n- Use table-driven tests.\n\nNever:\n\n- Use global mutable state.";
        assert_judges(
            &CHECK,
            &[("CLAUDE.md", rules)],
            &["Don't use table-driven tests."],
            &["Don't use global mutable state."],
        );
    }

    #[test]
    fn a_negation_about_another_subject_denies_nothing() {
        for (rule, opposed, unrelated) in [
            (
                "Builds for the `arm-linux-musl` target are supported.",
                "Builds for the `arm-linux-musl` target are not supported.",
                "Builds for the `arm-linux-gnu` target are not supported.",
            ),
            (
                "The `tls` feature is not required for builds.",
                "Builds in this project require the `tls` feature.",
                "Builds with this feature require the `tls` feature.",
            ),
            (
                "The kiosk prints receipts by default.",
                "The kiosk never prints receipts.",
                "With `--eco` the kiosk never prints receipts.",
            ),
            (
                "Every patch has a linked ticket.",
                "No linked ticket for patches.",
                "No linked ticket: rejected patch.",
            ),
            (
                "Offline mode: the kiosk prints labels.",
                "The kiosk never prints labels.",
                "Shelf labels (desk printer) — no offline mode.",
            ),
        ] {
            assert_judges(&CHECK, &[("CLAUDE.md", rule)], &[opposed], &[unrelated]);
        }
    }

    #[test]
    fn a_plan_contradicts_a_claim_that_it_is_live() {
        assert_judges(
            &CHECK,
            &[(
                "CLAUDE.md",
                "Search requests go through the Vespa cluster.\n\nTraces go to Tempo.\n\nThe reading room opens on 2031-03-02 at noon.",
            )],
            &[
                "We never got the budget, and the Vespa cluster has not been deployed.",
                "The reading room opens on 2031-04-02.",
                "We never actually set up Vespa.",
                "Vespa exists only on paper.",
                "The Vespa cluster exists only on the roadmap.",
                "Vespa only exists as a proposal.",
                "Nobody ever deployed Tempo.",
                "Search would be faster on Vespa, but nobody has ever set up Vespa.",
                "The Vespa service never made it past the proposal stage.",
                "Whatever the docs say, no Vespa cluster was ever stood up.",
                "We never got around to deploying Tempo.",
                "We looked at Tempo in May. The cluster was never provisioned.",
            ],
            &[
                "There is no Vespa dashboard.",
                "Vespa exists only in the Oslo region.",
                "Nobody has deployed Tempo since May.",
                "The Vespa dashboard was never built.",
                "The Solr cluster was never provisioned.",
                "The Vespa cluster is slow on Mondays.",
            ],
        );
    }
}
