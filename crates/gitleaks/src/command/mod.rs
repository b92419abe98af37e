//! gitleaks' command line, with its log, reports and exit codes.

mod args;
mod options;
mod reports;

use std::error::Error;
use std::fmt::Display;
use std::io::{self, Write};

use clap::error::{ContextKind, ErrorKind};
use clap::{CommandFactory, ValueEnum};
use hookward_base::Environment;
use hookward_base::text::{count, inert, printable};
use hookward_core::redact;

pub use self::args::Cli;
use self::args::{Flags, Format, Level};
use crate::scan::{Findings, scan};

pub const NAME: &str = "gitleaks";
pub const FAILED: u8 = 1;
const UNKNOWN_FLAG: u8 = 126;

/// The exit code for a command line that asks for help, or that could not be read.
pub fn exit_code_of(error: &clap::Error) -> u8 {
    let argument = error.get(ContextKind::InvalidArg);
    let is_flag = argument.is_some_and(|argument| argument.to_string().starts_with("--"));
    match error.kind() {
        ErrorKind::DisplayHelp | ErrorKind::DisplayVersion => 0,
        ErrorKind::UnknownArgument if is_flag => UNKNOWN_FLAG,
        _ => FAILED,
    }
}

/// Unlike `eprintln!`, it survives a closed stderr.
fn diagnostic(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", inert(&line.to_string()));
}

/// Returns the exit code.
pub fn run(
    Cli { command, flags }: Cli,
    env: &Environment,
    out: &mut dyn Write,
) -> Result<u8, Box<dyn Error>> {
    let Some(command) = command else {
        writeln!(
            out,
            "{}",
            Cli::command().render_help().to_string().trim_end()
        )?;
        return Ok(0);
    };
    if command.has_stray_words() && flags.log_level <= Level::Warn {
        diagnostic(
            "WRN extra arguments do not choose what is scanned; give `dir` one path, or use --source",
        );
    }
    let Some(options) = flags.options(command) else {
        writeln!(out, "hookward {}", env!("CARGO_PKG_VERSION"))?;
        return Ok(0);
    };
    let report = report_target(&flags)?;
    let findings = scan(env, options)?;
    if flags.verbose {
        for record in &findings.records {
            reports::print(record, out)?;
        }
        out.flush()?;
    }
    log_summary(&flags, &findings);
    match report {
        Some(("-", format)) => out.write_all(reports::render(format, &findings)?.as_bytes())?,
        Some((path, format)) => {
            let report = reports::render(format, &findings)?;
            // Not through a rename: the path may be a device or a pipe.
            std::fs::write(path, report)
                .map_err(|error| format!("cannot write the report {}: {error}", printable(path)))?;
        }
        None => {}
    }
    Ok(
        match (findings.errors.is_empty(), findings.records.is_empty()) {
            (false, _) => FAILED,
            (true, false) => flags.exit_code as u8,
            (true, true) => 0,
        },
    )
}

fn report_target(flags: &Flags) -> Result<Option<(&str, Format)>, &'static str> {
    if flags.report_template.is_some() || flags.report_format() == Some(Format::Template) {
        return Err(
            "report templates are not supported; use --report-format json, csv, junit or sarif",
        );
    }
    let Some(path) = flags.report_path.as_deref().filter(|path| !path.is_empty()) else {
        return Ok(None);
    };
    let by_extension = || {
        Format::from_str(path.rsplit_once('.')?.1, true)
            .ok()
            .filter(|format| !matches!(format, Format::Template | Format::Unset))
    };
    let format = flags.report_format().or_else(by_extension);
    Ok(Some((
        path,
        format.ok_or(
            "the report's format is unknown; give --report-format json, csv, junit or sarif",
        )?,
    )))
}

/// Scripts look for the last line's words.
fn log_summary(flags: &Flags, findings: &Findings) {
    let log = |level: Level, label: &str, text: &dyn Display| {
        if level >= flags.log_level {
            diagnostic(format_args!("{label} {text}"));
        }
    };
    flags.without_effect().for_each(|flag| {
        log(
            Level::Warn,
            "WRN",
            &format_args!("{flag} is not supported, and has no effect"),
        )
    });
    findings
        .warnings
        .iter()
        .for_each(|warning| log(Level::Warn, "WRN", warning));
    findings
        .errors
        .iter()
        .for_each(|error| log(Level::Error, "ERR", &redact(&error.to_string())));
    if let Some(error) = &findings.unused_baseline {
        log(
            Level::Error,
            "ERR",
            &format_args!(
                "{}; every finding counts as new",
                redact(&error.to_string())
            ),
        );
    }
    if findings.has_no_rules {
        log(
            Level::Warn,
            "WRN",
            &"the config has no rules, so nothing can be found; add `[extend] useDefault = true`",
        );
    }
    if let Some(commits) = findings.commits {
        log(
            Level::Info,
            "INF",
            &format_args!("{commits} commits scanned."),
        );
    }
    if findings.files_skipped > 0 {
        log(
            Level::Info,
            "INF",
            &format_args!(
                "{} skipped",
                count(findings.files_skipped, "binary or large file")
            ),
        );
    }
    log(
        Level::Info,
        "INF",
        &format_args!("scanned ~{} bytes", findings.bytes),
    );
    match (findings.records.len(), findings.errors.is_empty()) {
        (0, true) => log(Level::Info, "INF", &"no leaks found"),
        (0, false) => log(Level::Warn, "WRN", &"the scan is incomplete"),
        (leaks, _) => log(Level::Warn, "WRN", &format_args!("leaks found: {leaks}")),
    }
}
