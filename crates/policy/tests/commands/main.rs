//! Commands judged in a made-up project. They are data for the guard, and are never run.
#![allow(clippy::unwrap_used, reason = "helpers of tests")]

mod config;
mod env_files;
mod fixture;
mod labelled;
mod limits;
mod properties;
mod pushes;
mod reference;
mod same_change;
mod unseen;
mod work_loss;
