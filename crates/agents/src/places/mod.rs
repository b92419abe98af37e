//! Where agents keep their memory, instructions and settings.

pub mod memory;
pub mod protected;
