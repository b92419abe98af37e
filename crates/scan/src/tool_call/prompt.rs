//! Holds back a prompt that would send a secret. The words here are for the person, and never quote them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use hookward_agents::{PayloadError, Response, Verdict};
use hookward_base::files::read_regular;
use hookward_base::text::decode;
use hookward_core::Origin;

use super::output::{if_likely, in_file, tracked_guesses};
use super::read::is_off_limits;
use super::{Call, reason};

/// It counts only as the first word, where pasted text cannot have brought it along.
const OVERRIDE: &str = "hookward:send";
/// Far more than fits in a conversation.
const MAX_ATTACHED_BYTES: u64 = 16 << 20;

pub(super) fn decide(call: &Call) -> Result<Response, PayloadError> {
    let prompt = call
        .payload
        .text("prompt")
        .ok_or_else(|| PayloadError::Missing("prompt".into()))?;
    if !call.config.user.protect.prompts || prompt.split_whitespace().next() == Some(OVERRIDE) {
        return Ok(Response::pass());
    }
    let typed = call
        .policy
        .scanner()
        .locate(prompt.as_bytes(), Origin::TEXT);
    let typed = typed.iter().map(|found| {
        reason::headline(
            &found.finding,
            &format!("on line {} of your prompt", found.line),
        )
    });
    let mentioned = BTreeSet::from_iter(mentions(call, prompt));
    let mentioned = mentioned
        .iter()
        .filter_map(|path| objection_to_attaching(call, path));
    let lines: Vec<String> = typed.chain(mentioned).collect();
    if lines.is_empty() {
        return Ok(Response::pass());
    }
    Ok(Verdict::Deny(format!(
        "{}\nThe prompt was not sent. Keep the value in .env or a variable, and give the agent only its name. \
         To send it anyway, start the prompt with: {OVERRIDE}",
        reason::listing(lines)
    ))
    .into())
}

/// No hook sees an attached file, so what Read would have had redacted is stopped here.
fn objection_to_attaching(call: &Call, path: &Path) -> Option<String> {
    if is_off_limits(call, path) {
        return Some(format!(
            "[secret-file] Your prompt would attach {}, which holds secrets",
            call.shown(path)
        ));
    }
    let text = decode(&read_regular(path, MAX_ATTACHED_BYTES).ok()?).into_owned();
    let findings = in_file(call, path, &text);
    let tracked = tracked_guesses(
        call,
        path,
        findings
            .iter()
            .filter_map(|it| if_likely(it, &text))
            .collect(),
    );
    let finding = findings
        .iter()
        .find(|it| !if_likely(it, &text).is_some_and(|written| tracked.contains(written)))?;
    let place = format!("in {}, which your prompt would attach", call.shown(path));
    Some(reason::headline(finding, &place) + ". Without the @, the agent reads it redacted")
}

/// The files that the client would attach: `@path`, `@path#L1-5`, `@"a path"`.
fn mentions<'a>(call: &'a Call, prompt: &'a str) -> impl Iterator<Item = PathBuf> {
    let starts = prompt.match_indices('@').filter(|(at, _)| {
        prompt[..*at]
            .chars()
            .next_back()
            .is_none_or(|last| last.is_whitespace() || "([\"'".contains(last))
    });
    starts.filter_map(move |(at, _)| {
        let rest = &prompt[at + 1..prompt.floor_char_boundary(at + 1024)];
        let written = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split('"').next()?,
            None => rest
                .split(char::is_whitespace)
                .next()?
                .trim_end_matches(|last: char| !last.is_alphanumeric()),
        };
        let path = written.split('#').next().filter(|path| !path.is_empty())?;
        Some(call.env.resolve(Path::new(path), call.cwd))
    })
}
