//! `hookward gitleaks`, which is also what a link named `gitleaks` runs. Its exit codes are gitleaks', not ours.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use hookward_base::Environment;
use hookward_core::redact;
use hookward_gitleaks::command::{Cli, FAILED, NAME, exit_code_of, run};

use crate::output::{Output, diagnostic};
use crate::usage;

/// The part of the process's arguments that is a gitleaks command line, if any is.
pub(crate) fn command_line(args: &[OsString]) -> Option<&[OsString]> {
    match args {
        [program, ..]
            if Path::new(program)
                .file_name()
                .is_some_and(|name| name == NAME) =>
        {
            Some(args)
        }
        [_, command, ..] if command == NAME => Some(&args[1..]),
        _ => None,
    }
}

pub(crate) fn main(args: &[OsString], env: &Environment, mut out: Output) -> ExitCode {
    let cli = match Cli::read(args) {
        Ok(cli) => cli,
        Err(error) => {
            usage::print(&error, args, Cli::read, env);
            return ExitCode::from(exit_code_of(&error));
        }
    };
    let result = run(cli, env, &mut out);
    ExitCode::from(
        result
            .and_then(|code| Ok(out.finish().map(|()| code)?))
            .unwrap_or_else(|error| {
                diagnostic(format_args!("FTL {}", redact(&error.to_string())));
                FAILED
            }),
    )
}
