//! `hookward memory parked`.

use hookward_base::Environment;
use hookward_base::text::{count, printable};
use hookward_memory::cleanup::parked::to_csv;
use hookward_memory::lifecycle::Ticket;
use hookward_memory::triage::open_tickets;
use serde::Serialize;
use serde_json::json;

use super::Selection;
use super::shown::{print_json, short_path};
use crate::outcome::{CommandResult, Outcome};
use crate::output::{Output, Style};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Close these tickets
    #[arg(long, value_name = "ID", num_args = 1.., conflicts_with = "format")]
    close: Vec<String>,
    #[command(flatten)]
    selection: Selection,
    /// How to print the tickets; Jira imports the CSV
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

#[derive(Serialize)]
struct Listed<'a> {
    #[serde(flatten)]
    ticket: &'a Ticket,
    overdue: bool,
}

pub(super) fn run(arguments: &Arguments, env: &Environment, out: &mut Output) -> CommandResult {
    let projects = arguments.selection.projects(env)?;
    let workspaces = projects.load()?;
    let open = open_tickets(&workspaces, &projects.locations(&workspaces)?)?;
    let mut tickets: Vec<_> = open.into_iter().map(|it| it.ticket).collect();
    if let Some(id) = arguments
        .close
        .iter()
        .find(|id| !tickets.iter().any(|ticket| ticket.id == **id))
    {
        return Err(format!("no open ticket has the id {}", printable(id)).into());
    }
    if !arguments.close.is_empty() {
        for ticket in tickets
            .iter_mut()
            .filter(|ticket| arguments.close.contains(&ticket.id))
        {
            ticket.close(env)?;
            out.line(format_args!(
                "Closed {}: {}",
                ticket.id,
                short_path(&ticket.file, env)
            ));
        }
        return Ok(Outcome::Clean);
    }
    let listed: Vec<_> = tickets
        .iter()
        .map(|ticket| Listed {
            ticket,
            overdue: ticket.is_overdue(env),
        })
        .collect();
    match arguments.format {
        Format::Csv => out.bytes(&to_csv(&tickets)?),
        Format::Json => print_json(&json!({"version": 1, "tickets": listed}), out),
        Format::Text => {
            for Listed { ticket, overdue } in &listed {
                let mark = if *overdue {
                    out.paint(Style::Red, " (overdue)")
                } else {
                    String::new()
                };
                out.line(format_args!(
                    "{}  due {}{mark}  {}",
                    ticket.id,
                    ticket.due,
                    short_path(&ticket.file, env)
                ));
                out.line(format_args!("          {}", printable(&ticket.reason)));
            }
            let overdue = listed.iter().filter(|it| it.overdue).count();
            out.line(format_args!(
                "{}, {overdue} overdue.",
                count(listed.len(), "open ticket")
            ));
        }
    }
    Ok(Outcome::Clean)
}
