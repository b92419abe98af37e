//! Installing, checking and removing hookward: a plan of changes, then applying it.

mod agent;
mod binaries;
pub mod doctor;
mod doctrine;
mod edit;
mod error;
mod git;
mod install;
mod other_agents;
mod places;
mod plan;
mod round_trip;
pub mod schedule;
mod uninstall;

pub use agent::Scope;
pub use error::SetupError;
pub use git::retrofit::{Protection, RepositoryReport};
pub use install::{Installation, Layer, Options, install, managed_settings, retrofit};
pub use places::refuse_another_users_home;
pub use plan::{Action, Applied, Change, ManualStep, Snippet};
#[doc(hidden)]
pub use round_trip::RoundTrip;
pub use uninstall::{Removal, uninstall};
