//! Between an agent and the guards: its payload becomes an [`Event`], and a [`Response`] becomes its answer.
//!
//! Only this crate knows a tool's name, a payload's field or where an agent keeps its files.

mod change;
mod claude;
pub mod effect;
mod event;
pub mod log;
mod passages;
mod payload;
pub mod places;
mod replacement;
mod run;
mod verdict;

pub use change::{Action, Change, NewText};
pub use event::{
    Dialect, Event, Kind, Output, Passage, Prompt, Search, ToolCall, ToolKind, ToolUse,
};
pub use payload::{Payload, PayloadError};
pub use run::{Answer, Hook, run};
pub use verdict::{Cause, Reason, Response, RuleId, Stop, Verdict};
