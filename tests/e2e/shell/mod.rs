//! bash-guard and `hookward explain`. Commands are handed to the guard as data.

mod client;
mod explain;
mod hook;
