//! The `@path` imports of an instruction file, which the client loads along with it.

use std::path::{Path, PathBuf};

use hookward_agents::places::memory::is_markdown;
use hookward_base::Environment;
use hookward_core::secret_files;

use crate::text::{Document, Role};

/// How many imports deep the client goes.
pub(crate) const MAX_HOPS: usize = 4;

pub(crate) struct Import {
    pub(crate) line: usize,
    pub(crate) written: String,
    pub(crate) path: PathBuf,
}

impl Import {
    /// Whether it is prose to be checked as memory, as opposed to a manifest, code or a secret file.
    pub(crate) fn is_prose(&self) -> bool {
        let is_text = is_markdown(&self.path)
            || self
                .path
                .extension()
                .is_some_and(|extension| extension == "txt");
        is_text && secret_files::classify(&crate::locate::real_path(&self.path)).is_none()
    }
}

/// Imports in code spans, code blocks and comments are not followed.
pub(crate) fn imports(file: &Path, document: &Document, env: &Environment) -> Vec<Import> {
    let folder = file.parent().unwrap_or(file);
    let mut found = Vec::new();
    for sentence in document
        .sentences
        .iter()
        .filter(|it| !matches!(it.role, Role::Code | Role::Comment | Role::Metadata))
    {
        let words = sentence
            .text
            .split('`')
            .step_by(2)
            .flat_map(str::split_whitespace);
        for written in words.filter_map(|word| word.strip_prefix('@')) {
            let written = written
                .split('#')
                .next()
                .unwrap_or_default()
                .trim_end_matches(['.', ',', ';', ':', ')', '。', '，']);
            if !written.is_empty() {
                found.push(Import {
                    line: sentence.line,
                    written: written.to_owned(),
                    path: env.resolve(Path::new(written), folder),
                });
            }
        }
    }
    found
}
