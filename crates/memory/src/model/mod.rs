//! The one model of memory: where it lives, what a note is, and the canon that it is held against.

mod allow;
mod canon;
pub(crate) mod canon_files;
mod discover;
mod echo;
pub(crate) mod imports;
mod index;
mod links;
mod loaded;
mod note;
mod reader;
mod relevance;
mod series;
mod sharing;
mod workspace;

use allow::Allowance;
pub(crate) use canon::{Canon, CanonFile, section_number};
pub(crate) use echo::{Among, Echo};
pub(crate) use index::{Entry, Index};
pub(crate) use links::names_in;
pub(crate) use loaded::loaded_instructions;
pub(crate) use note::{Kind, Note, Reach, Secret};
pub(crate) use reader::Reader;
pub(crate) use relevance::Relevance;
pub(crate) use workspace::Scope;
pub use workspace::Workspace;
