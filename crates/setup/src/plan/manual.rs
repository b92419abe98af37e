//! What is left for the user to do by hand.

use std::path::Path;

use hookward_base::text::printable_path;
use serde::Serialize;

/// Something that only the user can do.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct ManualStep {
    pub instruction: String,
    pub snippet: Option<Snippet>,
}

/// Text for the user to paste into a file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Snippet {
    pub file: String,
    pub text: String,
}

impl ManualStep {
    pub(crate) fn say(instruction: impl Into<String>) -> Self {
        Self {
            instruction: instruction.into(),
            snippet: None,
        }
    }

    pub(crate) fn paste(instruction: impl Into<String>, file: &Path, text: String) -> Self {
        Self {
            instruction: instruction.into(),
            snippet: Some(Snippet {
                file: printable_path(file),
                text,
            }),
        }
    }
}
