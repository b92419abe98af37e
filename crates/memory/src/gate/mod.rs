//! memory-gate: the agent suggests a memory, and a person decides.

mod approvals;
mod hook;
mod judge;
mod message;
mod outcome;
mod redundancy;
mod review;
mod target;

use std::path::Path;

use hookward_agents::places::memory::Place;
use hookward_base::Environment;

use crate::lifecycle::provenance::Provenance;
use crate::model::canon_files;
use crate::proposals::{Proposal, reminder, waiting_proposals};
use crate::{rules, text};
use approvals::Approvals;
use review::review;

pub use hook::HOOK;
pub use outcome::{Change, Decision, Outcome, Reason};
pub use target::MemoryPaths;

/// `project` is the folder that the session started in.
pub fn before_write(
    change: &Change,
    project: &Path,
    is_unattended: bool,
    env: &Environment,
) -> Outcome {
    let (Some(place), config) = target::locate(change.path, project, env) else {
        return Outcome::default();
    };
    Outcome {
        config_problems: rules::config_problems(&config),
        ..review(change, &place, is_unattended, &config, env)
    }
}

pub fn after_write(path: &Path, project: &Path, env: &Environment) -> Outcome {
    match target::locate(path, project, env) {
        (Some(place), _) => record_landing(path, &place, env),
        (None, config)
            if canon_files::is_document(path) && rules::MEMORY_PROMOTE.is_on(&config) =>
        {
            return redundancy::after_writing(path, env, &config);
        }
        (None, _) => {}
    }
    Outcome::default()
}

/// Nobody reads a headless session, so news is kept for the next one with a person at it.
pub fn at_session_start(project: &Path, is_headless: bool, env: &Environment) -> Outcome {
    let waiting = reminder(waiting_proposals(env, project)).map(|line| format!("hookward: {line}"));
    Outcome {
        for_person: crate::schedule::notice::take(env, is_headless)
            .into_iter()
            .chain(waiting)
            .collect(),
        ..Outcome::default()
    }
}

/// A record that cannot be written costs a question or a finding, and never the write.
fn record_landing(path: &Path, place: &Place, env: &Environment) {
    let Ok(text) = text::read(path) else {
        return;
    };
    Proposal::forget(env, path, &text);
    if matches!(place, Place::Notes(_)) {
        Approvals::new(env).record(path, &text);
        let provenance = Provenance::new(env);
        if !provenance.take_taint(path) {
            let _ = provenance.record(path, &text);
        }
    }
}
