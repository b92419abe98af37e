//! End-to-end tests of the setup features.

mod distribution;
mod doctor;
mod git_layer;
mod harness;
mod machine;
mod managers;
mod push;
mod retrofit;
mod search;
mod settings;
mod uninstall;
