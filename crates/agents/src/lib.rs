//! The agent's hook protocol: a payload in, a verdict out, and what happens when either goes wrong.

mod edit;
pub mod log;
mod output;
mod payload;
pub mod places;
mod response;
mod run;

pub use edit::FileChange;
pub use output::{each_text, map_texts};
pub use payload::{Event, Payload, PayloadError};
pub use response::{Response, Verdict};
pub use run::{Hook, run};
