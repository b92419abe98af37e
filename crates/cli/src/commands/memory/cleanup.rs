//! `hookward memory promote`, `bulk-archive` and `reprocess-archive`, and how any plan is applied and shown.

use hookward_base::Environment;
use hookward_base::text::{count, printable};
use hookward_memory::cleanup::{
    Fate, Plan, bulk_archive, promote, reprocess_archive, require_sound_config,
};
use hookward_memory::lifecycle::{Backup, Error, Locations};
use hookward_memory::model::Workspace;
use serde::Serialize;
use serde_json::Value;

use super::shown::{print_json, short_path};
use super::{Selection, backup, with_notices};
use crate::outcome::CommandResult;
use crate::output::{Format, Output, Style};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Make the changes, after a backup; without it, they are only shown
    #[arg(long)]
    pub(super) apply: bool,
    #[command(flatten)]
    pub(super) selection: Selection,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    pub(super) format: Format,
}

#[derive(clap::Args)]
pub(crate) struct BulkArguments {
    /// How long a note must have been untouched: 30, 30d or 4w
    #[arg(long, value_name = "DAYS", default_value = "14", value_parser = days)]
    older_than: u32,
    #[command(flatten)]
    common: Options,
}

fn days(text: &str) -> Result<u32, &'static str> {
    let (number, unit) = text
        .strip_suffix('w')
        .map_or((text.strip_suffix('d').unwrap_or(text), 1), |weeks| {
            (weeks, 7)
        });
    number
        .parse::<u32>()
        .map(|number| number.saturating_mul(unit))
        .map_err(|_| "give a number of days, such as 30")
}

pub(super) fn run_promote(
    arguments: &Options,
    env: &Environment,
    out: &mut Output,
) -> CommandResult {
    run(arguments, env, out, |workspaces, _| promote(workspaces))
}

pub(super) fn run_bulk(
    arguments: &BulkArguments,
    env: &Environment,
    out: &mut Output,
) -> CommandResult {
    run(&arguments.common, env, out, |workspaces, _| {
        bulk_archive(workspaces, arguments.older_than)
    })
}

pub(super) fn run_reprocess(
    arguments: &Options,
    env: &Environment,
    out: &mut Output,
) -> CommandResult {
    run(arguments, env, out, reprocess_archive)
}

fn run(
    arguments: &Options,
    env: &Environment,
    out: &mut Output,
    plan: impl FnOnce(&[Workspace], &Locations) -> Result<Plan, Error>,
) -> CommandResult {
    let projects = arguments.selection.projects(env)?;
    let workspaces = projects.load()?;
    if arguments.apply {
        require_sound_config(&workspaces)?;
    }
    let locations = projects.locations(&workspaces)?;
    let report = Report::of(
        plan(&workspaces, &locations)?,
        arguments.apply,
        env,
        &locations,
    )?;
    if arguments.format == Format::Json {
        print_json(&report, out);
    } else {
        for action in &report.plan.actions {
            let (verb, style) = match action.action {
                Fate::Archive => ("archive", Style::Bold),
                Fate::Promote => ("promote", Style::Green),
                Fate::Leave => ("leave  ", Style::Yellow),
                Fate::Repoint => ("repoint", Style::Green),
                Fate::Retire => ("retire ", Style::Bold),
                Fate::Uncover => ("uncover", Style::Yellow),
            };
            let name = name_of(&action.file, &workspaces, env);
            out.line(format_args!(
                "{}  {name}: {}",
                out.paint(style, verb),
                printable(&action.reason)
            ));
        }
        report.print_summary(out);
    }
    let has_work = !arguments.apply && !report.plan.actions.is_empty();
    Ok(with_notices(has_work, &workspaces, out))
}

/// A note of the current project's auto memory goes by its own name.
pub(super) fn name_of(
    file: &std::path::Path,
    workspaces: &[Workspace],
    env: &Environment,
) -> String {
    let own = workspaces
        .first()
        .and_then(|own| hookward_memory::locate::auto_memory_folder(env, own.root()).ok());
    short_path(
        own.and_then(|folder| file.strip_prefix(folder).ok())
            .unwrap_or(file),
        env,
    )
}

/// A plan, and what became of it.
#[derive(Serialize)]
pub(super) struct Report {
    version: u32,
    applied: bool,
    backup: Option<Value>,
    #[serde(flatten)]
    plan: Plan,
    #[serde(skip)]
    taken: Option<Backup>,
}

impl Report {
    pub(super) fn of(
        mut plan: Plan,
        apply: bool,
        env: &Environment,
        locations: &Locations,
    ) -> Result<Self, Error> {
        let taken = if apply {
            plan.apply(env, locations)?
        } else {
            None
        };
        Ok(Self {
            version: 1,
            applied: apply,
            backup: taken.as_ref().map(backup::describe),
            plan,
            taken,
        })
    }

    pub(super) fn print_summary(&self, out: &mut Output) {
        let Plan {
            before,
            after,
            index_lines_removed,
            index_lines_added,
            tickets_opened,
            ..
        } = self.plan;
        if self.taken.is_none() && !self.plan.changes_anything() {
            return out.line("Nothing to change.");
        }
        out.line(format_args!("\n{:<26}{:>8}{:>8}", "", "before", "after"));
        for (label, before, after) in [
            ("Notes", before.notes, after.notes),
            ("  lines", before.note_lines, after.note_lines),
            ("  tokens", before.note_tokens, after.note_tokens),
            (
                "Always loaded, lines",
                before.loaded_lines,
                after.loaded_lines,
            ),
            (
                "Always loaded, tokens",
                before.loaded_tokens,
                after.loaded_tokens,
            ),
        ] {
            out.line(format_args!("{label:<26}{before:>8}{after:>8}"));
        }
        out.line(format_args!(
            "\nIndex: {} out, {index_lines_added} in.",
            count(index_lines_removed, "line")
        ));
        if tickets_opened > 0 {
            out.line(format_args!(
                "Parking lot: {}.",
                count(tickets_opened, "new ticket")
            ));
        }
        match &self.taken {
            Some(backup) => out.line(format_args!(
                "Done, after backup {}. `hookward memory restore` undoes it.",
                backup.id()
            )),
            None => out.line("This is a preview. Add --apply to make these changes."),
        }
    }
}
