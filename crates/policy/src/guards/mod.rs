//! The guards. Each judges the effects of a call, and documents itself for the person that it stops.

mod hook_bypass;
mod hook_files;
mod irreversible;
mod memory_write;
mod own_rules;
mod production;
mod push;
pub(crate) mod redacted_value;
pub(crate) mod secret_exposure;
mod secret_literal;
mod secret_loss;
pub(crate) mod self_protection;
mod unreadable;
mod work_loss;

use std::borrow::Cow;
use std::path::Path;

use hookward_agents::{RuleId, Stop, Subject};
use hookward_base::config::protect::UserSection as Protect;
use hookward_shell::disk::unseen_part_of;

use crate::case::Case;

pub struct Guard {
    /// Starts its reasons. In `bash.disable`, it switches the guard off for shell commands.
    pub id: &'static str,
    pub stops: &'static str,
    pub why: &'static str,
    /// The safe way to do the same thing.
    pub instead: &'static str,
    /// Commands that it stops, then look-alikes that pass. A test runs both.
    pub examples: (&'static [&'static str], &'static [&'static str]),
    pub(crate) for_other_tools: OtherTools,
    pub(crate) check: fn(&Case) -> Option<Objection>,
}

/// Whether a guard judges calls that are no shell command.
pub(crate) enum OtherTools {
    /// No other tool has the effects that it is about.
    Never,
    Always,
    /// Unless this key of `[protect]`, read by this function, is false.
    Unless(&'static str, fn(&Protect) -> bool),
}

/// Of two objections with the same verdict, the earlier guard's is reported first.
pub static GUARDS: [Guard; 12] = [
    secret_literal::GUARD,
    secret_exposure::GUARD,
    hook_bypass::GUARD,
    own_rules::GUARD,
    irreversible::GUARD,
    push::GUARD,
    production::GUARD,
    memory_write::GUARD,
    work_loss::GUARD,
    secret_loss::GUARD,
    self_protection::GUARD,
    unreadable::GUARD,
];

impl Guard {
    pub(crate) fn is_on(&self, case: &Case) -> bool {
        let user = &case.project.config.user;
        match self.for_other_tools {
            _ if case.command.is_some() => {
                !user.bash.disable.iter().any(|id| id.get_ref() == self.id)
            }
            OtherTools::Never => false,
            OtherTools::Always => true,
            OtherTools::Unless(_, is_on) => is_on(&user.protect),
        }
    }
}

pub(crate) struct Objection {
    pub stop: Stop,
    pub findings: Vec<Remark>,
    /// In place of the guard's general advice. It is shown as it is, so it quotes nothing from the call.
    pub advice: Option<Cow<'static, str>>,
}

/// One sentence on what the call does.
#[derive(Default)]
pub(crate) struct Remark {
    pub text: String,
    /// Where that is more precise than the guard's id.
    pub rule: Option<RuleId>,
    pub about: Option<Subject>,
    pub fingerprint: Option<String>,
}

impl Objection {
    fn deny(finding: impl Into<String>) -> Self {
        Self {
            stop: Stop::Deny,
            findings: vec![Remark {
                text: finding.into(),
                ..Remark::default()
            }],
            advice: None,
        }
    }

    fn ask(finding: impl Into<String>) -> Self {
        Self {
            stop: Stop::Ask,
            ..Self::deny(finding)
        }
    }

    fn by_rule(mut self, rule: RuleId) -> Self {
        self.findings
            .iter_mut()
            .for_each(|finding| finding.rule = Some(rule.clone()));
        self
    }

    fn about(mut self, subject: Subject) -> Self {
        self.findings
            .iter_mut()
            .for_each(|finding| finding.about = Some(subject.clone()));
        self
    }

    fn advising(self, advice: impl Into<Cow<'static, str>>) -> Self {
        Self {
            advice: Some(advice.into()),
            ..self
        }
    }

    /// If `file` only stands for what a folder was too large to show, the question to ask instead.
    fn of_unfinished_look(case: &Case, file: &Path, risk: &str) -> Option<Self> {
        let folder = case.shown(unseen_part_of(file)?);
        let finding = format!(
            "{folder} has too many files to look through, and this would {risk} any secret file among them."
        );
        Some(Self::ask(finding).advising(
            "Name a smaller folder, or leave the secret files out (`--exclude='.env*'`).",
        ))
    }
}

/// The first denial, or else the first ask.
fn gravest(objections: impl Iterator<Item = Objection>) -> Option<Objection> {
    let mut first_ask = None;
    for objection in objections {
        if objection.stop == Stop::Deny {
            return Some(objection);
        }
        first_ask.get_or_insert(objection);
    }
    first_ask
}
