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
    doesn't|don't exist yet, not exist yet, was|were|been|got cancelled|canceled|shelved|decommissioned|abandoned, \
    exists|exist only on paper, only exists|exist on paper, is|are still|only? on paper, has|have not|never started|happened, \
    hasn't|haven't started|happened, never happened|materialised|materialized|existed, is|are still? on hold, \
    was|were|been|got turned|switched|shut|torn off|down, is|are not? yet to be built|deployed, is|are not running yet";
/// The same, with the thing named after the verb.
const NEVER_BUILT: &str = "we never|haven't|didn't actually|ever|yet? provisioned|deployed|built|launched|adopted|installed|deploy|adopt, \
    we never|haven't|didn't actually|ever|yet? set|stood|rolled up|out, we have not|never yet? provisioned|deployed|adopted, \
    we don't actually? run|have, there is no, we have no";
const BUILT: &str = "is|are now|already? live|deployed|running|provisioned|hosted|served|stored|handled|cached, \
    in production|prod, run|runs on|in|against|behind, go|goes|flow|flows through|via, \
    serves|handles|powers|hosts|uses|fronts, we use|run, \
    went|gone live, live|running since, come|comes from, ^ deployed|live $, has|have been deployed|launched|running|live, is|are now? finished|complete, \
    is|are now? sent|delivered|processed|indexed|queued|published through|via|by|to|in, is|are up and running, in use";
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
                    || state_opposites((note, ours), (other, theirs)));
            disagree
                && holds_standing_claims(other)
                && !may_override(note, other)
                && !super::superseded::are_successive(note, other)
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

/// Whether a list item takes its meaning from what introduces it, such as "Never:".
fn is_listed(note: &Note, sentence: &Sentence) -> bool {
    let forbids = |context: &Sentence| {
        (context.text.ends_with(':') || matches!(context.role, Role::Heading(_)))
            && (context.has_negator() || context.says("bad|wrong|anti*|mistakes|don'ts"))
    };
    let is_fragment = sentence.terms().len() < 4 && !tense::is_directive(sentence);
    sentence.lead.is_some() && (is_fragment || note.document.context_of(sentence).any(forbids))
}

fn state_opposites((note, ours): (&Note, &Sentence), (other, theirs): (&Note, &Sentence)) -> bool {
    // What "it" or "this" stands for, and what a colon introduces, differs from file to file.
    let leans_on_context = |sentence: &Sentence| {
        sentence.text.ends_with([':', '?', '：'])
            || sentence.tokens().first().is_some_and(|first| first.is_among("it this these they here"))
    };
    let is_pointed = || {
        let is_rule = tense::is_directive(ours) || tense::is_directive(theirs);
        // "Merging it tags the release" tells what happens, and orders nothing.
        let describes = |it: &Sentence| it.tokens().first().is_some_and(|first| first.word.ends_with("ing"));
        let is_order = is_rule && !describes(ours) && !describes(theirs);
        similarity(ours.terms(), theirs.terms()) >= if is_order { 0.45 } else { 0.75 }
    };
    match conflict(ours, theirs, &[], Strictness::Unrelated) {
        Some(_) if leans_on_context(ours) || leans_on_context(theirs) => false,
        // Two events may differ in any value, and what once happened does not break a rule.
        Some(_) if tense::is_past(ours) || tense::is_past(theirs) => false,
        Some(Conflict::Negation) => !is_listed(note, ours) && !is_listed(other, theirs) && is_pointed(),
        found => found.is_some(),
    }
}

fn says_built(sentence: &Sentence) -> bool {
    let is_hedged = || {
        tense::is_plan(sentence)
            || sentence.says("not|no|never|isn't|aren't|don't|doesn't|if|once|until|instead")
            || sentence.says(UNBUILT)
            || sentence.says(NEVER_BUILT)
    };
    sentence.says(BUILT) && !is_hedged()
}

/// The terms that name what `sentence` says does not exist.
fn unbuilt_subject(note: &Note, sentence: &Sentence) -> Option<Vec<Term>> {
    let tokens = sentence.tokens();
    let Some(cue) =
        tokens.find(UNBUILT).map(|words| words.start).min().filter(|cue| !tokens.follows(*cue, "we"))
    else {
        return unbuilt_object(sentence);
    };
    let start = tokens[..cue].iter().rposition(|token| token.pause.is_some())?;
    if tokens[start..cue].iter().any(|token| token.is_among("if when unless that which")) {
        return None;
    }
    let mut subject = Vec::new();
    tokens[start..cue].iter().for_each(|token| push_terms(&token.word, &mut subject));
    let mut names = Statement::of(sentence).names.clone();
    if subject.is_empty() && sentence.says(PRONOUNS) {
        let before = note
            .document
            .paragraph_of(sentence)
            .iter()
            .take_while(|it| !std::ptr::eq(*it, sentence))
            .last()?;
        names = Statement::of(before).names.clone();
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

/// The name in "we never set up Vespa", if the clause ends with it.
fn unbuilt_object(sentence: &Sentence) -> Option<Vec<Term>> {
    let tokens = sentence.tokens();
    let rest = &tokens[tokens.find(NEVER_BUILT).next()?.end..];
    let mut object = Vec::new();
    let words = rest.iter().take_while(|token| token.pause.is_none() && !token.is_among("yet and so"));
    for token in words.filter(|token| !token.is_among("cluster instance server service deployment")) {
        push_terms(&token.word, &mut object);
    }
    let is_name = matches!(&object[..], [name] if Statement::of(sentence).names.contains(name));
    is_name.then_some(object)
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
                "We never actually set up Vespa.",
                "Vespa exists only on paper.",
            ],
            &[
                "There is no Vespa dashboard.",
                "The Solr cluster was never provisioned.",
                "The Vespa cluster is slow on Mondays.",
            ],
        );
    }
}
