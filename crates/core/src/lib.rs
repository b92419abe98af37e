//! The secret engine.
//!
//! `prefilter` points at a few places in a text. `formats` knows secrets there by their shape, `named` by
//! their name and `places` by what surrounds them. `decode` then peels off one encoding, and it all repeats.

mod buffer;
mod builtin;
pub mod bytes;
mod custom;
mod decode;
mod encoding;
mod explain;
mod finding;
mod formats;
mod grams;
mod markers;
mod named;
mod origin;
mod own;
mod placeholder;
mod places;
mod prefilter;
mod randomness;
mod reason;
mod redact;
mod rule;
mod scanner;
mod secret_contents;
pub mod secret_files;
mod stream;
mod structure;
mod tables;
#[cfg(test)]
pub(crate) mod tests;
mod verdict;
mod vocabulary;
mod word_list;

pub use buffer::Buffer;
pub use decode::Decoded;
pub use encoding::{is_binary, text_reader};
pub use explain::Passed;
pub use finding::{Confidence, FINGERPRINT_DIGITS, Finding};
pub use markers::redacted_value_rule;
pub use named::judge::value::is_placeholder;
pub use named::variable::is_secret_name;
pub use origin::{Origin, Source};
pub use own::contents::{holds_values, variable_names};
pub use own::env_file::{EnvFile, with_variable};
pub use own::{Committed, OwnSecret, OwnValues, Reach, is_tool_folder};
pub use redact::{REDACTION_MARKER, redact, redact_findings};
pub use rule::{KNOWN_SECRET, Rule};
pub use scanner::{ExtraRules, Scanner, decoded_layer};
pub use secret_contents::holds_secrets;
pub use stream::{ALLOW_MARKER, Binary, Located, Scanned};
