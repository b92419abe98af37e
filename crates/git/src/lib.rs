//! What git knows: staged content as blobs, and answers about history.

mod blobs;
mod command;
pub mod history;
pub mod staged;

pub use blobs::{BlobReader, ObjectId};
pub use command::{Git, GitError};
