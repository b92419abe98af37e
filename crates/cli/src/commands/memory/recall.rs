//! `hookward memory recall`.

use hookward_base::Environment;
use hookward_base::text::{count, printable};
use hookward_memory::recall::{RECENT_DAYS, recall};
use serde_json::json;

use super::shown::{print_json, short_path};
use super::{Selection, with_notices};
use crate::outcome::CommandResult;
use crate::output::{Format, Output, Style, diagnostic};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// What to look for
    #[arg(required = true)]
    query: Vec<String>,
    /// Include notes older than 90 days, and retired ones
    #[arg(long)]
    lifetime: bool,
    /// The most results to show
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: usize,
    #[command(flatten)]
    selection: Selection,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(arguments: &Arguments, env: &Environment, out: &mut Output) -> CommandResult {
    let projects = arguments.selection.projects(env)?;
    let workspaces = projects.load()?;
    let found = recall(
        &workspaces,
        &projects.locations(&workspaces)?,
        &arguments.query.join(" "),
        arguments.lifetime,
    )?;
    let (shown, rest) = found
        .results
        .split_at(arguments.limit.min(found.results.len()));
    if arguments.format == Format::Json {
        let results = serde_json::to_value(shown)?;
        print_json(
            &json!({"version": 1, "results": results, "more": rest.len(), "older": found.older, "withheld": found.withheld}),
            out,
        );
        return Ok(with_notices(false, &workspaces, out));
    }
    for hit in shown {
        let (place, age) = (
            out.paint(Style::Bold, short_path(&hit.file, env)),
            count(hit.age_days.max(0) as usize, "day"),
        );
        out.line(format_args!(
            "{place}:{} ({}, {age} old)\n  {}",
            hit.line,
            hit.source,
            printable(&hit.excerpt)
        ));
        hit.see
            .iter()
            .for_each(|section| out.line(format_args!("  See {}.", printable(section))));
    }
    out.flush();
    if found.results.is_empty() {
        diagnostic("Nothing relevant.");
    }
    for (number, why) in [
        (rest.len(), "past --limit".to_owned()),
        (
            found.older,
            format!("retired or older than {RECENT_DAYS} days; add --lifetime"),
        ),
        (
            found.withheld,
            "not to be trusted; see `hookward memory audit`".to_owned(),
        ),
    ] {
        if number > 0 {
            diagnostic(format_args!("Left out {}: {why}.", count(number, "note")));
        }
    }
    Ok(with_notices(false, &workspaces, out))
}
