//! memory-gate: the agent suggests a memory, and a person decides.

mod approvals;
mod judge;
mod message;
pub(crate) mod proposals;
mod redundancy;
mod target;

use hookward_agents::places::memory::Place;
use hookward_agents::{Event, FileChange, Hook, Payload, PayloadError, Response, Verdict};
use hookward_base::config::memory::Mode;
use hookward_base::files::is_absent;
use hookward_base::{Config, Environment};

use crate::checks;
use crate::model::{Kind, Note, Reader, Workspace, canon_files};
use crate::provenance::Provenance;
use crate::text::is_among;
use proposals::Proposal;

pub(crate) use approvals::Approvals;
pub(crate) use judge::Judgement;
pub use message::diff;
pub(crate) use message::whole_diff;
pub(crate) use target::loaded_instructions;

pub const HOOK: Hook = Hook {
    name: "memory-gate",
    about: "checks what the agent writes to its memory, and shows the person the diff",
    guards_output: false,
    decide,
};

const UNATTENDED_MODES: &str = "auto dontAsk bypassPermissions";
/// Checking more than this would keep the agent waiting.
const MAX_FILE_BYTES: usize = 1 << 20;
const MODE_VARIABLE: &str = "HOOKWARD_MEMORY_MODE";

fn decide(payload: &Payload, env: &Environment) -> Result<Response, PayloadError> {
    let event = payload.event();
    if event == Event::SessionStart {
        return Ok(crate::deep::schedule::notice::at_session_start(env));
    }
    if !matches!(event, Event::PreToolUse | Event::PostToolUse) {
        return Ok(Response::pass());
    }
    let Some(change) = FileChange::of(payload, env)? else {
        return Ok(Response::pass());
    };
    let (place, config) = target::locate(&change.path, payload, env);
    Ok(match (event, place) {
        (Event::PreToolUse, Some(place)) => {
            let is_unattended = payload
                .text("permission_mode")
                .is_some_and(|mode| is_among(mode, UNATTENDED_MODES));
            review(&change, &place, is_unattended, &config, env)
                .with_problems(&checks::config_problems(&config))
        }
        (_, Some(place)) => {
            record_landing(&change, &place, env);
            Response::pass()
        }
        (Event::PostToolUse, None) if canon_files::is_document(&change.path) => {
            redundancy::after_writing(&change.path, env, &config)
        }
        (_, None) => Response::pass(),
    })
}

/// A record that cannot be written costs a question or a finding, and never the write.
fn record_landing(change: &FileChange, place: &Place, env: &Environment) {
    let Ok(text) = Reader::try_read(&change.path) else {
        return;
    };
    Proposal::forget(env, &change.path, &text);
    if matches!(place, Place::Notes(_)) {
        Approvals::new(env).record(&change.path, &text);
        let provenance = Provenance::new(env);
        if !provenance.take_taint(&change.path) {
            let _ = provenance.record(&change.path, &text);
        }
    }
}

fn review(
    change: &FileChange,
    place: &Place,
    is_unattended: bool,
    config: &Config,
    env: &Environment,
) -> Response {
    let mut response = Response::pass();
    let existing = Reader::try_read(&change.path);
    let is_new = existing.as_ref().is_err_and(is_absent);
    if let (Err(error), false) = (&existing, is_new) {
        response.for_person.push(format!("hookward: the file being replaced could not be read ({error}), so all of the write was judged as new."));
    }
    let existing = existing.unwrap_or_default();
    // If the text to replace cannot be found, what the edit puts in is judged as an addition.
    let appended = || {
        change
            .fragments()
            .iter()
            .fold(existing.clone(), |text, (_, new)| text + "\n" + new)
            .into()
    };
    let applied = change.apply(&existing);
    let proposed = applied.clone().unwrap_or_else(appended);
    if proposed.len() > MAX_FILE_BYTES.max(existing.len()) {
        let advice = "Keep memory short, and point to a file for the rest. Nothing was written.";
        let message = format!(
            "[limit] A file of memory may not grow past {} MiB. {advice}",
            MAX_FILE_BYTES >> 20
        );
        return Response {
            verdict: Verdict::Deny(message),
            ..response
        };
    }

    let workspace = Workspace::around(env, config, &change.path, place);
    let before = (!is_new).then(|| workspace.draft(&change.path, place, &existing));
    let after = workspace.draft(&change.path, place, &proposed);
    let judgement = Judgement::of(before.as_ref(), &after, &workspace);
    let approvals = Approvals::new(env);
    let mode = mode(config, env, &mut response);
    if !judgement.problems.is_empty() {
        return Response {
            verdict: Verdict::Deny(message::denial(&judgement.problems, &after, &workspace)),
            ..response
        };
    }
    if matches!(after.kind, Kind::Note | Kind::Journal) {
        // An edit shows the person only its own lines, so it cannot vouch for the rest.
        let provenance = Provenance::new(env);
        let is_tainted = change.whole_content().is_none()
            && provenance.standing(&change.path, config).is_bypassed();
        let _ = provenance.set_tainted(&change.path, is_tainted);
    }
    if judgement.exceptions.is_empty()
        && (mode == Mode::Lint || is_settled(before.as_ref(), &after, &workspace, &approvals))
    {
        return response;
    }
    // A question would stall a run that nobody is watching.
    let keeps = is_unattended && after.folder.is_some();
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
        response.for_person.push(for_person);
        return Response {
            verdict: Verdict::Deny(for_agent),
            ..response
        };
    }
    if after.folder.is_some() {
        approvals.record(&change.path, &proposed);
    }
    Response {
        verdict: Verdict::Ask(message::question(
            before.as_ref(),
            &after,
            &judgement.exceptions,
            &workspace,
        )),
        ..response
    }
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
