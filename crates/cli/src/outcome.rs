//! The one place that turns results into exit codes, keeping clean, findings and failure apart.

use std::error::Error;
use std::process::ExitCode;

use crate::output::{Output, diagnostic};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Clean = 0,
    Findings = 1,
    /// Part of the work could not be done, and the command has already said why.
    Failed = 2,
}

impl Outcome {
    /// Findings and errors together are an error: there may be more.
    pub(crate) fn of_search<E, F>(errors: &[E], findings: &[F]) -> Self {
        match (errors, findings) {
            ([], []) => Self::Clean,
            ([], _) => Self::Findings,
            _ => Self::Failed,
        }
    }
}

/// The libraries' errors are typed, and each names its cause; here they are only printed.
pub(crate) type CommandResult = Result<Outcome, Box<dyn Error>>;

pub(crate) fn exit_code(program: &str, result: CommandResult, out: Output) -> ExitCode {
    let written = out
        .finish()
        .map_err(|error| format!("cannot write the output: {error}").into());
    match result.and_then(|outcome| written.map(|()| outcome)) {
        Ok(outcome) => ExitCode::from(outcome as u8),
        Err(error) => {
            diagnostic(format_args!(
                "{program}: error: {}",
                hookward_core::redact(&error.to_string())
            ));
            ExitCode::from(Outcome::Failed as u8)
        }
    }
}

/// A crash is an error like any other. Its message may quote scanned text, so only its place is shown.
pub(crate) fn exit_on_panic(program: &'static str) {
    std::panic::set_hook(Box::new(move |panic| {
        let place = panic
            .location()
            .map(ToString::to_string)
            .unwrap_or_default();
        diagnostic(format_args!(
            "{program}: error: crashed at {place}; please report this"
        ));
        std::process::exit(Outcome::Failed as i32);
    }));
}
