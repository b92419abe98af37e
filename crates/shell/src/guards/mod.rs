//! The guards. Each judges the model of a command, and documents itself for the person that it stops.

mod hook_bypass;
mod memory_write;
mod own_rules;
mod production;
mod push;
mod secret_exposure;
mod secret_literal;
mod secret_loss;
mod self_protection;
mod unreadable;

use std::path::{Path, PathBuf};

use hookward_base::config::bash::Stop;

use crate::model::{Action, Change, Context, Model};

pub struct Guard {
    /// Starts its reasons, and switches it off in the user's config.
    pub id: &'static str,
    pub stops: &'static str,
    pub why: &'static str,
    /// The safe way to do the same thing.
    pub instead: &'static str,
    /// Commands that it stops, then look-alikes that pass. A test runs both.
    pub examples: (&'static [&'static str], &'static [&'static str]),
    pub(crate) check: fn(&Case) -> Option<Objection>,
}

/// Of two objections with the same verdict, the earlier guard's is reported.
pub static GUARDS: [Guard; 10] = [
    secret_literal::GUARD,
    secret_exposure::GUARD,
    hook_bypass::GUARD,
    push::GUARD,
    production::GUARD,
    memory_write::GUARD,
    secret_loss::GUARD,
    self_protection::GUARD,
    own_rules::GUARD,
    unreadable::GUARD,
];

pub(crate) struct Case<'a> {
    pub command: &'a str,
    pub model: &'a Model,
    pub context: &'a Context<'a>,
}

pub(crate) struct Objection {
    pub stop: Stop,
    /// The rule's id, where it is more precise than the guard's.
    pub rule: Option<String>,
    /// What the command does, as a sentence.
    pub finding: String,
    /// In place of the guard's general advice.
    pub advice: Option<&'static str>,
}

impl Objection {
    fn deny(finding: impl Into<String>) -> Self {
        Self {
            stop: Stop::Deny,
            rule: None,
            finding: finding.into(),
            advice: None,
        }
    }

    fn ask(finding: impl Into<String>) -> Self {
        Self {
            stop: Stop::Ask,
            ..Self::deny(finding)
        }
    }

    fn advising(self, advice: &'static str) -> Self {
        Self {
            advice: Some(advice),
            ..self
        }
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

impl Case<'_> {
    /// The changes that can happen, each with its path as written and again as symlinks resolve it.
    fn changes(&self) -> impl Iterator<Item = (&Change, &Path)> {
        let changes = self
            .model
            .changes
            .iter()
            .filter(|change| change.reachable && change.action != Action::BackUp);
        changes.flat_map(|change| {
            let paths = std::iter::once(&change.path).chain(&change.behind_links);
            paths.map(move |path| (change, PathBuf::as_path(path)))
        })
    }

    fn shown(&self, path: &Path) -> String {
        self.context.shown(path)
    }

    /// "This overwrites CLAUDE.md".
    fn describe(&self, change: &Change, path: &Path) -> String {
        format!("This {} {}", change.action.verb(), self.shown(path))
    }
}
