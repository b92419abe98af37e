//! memory-gate: the agent suggests a memory, and a person decides.

mod approvals;
mod hook;
mod judge;
mod message;
mod outcome;
pub(crate) mod proposals;
mod redundancy;
mod target;

use std::path::Path;

use hookward_agents::places::memory::Place;
use hookward_base::config::memory::Mode;
use hookward_base::files::is_absent;
use hookward_base::{Config, Environment};

use crate::checks;
use crate::model::{Kind, Note, Reader, Workspace, canon_files};
use crate::provenance::Provenance;
use proposals::Proposal;

pub(crate) use approvals::Approvals;
pub use hook::HOOK;
pub(crate) use judge::Judgement;
pub use message::diff;
pub(crate) use message::whole_diff;
pub use outcome::{Change, Decision, Outcome, Reason};
pub use target::MemoryPaths;

/// Checking more than this would keep the agent waiting.
const MAX_FILE_BYTES: usize = 1 << 20;
const MODE_VARIABLE: &str = "HOOKWARD_MEMORY_MODE";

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
        config_problems: checks::config_problems(&config),
        ..review(change, &place, is_unattended, &config, env)
    }
}

pub fn after_write(path: &Path, project: &Path, env: &Environment) -> Outcome {
    match target::locate(path, project, env) {
        (Some(place), _) => record_landing(path, &place, env),
        (None, config) if canon_files::is_document(path) => {
            return redundancy::after_writing(path, env, &config);
        }
        (None, _) => {}
    }
    Outcome::default()
}

/// Nobody reads a headless session, so news is kept for the next one with a person at it.
pub fn at_session_start(_project: &Path, is_headless: bool, env: &Environment) -> Outcome {
    Outcome {
        for_person: Vec::from_iter(crate::deep::schedule::notice::take(env, is_headless)),
        ..Outcome::default()
    }
}

/// A record that cannot be written costs a question or a finding, and never the write.
fn record_landing(path: &Path, place: &Place, env: &Environment) {
    let Ok(text) = Reader::try_read(path) else {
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

fn review(
    change: &Change,
    place: &Place,
    is_unattended: bool,
    config: &Config,
    env: &Environment,
) -> Outcome {
    let mut outcome = Outcome::default();
    let existing = Reader::try_read(change.path);
    let is_new = existing.as_ref().is_err_and(is_absent);
    if let (Err(error), false) = (&existing, is_new) {
        outcome.for_person.push(format!("hookward: the file being replaced could not be read ({error}), so all of the write was judged as new."));
    }
    let existing = existing.unwrap_or_default();
    // If the text to replace cannot be found, what the edit puts in is judged as an addition.
    let appended = || format!("{existing}\n{}", change.inserted.join("\n"));
    let applied = (change.apply)(&existing);
    let proposed = applied.clone().unwrap_or_else(appended);
    if proposed.len() > MAX_FILE_BYTES.max(existing.len()) {
        let advice = "Keep memory short, and point to a file for the rest. Nothing was written.";
        let message = format!(
            "[limit] A file of memory may not grow past {} MiB. {advice}",
            MAX_FILE_BYTES >> 20
        );
        return Outcome {
            decision: Decision::Deny(Reason {
                ids: vec!["limit"],
                text: message,
            }),
            ..outcome
        };
    }

    let workspace = Workspace::around(env, config, change.path, place);
    let before = (!is_new).then(|| workspace.draft(change.path, place, &existing));
    let after = workspace.draft(change.path, place, &proposed);
    let judgement = Judgement::of(before.as_ref(), &after, &workspace);
    let approvals = Approvals::new(env);
    let mode = mode(config, env, &mut outcome);
    if !judgement.problems.is_empty() {
        return Outcome {
            decision: Decision::Deny(Reason {
                ids: judgement.problems.iter().map(|it| it.check).collect(),
                text: message::denial(&judgement.problems, &after, &workspace),
            }),
            ..outcome
        };
    }
    if matches!(after.kind, Kind::Note | Kind::Journal) {
        // An edit shows the person only its own lines, so it cannot vouch for the rest.
        let provenance = Provenance::new(env);
        let is_tainted = !change.is_whole && provenance.standing(change.path, config).is_bypassed();
        let _ = provenance.set_tainted(change.path, is_tainted);
    }
    if judgement.exceptions.is_empty()
        && (mode == Mode::Lint || is_settled(before.as_ref(), &after, &workspace, &approvals))
    {
        return outcome;
    }
    // A question would stall a run that nobody is watching.
    let keeps = !change.can_be_asked_about || (is_unattended && after.folder.is_some());
    let own = || {
        Some(vec![Proposal::new(
            &after,
            (!is_new).then_some(existing.as_str()),
            applied.as_ref()?,
            &workspace,
        )?])
    };
    let proposals = Proposal::listed_by(before.as_ref(), &after, env)
        .or_else(own)
        .unwrap_or_default();
    let is_saved = proposals
        .iter()
        .all(|proposal| proposal.save(env, keeps).is_ok());
    if let Some(proposal) = proposals.first().filter(|_| keeps && is_saved) {
        let (for_agent, for_person) = message::kept(&proposal.id(), &after, &workspace);
        outcome.for_person.push(for_person);
        return Outcome {
            decision: Decision::Deny(Reason {
                ids: vec!["memory-proposal"],
                text: for_agent,
            }),
            ..outcome
        };
    }
    if after.folder.is_some() {
        approvals.record(change.path, &proposed);
    }
    Outcome {
        decision: Decision::Ask(Reason {
            ids: vec!["memory-review"],
            text: message::question(before.as_ref(), &after, &judgement.exceptions, &workspace),
        }),
        ..outcome
    }
}

fn mode(config: &Config, env: &Environment, outcome: &mut Outcome) -> Mode {
    match env.var(MODE_VARIABLE) {
        Some(value) if value == "lint" => Mode::Lint,
        Some(value) if value == "ask" => Mode::Ask,
        Some(_) => {
            outcome.for_person.push(format!(
                "hookward: {MODE_VARIABLE} must be `ask` or `lint`, so it was ignored."
            ));
            config.user.memory.mode
        }
        None => config.user.memory.mode,
    }
}

/// Whether the write only adds index lines for notes that the person has approved, one line a note.
fn is_settled(
    before: Option<&Note>,
    after: &Note,
    workspace: &Workspace,
    approvals: &Approvals,
) -> bool {
    let Some(index) = after.index() else {
        return false;
    };
    let is_approved = |(_, number): &(&str, usize)| {
        let Some(entry) = index.entries.iter().find(|entry| entry.line == *number) else {
            return false;
        };
        workspace
            .notes
            .iter()
            .find(|note| note.kind != Kind::Instructions && entry.leads_to(note))
            .is_some_and(|note| {
                index
                    .entries
                    .iter()
                    .filter(|other| other.line == *number || other.leads_to(note))
                    .count()
                    == 1
                    && approvals.covers(&note.path)
            })
    };
    added_lines(before, after)
        .is_some_and(|added| !added.is_empty() && added.iter().all(is_approved))
}

/// The numbered lines that the write adds, apart from a new file's title. `None` if it also removes any.
fn added_lines<'a>(before: Option<&Note>, after: &'a Note) -> Option<Vec<(&'a str, usize)>> {
    let mut old_lines = before
        .iter()
        .flat_map(|note| note.text.lines())
        .filter(|line| !line.trim().is_empty())
        .peekable();
    let is_added = |(line, number): &(&str, usize)| {
        let is_title = before.is_none()
            && *number == 1
            && line.starts_with("# ")
            && line.split(' ').count() <= 4;
        !line.trim().is_empty() && old_lines.next_if(|old| old == line).is_none() && !is_title
    };
    let added = after.text.lines().zip(1..).filter(is_added).collect();
    old_lines.next().is_none().then_some(added)
}
