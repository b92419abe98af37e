//! The secret engine.

pub fn redact(text: &str) -> String {
    text.to_owned()
}
