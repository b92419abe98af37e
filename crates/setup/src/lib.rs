//! Installing, checking and removing hookward: a plan of changes, then applying it.

mod agent;
mod binaries;
pub mod doctor;
mod doctrine;
mod edit;
mod error;
mod git;
mod install;
mod places;
mod plan;
pub mod schedule;
mod uninstall;

pub use agent::Scope;
#[doc(hidden)]
pub use edit::round_trip::RoundTrip;
pub use error::SetupError;
pub use git::retrofit::{Protection, RepositoryReport};
pub use install::{Installation, Layer, Options, install, managed_settings, retrofit};
pub use plan::{Action, Applied, Change, ManualStep, Snippet};
pub use uninstall::{Removal, uninstall};
