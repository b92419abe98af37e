//! `hookward memory review`.

use std::collections::HashMap;
use std::error::Error;
use std::io::{self, IsTerminal};

use hookward_base::Environment;
use hookward_base::text::{count, printable};
use hookward_memory::review::{self, Item, waiting};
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
    /// Write every proposal that was kept while nobody could be asked, unless its note has changed since
    #[arg(long, conflicts_with_all = ["accept", "list", "format"])]
    accept_all: bool,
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
    if arguments.accept_all {
        reject
            .iter()
            .try_for_each(|id| decide(id, Decision::Reject, selection, env, out))?;
        return accept_all(selection, env, out);
    }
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

fn accept_all(selection: &Selection, env: &Environment, out: &mut Output) -> CommandResult {
    let projects = selection.projects(env)?;
    let workspaces = projects.load()?;
    let items = waiting(&workspaces, selection.all_projects)
        .into_iter()
        .collect::<Result<Vec<_>, _>>()?;
    // Of several proposals for one file, the last counts.
    let newest: HashMap<_, _> = items
        .iter()
        .filter(|it| it.is_ready())
        .map(|it| (&it.file, &it.id))
        .collect();
    let ready: Vec<_> = items
        .iter()
        .filter(|it| newest.get(&it.file) == Some(&&it.id))
        .collect();
    if let Some(backup) = review::accept(&ready, &projects.locations(&workspaces)?)? {
        ready
            .iter()
            .for_each(|item| out.line(format_args!("Accepted {}.", short_path(&item.file, env))));
        out.line(format_args!(
            "Done, after backup {}. `hookward memory restore` undoes it.",
            backup.id()
        ));
    }
    let left = items
        .iter()
        .filter(|it| !newest.contains_key(&it.file))
        .count();
    Ok(conclude(left, out))
}

fn conclude(left: usize, out: &mut Output) -> Outcome {
    if left == 0 {
        out.line("Nothing is waiting.");
        return Outcome::Clean;
    }
    out.line(format_args!(
        "{} waiting. Settle one with --accept ID or --reject ID.",
        count(left, "item")
    ));
    Outcome::Findings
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
        let mut has_quit = false;
        for item in &items {
            print(item, env, out);
            let decision = match if asks {
                ask("[a]ccept, [r]eject, [s]kip or [q]uit? ", out)?
            } else {
                's'
            } {
                'a' => Decision::Accept,
                'r' => Decision::Reject,
                's' => continue,
                _ => {
                    has_quit = true;
                    break;
                }
            };
            decide(&item.id, decision, &arguments.selection, env, out)
                .map_or_else(|error| fail(&*error), |()| left -= 1);
        }
        if asks && !has_quit {
            super::tickets::walk(&arguments.selection, env, out)?;
        }
        conclude(left, out);
    }
    Ok(match (has_failed, left) {
        (true, _) => Outcome::Failed,
        (false, 0) => Outcome::Clean,
        (false, _) => Outcome::Findings,
    })
}

fn print(item: &Item, env: &Environment, out: &mut Output) {
    let what = match (item.kind, item.stale) {
        ("proposal", false) if item.declined => "asked about, and not written",
        ("proposal", false) => "proposed",
        ("proposal", true) => "proposed, but the file has changed since",
        _ => "written without passing the gate",
    };
    out.line(format_args!(
        "{}  {} ({what})",
        out.paint(Style::Bold, &item.id),
        short_path(&item.file, env)
    ));
    item.remarks
        .iter()
        .for_each(|line| out.line(out.paint(Style::Yellow, format_args!("  {}", printable(line)))));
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
pub(super) fn ask(prompt: &str, out: &mut Output) -> io::Result<char> {
    loop {
        out.bytes(prompt.as_bytes());
        out.flush();
        let mut answer = String::new();
        if io::stdin().read_line(&mut answer)? == 0 {
            return Ok('q');
        }
        if let Some(letter) = answer.trim().to_lowercase().chars().next()
            && prompt.contains(&format!("[{letter}]"))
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
        Decision::Accept => ("Accepted", review::accept(&[&item], &locations)?),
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
