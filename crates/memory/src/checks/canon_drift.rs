//! A near copy of a spec that differs from it in a number, a duration, a day, a setting or a negation.
//!
//! This is how memory does harm: the spec moved on and the agent still follows the copy. Values are
//! compared by meaning, so "one day" agrees with "24 hours". A note about the past, or about one named
//! exception, is not reported, and neither is a disagreement in other words.

use super::copies::{Conflict, beside, conflicts};
use crate::compare::Difference;
use crate::finding::Finding;
use crate::model::{Among, Note, Workspace};
use crate::rules::CANON_DRIFT;

pub(super) fn find(note: &Note, workspace: &Workspace) -> Vec<Finding> {
    if !workspace.is_about_project(note) || note.is_checkpoint() {
        return Vec::new();
    }
    let report = |Conflict {
                      ours,
                      theirs,
                      difference,
                      source,
                  }| {
        let section = workspace.place_of(&source);
        let (we_say, they_say) = match difference {
            Difference::Value(our, their) | Difference::Date(our, their) => (our, their),
            Difference::Negation => (
                format!("\"{}\"", ours.excerpt()),
                format!("\"{}\"", theirs.excerpt()),
            ),
        };
        let message = format!("the note says {we_say}, {section} says {they_say}");
        beside(
            CANON_DRIFT.at(
                &note.path,
                ours.line,
                format!("{section}: {we_say}"),
                message,
            ),
            ours,
            theirs,
            &source,
        )
    };
    conflicts(note, Among::Specs, workspace)
        .into_iter()
        .map(report)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::checks::testing::{assert_judges, messages};

    const SPEC: (&str, &str) = (
        "docs/specs/loans.md",
        "## 2. Renewals\n\nA reader may renew a loan 3 times, for 14 days each time. Loans are not renewed while \
         another reader has a hold on the book.\n\nThe kiosk runs with `max_holds = 4`.\n\nInternal loans never pay postage.",
    );

    #[test]
    fn the_message_gives_both_values() {
        let note = "Readers can renew a loan five times, two weeks each time.";
        assert_eq!(
            messages(&CANON_DRIFT, &[("notes/a.md", note), SPEC]),
            ["the note says five times, docs/specs/loans.md section 2 says 3 times"]
        );
    }

    #[test]
    fn another_kind_of_thing_may_have_another_value() {
        let rule = "International transfers settle within 3 business days of the request.";
        let other_value = rule.replace('3', "5");
        assert_judges(
            &CANON_DRIFT,
            &[("docs/specs/pay.md", rule)],
            &[&other_value],
            &[&other_value.replace("International", "Internal")],
        );
    }

    #[test]
    fn only_a_claim_to_be_the_rule_can_drift() {
        assert_judges(
            &CANON_DRIFT,
            &[SPEC],
            &[
                "A reader can renew a loan 3 times, each time for 30 days.",
                "Loans are renewed even while another reader has a hold on the book.",
                "Our kiosk needs `max_holds = 9`.",
            ],
            &[
                "Readers typically renew a loan 2 times.",
                "A reader used to be able to renew a loan 5 times.",
                "In Oslo a reader may renew a loan 5 times.",
                "Never renew a loan while another reader has a hold on the book.",
                "International loans pay postage.",
            ],
        );
    }
}
