//! The one model of memory: where it lives, what a note is, and the canon that it is held against.

mod allow;
mod canon;
pub(crate) mod canon_files;
mod discover;
pub(crate) mod imports;
pub(crate) mod index;
mod loaded;
pub mod locate;
mod note;
mod reader;
mod workspace;

pub(crate) use allow::Allowance;
pub(crate) use canon::section_number;
pub(crate) use canon::{Canon, CanonFile, Match};
pub(crate) use index::{Entry, Index};
pub use loaded::loaded_instructions;
pub(crate) use note::{Kind, Note, Reach, Secret};
pub(crate) use reader::Reader;
pub use workspace::{Scope, Workspace};
