//! The one way to change memory: plan a [`Change`], then commit it.
//!
//! Planning only reads, so a preview is a plan that is not committed. A commit takes a backup, writes a
//! journal, and swaps each file in one atomic step. If the disk fills up or somebody else writes one of
//! the files, it rolls back. If the process is killed, [`undo`] still works.
//!
//! ```ignore
//! let mut change = Change::new("audit --fix");
//! // The closure gets the file's real text: secrets, CRLF and all. Never write `Note::text` back.
//! change.rewrite(&workspace, note, |text| text.replace("src/old.rs", "src/new.rs"))?;
//! change.create(&folder.join("MEMORY.md"), "# Memory\n")?;
//! if let Some(backup) = change.commit(env, &Locations::of(&workspace)?)? {
//!     // `hookward memory restore` now undoes it.
//! }
//! ```

mod backup;
mod change;
mod encoding;
mod error;
mod fault;
mod journal;
mod locations;
mod projects;
pub mod provenance;
mod restore;
mod snapshot;
pub(crate) mod store;
mod swap;
mod tarball;
#[cfg(test)]
mod tests;
mod ticket;

pub use backup::{Backup, back_up, backups};
pub use change::Change;
pub(crate) use change::read_note;
pub(crate) use error::At;
pub use error::Error;
pub use locations::Locations;
pub use projects::{Projects, Selection};
pub use restore::{Restored, restore, undo};
pub(crate) use snapshot::{Snapshot, digest};
pub use ticket::Ticket;
