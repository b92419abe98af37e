//! The life of a hook process, including the rule that a failed check is never a clean one.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::OnceLock;

use hookward_base::Environment;

use crate::log::{self, Decision};
use crate::output::withheld;
use crate::{Event, Payload, PayloadError, Response, Verdict};

const BLOCKING_EXIT: u8 = 2;
const PIPE_CAPACITY: usize = 64 << 10;

/// The call being handled, for the panic handler.
static PAYLOAD: OnceLock<Payload> = OnceLock::new();

pub struct Hook {
    /// The binary's name.
    pub name: &'static str,
    /// What `--help` says that it does.
    pub about: &'static str,
    /// Whether a tool's output must be withheld when it could not be checked.
    pub guards_output: bool,
    pub decide: fn(&Payload, &Environment) -> Result<Response, PayloadError>,
}

/// The whole `main` of a hook binary. Returns its exit code.
pub fn run(hook: &'static Hook) -> u8 {
    hookward_base::platform::survive_closed_pipes();
    match std::env::args_os().nth(1) {
        None if io::stdin().is_terminal() => return say(&help(hook)),
        None => {}
        Some(flag) if flag == "--help" || flag == "-h" => return say(&help(hook)),
        Some(flag) if flag == "--version" || flag == "-V" => {
            return say(&format!("{} {}", hook.name, env!("CARGO_PKG_VERSION")));
        }
        Some(_) => {
            let _ = writeln!(
                io::stderr(),
                "{0}: takes no arguments; see `{0} --help`",
                hook.name
            );
            return BLOCKING_EXIT;
        }
    }
    std::panic::set_hook(Box::new(|panic| {
        // The panic's own message may quote the text being scanned, so only the place is reported.
        let place = panic
            .location()
            .map(ToString::to_string)
            .unwrap_or_default();
        let cause = format!("it crashed at {place}; please report this");
        let event = PAYLOAD.get().map_or(Event::PreToolUse, Payload::event);
        std::process::exit(answer(failure(hook, event, "internal-error", &cause), event).into());
    }));

    let env = Environment::current();
    let (event, decided) = match Payload::read(io::stdin().lock()) {
        Ok(payload) => (
            payload.event(),
            (hook.decide)(PAYLOAD.get_or_init(|| payload), &env),
        ),
        Err((error, event)) => (event, Err(error)),
    };
    let response =
        decided.unwrap_or_else(|error| failure(hook, event, "bad-payload", &error.to_string()));
    let record = decision(&response);
    let code = answer(response, event);
    if let Some((decision, reason)) = record {
        keep_record(hook, decision, &reason, &env);
    }
    code
}

fn failure(hook: &Hook, event: Event, rule: &str, cause: &str) -> Response {
    let message = format!("[{rule}] {} could not check this call: {cause}.", hook.name);
    let output = PAYLOAD
        .get()
        .and_then(|payload| payload.field("tool_response"))
        .filter(|_| hook.guards_output);
    let verdict = match (event, output) {
        (Event::PreToolUse | Event::UserPromptSubmit, _) => {
            return Verdict::Deny(format!("{message} This is an error, not a finding.")).into();
        }
        (_, Some(output)) => Verdict::ReplaceOutput(withheld(
            output,
            &format!("{message} The output was withheld."),
        )),
        (_, None) => Verdict::Pass,
    };
    Response {
        verdict,
        for_person: vec![message],
        ..Response::pass()
    }
}

fn decision(response: &Response) -> Option<(Decision, String)> {
    match (&response.verdict, response.for_agent.first()) {
        (Verdict::Deny(reason), _) => Some((Decision::Deny, reason.clone())),
        (Verdict::Ask(reason), _) => Some((Decision::Ask, reason.clone())),
        (Verdict::ReplaceOutput(_), Some(notice)) => Some((Decision::Redact, notice.clone())),
        _ => None,
    }
}

/// The rules are the bracketed ids that the reason starts with.
fn keep_record(hook: &Hook, decision: Decision, reason: &str, env: &Environment) {
    let rules: Vec<&str> = reason
        .split_inclusive(']')
        .map_while(|id| id.strip_prefix('[')?.strip_suffix(']'))
        .collect();
    let folder = PAYLOAD
        .get()
        .map_or_else(|| env.cwd().to_owned(), |payload| payload.cwd(env));
    log::record(env, &folder, hook.name, decision, &rules);
}

/// Prints the response and returns the exit code. A denial goes out both ways, since the client
/// runs the call if it cannot read the JSON and the exit code is not 2.
fn answer(response: Response, event: Event) -> u8 {
    let denial = if let Verdict::Deny(reason) = &response.verdict {
        Some(reason.clone())
    } else {
        None
    };
    if let Some(json) = response.into_json(event) {
        let mut out = BufWriter::with_capacity(PIPE_CAPACITY, io::stdout().lock());
        let _ = serde_json::to_writer(&mut out, &json);
        let _ = writeln!(out).and_then(|()| out.flush());
    }
    denial.map_or(0, |reason| {
        let _ = writeln!(io::stderr(), "{reason}");
        BLOCKING_EXIT
    })
}

fn help(hook: &Hook) -> String {
    format!(
        "{name}: {about}\n\n\
         Usage: {name} < PAYLOAD.json\n\n\
         Claude Code runs this hook with a JSON payload on stdin; `hookward install` registers it.\n\
         Exit 0 passes the call or asks the person, and exit 2 denies it with the reason on stderr.\n\n\
         Options:\n  -h, --help     Print help\n  -V, --version  Print version",
        name = hook.name,
        about = hook.about,
    )
}

fn say(text: &str) -> u8 {
    let _ = writeln!(io::stdout(), "{text}");
    0
}
