//! The part of `hookward memory review` that walks through open tickets at a terminal.

use std::error::Error;
use std::path::Path;

use hookward_base::Environment;
use hookward_base::text::{count, printable};
use hookward_memory::triage::{Open, archive, open_tickets};

use super::review::ask;
use super::shown::short_path;
use super::{Selection, findings};
use crate::output::{Output, Style};

const MAX_NOTE_LINES: usize = 40;

pub(super) fn walk(
    selection: &Selection,
    env: &Environment,
    out: &mut Output,
) -> Result<(), Box<dyn Error>> {
    let projects = selection.projects(env)?;
    let read = || {
        let workspaces = projects.load()?;
        open_tickets(&workspaces, &projects.locations(&workspaces)?)
    };
    for mut open in read()? {
        loop {
            print(&open, env, out);
            let (answer, file) = (
                ask("[k]eep, [a]rchive, [e]dit, [s]kip or [q]uit? ", out)?,
                open.ticket.file.clone(),
            );
            match answer {
                'k' => open.ticket.close(env)?,
                'a' => {
                    let workspaces = projects.load()?;
                    archive(&file, &workspaces, &projects.locations(&workspaces)?)?;
                    out.line("Archived. `hookward memory restore` undoes it.");
                }
                'e' => {
                    edit(&file, env)?;
                    if let Some(still) = read()?.into_iter().find(|it| it.ticket.file == file) {
                        open = still;
                        continue;
                    }
                    out.line("Fixed, so the ticket is closed.");
                }
                's' => {}
                _ => return Ok(()),
            }
            break;
        }
    }
    Ok(())
}

fn print(open: &Open, env: &Environment, out: &mut Output) {
    let Open {
        ticket,
        text,
        evidence,
    } = open;
    let id = out.paint(Style::Bold, &ticket.id);
    out.line(format_args!(
        "\n{id}  {} (due {})",
        short_path(&ticket.file, env),
        ticket.due
    ));
    for (line, number) in text.lines().zip(1..).take(MAX_NOTE_LINES) {
        out.line(format_args!("  {number:3}  {}", printable(line)));
    }
    if let Some(rest) = text
        .lines()
        .count()
        .checked_sub(MAX_NOTE_LINES)
        .filter(|rest| *rest > 0)
    {
        out.line(format_args!("       and {}", count(rest, "more line")));
    }
    if !evidence
        .iter()
        .any(|finding| finding.message == ticket.reason)
    {
        out.line(format_args!("    {}", printable(&ticket.reason)));
    }
    evidence
        .iter()
        .for_each(|finding| findings::print_finding(finding, Style::Yellow, out));
}

fn edit(file: &Path, env: &Environment) -> Result<(), Box<dyn Error>> {
    let chosen = ["VISUAL", "EDITOR"]
        .into_iter()
        .find_map(|name| env.var(name).filter(|it| !it.is_empty()));
    let editor = chosen.map_or("vi".into(), |it| it.to_string_lossy());
    // As in git, the variable is a shell command and may have options.
    let mut command = std::process::Command::new("sh");
    command
        .args(["-c", &format!("{editor} \"$1\""), "sh"])
        .arg(file);
    match command.status()?.success() {
        true => Ok(()),
        false => Err(format!("the editor `{}` failed", printable(&editor)).into()),
    }
}
