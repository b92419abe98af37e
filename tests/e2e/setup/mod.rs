//! End-to-end tests of the setup features.

mod distribution;
mod doctor;
mod git_layer;
mod harness;
mod machine;
mod managers;
mod module;
mod push;
mod retrofit;
mod search;
mod settings;
mod snapshots;
mod uninstall;
mod upgrade;
