//! `hookward memory audit`.

use std::path::Path;

use hookward_core::Environment;
use hookward_core::text::{count, printable, printable_path};
use hookward_memory::audit::{Cost, Report, audit};
use hookward_memory::{Finding, Severity};

use super::Selection;
use crate::outcome::{CommandResult, Outcome};
use crate::output::{Format, Output, Style, diagnostic};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(arguments: &Arguments, env: &Environment, out: &mut Output) -> CommandResult {
    let report = audit(env, &arguments.selection.memory_dir, arguments.selection.all_projects)?;
    match arguments.format {
        Format::Json => out.json(&report),
        Format::Text => print(&report, env, out),
    }
    out.flush();
    for notice in &report.notices {
        let kind = if notice.is_error { "error" } else { "note" };
        diagnostic(format_args!("hookward: {kind}: {}", printable(&notice.message)));
    }
    Ok(match (report.is_incomplete(), report.findings.is_empty()) {
        (true, _) => Outcome::Failed,
        (false, true) => Outcome::Clean,
        (false, false) => Outcome::Findings,
    })
}

fn print(report: &Report, env: &Environment, out: &mut Output) {
    let Cost { files, loaded_files, loaded_lines, loaded_tokens } = report.cost;
    out.line(format_args!(
        "Memory: {}. Loaded into every conversation: {}, {}, about {}.",
        count(files, "file"),
        count(loaded_files, "file"),
        count(loaded_lines, "line"),
        count(loaded_tokens, "token"),
    ));
    for group in report.findings.chunk_by(|a, b| a.severity == b.severity) {
        let (title, colour) = match group[0].severity {
            Severity::Critical => ("Critical", Style::Red),
            Severity::Warning => ("Warning", Style::Yellow),
            Severity::Minor => ("Minor", Style::Bold),
        };
        out.line(format_args!("\n{}", out.paint(colour, format_args!("{title} ({})", group.len()))));
        for in_file in group.chunk_by(|a, b| a.file == b.file) {
            out.line(format_args!("\n  {}", out.paint(Style::Bold, short_path(&in_file[0].file, env))));
            in_file.iter().for_each(|finding| print_finding(finding, colour, out));
        }
    }
    let allowed = match report.allowed.len() {
        0 => String::new(),
        some => format!(", and {some} allowed by comments"),
    };
    let total = match report.findings.len() {
        0 if !report.is_incomplete() => out.paint(Style::Green, "No findings"),
        some => count(some, "finding"),
    };
    out.line(format_args!("\n{total}{allowed}."));
}

fn print_finding(finding: &Finding, colour: Style, out: &mut Output) {
    let check = out.paint(colour, format_args!("[{}]", finding.check));
    out.line(format_args!("    line {}: {check} {}", finding.line, printable(&finding.message)));
    let related = finding.evidence.related.as_ref().and_then(|related| related.quote.as_ref());
    for (label, quote) in [("here: ", finding.evidence.quote.as_ref()), ("there:", related)] {
        if let Some(quote) = quote.filter(|quote| !finding.message.contains(*quote)) {
            out.line(format_args!(
                "      {}",
                out.paint(Style::Dim, format_args!("{label} {}", printable(quote)))
            ));
        }
    }
    out.line(format_args!("      fix:   {}", printable(&finding.fix)));
}

/// `path` as the person would type it.
pub(super) fn short_path(path: &Path, env: &Environment) -> String {
    let in_home = || Some(Path::new("~").join(path.strip_prefix(env.home().ok()?).ok()?));
    let short = path.strip_prefix(env.cwd()).ok().map(Path::to_owned).or_else(in_home);
    printable_path(short.as_deref().unwrap_or(path))
}
