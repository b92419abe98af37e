//! Commands judged in a made-up project. They are data for the guard, and are never run.
#![allow(clippy::unwrap_used, reason = "helpers of tests")]

mod config;
mod fixture;
mod labelled;
mod limits;
mod properties;
mod reference;
mod same_change;
mod unseen;
