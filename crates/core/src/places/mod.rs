//! Secrets that their place gives away: each module knows one kind of place.

pub(super) mod calls;
pub(super) mod command_line;
pub(super) mod connection_string;
pub(super) mod kubernetes;
pub(super) mod password_tools;
pub(super) mod private_key;
pub(super) mod secret_file;
pub(super) mod seed_phrase;
