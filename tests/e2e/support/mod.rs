//! What the end-to-end tests share.

pub(crate) mod client;
pub(crate) mod fake;
mod model;
mod sandbox;
pub(crate) mod tools;

pub(crate) use sandbox::{Ran, Sandbox, binary};
