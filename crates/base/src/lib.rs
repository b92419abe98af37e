//! What any part of hookward needs from its surroundings: the environment, config, files and child processes.

pub mod config;
pub mod digest;
mod environment;
pub mod files;
pub mod formats;
pub mod parallel;
pub mod paths;
pub mod pause;
pub mod platform;
pub mod process;
pub mod text;

pub use config::Config;
pub use environment::{Environment, NoHome};
