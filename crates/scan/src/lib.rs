//! What to scan for secrets, and what to do about a finding: commits, pushes, history, files and streams.

mod added;
mod archive;
mod baseline;
mod change;
mod commit;
mod error;
mod file_names;
mod history;
mod policy;
mod push;
mod report;
pub mod transcripts;
mod tree;

pub use added::Known;
pub use archive::MEMBER_SEPARATOR;
pub use baseline::Baseline;
pub use change::{keep_added, known};
pub use commit::{Names, are_staged, scan_staged};
pub use error::ScanError;
pub use file_names::file_name_rules;
pub use history::{scan_history, scan_range};
pub use policy::{AllowError, Policy, record_allowance};
pub use push::{PushVerdict, judge_push};
pub use report::{Entry, Introduction, Report};
pub use tree::{Progress, TreeOptions, scan_paths, scan_tracked};
