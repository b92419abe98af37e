//! Where agents keep their memory, instructions and settings.

pub mod links;
pub mod memory;
mod pattern;
pub mod protected;
pub mod records;
pub mod settings;
pub mod transcript;
