//! A command line in, a verdict out: what the command would run, read, write and print, and the guards that
//! judge it. The command is never run.
//!
//! `syntax` parses, `model` walks the tree with the help of the `programs` tables, and `guards` decide.

mod args;
mod explain;
mod guards;
mod hook;
mod judge;
mod model;
mod programs;
mod syntax;
mod wildcard;

pub use explain::{Explanation, Step, explain};
pub use guards::{GUARDS, Guard};
pub use hook::HOOK;
pub use judge::{Dialect, Judgement, Reason, config_problems, judge};
