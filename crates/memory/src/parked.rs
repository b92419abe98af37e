//! The parking lot: a ticket with a due date for each note that a person must decide on.

use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_base::files::write_atomic;
use hookward_base::text::printable;
use hookward_core::redact;
use jiff::ToSpan;
use serde::{Deserialize, Serialize};

use crate::cleanup::age::day_of;
use crate::lifecycle::{At, Change, Error, Locations, digest, store};
use crate::model::locate::{auto_memory_folder, children, file_name};
use crate::model::{Note, Workspace};
use crate::text::shorten;
use crate::triage::Row;

const DAYS_TO_DECIDE: i64 = 14;
const MAX_EXCERPT: usize = 1000;

/// Its dates are of the form `2026-01-31`, so they sort as text.
#[derive(Debug, Serialize, Deserialize)]
pub struct Ticket {
    pub id: String,
    pub file: PathBuf,
    pub reason: String,
    /// The start of the note, with secrets masked.
    pub excerpt: String,
    pub opened: String,
    pub due: String,
    pub closed: Option<String>,
    project: PathBuf,
    /// Of the text that was judged.
    digest: String,
}

impl Ticket {
    pub fn is_overdue(&self, env: &Environment) -> bool {
        self.due < today(env)
    }

    /// It is not a change to memory, so it takes no backup.
    pub fn close(&mut self, env: &Environment) -> Result<(), Error> {
        self.closed = Some(today(env));
        let path = path_for(env, &self.file)?;
        write_atomic(&path, store::encode(self, &path)?.as_bytes(), 0o600).at(&path)
    }
}

/// The open tickets of these locations, the one that is due soonest first.
pub fn tickets(env: &Environment, locations: &Locations) -> Result<Vec<Ticket>, Error> {
    let files = children(&home(env)?)
        .into_iter()
        .filter(|path| file_name(path).ends_with(".json"));
    let mut tickets = files
        .map(|path| store::read(&path))
        .collect::<Result<Vec<Ticket>, _>>()?;
    tickets.retain(|it| {
        it.closed.is_none()
            && (locations.projects.contains(&it.project) || locations.in_folder(&it.file))
    });
    tickets.sort_by(|a, b| (&a.due, &a.file).cmp(&(&b.due, &b.file)));
    Ok(tickets)
}

/// The columns are those that Jira's importer maps by name.
pub fn to_csv(tickets: &[Ticket]) -> std::io::Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::Always)
        .from_writer(Vec::new());
    writer.write_record(["Summary", "Issue Type", "Due Date", "Labels", "Description"])?;
    for ticket in tickets {
        let summary = shorten(
            &format!("Review {}: {}", file_name(&ticket.file), ticket.reason),
            250,
        );
        let excerpt: Vec<_> = ticket.excerpt.lines().map(printable).collect();
        // Both cells open with our own words, so a spreadsheet never takes a note's for a formula.
        let description = format!(
            "Note: {}\nReason: {}\nTicket: {}\n{{noformat}}\n{}\n{{noformat}}",
            printable(&ticket.file.to_string_lossy()),
            printable(&ticket.reason),
            ticket.id,
            excerpt.join("\n").replace("{noformat", "{ noformat"),
        );
        writer.write_record([
            &redact(&printable(&summary)),
            "Task",
            &ticket.due,
            "hookward",
            &redact(&description),
        ])?;
    }
    writer.into_inner().map_err(csv::IntoInnerError::into_error)
}

/// Plans a ticket, unless the note has an open one, or one that was closed on the same text.
pub(crate) fn open_in(
    change: &mut Change,
    workspace: &Workspace,
    row: &Row,
) -> Result<bool, Error> {
    let (env, text) = (workspace.env, digest(row.note.text.as_bytes()));
    if find(env, &row.file)?.is_some_and(|old| old.closed.is_none() || old.digest == text) {
        return Ok(false);
    }
    let ticket = Ticket {
        id: id_for(&row.file)[..8].to_owned(),
        file: row.file.clone(),
        reason: row.reason.clone(),
        excerpt: shorten(row.note.body().trim(), MAX_EXCERPT),
        opened: today(env),
        due: workspace
            .today()
            .saturating_add(DAYS_TO_DECIDE.days())
            .to_string(),
        closed: None,
        project: auto_memory_folder(env, workspace.root())?,
        digest: text,
    };
    store::plan(change, &path_for(env, &row.file)?, &ticket).map(|()| true)
}

/// Plans to close the ticket of a note that is leaving.
pub(crate) fn close_in(
    change: &mut Change,
    workspace: &Workspace,
    note: &Note,
) -> Result<(), Error> {
    let env = workspace.env;
    match find(env, &note.path)?.filter(|ticket| ticket.closed.is_none()) {
        Some(ticket) => store::plan(
            change,
            &path_for(env, &note.path)?,
            &Ticket {
                closed: Some(today(env)),
                ..ticket
            },
        ),
        None => Ok(()),
    }
}

fn find(env: &Environment, note: &Path) -> Result<Option<Ticket>, Error> {
    let path = path_for(env, note)?;
    path.exists().then(|| store::read(&path)).transpose()
}

fn home(env: &Environment) -> Result<PathBuf, Error> {
    Ok(env.data_dir()?.join("parked"))
}

fn id_for(note: &Path) -> String {
    digest(note.as_os_str().as_encoded_bytes())
}

fn path_for(env: &Environment, note: &Path) -> Result<PathBuf, Error> {
    Ok(home(env)?.join(format!("{}.json", &id_for(note)[..16])))
}

fn today(env: &Environment) -> String {
    day_of(store::now(env)).to_string()
}
