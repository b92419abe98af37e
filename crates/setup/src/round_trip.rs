//! Installing and uninstalling as edits to text alone, for the fuzz target and its property test.

use std::path::PathBuf;

use crate::agent::{self, Wanted};
use crate::edit::block::{self, Syntax};
use crate::edit::json::Document;

/// A file after each of three steps. No backup helps the last one.
pub struct RoundTrip {
    pub added: Vec<u8>,
    pub added_again: Vec<u8>,
    pub removed: Vec<u8>,
}

impl RoundTrip {
    /// Our hooks and deny rules in a settings file. `None` if the file is refused.
    pub fn of_settings(text: &[u8]) -> Option<Self> {
        let bin_dirs = [PathBuf::from("/opt/hookward")];
        let add = |text: &[u8]| {
            let mut document = Document::parse(text).ok()?;
            let deny_rules = Wanted::new(&bin_dirs[0], true)
                .add_to(&mut document, &bin_dirs)
                .ok()?;
            Some((document.into_bytes(), deny_rules))
        };
        let (added, deny_rules) = add(text)?;
        let remove = |mut document: Document| {
            agent::remove(&mut document, &bin_dirs, &deny_rules)
                .ok()
                .map(|()| document.into_bytes())
        };
        // A later step that fails leaves nothing, which no check accepts.
        let added_again = add(&added).unwrap_or_default().0;
        let removed = Document::parse(&added)
            .ok()
            .and_then(remove)
            .unwrap_or_default();
        Some(Self {
            added,
            added_again,
            removed,
        })
    }

    /// Our block in a text file, in each syntax that accepts the file.
    pub fn of_blocks(text: &[u8]) -> impl Iterator<Item = Self> {
        [Syntax::Markdown, Syntax::Git, Syntax::Shell]
            .into_iter()
            .filter_map(move |syntax| {
                let written = ["ours".to_owned()];
                let added = block::put(text, syntax, "ours\n", &written).ok()?;
                let added_again =
                    block::put(&added, syntax, "ours\n", &written).unwrap_or_default();
                let removed = block::remove(&added, &written).unwrap_or_default();
                Some(Self {
                    added,
                    added_again,
                    removed,
                })
            })
    }
}
