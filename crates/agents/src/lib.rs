//! Between an agent and the guards: its payload becomes an [`Event`], and a [`Response`] becomes its answer.
//!
//! Only this crate knows a tool's name, a payload's field or where an agent keeps its files.

mod agent;
pub mod canary;
mod change;
mod clients;
pub mod effect;
mod event;
mod history;
mod hunks;
pub mod log;
mod passages;
mod patch;
mod payload;
pub mod places;
mod protocol;
pub mod registration;
mod replacement;
mod run;
mod tools;
mod translate;
mod verdict;

pub use agent::{Abilities, Agent, Syntax};
pub use change::{Action, Change, NewText};
pub use clients::{AGENTS, BASIC_ENTRIES, CLAUDE, is_started_by_agent};
pub use event::{
    Dialect, Event, Kind, Output, Passage, Prompt, Search, TextToBeRead, ToolCall, ToolKind,
    ToolUse,
};
pub use payload::{Payload, PayloadError};
pub use protocol::Answer;
pub use run::{Hook, run};
pub use verdict::{Cause, Reason, Response, RuleId, Stop, Subject, Verdict};
