//! What an agent's file must say about its hook protocol, and the reading that most agents share.

use std::path::{Path, PathBuf};

use hookward_base::Environment;
use serde_json::Value;

use crate::event::{Kind, Output, Passage, Prompt, ToolUse};
use crate::passages::passages;
use crate::payload::{Payload, PayloadError};
use crate::tools::{Invocation, Resolve, Tools};
use crate::verdict::{Response, Verdict};

/// The field in which most agents name the event.
pub(crate) const EVENT_FIELD: &str = "hook_event_name";
/// A longer mention is no path.
const MAX_MENTION_BYTES: usize = 1024;

/// When in a session a payload is sent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Moment {
    /// A tool is about to run.
    Call,
    /// A tool has run.
    Output,
    /// Text is about to reach the model by another way than as a tool's result.
    FileShown,
    Prompt,
    SessionStart,
    /// An event that no guard judges.
    Other,
    Unknown,
}

/// A response, as the agent takes it.
#[derive(Debug, Default, PartialEq)]
pub struct Answer {
    pub stdout: Option<Value>,
    /// Goes to stderr, with an exit code that blocks. Only for an agent that then still shows the reason.
    pub denial: Option<String>,
}

impl Answer {
    /// Prints the fields of `json` that are not null, if there are any, and exits with 0.
    pub(crate) fn of(mut json: Value) -> Self {
        if let Some(fields) = json.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        let has_fields = json.as_object().is_some_and(|fields| !fields.is_empty());
        Self {
            stdout: has_fields.then_some(json),
            denial: None,
        }
    }
}

/// The methods that have a body suit an agent that has copied Claude Code's envelope.
pub(crate) trait Protocol: Sync {
    /// Whether the payload is this agent's. It may be only the start of one.
    fn recognises(&self, payload: &Payload) -> bool;

    fn moment(&self, payload: &Payload) -> Moment;

    fn tools(&self) -> &'static Tools;

    /// The verdict is never `Ask` for an agent that cannot ask.
    fn answer(&self, payload: &Payload, response: Response) -> Answer;

    /// The payload by which the agent announces a call, for a canary.
    fn announce(&self, folder: &str, tool: &str, input: Value) -> Value;

    /// The tool's name and its arguments.
    fn call<'a>(&self, payload: &'a Payload) -> Result<(&'a str, &'a Value), PayloadError> {
        Ok((payload.required("tool_name")?, payload.value("tool_input")?))
    }

    /// The strings of a tool's result that reach the model, and that a redaction replaces.
    fn output<'a>(&self, payload: &'a Payload) -> Result<Vec<Passage<'a>>, PayloadError> {
        payload.value("tool_response").map(passages)
    }

    /// The text that a read is going to give the model, if the agent sends it beforehand.
    fn text_to_be_read<'a>(&self, _: &'a Payload) -> Option<&'a str> {
        None
    }

    /// Whether an answer can keep this output from the model.
    fn can_withhold(&self, _: &Payload) -> bool {
        true
    }

    fn prompt<'a>(&self, payload: &'a Payload, _: Resolve) -> Result<Prompt<'a>, PayloadError> {
        Ok(Prompt {
            text: payload.required("prompt")?,
            attachments: Vec::new(),
        })
    }

    fn cwd<'a>(&self, payload: &'a Payload) -> Option<&'a str> {
        payload.text("cwd")
    }

    /// Where the session started, if that can differ from the working directory.
    fn project<'a>(&self, _: &'a Payload, _: &'a Environment) -> Option<&'a Path> {
        None
    }

    /// Only for an agent that can be handed a withheld report later.
    fn conversation<'a>(&self, _: &'a Payload) -> Option<&'a str> {
        None
    }

    fn is_unattended(&self, _: &Payload) -> bool {
        false
    }

    fn is_headless(&self, _: &Environment) -> bool {
        false
    }

    /// What happens, where the shared reading of [`Self::moment`] would not do.
    fn special<'a>(
        &self,
        _: &'a Payload,
        _: &Environment,
        _: Resolve,
    ) -> Result<Option<Kind<'a>>, PayloadError> {
        Ok(None)
    }

    fn invocation<'a>(&self, payload: &'a Payload) -> Result<Invocation<'a>, PayloadError> {
        let (name, input) = self.call(payload)?;
        Ok(Invocation::new(name, input, self.tools()))
    }

    /// A tool's result, with the call that gave it.
    fn result<'a>(
        &self,
        payload: &'a Payload,
        resolve: Resolve,
    ) -> Result<Output<'a>, PayloadError> {
        let call = self.invocation(payload);
        let from = call.and_then(|call| call.tool_use(resolve)).ok();
        let file: Option<&PathBuf> = match &from {
            Some(ToolUse::Read(path)) => Some(path),
            Some(ToolUse::Changes(changes)) if changes.len() == 1 => Some(&changes[0].path),
            _ => None,
        };
        let mut passages = match self.output(payload) {
            // That a file was written is news enough.
            Err(_) if file.is_some() => Vec::new(),
            found => found?,
        };
        for passage in &mut passages {
            passage.file = file.cloned();
        }
        Ok(Output {
            passages,
            from,
            saved_copy: None,
            is_replaceable: self.can_withhold(payload),
        })
    }
}

/// The moment of the event `name`: one of `events`, or one of the `others` that are separated by spaces.
pub(crate) fn moment_named(name: Option<&str>, events: &[(&str, Moment)], others: &str) -> Moment {
    match events.iter().find(|(event, _)| Some(*event) == name) {
        Some((_, moment)) => *moment,
        None if others.split(' ').any(|other| Some(other) == name) => Moment::Other,
        None => Moment::Unknown,
    }
}

/// A response in plain words, for an agent that cannot ask and that replaces an output by one text.
#[derive(Default)]
pub(crate) struct Plain {
    pub denial: Option<String>,
    /// What the model gets in place of the output. It ends with the note.
    pub replacement: Option<String>,
    /// For the model, beside an output that stays.
    pub note: Option<String>,
    pub for_person: Option<String>,
}

impl From<Response> for Plain {
    fn from(response: Response) -> Self {
        let Response {
            verdict,
            mut for_person,
            mut for_agent,
        } = response;
        let mut plain = Self::default();
        match verdict {
            Verdict::Pass => {}
            Verdict::Ask(reason) | Verdict::Deny(reason) => plain.denial = Some(reason.message),
            Verdict::Leaked(reason) => for_person.insert(0, reason.message),
            Verdict::Redact { mut texts, reason } => {
                texts.push(reason.message);
                texts.append(&mut for_agent);
                texts.dedup();
                plain.replacement = lines(&texts);
            }
        }
        plain.note = lines(&for_agent);
        plain.for_person = lines(&for_person);
        plain
    }
}

fn lines(texts: &[String]) -> Option<String> {
    (!texts.is_empty()).then(|| texts.join("\n"))
}

/// The prompt of an agent that attaches each file that the prompt mentions.
pub(crate) fn prompt_with_mentions<'a>(
    payload: &'a Payload,
    resolve: Resolve,
) -> Result<Prompt<'a>, PayloadError> {
    let text = payload.required("prompt")?;
    Ok(Prompt {
        text,
        attachments: mentions(text).map(resolve).collect(),
    })
}

/// The files that a client would attach: `@path`, `@path#L1-5`, `@"a path"`.
fn mentions(prompt: &str) -> impl Iterator<Item = &str> {
    let may_precede = |last: char| last.is_whitespace() || "([\"'".contains(last);
    let starts = prompt
        .match_indices('@')
        .filter(move |(at, _)| prompt[..*at].chars().next_back().is_none_or(may_precede));
    starts.filter_map(|(at, _)| {
        let rest = &prompt[at + 1..prompt.floor_char_boundary(at + MAX_MENTION_BYTES)];
        let written = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split('"').next()?,
            None => rest
                .split(char::is_whitespace)
                .next()?
                .trim_end_matches(|last: char| !last.is_alphanumeric()),
        };
        written.split('#').next().filter(|path| !path.is_empty())
    })
}
