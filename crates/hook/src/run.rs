//! The life of a hook process, including the rule that a failed check is never a clean one.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::OnceLock;

use hookward_core::Environment;

use crate::{Event, Payload, PayloadError, Response, Verdict};

const BLOCKING_EXIT: u8 = 2;

/// The event being handled, for the panic handler.
static EVENT: OnceLock<Event> = OnceLock::new();

pub struct Hook {
    /// The binary's name.
    pub name: &'static str,
    /// What `--help` says that it does.
    pub about: &'static str,
    pub decide: fn(&Payload, &Environment) -> Result<Response, PayloadError>,
}

/// The whole `main` of a hook binary.
pub fn run(hook: &'static Hook) -> ExitCode {
    match std::env::args_os().nth(1) {
        None if io::stdin().is_terminal() => return say(&help(hook)),
        None => {}
        Some(flag) if flag == "--help" || flag == "-h" => return say(&help(hook)),
        Some(flag) if flag == "--version" || flag == "-V" => {
            return say(&format!("{} {}", hook.name, env!("CARGO_PKG_VERSION")));
        }
        Some(_) => {
            let _ = writeln!(io::stderr(), "{0}: takes no arguments; see `{0} --help`", hook.name);
            return ExitCode::from(BLOCKING_EXIT);
        }
    }
    std::panic::set_hook(Box::new(|panic| {
        // The panic's own message may quote the text being scanned, so only the place is reported.
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        let response = failure(hook, "internal-error", &format!("it crashed at {place}; please report this"));
        std::process::exit(answer(&response).into());
    }));

    let env = Environment::current();
    let decided = Payload::read(io::stdin().lock()).and_then(|payload| {
        EVENT.get_or_init(|| payload.event());
        (hook.decide)(&payload, &env)
    });
    ExitCode::from(answer(&decided.unwrap_or_else(|error| failure(hook, "bad-payload", &error.to_string()))))
}

fn event() -> Event {
    EVENT.get().copied().unwrap_or(Event::PreToolUse)
}

fn failure(hook: &Hook, rule: &str, cause: &str) -> Response {
    let message = format!("[{rule}] {} could not check this call: {cause}.", hook.name);
    match event() {
        Event::PreToolUse | Event::UserPromptSubmit => {
            Verdict::Deny(format!("{message} This is an error, not a finding.")).into()
        }
        _ => Response { for_person: vec![message], ..Response::pass() },
    }
}

/// Prints the response and returns the exit code. A denial goes out both ways, since the client
/// runs the call if it cannot read the JSON and the exit code is not 2.
fn answer(response: &Response) -> u8 {
    if let Some(json) = response.to_json(event()) {
        let _ = io::stdout().write_all(format!("{json}\n").as_bytes());
    }
    match &response.verdict {
        Verdict::Deny(reason) => {
            let _ = writeln!(io::stderr(), "{reason}");
            BLOCKING_EXIT
        }
        _ => 0,
    }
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

fn say(text: &str) -> ExitCode {
    let _ = writeln!(io::stdout(), "{text}");
    ExitCode::SUCCESS
}
