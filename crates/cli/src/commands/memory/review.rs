//! `hookward memory review`.

use std::error::Error;
use std::io::{self, IsTerminal};

use hookward_base::Environment;
use hookward_base::text::{count, printable};
use hookward_memory::review::{Item, waiting};
use serde_json::json;

use super::Selection;
use super::shown::{print_json, short_path};
use crate::outcome::{CommandResult, Outcome};
use crate::output::{Format, Output, Style, diagnostic};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Write these proposals, or vouch for these notes
    #[arg(long, value_name = "ID", num_args = 1..)]
    accept: Vec<String>,
    /// Drop these proposals, or archive these notes
    #[arg(long, value_name = "ID", num_args = 1..)]
    reject: Vec<String>,
    /// Show what is waiting without asking, even at a terminal
    #[arg(long, conflicts_with_all = ["accept", "reject"])]
    list: bool,
    #[command(flatten)]
    selection: Selection,
    /// How to print the list
    #[arg(long, value_enum, default_value_t, conflicts_with_all = ["accept", "reject"])]
    format: Format,
}

#[derive(Clone, Copy)]
enum Decision {
    Accept,
    Reject,
}

pub(super) fn run(arguments: &Arguments, env: &Environment, out: &mut Output) -> CommandResult {
    let Arguments {
        accept,
        reject,
        selection,
        ..
    } = arguments;
    if accept.is_empty() && reject.is_empty() {
        return go_through(arguments, env, out);
    }
    accept
        .iter()
        .try_for_each(|id| decide(id, Decision::Accept, selection, env, out))?;
    reject
        .iter()
        .try_for_each(|id| decide(id, Decision::Reject, selection, env, out))?;
    Ok(Outcome::Clean)
}

fn go_through(arguments: &Arguments, env: &Environment, out: &mut Output) -> CommandResult {
    let projects = arguments.selection.projects(env)?;
    let workspaces = projects.load()?;
    let (mut items, mut has_failed) = (Vec::new(), false);
    let mut fail = |error: &dyn Error| {
        diagnostic(format_args!("hookward: error: {error}"));
        has_failed = true;
    };
    for item in waiting(&workspaces, arguments.selection.all_projects) {
        item.map_or_else(|error| fail(&error), |item| items.push(item));
    }
    let mut left = items.len();
    if arguments.format == Format::Json {
        print_json(
            &json!({"version": 1, "items": serde_json::to_value(&items)?}),
            out,
        );
    } else {
        let asks = !arguments.list && io::stdin().is_terminal() && io::stdout().is_terminal();
        for item in &items {
            print(item, env, out);
            let decision = match if asks { ask(out)? } else { 's' } {
                'a' => Decision::Accept,
                'r' => Decision::Reject,
                's' => continue,
                _ => break,
            };
            decide(&item.id, decision, &arguments.selection, env, out)
                .map_or_else(|error| fail(&*error), |()| left -= 1);
        }
        match left {
            0 => out.line("Nothing is waiting."),
            _ => out.line(format_args!(
                "{} waiting. Settle one with --accept ID or --reject ID.",
                count(left, "item")
            )),
        }
    }
    Ok(match (has_failed, left) {
        (true, _) => Outcome::Failed,
        (false, 0) => Outcome::Clean,
        (false, _) => Outcome::Findings,
    })
}

fn print(item: &Item, env: &Environment, out: &mut Output) {
    let what = match (item.kind, item.stale) {
        ("proposal", false) => "proposed",
        ("proposal", true) => "proposed, but the file has changed since",
        _ => "written without passing the gate",
    };
    out.line(format_args!(
        "{}  {} ({what})",
        out.paint(Style::Bold, &item.id),
        short_path(&item.file, env)
    ));
    for line in item.diff.lines() {
        out.line(out.paint(
            if line.starts_with('-') {
                Style::Red
            } else {
                Style::Green
            },
            format_args!("  {line}"),
        ));
    }
    item.index_line
        .iter()
        .for_each(|line| out.line(format_args!("  MEMORY.md: {}", printable(line))));
    out.line("");
}

/// The first letter of the answer. The end of input quits.
fn ask(out: &mut Output) -> io::Result<char> {
    loop {
        out.bytes(b"[a]ccept, [r]eject, [s]kip or [q]uit? ");
        out.flush();
        let mut answer = String::new();
        if io::stdin().read_line(&mut answer)? == 0 {
            return Ok('q');
        }
        if let Some(letter @ ('a' | 'r' | 's' | 'q')) = answer.trim().to_lowercase().chars().next()
        {
            return Ok(letter);
        }
    }
}

/// Memory is read afresh, since the last decision may have changed it.
fn decide(
    id: &str,
    decision: Decision,
    selection: &Selection,
    env: &Environment,
    out: &mut Output,
) -> Result<(), Box<dyn Error>> {
    let projects = selection.projects(env)?;
    let workspaces = projects.load()?;
    let locations = projects.locations(&workspaces)?;
    let item = waiting(&workspaces, selection.all_projects)
        .into_iter()
        .flatten()
        .find(|item| item.id == id);
    let item = item.ok_or_else(|| format!("nothing with the id {} is waiting", printable(id)))?;
    let (verb, backup) = match decision {
        Decision::Accept => ("Accepted", item.accept(&locations)?),
        Decision::Reject if item.kind == "provenance" => {
            ("Rejected and archived", item.reject(&locations)?)
        }
        Decision::Reject => ("Rejected", item.reject(&locations)?),
    };
    let backup = backup
        .map(|backup| format!(", after backup {}", backup.id()))
        .unwrap_or_default();
    out.line(format_args!(
        "{verb} {}{backup}.",
        short_path(&item.file, env)
    ));
    Ok(())
}
