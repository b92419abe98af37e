//! Runs the guards over a call, and turns their objections into one verdict.

use hookward_agents::{Reason, RuleId, Stop, Verdict};
use hookward_base::config::ConfigProblem;

use crate::case::Case;
use crate::guards::{GUARDS, Guard, Objection};
use crate::registry::unknown_guards;
use crate::wording::listing;

#[derive(Debug)]
pub struct Judgement {
    /// One for each guard that objects, denials first.
    pub reasons: Vec<(Stop, Reason)>,
    pub problems: Vec<ConfigProblem>,
}

impl Judgement {
    pub(crate) fn of(case: &Case) -> Self {
        let reasons = reasons(case);
        let mut problems = case.project.problems();
        problems.extend(unknown_guards(case.project.config));
        Self { reasons, problems }
    }

    /// The person approves the whole call, so they are shown every reason to ask.
    pub fn verdict(&self) -> Verdict {
        let Some((gravest, _)) = self.reasons.first() else {
            return Verdict::Pass;
        };
        let alike = self.reasons.iter().filter(|(stop, _)| stop == gravest);
        let reason = alike.map(|(_, reason)| reason.clone()).reduce(Reason::and);
        reason.map_or(Verdict::Pass, |reason| Verdict::stop(*gravest, reason))
    }
}

fn reasons(case: &Case) -> Vec<(Stop, Reason)> {
    if let Some(limit) = &case.effects().exceeded {
        let text =
            format!("The command could not be checked: {limit}. Split it into simpler commands.");
        return vec![(Stop::Deny, Reason::new(RuleId::LIMIT, &text))];
    }
    let objections = GUARDS
        .iter()
        .filter(|guard| guard.is_on(case))
        .filter_map(|guard| Some((guard, (guard.check)(case)?)));
    let mut reasons: Vec<_> = objections
        .filter_map(|(guard, objection)| Some((objection.stop, worded(case, guard, objection)?)))
        .collect();
    reasons.sort_by_key(|(stop, _)| *stop != Stop::Deny);
    reasons
}

/// A line for each finding, then the way forward.
fn worded(case: &Case, guard: &Guard, objection: Objection) -> Option<Reason> {
    let lines = objection.findings.into_iter().map(|remark| {
        let rule = remark.rule.unwrap_or(RuleId::built_in(guard.id));
        let about = remark.about.or_else(|| case.subject());
        let mut reason = Reason::new(rule, &case.fit_to_show(&remark.text));
        reason.causes[0].fingerprint = remark.fingerprint;
        reason.about(about.map(|subject| subject.map(|name| case.fit_to_show(name))))
    });
    listing(lines, objection.advice.as_deref().unwrap_or(guard.instead))
}
