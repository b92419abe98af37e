//! The agent's memory: one model of it, one set of checks, and the gate and the audit that run them.
//!
//! Each module imports only from the groups above its own.

// Words, places and ids.
pub mod locate;
mod rules;
mod text;

// What is reported, and how texts are compared.
mod compare;
mod finding;

// What the code and git's history say.
mod project;

// Notes, specs and the workspace that holds them.
pub mod model;

// The one way to change memory, and the records of it.
pub mod lifecycle;

// What finds problems.
pub mod checks;
pub mod docs;
pub mod llm;
mod probe;
mod proposals;
mod tiers;

// What changes notes.
pub mod cleanup;

// The commands that build on those.
pub mod audit;
pub mod recall;
pub mod triage;

// The audit, run unattended.
pub mod schedule;

// Where the person and the agent come in.
pub mod gate;
pub mod review;

pub use finding::{Evidence, Finding, Notice, Related};

pub use proposals::{reminder, waiting_proposals};
pub use rules::{Rule, Severity, config_problems, rules};
pub use text::{Document, Frontmatter, Sentence};
