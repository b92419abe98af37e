//! What every part of hookward shares: the secret engine, the meaning of paths, config and the environment.

pub mod config;
mod environment;
pub mod files;
pub mod folder;
pub mod parallel;
pub mod paths;
pub mod secrets;
pub mod text;

pub use config::Config;
pub use environment::{Environment, NoHome};
