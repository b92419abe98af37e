//! memory-gate: the agent suggests a memory, and a person decides.

mod approvals;
mod judge;
mod message;
mod target;

use hookward_core::config::memory::Mode;
use hookward_core::files::is_absent;
use hookward_core::paths::memory::Place;
use hookward_core::{Config, Environment};
use hookward_hook::{Event, FileChange, Hook, Payload, PayloadError, Response, Verdict};

use crate::checks;
use crate::model::{Kind, Note, Reader, Workspace};

pub use approvals::Approvals;
pub use judge::Judgement;
pub use message::diff;

pub const HOOK: Hook = Hook {
    name: "memory-gate",
    about: "checks what the agent writes to its memory, and shows the person the diff",
    guards_output: false,
    decide,
};

const MODE_VARIABLE: &str = "HOOKWARD_MEMORY_MODE";

fn decide(payload: &Payload, env: &Environment) -> Result<Response, PayloadError> {
    let event = payload.event();
    if !matches!(event, Event::PreToolUse | Event::PostToolUse) {
        return Ok(Response::pass());
    }
    let Some(change) = FileChange::of(payload, env)? else { return Ok(Response::pass()) };
    let Some((place, config)) = target::locate(&change.path, payload, env) else {
        return Ok(Response::pass());
    };
    if event == Event::PostToolUse {
        if let (Place::Notes(_), Ok(text)) = (&place, Reader::try_read(&change.path)) {
            Approvals::new(env).record(&change.path, &text);
        }
        return Ok(Response::pass());
    }
    Ok(review(&change, &place, &config, env).with_problems(&checks::config_problems(&config)))
}

fn review(change: &FileChange, place: &Place, config: &Config, env: &Environment) -> Response {
    let mut response = Response::pass();
    let existing = Reader::try_read(&change.path);
    let is_new = existing.as_ref().is_err_and(is_absent);
    if let (Err(error), false) = (&existing, is_new) {
        response.for_person.push(format!("hookward: the file being replaced could not be read ({error}), so all of the write was judged as new."));
    }
    let existing = existing.unwrap_or_default();
    // If the text to replace cannot be found, what the edit puts in is judged as an addition.
    let appended =
        || change.fragments().iter().fold(existing.clone(), |text, (_, new)| text + "\n" + new).into();
    let proposed = change.apply(&existing).unwrap_or_else(appended);

    let workspace = Workspace::around(env, config, &change.path, place);
    let before = (!is_new).then(|| workspace.draft(&change.path, place, &existing));
    let after = workspace.draft(&change.path, place, &proposed);
    let judgement = Judgement::of(before.as_ref(), &after, &workspace);
    let approvals = Approvals::new(env);
    let mode = mode(config, env, &mut response);
    response.verdict = if !judgement.problems.is_empty() {
        Verdict::Deny(message::denial(&judgement.problems, &after, &workspace))
    } else if judgement.exceptions.is_empty()
        && (mode == Mode::Lint || is_settled(before.as_ref(), &after, &workspace, &approvals))
    {
        Verdict::Pass
    } else {
        if after.folder.is_some() {
            approvals.record(&change.path, &proposed);
        }
        Verdict::Ask(message::question(before.as_ref(), &after, &judgement.exceptions, &workspace))
    };
    response
}

fn mode(config: &Config, env: &Environment, response: &mut Response) -> Mode {
    match env.var(MODE_VARIABLE) {
        Some(value) if value == "lint" => Mode::Lint,
        Some(value) if value == "ask" => Mode::Ask,
        Some(_) => {
            response
                .for_person
                .push(format!("hookward: {MODE_VARIABLE} must be `ask` or `lint`, so it was ignored."));
            config.user.memory.mode
        }
        None => config.user.memory.mode,
    }
}

/// Whether the write only adds index lines for notes that the person has approved, one line a note.
fn is_settled(before: Option<&Note>, after: &Note, workspace: &Workspace, approvals: &Approvals) -> bool {
    let Some(index) = after.index() else { return false };
    let mut old_lines =
        before.iter().flat_map(|note| note.text.lines()).filter(|line| !line.trim().is_empty()).peekable();
    let mut listed: Vec<&Note> = Vec::new();
    for (line, number) in after.text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()) {
        let is_title =
            before.is_none() && number == 1 && line.starts_with("# ") && line.split(' ').count() <= 4;
        if old_lines.next_if_eq(&line).is_some() || is_title {
            continue;
        }
        let Some(entry) = index.entries.iter().find(|entry| entry.line == number) else { return false };
        let Some(note) =
            workspace.notes.iter().find(|note| note.kind != Kind::Instructions && entry.leads_to(note))
        else {
            return false;
        };
        if index.entries.iter().filter(|other| other.line == number || other.leads_to(note)).count() > 1 {
            return false;
        }
        listed.push(note);
    }
    old_lines.next().is_none() && !listed.is_empty() && listed.iter().all(|note| approvals.covers(&note.path))
}
