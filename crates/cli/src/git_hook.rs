//! The `commit-scan` binary. It reads its few arguments by hand, since git waits for it on every commit.

use std::ffi::OsString;
use std::process::ExitCode;

use hookward_core::Environment;
use hookward_scan::{Names, scan_staged};

use crate::commands::secrets::findings;
use crate::outcome::{self, CommandResult, Outcome};
use crate::output::Output;

const HELP: &str = "\
commit-scan: refuses a commit that adds a secret, a .env file or a private key file

Usage: commit-scan

Git runs it as the pre-commit hook; `hookward install` sets that up.
Exit status: 0 clean, 1 findings, 2 error.

Options:
  -h, --help     Print help
  -V, --version  Print version";

/// The whole `main` of the `commit-scan` binary.
pub fn commit_scan() -> ExitCode {
    outcome::exit_on_panic("commit-scan");
    let env = Environment::current();
    let mut out = Output::stdout(&env);
    let result = run(&std::env::args_os().skip(1).collect::<Vec<_>>(), &env, &mut out);
    outcome::exit_code("commit-scan", result, out)
}

fn run(args: &[OsString], env: &Environment, out: &mut Output) -> CommandResult {
    match args.first().map(|first| first.to_string_lossy()).as_deref() {
        None | Some("pre-commit") => return pre_commit(env, out),
        Some("pre-push") => {}
        Some("-h" | "--help") => out.line(HELP),
        Some("-V" | "--version") => out.line(concat!("commit-scan ", env!("CARGO_PKG_VERSION"))),
        Some(_) => return Err("unknown argument; see `commit-scan --help`".into()),
    }
    Ok(Outcome::Clean)
}

fn pre_commit(env: &Environment, out: &mut Output) -> CommandResult {
    let report =
        scan_staged(env, Names::Judge).map_err(|error| format!("{error}. The commit was NOT checked."))?;
    findings::print_entries(&report, env, out);
    if !report.entries.is_empty() {
        out.line("commit-scan refused this commit. Take out what is listed above, stage again and commit.");
    }
    Ok(findings::conclude("commit-scan", &report, out))
}
