//! `hookward memory trend`.

use hookward_base::Environment;
use hookward_base::text::count;
use hookward_memory::audit::trend::{DAYS, Point, trend};

use crate::outcome::{CommandResult, Outcome};
use crate::output::{Format, Output, Style, diagnostic};

const BAR_WIDTH: usize = 40;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Plot the audits of all projects together, not those of this one
    #[arg(long)]
    all_projects: bool,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// Only a spike in the latest run is a finding.
pub(super) fn run(arguments: &Arguments, env: &Environment, out: &mut Output) -> CommandResult {
    let trend = trend(env, arguments.all_projects)?;
    match arguments.format {
        Format::Json => out.json(&trend),
        Format::Text if trend.runs.is_empty() => {
            out.line(format_args!(
                "No audits in the last {DAYS} days. Each `hookward memory audit` adds one."
            ));
        }
        Format::Text => plot(&trend.runs, out),
    }
    if trend.unreadable_lines > 0 {
        out.flush();
        diagnostic(format_args!(
            "hookward: note: {} of the history could not be read",
            count(trend.unreadable_lines, "line")
        ));
    }
    Ok(if trend.runs.last().is_some_and(|run| run.spike) {
        Outcome::Findings
    } else {
        Outcome::Clean
    })
}

/// A row for the last run of each day, and for every spike.
fn plot(points: &[Point], out: &mut Output) {
    out.line(format_args!(
        "Findings in the last {DAYS} days, from {}:\n",
        count(points.len(), "run")
    ));
    let most = points
        .iter()
        .map(|point| point.findings)
        .max()
        .unwrap_or_default()
        .max(1);
    for day in points.chunk_by(|a, b| a.date == b.date) {
        for (_, point) in day
            .iter()
            .enumerate()
            .filter(|(at, point)| point.spike || at + 1 == day.len())
        {
            let bar = "█".repeat((point.findings * BAR_WIDTH).div_ceil(most));
            let mut row = format!("{} {:4} {bar:BAR_WIDTH$}", point.date, point.findings);
            row.extend(point.run.layers.probe.then_some(" probes"));
            row.extend(point.run.layers.llm.then_some(" model"));
            if let Some(threshold) = point.threshold.filter(|_| point.spike) {
                row += &out.paint(Style::Red, format_args!(" spike: above {threshold:.1}"));
            }
            out.line(row.trim_end());
        }
    }
}
