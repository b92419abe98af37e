//! From an agent's payload to an [`Event`], and from a verdict to one that the agent can carry out.

use std::path::Path;

use hookward_base::Environment;
use hookward_base::config::bash::ALLOW_PUSH;

use crate::agent::Agent;
use crate::event::{Event, Kind, TextToBeRead, ToolCall, ToolUse};
use crate::payload::{Payload, PayloadError};
use crate::protocol::Moment;
use crate::verdict::Verdict;

pub(crate) fn event<'a>(
    agent: &Agent,
    payload: &'a Payload,
    env: &Environment,
) -> Result<Event<'a>, PayloadError> {
    let protocol = agent.protocol;
    let base = env.resolve(Path::new(protocol.cwd(payload).unwrap_or(".")), env.cwd());
    let resolve = |path: &str| env.resolve(Path::new(path), &base);
    let special = protocol.special(payload, env, &resolve)?;
    let kind = match (special, protocol.moment(payload)) {
        (Some(kind), _) => kind,
        (_, Moment::Call) => Kind::Call(protocol.invocation(payload)?.read(&resolve)?),
        (_, Moment::Output | Moment::FileShown) => {
            Kind::Output(protocol.result(payload, &resolve)?)
        }
        (_, Moment::Prompt) => Kind::Prompt(protocol.prompt(payload, &resolve)?),
        // Nothing tells whether a person will read the answer, so news is kept for a session that says so.
        (_, Moment::SessionStart) => Kind::SessionStart { is_headless: true },
        (_, Moment::Unknown) if payload.seems_a_call() => return Err(PayloadError::UnknownDialect),
        (_, Moment::Other | Moment::Unknown) => Kind::Other,
    };
    let own_folder = protocol
        .invocation(payload)
        .ok()
        .and_then(|call| call.folder());
    let started_in = protocol.project(payload, env);
    Ok(Event {
        cwd: own_folder.map_or_else(|| base.clone(), resolve),
        project: started_in.map_or_else(|| base.clone(), |folder| env.resolve(folder, env.cwd())),
        conversation: protocol.conversation(payload),
        is_unattended: protocol.is_unattended(payload),
        is_headless: protocol.is_headless(env),
        abilities: agent.abilities,
        text_to_be_read: matches_of(&kind)
            .or(protocol.text_to_be_read(payload).map(TextToBeRead::Given)),
        kind,
    })
}

fn matches_of<'a>(kind: &Kind<'a>) -> Option<TextToBeRead<'a>> {
    let Kind::Call(ToolCall {
        tool_use: ToolUse::Search(search),
        ..
    }) = kind
    else {
        return None;
    };
    Some(TextToBeRead::Matches {
        pattern: search.pattern,
        glob: search.glob,
        ignores_case: search.ignores_case,
        context_lines: search.context_lines?,
    })
}

pub(crate) fn files_changed_by(event: &Event) -> usize {
    match &event.kind {
        Kind::Call(ToolCall {
            tool_use: ToolUse::Changes(changes),
            ..
        }) => changes.len(),
        _ => 0,
    }
}

/// A question that nobody can be asked becomes a denial. `files` is how many the call would change.
pub(crate) fn verdict(agent: &Agent, verdict: Verdict, files: usize) -> Verdict {
    let mut reason = match verdict {
        Verdict::Ask(mut reason) if !agent.abilities.asks => {
            let name = agent.name;
            let is_about_push = reason
                .causes
                .iter()
                .any(|cause| cause.rule.as_str() == "push");
            let way = if is_about_push {
                format!("push from their own shell, or start {name} with {ALLOW_PUSH}=1")
            } else {
                "run the command or make the change themselves".to_owned()
            };
            reason.message += &format!(
                "\nThis needs the user's approval, and {name} cannot ask for it, so nothing was done. \
                 Do not try another way. Tell the user, who can {way}."
            );
            reason
        }
        Verdict::Deny(reason) => reason,
        other => return other,
    };
    if files > 1 {
        reason.message += "\nNo file in this patch was changed. Send the changes to the files that are not named above again, in a patch of their own.";
    }
    Verdict::Deny(reason)
}
