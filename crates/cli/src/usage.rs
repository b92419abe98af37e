//! Printing what is wrong with the arguments. clap quotes them, and one may be a secret pasted in the wrong place.

use std::ffi::OsString;

use hookward_base::{Config, Environment};
use hookward_core::Reach;
use hookward_scan::Policy;

use crate::output::diagnostic;

/// Prints the help or the `error` that `parse` gave for `args`.
///
/// A message may quote only part of an argument, in which no secret could be told. So the message comes from
/// parsing the redacted arguments.
pub(crate) fn print<T>(
    error: &clap::Error,
    args: &[OsString],
    parse: impl Fn(&[OsString]) -> Result<T, clap::Error>,
    env: &Environment,
) {
    if !error.use_stderr() {
        let _ = error.print();
        return;
    }
    let config = Config::for_folder(env, env.cwd());
    let reach = Reach {
        folders: &[env.cwd()],
        ..Reach::default()
    };
    let scanner = Policy::new(&config)
        .with_own_values(env, reach)
        .into_scanner();
    let redacted: Vec<OsString> = args
        .iter()
        .map(|arg| scanner.redact(&arg.to_string_lossy()).into())
        .collect();
    match parse(&redacted) {
        Err(error) if error.use_stderr() => drop(error.print()),
        _ => diagnostic(format_args!("error: {}. Try '--help'.", error.kind())),
    }
}
