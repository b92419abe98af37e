//! Whether two sentences about the same thing disagree: by a value, a negation or an opposite word.

use super::alternatives::{opposite_word, other_choice, waives};
use super::negation::{grants_what_is_denied, lifts_a_ban, negates, swaps_preference};
use super::statement::{Polarity, Statement};
use super::values::{other_setting, other_value, weekdays};
use super::{ratio, shared, similarity};
use crate::text::Sentence;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Conflict {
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
    if strictness == Strictness::Unrelated
        && common * 3 < ours.terms().len().max(theirs.terms().len())
    {
        return None;
    }
    let (our_statement, their_statement) = (
        Statement::beside(ours, theirs),
        Statement::beside(theirs, ours),
    );
    let is_negated = negates(&our_statement, &their_statement, strictness)
        || negates(&their_statement, &our_statement, strictness)
        || (strictness == Strictness::Copy
            && (lifts_a_ban(ours, theirs, nearby)
                || lifts_a_ban(theirs, ours, &[])
                || grants_what_is_denied(ours, theirs)
                || grants_what_is_denied(theirs, ours)));
    if is_negated {
        // "Never deploy on Fridays" does not deny "deploy on Tuesdays".
        return (weekdays(ours) == weekdays(theirs)).then_some(Conflict::Negation);
    }
    if swaps_preference(&our_statement, &their_statement) {
        return Some(Conflict::Negation);
    }
    if let Some(found) =
        other_choice(ours, theirs, strictness).or_else(|| other_setting(ours, theirs, nearby))
    {
        return Some(found);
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
                && similarity(ours.terms(), theirs.terms())
                    >= if is_special_case { 0.9 } else { 0.6 }
        }
    };
    let denies = |statement: &Statement| statement.with(Polarity::Denies).next().is_some();
    let same_polarity = denies(&our_statement) == denies(&their_statement);
    same_subject.then(|| {
        other_value(ours, theirs, nearby, strictness)
            .or_else(|| opposite_word(ours, theirs, strictness).filter(|_| same_polarity))
            .or_else(|| {
                (waives(ours, theirs) || waives(theirs, ours)).then_some(Conflict::Negation)
            })
    })?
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
            Some(Conflict::Value(
                "twenty-five minutes".into(),
                "120 minutes".into()
            ))
        );
    }

    #[test]
    fn opposed_statements_conflict() {
        for (ours, theirs) in [
            (
                "Always rebase topic branches on main.",
                "Don't rebase topic branches on main; merge them.",
            ),
            (
                "Install packages with uv, not pip.",
                "Install packages with pip instead of uv.",
            ),
            (
                "The release train leaves on Tuesday.",
                "The release train leaves every Thursday.",
            ),
            (
                "Standup is at 09:15 in the map room.",
                "The standup starts at 10:00 in the map room.",
            ),
            (
                "Write a docstring for every public function.",
                "Don't add docstrings to public functions.",
            ),
            (
                "Mia prefers small patches over big rewrites.",
                "Mia prefers big rewrites over small patches.",
            ),
            (
                "Scans are stored in Glacier.",
                "Scans are stored in Wasabi.",
            ),
            (
                "Use pytest for integration tests.",
                "Use behave for integration tests.",
            ),
            (
                "Open pull requests as drafts.",
                "Stop opening pull requests as drafts.",
            ),
            (
                "Notices are suppressed for closed accounts.",
                "Notices are not suppressed for closed accounts.",
            ),
            (
                "Idle sessions expire after an hour.",
                "Idle sessions expire after 3 hours.",
            ),
            (
                "Write commit messages in French.",
                "Commit messages are never written in French.",
            ),
            (
                "Always use testify for assertions.",
                "Never use testify; assertions need no library.",
            ),
            (
                "Commits werden immer lokal signiert.",
                "Commits werden nie lokal signiert.",
            ),
            (
                "Keep tests next to the source file.",
                "Don't put tests next to the source.",
            ),
            (
                "Include a ticket number in branch names.",
                "Branch names should not contain ticket numbers.",
            ),
            (
                "Use emoji in changelog entries.",
                "No emoji in the changelog.",
            ),
            (
                "Open pull requests as drafts.",
                "Never open a PR as a draft.",
            ),
            (
                "Test functions should have type hints.",
                "Leave type hints off test functions.",
            ),
            (
                "The primary region is eu-west-1.",
                "Our primary region is us-east-2.",
            ),
            (
                "Use snapshot tests for components.",
                "Don't write snapshot tests for components.",
            ),
            (
                "The default branch is `main`.",
                "Our default branch is `develop`.",
            ),
            (
                "The Oslo rollout starts on 2031-04-02.",
                "Rollout in Oslo is scheduled for 2031-05-14, Mia says.",
            ),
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
            (
                "Duplicate scans of a barcode are kept.",
                "Duplicate scans of a barcode are discarded.",
                true,
            ),
            (
                "Fines continue while the branch is shut.",
                "Fines are paused while the branch is shut.",
                true,
            ),
            (
                "Fines pause while the branch is shut.",
                "No fines accrue while the branch is shut.",
                false,
            ),
            (
                "Clerks can waive a fine themselves.",
                "Clerks cannot waive a fine without approval.",
                true,
            ),
            (
                "Clerks can waive a fine with approval.",
                "Clerks cannot waive a fine without approval.",
                false,
            ),
            (
                "Late readers get the deposit back.",
                "The deposit is not refunded to late readers.",
                true,
            ),
            (
                "Late readers get the deposit deducted.",
                "The deposit is not refunded to late readers.",
                false,
            ),
            (
                "Readers get the card deposit back.",
                "The card deposit is not refunded to late readers.",
                false,
            ),
            (
                "Closed accounts receive overdue notices.",
                "No overdue notice is sent to closed accounts.",
                true,
            ),
            (
                "Books, maps and loose prints.",
                "Only books, maps and loose prints can be lent, and a signed book is none of them.",
                false,
            ),
            (
                "The kiosk reads loans from the radio chip (via NFC), not a printed barcode label.",
                "Lending also changes: the desk reads loans from the printed barcode label, while the kiosk reads the radio chip.",
                false,
            ),
            (
                "The kiosk reads loans from the radio chip, not a printed barcode label.",
                "The kiosk reads loans from the printed barcode label.",
                true,
            ),
            (
                "Mount the plugin and run its timer in the Django startup.",
                "The host's startup must run the scheduler; a mounted child's startup never runs.",
                false,
            ),
            (
                "The two readers hold a card.",
                "A pre-2020 reader holds a card.",
                false,
            ),
            (
                "Keep business logic out of views.",
                "Views contain no business logic.",
                false,
            ),
            (
                "PINs are hashed with bcrypt.",
                "PINs are hashed with Argon2id.",
                true,
            ),
            (
                "Books are shelved before a clerk checks them.",
                "Books are shelved only after a clerk checks them.",
                true,
            ),
            (
                "A clerk needs approval to waive a fine.",
                "A clerk may waive a fine without approval.",
                true,
            ),
            (
                "A clerk needs approval to waive a fine.",
                "No clerk may waive a fine without approval.",
                false,
            ),
        ] {
            let [ours, theirs] = [ours, theirs].map(|text| Sentence::new(text, 1, Role::Prose));
            assert_eq!(
                conflict(&ours, &theirs, &[], Strictness::Copy).is_some(),
                differs,
                "{}",
                ours.text
            );
        }
    }

    #[test]
    fn statements_that_can_both_hold_do_not() {
        for (ours, theirs) in [
            (
                "Mock the database in unit tests.",
                "Never mock the database in integration tests.",
            ),
            (
                "Never deploy the worker without approval.",
                "Deploy the worker only with approval.",
            ),
            (
                "Each reader gets 5 holds.",
                "Holds for each reader, and the 404 count, are graphed.",
            ),
            (
                "Prefer renewing a loan to opening a second loan.",
                "Renew the loan rather than opening a second.",
            ),
            (
                "Scans are stored in Glacier.",
                "Old logs are stored in Wasabi.",
            ),
            (
                "Scans are stored in Glacier.",
                "Scans are also stored in Wasabi.",
            ),
            (
                "Review migration files by hand.",
                "Never write migration files by hand.",
            ),
            (
                "Posted entries cannot be edited.",
                "Posted entries are immutable.",
            ),
            (
                "The staging database listens on port 5433.",
                "The test database listens on port 5434.",
            ),
            (
                "Run the linter before the formatter.",
                "Run the formatter after the linter.",
            ),
            (
                "Run unit tests before pushing.",
                "Never run load tests before pushing.",
            ),
            (
                "Offer at most two clear options.",
                "Offer no more than two clear options.",
            ),
            (
                "The Oslo rollout starts on 2031-04-02.",
                "The Oslo rollout ends on 2031-05-14.",
            ),
            (
                "The kiosk is available in German.",
                "The kiosk is available in French.",
            ),
            (
                "If the smoke tests don't pass, stop.",
                "If the smoke tests pass, merge.",
            ),
        ] {
            assert_eq!(between(ours, theirs), None, "{ours}");
        }
    }
}
