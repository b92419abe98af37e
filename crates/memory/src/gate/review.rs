//! Decides on one write to memory: deny it, let it pass, keep it for later, or ask.

use hookward_agents::places::memory::Place;
use hookward_agents::{Change, Event, Reason, Response, RuleId, Verdict};
use hookward_base::config::memory::Mode;
use hookward_base::files::is_absent;
use hookward_base::{Config, Environment};

use super::approvals::Approvals;
use super::judge::Judgement;
use super::message;
use crate::lifecycle::provenance::Provenance;
use crate::model::{Kind, Note, Relevance, Workspace};
use crate::proposals::{Proposal, added_lines};
use crate::rules::{MEMORY_PROPOSAL, MEMORY_REVIEW};
use crate::text;

/// Checking more than this would keep the agent waiting.
const MAX_FILE_BYTES: usize = 1 << 20;
const MODE_VARIABLE: &str = "HOOKWARD_MEMORY_MODE";

pub(super) fn review(
    change: &Change,
    place: &Place,
    event: &Event,
    config: &Config,
    env: &Environment,
) -> Response {
    let (path, mut response) = (&*change.path, Response::pass());
    let existing = match text::read(path) {
        Ok(text) => Some(text),
        Err(error) if is_absent(&error) => None,
        Err(error) => {
            response.for_person.push(format!(
                "hookward: the file being replaced could not be read ({error}), so all of the write was judged as new."
            ));
            Some(String::new())
        }
    };
    let asks = mode(config, env, &mut response) == Mode::Ask && MEMORY_REVIEW.is_on(config);
    // A question would stall a run that nobody is watching.
    let would_stall = event.is_unattended && matches!(place, Place::Notes(_));
    let keeps = (would_stall || !event.abilities.asks) && MEMORY_PROPOSAL.is_on(config);
    let old = existing.as_deref().unwrap_or_default();
    let stacked = (asks && keeps)
        .then(|| on_top_of_proposal(change, existing.as_deref(), env))
        .flatten();
    let applied = stacked.or_else(|| change.applied_to(|| old));
    // If the text to replace cannot be found, what the edit puts in is judged as an addition.
    let proposed = applied
        .clone()
        .unwrap_or_else(|| format!("{old}\n{}", change.written()));
    if proposed.len() > MAX_FILE_BYTES.max(old.len()) {
        response.verdict = Verdict::Deny(too_large());
        return response;
    }

    let workspace = Workspace::around(env, config, path, place, Relevance::of(old, &proposed));
    let mut before = existing
        .as_ref()
        .map(|text| workspace.draft(path, place, text));
    let mut after = workspace.draft(path, place, &proposed);
    if let Some(before) = &mut before {
        after.document.set_beside(&mut before.document);
    }
    let (before, after) = (before.as_ref(), &after);
    let judgement = Judgement::of(before, after, &workspace);
    if !judgement.faults.is_empty() {
        response.verdict = Verdict::Deny(message::denial(&judgement.faults, after, &workspace));
        return response;
    }
    response.for_agent = message::advice(&judgement.remarks, after, &workspace);
    if matches!(after.kind, Kind::Note | Kind::Journal) {
        // An edit shows the person only its own lines, so it cannot vouch for the rest.
        let provenance = Provenance::new(env);
        let is_tainted =
            !change.action.overwrites() && provenance.standing(path, config).is_bypassed();
        let _ = provenance.set_tainted(path, is_tainted);
    }
    let approvals = Approvals::new(env);
    let is_settled = || {
        judgement.remarks.is_empty()
            && only_lists_approved_notes(before, after, &workspace, &approvals)
    };
    if judgement.exceptions.is_empty() && (!asks || is_settled()) {
        return response;
    }

    let own = || {
        let mut proposal =
            Proposal::new(after, existing.as_deref(), applied.as_ref()?, &workspace)?;
        proposal.remarks = message::remarks(&judgement.remarks);
        proposal.was_shown = !keeps && !event.is_headless;
        Some(vec![proposal])
    };
    let proposals = Proposal::listed_by(before, after, env)
        .or_else(own)
        .unwrap_or_default();
    let first = proposals.first().map(Proposal::id);
    let is_saved = proposals
        .into_iter()
        .all(|proposal| proposal.save(env, keeps).is_ok());
    if let Some(id) = first.filter(|_| keeps && is_saved) {
        let (for_agent, for_person) = message::kept(&id, after, &workspace);
        response.for_person.push(for_person);
        response.verdict = Verdict::Deny(for_agent);
        return response;
    }
    if after.folder.is_some() {
        approvals.record(path, &proposed);
    }
    response.verdict = Verdict::Ask(message::question(before, after, &judgement, &workspace));
    response
}

/// The proposal that this edit makes will replace the one that waits, so it must hold that one's changes too.
fn on_top_of_proposal(
    change: &Change,
    existing: Option<&str>,
    env: &Environment,
) -> Option<String> {
    if change.action.overwrites() {
        return None;
    }
    let (waiting, added) = (
        Proposal::waiting_for(&change.path, existing, env)?,
        change.written(),
    );
    let is_retry = !added.is_empty()
        && waiting.content.contains(added)
        && !existing.is_some_and(|old| old.contains(added));
    if is_retry {
        Some(waiting.content)
    } else {
        change.applied_to(|| &waiting.content)
    }
}

fn too_large() -> Reason {
    let text = format!(
        "A file of memory may not grow past {} MiB. Keep memory short, and point to a file for the rest. \
         Nothing was written.",
        MAX_FILE_BYTES >> 20
    );
    Reason::new(RuleId::built_in("limit"), &text)
}

fn mode(config: &Config, env: &Environment, response: &mut Response) -> Mode {
    match env.var(MODE_VARIABLE) {
        Some(value) if value == "lint" => Mode::Lint,
        Some(value) if value == "ask" => Mode::Ask,
        Some(_) => {
            response.for_person.push(format!(
                "hookward: {MODE_VARIABLE} must be `ask` or `lint`, so it was ignored."
            ));
            config.user.memory.mode
        }
        None => config.user.memory.mode,
    }
}

/// Whether the write only adds index lines for notes that the person has approved, one line a note.
fn only_lists_approved_notes(
    before: Option<&Note>,
    after: &Note,
    workspace: &Workspace,
    approvals: &Approvals,
) -> bool {
    let Some(index) = after.index() else {
        return false;
    };
    let is_approved = |(_, number): &(&str, usize)| {
        let [entry] = index.entries_on(*number) else {
            return false;
        };
        let note = entry
            .path
            .as_ref()
            .or_else(|| Some(&workspace.target_of(entry)?.path));
        let is_only_entry = index
            .entries
            .iter()
            .filter(|other| other.target == entry.target)
            .count()
            == 1;
        is_only_entry && note.is_some_and(|path| approvals.covers(path))
    };
    added_lines(before, after)
        .is_some_and(|added| !added.is_empty() && added.iter().all(is_approved))
}
