//! Archives the notes that nobody has touched for a while.

use hookward_base::text::count;

use super::age::Ages;
use super::edits::{Departure, Edits};
use super::{Plan, is_pinned, notes_of};
use crate::lifecycle::Error;
use crate::model::{Note, Workspace};
use crate::text::{days_between, is_among};

/// Notes about the user, the tiers' files and pinned notes stay whatever their age.
pub fn bulk_archive(workspaces: &[Workspace], days: u32) -> Result<Plan, Error> {
    let mut plan = Plan::new("bulk-archive --apply", workspaces);
    for (workspace, notes) in notes_of(workspaces) {
        let (mut edits, ages) = (Edits::new(workspace), Ages::of(workspace));
        for note in notes.into_iter().filter(|note| !is_ageless(note)) {
            let (touched, source) = ages.touched(note);
            let age = days_between(touched, workspace.today());
            if age >= days.into() {
                let reason = format!(
                    "untouched for {}, according to {source}",
                    count(age as usize, "day")
                );
                edits.departures.push(Departure::new(note, reason));
            }
        }
        edits.add_to(&mut plan)?;
    }
    Ok(plan)
}

fn is_ageless(note: &Note) -> bool {
    is_about_user(note) || is_pinned(note) || is_among(note.file_name(), "axioms.md lessons.md")
}

fn is_about_user(note: &Note) -> bool {
    let by_name = || note.file_name().split(['_', '-', '.']).next();
    note.declared_type()
        .or_else(by_name)
        .is_some_and(|kind| kind.eq_ignore_ascii_case("user"))
}
