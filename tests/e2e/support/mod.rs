//! What the end-to-end tests share.

pub(crate) mod client;
pub(crate) mod fake;
mod sandbox;

pub(crate) use sandbox::{Ran, Sandbox, binary};
