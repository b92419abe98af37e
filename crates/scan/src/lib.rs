//! What to scan for secrets, and what to do about a finding: tool calls, commits, pushes, history, files and streams.

mod added;
mod baseline;
mod change;
mod commit;
mod error;
mod history;
mod policy;
mod push;
mod report;
mod tool_call;
mod tree;

pub use baseline::Baseline;
pub use change::file_name_rules;
pub use commit::{Names, scan_staged};
pub use error::ScanError;
pub use history::scan_history;
pub use policy::{AllowError, Policy, record_allowance};
pub use push::{PushVerdict, judge_push};
pub use report::{Entry, Introduction, Report};
pub use tool_call::HOOK;
pub use tree::{Progress, TreeOptions, scan_paths};
