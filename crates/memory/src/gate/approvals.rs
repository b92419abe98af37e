//! Remembers which text of a note the person was shown, so that its index line needs no second question.
//!
//! A hook never learns the answer to its question. A note counts as approved when the file holds what was
//! shown. Only the body counts, because the client rewrites frontmatter.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use hookward_base::Environment;
use hookward_base::files::{create_private_dir, open_record};

use crate::lifecycle::digest;
use crate::locate::real_path;
use crate::text;
use crate::text::{Frontmatter, normalise};

const FORMAT: &str = "hookward-approval 1";

/// One small file for each note, named by the digest of its path and holding the digest of its body.
pub(crate) struct Approvals {
    folder: Option<PathBuf>,
}

impl Approvals {
    pub(crate) fn new(env: &Environment) -> Self {
        Self {
            folder: env.state_dir().ok().map(|state| state.join("approved")),
        }
    }

    /// A record that cannot be written, or is torn, costs one more question and nothing else.
    pub(crate) fn record(&self, note: &Path, text: &str) {
        if let Some(folder) = &self.folder {
            let _ = create_private_dir(folder)
                .and_then(|()| {
                    open_record(
                        &folder.join(name_for(note)),
                        File::options().write(true).truncate(true),
                    )
                })
                .and_then(|mut file| file.write_all(record_of(text).as_bytes()));
        }
    }

    /// Whether the note on disk is the one that was recorded.
    pub(crate) fn covers(&self, note: &Path) -> bool {
        let recorded = self
            .folder
            .as_ref()
            .and_then(|folder| text::read(&folder.join(name_for(note))).ok());
        recorded.is_some_and(|record| text::read(note).is_ok_and(|text| record == record_of(&text)))
    }
}

fn name_for(note: &Path) -> String {
    digest(real_path(note).as_os_str().as_encoded_bytes())
}

fn record_of(text: &str) -> String {
    let text = normalise(text);
    let body = &text[Frontmatter::parse(&text).map_or(0, |frontmatter| frontmatter.end)..];
    format!("{FORMAT} {}\n", digest(body.trim().as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stored_format_is_stable_and_ignores_frontmatter() {
        let sample = include_str!("../../fixtures/approval-v1.txt");
        assert_eq!(record_of("---\r\nname: a\r\n---\r\n\r\nabc\r\n"), sample);
        assert_ne!(record_of("abd"), sample);
    }
}
