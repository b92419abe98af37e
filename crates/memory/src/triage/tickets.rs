//! The open tickets, held against the notes as they are now.

use std::path::Path;

use super::{Triage, Verdict};
use crate::cleanup::edits::{Departure, Edits};
use crate::cleanup::{Plan, parked};
use crate::finding::Finding;
use crate::lifecycle::{Backup, Error, Locations, Ticket, digest};
use crate::model::Workspace;

/// A ticket that still needs a decision.
pub struct Open {
    pub ticket: Ticket,
    /// The whole note, with secrets masked.
    pub text: String,
    pub evidence: Vec<Finding>,
}

/// Closes the tickets whose note is fixed or gone, and gives the rest, the one that is due soonest first.
pub fn open_tickets(workspaces: &[Workspace], locations: &Locations) -> Result<Vec<Open>, Error> {
    let Some(env) = workspaces.first().map(|own| own.env) else {
        return Ok(Vec::new());
    };
    let tickets = parked::tickets(env, locations)?;
    if tickets.is_empty() {
        return Ok(Vec::new());
    }
    let triage = Triage::of(workspaces);
    let rows: foldhash::HashMap<_, _> = triage
        .rows()
        .into_iter()
        .map(|row| (&row.file, row))
        .collect();
    // A finding that is missing because a file could not be read has not been fixed.
    let is_complete = workspaces.iter().all(|it| {
        it.config.problems.is_empty() && !it.notices().iter().any(|notice| notice.is_error)
    });
    let mut open = Vec::new();
    for mut ticket in tickets {
        let row = rows.get(&ticket.file);
        let is_settled = match row {
            Some(row) => {
                let has_changed = digest(row.note.text.as_bytes()) != ticket.digest;
                is_complete
                    && row.verdict == Verdict::Keep
                    && (has_changed || ticket.check.is_some())
            }
            None => ticket.file.symlink_metadata().is_err(),
        };
        if is_settled {
            ticket.close(env)?;
            continue;
        }
        let (text, evidence) = row.map_or_else(
            || (ticket.excerpt.clone(), Vec::new()),
            |row| (row.note.text.clone(), row.evidence.clone()),
        );
        open.push(Open {
            ticket,
            text,
            evidence,
        });
    }
    Ok(open)
}

/// Archives the note at `path`, which closes its ticket.
pub fn archive(
    path: &Path,
    workspaces: &[Workspace],
    locations: &Locations,
) -> Result<Option<Backup>, Error> {
    let owner = workspaces
        .iter()
        .find_map(|it| Some((it, it.note_at(path)?)));
    let (workspace, note) = owner.ok_or_else(|| Error::Changed(path.to_owned()))?;
    let (mut plan, mut edits) = (Plan::new("review", &[]), Edits::new(workspace));
    edits
        .departures
        .push(Departure::new(note, "archived in review"));
    edits.add_to(&mut plan)?;
    plan.apply(workspace.env, locations)
}
