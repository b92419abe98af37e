//! What must hold for any input to each of our readers.
//!
//! Each `check` panics when a property fails. The fuzz targets call them, and so does a seeded test.

pub mod archive;
pub mod command;
pub mod config;
pub mod note;
pub mod patch;
pub mod payload;
pub mod scanner;
pub mod settings;
pub mod table;
pub mod transcript;
mod world;
