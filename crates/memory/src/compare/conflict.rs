//! Whether two sentences about the same thing disagree: by a value, a negation or an opposite word.

use super::alternatives::{opposite_word, other_choice, waives};
use super::quantity::{Quantity, Value};
use super::statement::{Clause, Polarity, Statement};
use super::{ratio, shared, similarity};
use crate::text::Sentence;
use crate::text::lexicon::Term;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Conflict {
    /// Each side's value, as written: "5 times" and "8 times".
    Value(String, String),
    /// One affirms what the other denies.
    Negation,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Strictness {
    /// The passage is known to be a copy, so its sentences are about the same thing as their source.
    Copy,
    /// Only these two sentences show that they are about the same thing.
    Unrelated,
}

/// `nearby` are the other sentences of `theirs`' passage: a value that they state is no conflict.
pub(crate) fn conflict(
    ours: &Sentence,
    theirs: &Sentence,
    nearby: &[&Sentence],
    strictness: Strictness,
) -> Option<Conflict> {
    let common = shared(ours.terms(), theirs.terms());
    if common < 2 || ours.text == theirs.text {
        return None;
    }
    if strictness == Strictness::Unrelated && common * 3 < ours.terms().len().max(theirs.terms().len()) {
        return None;
    }
    let (our_statement, their_statement) = (Statement::beside(ours, theirs), Statement::beside(theirs, ours));
    // "Never deploy on Fridays" does not deny "deploy on Tuesdays".
    let days = |sentence: &Sentence| {
        Quantity::all_in(sentence)
            .into_iter()
            .map(|it| it.value)
            .filter(|it| matches!(it, Value::Weekday(_)))
            .collect::<Vec<_>>()
    };
    if negates((ours, &our_statement), &their_statement, strictness)
        || negates((theirs, &their_statement), &our_statement, strictness)
    {
        return (days(ours) == days(theirs)).then_some(Conflict::Negation);
    }
    if prefers_what_is_rejected(&our_statement, &their_statement)
        && prefers_what_is_rejected(&their_statement, &our_statement)
    {
        return Some(Conflict::Negation);
    }
    if let Some(choices) = other_choice(ours, theirs) {
        return Some(choices);
    }
    let shorter = ours.terms().len().min(theirs.terms().len());
    let same_subject = match strictness {
        Strictness::Copy => ratio(common, shorter) >= 0.4,
        Strictness::Unrelated => {
            let is_special_case = our_statement.names_other_than(theirs.terms())
                || their_statement.names_other_than(ours.terms());
            let is_nearly_all = common == shorter || (common >= 5 && common + 1 == shorter);
            common >= 3
                && is_nearly_all
                && similarity(ours.terms(), theirs.terms()) >= if is_special_case { 0.9 } else { 0.6 }
        }
    };
    let denies = |statement: &Statement| statement.with(Polarity::Denies).next().is_some();
    let same_polarity = denies(&our_statement) == denies(&their_statement);
    same_subject.then(|| {
        other_value(ours, theirs, nearby, strictness)
            .or_else(|| opposite_word(ours, theirs, strictness).filter(|_| same_polarity))
            .or_else(|| (waives(ours, theirs) || waives(theirs, ours)).then_some(Conflict::Negation))
    })?
}

/// Whether a clause of `denier` denies what a clause of `other` affirms.
fn negates((sentence, denier): (&Sentence, &Statement), other: &Statement, strictness: Strictness) -> bool {
    let least = if strictness == Strictness::Copy { 0.6 } else { 0.75 };
    let mut denials = denier.with(Polarity::Denies).chain(denier.with(Polarity::Rejects));
    denials.any(|denial| {
        let has_head = |clause: &Clause| denial.head.is_none_or(|head| clause.terms.contains(&head));
        let agrees =
            other.clauses.iter().any(|clause| clause.polarity != Polarity::Affirms && has_head(clause));
        !agrees
            && other.with(Polarity::Affirms).filter(|claim| has_head(claim)).any(|claim| {
                let common = shared(&denial.terms, &claim.terms);
                let in_sentence = shared(&claim.terms, sentence.terms());
                let is_affirmed_too = denier
                    .with(Polarity::Affirms)
                    .any(|own| has_head(own) && shared(&own.terms, &claim.terms) >= common);
                let enough = match (denial.polarity, strictness) {
                    (Polarity::Rejects, _) => in_sentence >= 3 && in_sentence > common,
                    (_, Strictness::Copy) => common >= 2,
                    // "Never use testify; assertions need no library" denies all of "use testify for assertions".
                    _ => {
                        common >= 3
                            || (common == denial.terms.len()
                                && in_sentence >= 2
                                && in_sentence == claim.terms.len())
                    }
                };
                enough
                    && !is_affirmed_too
                    && ratio(common, denial.terms.len()) >= least
                    && ratio(in_sentence, claim.terms.len()) >= least - 0.15
                    && !differ_in_scope(denial, claim)
            })
    })
}

/// "Never mock in integration tests" and "mock in unit tests" can both hold.
fn differ_in_scope(denial: &Clause, claim: &Clause) -> bool {
    let is_narrower =
        |clause: &Clause, other: &Clause| clause.scopes.iter().any(|term| !other.terms.contains(term));
    is_narrower(denial, claim) && is_narrower(claim, denial)
}

fn prefers_what_is_rejected(ours: &Statement, theirs: &Statement) -> bool {
    let affirms = |statement: &Statement, term: &Term| {
        statement.with(Polarity::Affirms).any(|clause| clause.terms.contains(term))
    };
    theirs
        .with(Polarity::Rejects)
        .filter_map(|clause| clause.head)
        .any(|head| affirms(ours, &head) && !affirms(theirs, &head))
}

fn other_value(
    ours: &Sentence,
    theirs: &Sentence,
    nearby: &[&Sentence],
    strictness: Strictness,
) -> Option<Conflict> {
    let (our_values, their_values) = (Quantity::all_in(ours), Quantity::all_in(theirs));
    let unmatched = |values: &[Quantity], others: &[Quantity]| -> Vec<Quantity> {
        values.iter().filter(|value| !others.iter().any(|other| value.agrees_with(other))).cloned().collect()
    };
    let (mut our_rest, their_rest) =
        (unmatched(&our_values, &their_values), unmatched(&their_values, &our_values));
    if our_rest.is_empty() || their_rest.is_empty() {
        return None;
    }
    let stated_nearby: Vec<_> = nearby.iter().flat_map(|sentence| Quantity::all_in(sentence)).collect();
    our_rest.retain(|value| {
        !stated_nearby.iter().any(|other| value.agrees_with(other) && value.unit == other.unit)
    });
    let is_only_difference = our_rest.len() == 1
        && their_rest.len() == 1
        && (strictness == Strictness::Copy
            || ours.terms() == theirs.terms()
            || matches!(our_rest[0].value, Value::Literal(_) | Value::Weekday(_)));
    our_rest.iter().find_map(|our| {
        let is_counterpart = |their: &&Quantity| {
            (our.is_same_measure(their)
                && (strictness == Strictness::Copy
                    || our.unit == their.unit
                    || matches!(our.value, Value::Seconds(_))))
                || (is_only_difference && our.is_same_kind(their) && !our.is_weak && !their.is_weak)
        };
        their_rest
            .iter()
            .find(is_counterpart)
            .map(|their| Conflict::Value(our.shown.clone(), their.shown.clone()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Role;

    fn between(ours: &str, theirs: &str) -> Option<Conflict> {
        let [ours, theirs] = [ours, theirs].map(|text| Sentence::new(text, 1, Role::Prose));
        conflict(&ours, &theirs, &[], Strictness::Unrelated)
    }

    #[test]
    fn values_are_compared_by_meaning() {
        let spec = "Idle sessions expire after 120 minutes.";
        assert_eq!(between("Idle sessions expire after two hours.", spec), None);
        assert_eq!(
            between("Idle sessions expire after twenty-five minutes.", spec),
            Some(Conflict::Value("twenty-five minutes".into(), "120 minutes".into()))
        );
    }

    #[test]
    fn opposed_statements_conflict() {
        for (ours, theirs) in [
            ("Always rebase topic branches on main.", "Don't rebase topic branches on main; merge them."),
            ("Install packages with uv, not pip.", "Install packages with pip instead of uv."),
            ("The release train leaves on Tuesday.", "The release train leaves every Thursday."),
            ("Standup is at 09:15 in the map room.", "The standup starts at 10:00 in the map room."),
            ("Write a docstring for every public function.", "Don't add docstrings to public functions."),
            ("Mia prefers small patches over big rewrites.", "Mia prefers big rewrites over small patches."),
            ("Scans are stored in Glacier.", "Scans are stored in Wasabi."),
            ("Use pytest for integration tests.", "Use behave for integration tests."),
            ("Open pull requests as drafts.", "Stop opening pull requests as drafts."),
            (
                "Notices are suppressed for closed accounts.",
                "Notices are not suppressed for closed accounts.",
            ),
            ("Idle sessions expire after an hour.", "Idle sessions expire after 3 hours."),
            ("Write commit messages in French.", "Commit messages are never written in French."),
            ("Always use testify for assertions.", "Never use testify; assertions need no library."),
            ("Commits werden immer lokal signiert.", "Commits werden nie lokal signiert."),
            ("提交之前运行全部测试。", "提交之前不要运行全部测试。"),
        ] {
            assert!(between(ours, theirs).is_some(), "{ours}");
        }
    }

    #[test]
    fn a_copy_can_differ_by_one_word() {
        for (ours, theirs, differs) in [
            (
                "For readers under 16 chat is on by default.",
                "Chat is disabled by default for readers under 16.",
                true,
            ),
            (
                "For readers under 16 chat is off by default.",
                "Chat is disabled by default for readers under 16.",
                false,
            ),
            ("Duplicate scans of a barcode are kept.", "Duplicate scans of a barcode are discarded.", true),
            ("A clerk needs approval to waive a fine.", "A clerk may waive a fine without approval.", true),
            ("A clerk needs approval to waive a fine.", "No clerk may waive a fine without approval.", false),
        ] {
            let [ours, theirs] = [ours, theirs].map(|text| Sentence::new(text, 1, Role::Prose));
            assert_eq!(conflict(&ours, &theirs, &[], Strictness::Copy).is_some(), differs, "{}", ours.text);
        }
    }

    #[test]
    fn statements_that_can_both_hold_do_not() {
        for (ours, theirs) in [
            ("Mock the database in unit tests.", "Never mock the database in integration tests."),
            ("Never deploy the worker without approval.", "Deploy the worker only with approval."),
            ("Each reader gets 5 holds.", "Holds for each reader, and the 404 count, are graphed."),
            ("Scans are stored in Glacier.", "Old logs are stored in Wasabi."),
            ("Scans are stored in Glacier.", "Scans are also stored in Wasabi."),
            ("Review migration files by hand.", "Never write migration files by hand."),
            ("Posted entries cannot be edited.", "Posted entries are immutable."),
            ("The staging database listens on port 5433.", "The test database listens on port 5434."),
            ("Run the linter before the formatter.", "Run the formatter after the linter."),
            ("If the smoke tests don't pass, stop.", "If the smoke tests pass, merge."),
        ] {
            assert_eq!(between(ours, theirs), None, "{ours}");
        }
    }
}
