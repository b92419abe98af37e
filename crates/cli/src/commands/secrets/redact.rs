//! `hookward redact`.

use std::io::{self, ErrorKind, IsTerminal};

use hookward_base::text::count;
use hookward_base::{Config, Environment};
use hookward_core::Reach;
use hookward_scan::Policy;

use crate::outcome::{CommandResult, Outcome};
use crate::output::{diagnostic, warn_of_config};

/// A filter succeeds when it has filtered, so the exit code is 0 whether or not there were secrets.
pub(super) fn run(env: &Environment) -> CommandResult {
    let config = Config::for_folder(env, env.cwd());
    let reach = Reach {
        folders: &[env.cwd()],
        ..Reach::default()
    };
    let policy = Policy::new(&config).with_own_values(env, reach);
    warn_of_config("hookward", policy.all_problems());
    if io::stdin().is_terminal() {
        diagnostic("Paste the text, then press Ctrl-D.");
    }
    match policy
        .scanner()
        .redact_stream(io::stdin().lock(), io::stdout().lock())
    {
        Ok(redacted) if io::stderr().is_terminal() => {
            diagnostic(format_args!("{} redacted", count(redacted, "secret")))
        }
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            return Err(format!("cannot copy the text: {error}").into());
        }
        _ => {}
    }
    Ok(Outcome::Clean)
}
