//! The agent's memory: one model of it, one set of checks, and the gate and the audit that run them.

pub mod audit;
pub mod checks;
pub mod cleanup;
mod compare;
pub mod deep;
pub mod docs;
mod finding;
pub mod gate;
pub mod lifecycle;
pub mod model;
pub mod parked;
mod project;
pub mod provenance;
pub mod recall;
pub mod review;
mod succession;
mod text;
pub mod triage;

pub use finding::{Evidence, Finding, Notice, Related, Severity};
pub use model::loaded_instructions;
pub use text::{Document, Frontmatter, Sentence};
