//! `hookward memory triage`.

use std::path::PathBuf;

use hookward_base::Environment;
use hookward_base::text::{printable, printable_path};
use hookward_memory::cleanup::require_sound_config;
use hookward_memory::model::Workspace;
use hookward_memory::triage::{Row, Triage, Verdict};
use serde::Serialize;

use super::cleanup::{self, Report, name_of};
use super::shown::print_json;
use super::with_notices;
use crate::outcome::CommandResult;
use crate::output::{Format, Output, Style, diagnostic};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    common: cleanup::Options,
    /// Save the verdicts as a Markdown table to edit
    #[arg(long, value_name = "FILE", conflicts_with = "apply")]
    save: Option<PathBuf>,
    /// Take the verdicts from a saved table
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Also send your memory, redacted, to a model, whose word yields REVIEW at most
    #[arg(long)]
    llm: bool,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    report: &'a Report,
    files: &'a [&'a Row<'a>],
}

pub(super) fn run(arguments: &Arguments, env: &Environment, out: &mut Output) -> CommandResult {
    let Arguments {
        common,
        save,
        from,
        llm,
    } = arguments;
    let projects = common.selection.projects(env)?;
    let workspaces = projects.load()?;
    if common.apply {
        require_sound_config(&workspaces)?;
    }
    let mut triage = Triage::of(&workspaces);
    let raised = if *llm {
        hookward_memory::llm::findings(&workspaces)
    } else {
        Some(Vec::new())
    };
    // Without the answer that was asked for, the verdicts are shown and not acted on.
    let apply = common.apply && raised.is_some();
    triage.raise(raised.unwrap_or_default());
    let stale = from
        .as_ref()
        .map(|path| triage.load(path))
        .transpose()?
        .unwrap_or_default();
    for name in &stale {
        diagnostic(format_args!(
            "hookward: skipped {}: it has changed or gone since the table was saved",
            printable(name)
        ));
    }
    if let Some(path) = save {
        triage.save(path)?;
        diagnostic(format_args!(
            "Saved the table. Edit it, then run with --from {} --apply.",
            printable_path(path)
        ));
    }
    let report = Report::of(
        triage.plan()?,
        apply,
        env,
        &projects.locations(&workspaces)?,
    )?;
    let rows = triage.rows();
    match common.format {
        Format::Json => print_json(
            &Json {
                report: &report,
                files: &rows,
            },
            out,
        ),
        Format::Text => {
            print_matrix(&rows, &workspaces, env, out);
            report.print_summary(out);
        }
    }
    let has_work = !common.apply && rows.iter().any(|row| row.verdict != Verdict::Keep);
    Ok(with_notices(
        has_work || !stale.is_empty(),
        &workspaces,
        out,
    ))
}

fn print_matrix(rows: &[&Row], workspaces: &[Workspace], env: &Environment, out: &mut Output) {
    for row in rows {
        let style = match row.verdict {
            Verdict::Dup | Verdict::Delete => Style::Red,
            Verdict::Review => Style::Yellow,
            Verdict::Keep => Style::Green,
        };
        let (verdict, name) = (
            out.paint(style, format_args!("{:<6}", row.verdict.name())),
            name_of(&row.file, workspaces, env),
        );
        if row.verdict == Verdict::Keep {
            out.line(format_args!("{verdict}  {name}"));
            continue;
        }
        out.line(format_args!(
            "{verdict}  {name}: {}",
            printable(&row.reason)
        ));
        if let Some(quote) = row.quote() {
            out.line(out.paint(Style::Dim, format_args!("        > {}", printable(quote))));
        }
    }
    let total = |verdict: Verdict| {
        format!(
            "{} {}",
            rows.iter().filter(|row| row.verdict == verdict).count(),
            verdict.name()
        )
    };
    out.line(format_args!("\n{}.", Verdict::ALL.map(total).join(", ")));
}
