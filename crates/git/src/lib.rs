//! What git knows: staged, pushed and historical content as blobs, and answers about history.

mod blobs;
mod command;
pub mod commits;
pub mod history;
pub mod rehearsal;
pub mod staged;
pub mod tracked;
pub mod uncommitted;

pub use blobs::{BlobReader, ObjectId};
pub use command::{Git, GitError, checked};
