//! The parking lot: a ticket with a due date for each note that a person must decide on.

use hookward_base::Environment;
use hookward_base::files::write_atomic;
use hookward_base::text::printable;
use hookward_core::redact;
use jiff::ToSpan;

use crate::lifecycle::provenance::Provenance;
use crate::lifecycle::{At, Change, Error, Locations, Ticket, digest, store};
use crate::locate::{auto_memory_folder, children, file_name};
use crate::model::{Note, Workspace};
use crate::text::{day_of, shorten};

const DAYS_TO_DECIDE: i64 = 14;
const MAX_EXCERPT: usize = 1000;

impl Ticket {
    pub fn is_overdue(&self, env: &Environment) -> bool {
        self.due < today(env)
    }

    /// It is not a change to memory, so it takes no backup.
    pub fn close(&mut self, env: &Environment) -> Result<(), Error> {
        // The person's repair did not pass the gate, and must not be held against the note.
        if Self::is_answered(env, &self.file) {
            let text = crate::text::read(&self.file).at(&self.file)?;
            Provenance::new(env)
                .record(&self.file, &text)
                .at(&self.file)?;
        }
        self.closed = Some(today(env));
        let path = Ticket::path_for(env, &self.file)?;
        write_atomic(&path, store::encode(self, &path)?.as_bytes(), 0o600).at(&path)
    }
}

/// The open tickets of these locations, the one that is due soonest first.
pub(crate) fn tickets(env: &Environment, locations: &Locations) -> Result<Vec<Ticket>, Error> {
    let files = children(&Ticket::home(env)?)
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
    note: &Note,
    reason: &str,
    check: Option<&str>,
) -> Result<bool, Error> {
    let (env, text) = (workspace.env, digest(note.text.as_bytes()));
    if Ticket::find(env, &note.path)?.is_some_and(|old| old.closed.is_none() || old.digest == text)
    {
        return Ok(false);
    }
    let ticket = Ticket {
        id: Ticket::id_for(&note.path)[..8].to_owned(),
        file: note.path.clone(),
        reason: reason.to_owned(),
        excerpt: shorten(note.body().trim(), MAX_EXCERPT),
        opened: today(env),
        due: workspace
            .today()
            .saturating_add(DAYS_TO_DECIDE.days())
            .to_string(),
        closed: None,
        project: auto_memory_folder(env, workspace.root())?,
        digest: text,
        check: check.map(str::to_owned),
    };
    store::plan(change, &Ticket::path_for(env, &note.path)?, &ticket).map(|()| true)
}

/// Plans to close the ticket of a note that is leaving.
pub(crate) fn close_in(
    change: &mut Change,
    workspace: &Workspace,
    note: &Note,
) -> Result<(), Error> {
    let env = workspace.env;
    match Ticket::find(env, &note.path)?.filter(|ticket| ticket.closed.is_none()) {
        Some(ticket) => store::plan(
            change,
            &Ticket::path_for(env, &note.path)?,
            &Ticket {
                closed: Some(today(env)),
                ..ticket
            },
        ),
        None => Ok(()),
    }
}

fn today(env: &Environment) -> String {
    day_of(store::now(env)).to_string()
}
