//! `hookward docs audit`.

use hookward_base::Environment;
use hookward_base::text::count;
use hookward_memory::docs::{self, Confidence, Migration, Placement, Report};

use super::memory::findings;
use super::memory::shown::{masked, print_json};
use crate::outcome::{CommandResult, Outcome};
use crate::output::{Format, Output, Style};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Check decision records, and where each file under docs/ belongs
    Audit {
        /// Make the moves and rewrite the links, on a new branch
        #[arg(long)]
        migrate: bool,
        /// Migrate even if some files' buckets are unsure, leaving those where they are
        #[arg(long, requires = "migrate")]
        leave_unsure: bool,
        /// How to print the report
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
}

impl Command {
    pub(crate) fn run(self, env: &Environment, out: &mut Output) -> CommandResult {
        let Self::Audit {
            migrate,
            leave_unsure,
            format,
        } = self;
        if migrate {
            let migration = docs::migrate(env, leave_unsure)?;
            match format {
                Format::Json => print_json(&migration, out),
                Format::Text => print_migration(&migration, out),
            }
            return Ok(Outcome::Clean);
        }
        let report = docs::audit(env)?;
        match format {
            Format::Json => print_json(&report, out),
            Format::Text => print(&report, env, out),
        }
        Ok(findings::conclude(
            !report.findings.is_empty(),
            &report.notices,
            out,
        ))
    }
}

fn print(report: &Report, env: &Environment, out: &mut Output) {
    let is_astray = |file: &&Placement| file.destination.is_some() || file.bucket.is_none();
    let astray: Vec<_> = report.files.iter().filter(is_astray).collect();
    out.line(format_args!(
        "docs/: {}, {} out of place.",
        count(report.files.len(), "file"),
        astray.len()
    ));
    findings::print(&report.findings, env, out);
    findings::print_advice(&report.advice, env, out);
    if !astray.is_empty() {
        out.line(format_args!("\n{}\n", out.paint(Style::Bold, "Moves")));
        astray.into_iter().for_each(|file| print_move(file, out));
    }
    out.line(format_args!(
        "\n{}.",
        findings::total(&report.findings, &report.notices, out)
    ));
}

fn print_move(file: &Placement, out: &mut Output) {
    let confidence = match file.confidence {
        Confidence::High => "high",
        Confidence::Medium => "medium",
        Confidence::Low => "low",
        Confidence::Unknown => "unknown",
    };
    let destination = masked(file.destination.as_deref().unwrap_or("?"));
    out.line(format_args!(
        "  {confidence:8}{} -> {destination}",
        masked(&file.file)
    ));
}

fn print_migration(migration: &Migration, out: &mut Output) {
    let Some(branch) = &migration.branch else {
        return out.line("Nothing to move.");
    };
    migration
        .moved
        .iter()
        .for_each(|file| print_move(file, out));
    out.line(format_args!(
        "\nMoved {} and wrote links in {}, on the new branch {branch}. Review it, then merge it.",
        count(migration.moved.len(), "file"),
        count(migration.written.len(), "page"),
    ));
}
