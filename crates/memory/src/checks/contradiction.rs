//! Two files that the agent reads together and that disagree: one orders what the other forbids, they
//! give different values for one thing, or one calls live what the other says was never built.
//!
//! The agent follows whichever it read last. The sentences must share nearly all their words, so a
//! disagreement in other words is not found. Logs, checkpoints and rules for one folder are left out.

use super::{Check, Excuse};
use crate::compare::{Conflict, Statement, Strictness, conflict, shared, similarity, sorted, tense};
use crate::finding::{Finding, Severity};
use crate::model::{Kind, Note, Reach, Workspace};
use crate::text::lexicon::{Term, push_terms};
use crate::text::{Role, Sentence};

pub(super) const CHECK: Check = Check {
    id: "contradiction",
    severity: Severity::Warning,
    gates: true,
    excuse: Excuse::Beside,
    fix: "Find out which is true, then correct or remove the other.",
    find,
};

const UNBUILT: &str = "never|not|isn't|wasn't|hasn't|haven't|aren't|weren't yet? been? actually? yet? \
    provisioned|deployed|built|launched|live|adopted|shipped|installed|stood|rolled, \
    never|not|wasn't|hasn't yet? been? set up, never went|got live|deployed|built, \
    never|not|isn't yet? in production|use, was|were never created|implemented|enabled|purchased|bought, \
    is|are|remains only|just|still only|just? a|an? plan|planned|proposal|idea|proposed, \
    is|are still|only? on the roadmap|backlog, is|are planned, has|have yet to be built|deployed|provisioned, \
    doesn't|don't exist yet, not exist yet, was|were|been|got cancelled|canceled|shelved|decommissioned|abandoned";
const BUILT: &str = "is|are now|already? live|deployed|running|provisioned|hosted|served|stored|handled|cached, \
    in production|prod, run|runs on|in|against|behind, go|goes|flow|flows through|via, \
    serves|handles|powers|hosts|uses|fronts, we use|run";
const PRONOUNS: &str = "^ it|it's|this|that|they";

fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    if !holds_standing_claims(note) {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for ours in note.claims().filter(|claim| claim.role == Role::Prose && claim.terms().len() >= 2) {
        let (unbuilt, is_built) = (unbuilt_subject(note, ours), says_built(ours));
        let terms = sorted([ours.terms(), unbuilt.as_deref().unwrap_or_default()].concat());
        let least = if is_built || unbuilt.is_some() { 1 } else { (terms.len() / 3).clamp(2, 3) };
        let opposed = workspace.similar_claims(note, &terms, least).into_iter().find(|(other, theirs)| {
            let is_about =
                |subject: &Vec<Term>, sentence: &Sentence| shared(subject, sentence.terms()) == subject.len();
            let disagree = theirs.role == Role::Prose
                && (unbuilt.as_ref().is_some_and(|subject| is_about(subject, theirs) && says_built(theirs))
                    || (is_built
                        && unbuilt_subject(other, theirs).is_some_and(|subject| is_about(&subject, ours)))
                    || state_opposites(ours, theirs));
            disagree
                && holds_standing_claims(other)
                && !may_override(note, other)
                && !tense::is_logged(&note.document, ours)
                && !tense::is_logged(&other.document, theirs)
        });
        findings.extend(opposed.map(|(other, theirs)| {
            let place = workspace.show(&other.path);
            let message = format!(
                "says \"{}\", but {place} line {} says \"{}\"",
                ours.excerpt(),
                theirs.line,
                theirs.excerpt()
            );
            Finding::new(&CHECK, &note.path, ours.line, place, message).quoting(ours).related_to(
                &other.path,
                theirs.line,
                Some(theirs),
            )
        }));
    }
    findings
}

fn holds_standing_claims(note: &Note) -> bool {
    note.kind != Kind::Journal && !note.is_checkpoint() && super::superseded::own_mark(note).is_none()
}

/// A rule for one part of a project is meant to differ from the general one.
fn may_override(ours: &Note, theirs: &Note) -> bool {
    ours.reach == Reach::Part || theirs.reach == Reach::Part
}

fn state_opposites(ours: &Sentence, theirs: &Sentence) -> bool {
    let is_listed = |sentence: &Sentence| sentence.lead.is_some() && sentence.terms().len() < 4;
    // What "it" or "this" stands for, and what a colon introduces, differs from file to file.
    let leans_on_context = |sentence: &Sentence| {
        sentence.text.ends_with([':', '?', '：'])
            || sentence.tokens().first().is_some_and(|first| first.is_among("it this these they here"))
    };
    let is_pointed = || {
        let is_rule = tense::is_directive(ours) || tense::is_directive(theirs);
        similarity(ours.terms(), theirs.terms()) >= if is_rule { 0.45 } else { 0.75 }
    };
    match conflict(ours, theirs, &[], Strictness::Unrelated) {
        Some(_) if leans_on_context(ours) || leans_on_context(theirs) => false,
        // Two events may differ in any value, and what once happened does not break a rule.
        Some(_) if tense::is_past(ours) || tense::is_past(theirs) => false,
        // A short list item takes its meaning from what introduces it, such as "Never:".
        Some(Conflict::Negation) => !is_listed(ours) && !is_listed(theirs) && is_pointed(),
        found => found.is_some(),
    }
}

fn says_built(sentence: &Sentence) -> bool {
    let is_hedged = || {
        tense::is_plan(sentence)
            || sentence.says("not|no|never|isn't|aren't|don't|doesn't|if|once|until|instead")
            || sentence.says(UNBUILT)
    };
    sentence.says(BUILT) && !is_hedged()
}

/// The terms that name what `sentence` says does not exist.
fn unbuilt_subject(note: &Note, sentence: &Sentence) -> Option<Vec<Term>> {
    let tokens = sentence.tokens();
    let cue = tokens.find(UNBUILT).map(|words| words.start).min()?;
    let start = tokens[..cue].iter().rposition(|token| token.pause.is_some())?;
    if tokens[start..cue].iter().any(|token| token.is_among("if when unless that which")) {
        return None;
    }
    let mut subject = Vec::new();
    tokens[start..cue].iter().for_each(|token| push_terms(&token.word, &mut subject));
    let mut names = Statement::of(sentence).names;
    if subject.is_empty() && sentence.says(PRONOUNS) {
        let before = note
            .document
            .paragraph_of(sentence)
            .iter()
            .take_while(|it| !std::ptr::eq(*it, sentence))
            .last()?;
        names = Statement::of(before).names;
        return (names.len() == 1).then_some(names);
    }
    // A capital on the first word shows nothing, unless that word is the whole subject.
    let is_one_name = subject.len() == 1 && !tokens[start].is_among("the a an this our");
    names.retain(|name| subject.contains(name));
    match (names.is_empty(), subject.len()) {
        (false, ..=3) => Some(sorted(names)),
        (_, 2..=4) => Some(sorted(subject)),
        _ => is_one_name.then_some(subject),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::assert_judges;

    #[test]
    fn a_plan_contradicts_a_claim_that_it_is_live() {
        assert_judges(
            &CHECK,
            &[(
                "CLAUDE.md",
                "Search requests go through the Vespa cluster.\n\nThe reading room opens on 2031-03-02 at noon.",
            )],
            &[
                "We never got the budget, and the Vespa cluster has not been deployed.",
                "The reading room opens on 2031-04-02.",
            ],
            &["The Solr cluster was never provisioned.", "The Vespa cluster is slow on Mondays."],
        );
    }
}
