//! memory-gate: the agent suggests a memory, and a person decides.

mod approvals;
mod judge;
mod message;
mod redundancy;
mod review;
mod target;

use std::cell::LazyCell;
use std::path::Path;

use hookward_agents::places::memory::Place;
use hookward_agents::{
    Change, Event, Hook, Kind, Output, Response, Subject, ToolCall, ToolKind, ToolUse, Verdict,
};
use hookward_base::{Environment, pause};

use crate::lifecycle::provenance::Provenance;
use crate::model::{Reader, canon_files};
use crate::proposals::{Proposal, reminder, waiting_proposals};
use crate::{rules, text};
use approvals::Approvals;
use review::review;

pub use target::MemoryPaths;

pub const HOOK: Hook = Hook {
    name: "memory-gate",
    about: "checks what the agent writes to its memory, and asks the person",
    tools: &[ToolKind::Editor],
    guards_output: false,
    decide,
};

fn decide(event: Event, env: &Environment) -> Response {
    let responses = match &event.kind {
        Kind::SessionStart { is_headless } => {
            vec![at_session_start(&event.project, *is_headless, env)]
        }
        Kind::Call(ToolCall {
            tool_use: ToolUse::Changes(changes),
            ..
        }) if pause::remaining(env).is_none() => changes
            .iter()
            .filter(|change| change.action.writes())
            .map(|change| before_write(change, &event, env))
            .collect(),
        Kind::Output(Output {
            from: Some(ToolUse::Changes(changes)),
            ..
        }) => changes
            .iter()
            .map(|change| after_write(&change.path, &event.project, env))
            .collect(),
        _ => Vec::new(),
    };
    responses
        .into_iter()
        .fold(Response::pass(), Response::and)
        .with_notice_of_denial()
}

fn before_write(change: &Change, event: &Event, env: &Environment) -> Response {
    let (Some(place), config) = target::locate(&change.path, &event.project, env) else {
        return Response::pass();
    };
    let file = change
        .path
        .strip_prefix(&event.project)
        .unwrap_or(&change.path);
    // The agent chose the file's name, which may hold one of the user's own values.
    let reader = LazyCell::new(|| Reader::new(env, &config));
    let redact = |text: &str| reader.redact(text);
    let subject = || Some(Subject::File(redact(&file.to_string_lossy())));
    let mut response = review(change, &place, event, &config, env);
    response.verdict = match response.verdict {
        Verdict::Ask(reason) => Verdict::Ask(reason.about(subject())),
        Verdict::Deny(reason) => Verdict::Deny(reason.about(subject())),
        other => other,
    };
    response.with_problems(&rules::config_problems(&config), redact)
}

fn after_write(path: &Path, project: &Path, env: &Environment) -> Response {
    match target::locate(path, project, env) {
        (Some(place), _) => record_landing(path, &place, env),
        (None, config)
            if canon_files::is_document(path) && rules::MEMORY_PROMOTE.is_on(&config) =>
        {
            return redundancy::after_writing(path, env, &config);
        }
        (None, _) => {}
    }
    Response::pass()
}

/// Nobody reads a headless session, so news is kept for the next one with a person at it.
fn at_session_start(project: &Path, is_headless: bool, env: &Environment) -> Response {
    let waiting = reminder(waiting_proposals(env, project)).map(|line| format!("hookward: {line}"));
    Response {
        for_person: crate::schedule::notice::take(env, is_headless)
            .into_iter()
            .chain(waiting)
            .collect(),
        ..Response::pass()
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
