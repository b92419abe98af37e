//! What to scan for secrets, and what to do about a finding: tool calls, commits, files and streams.

mod added;
mod change;
mod commit;
mod error;
mod report;
mod tool_call;
mod tree;

pub use change::file_name_rules;
pub use commit::{Names, scan_staged};
pub use error::ScanError;
pub use report::{Entry, Report};
pub use tool_call::HOOK;
pub use tree::{Progress, TreeOptions, scan_paths};
