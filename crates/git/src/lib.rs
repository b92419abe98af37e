//! What git knows: staged content as blobs, and answers about history.

mod command;
pub mod history;

pub use command::{Git, GitError};
