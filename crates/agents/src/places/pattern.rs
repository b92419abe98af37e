//! Matches a path against the lists in an agent's `Places`. Case is ignored, as it is by macOS.

use std::path::{Path, PathBuf};

use hookward_base::Environment;

use crate::agent::Agent;

/// If `path` is in a folder of the agent's that a variable has moved, the path that it would otherwise have.
pub(super) fn unmoved(path: &Path, agent: &Agent, env: &Environment) -> Option<PathBuf> {
    let (folder, mut names) = (agent.moved_folder(env)?, path.iter());
    let is_next = |wanted| {
        names
            .next()
            .is_some_and(|name| name.eq_ignore_ascii_case(wanted))
    };
    let is_inside = folder.iter().all(is_next);
    is_inside.then(|| Path::new(agent.places.folder).iter().chain(names).collect())
}

/// A path, split once for the many patterns that are tried on it.
pub(super) struct Names<'a>(Vec<&'a [u8]>);

impl<'a> Names<'a> {
    pub(super) fn of(path: &'a Path) -> Self {
        Self(
            path.as_os_str()
                .as_encoded_bytes()
                .split(|byte| *byte == b'/')
                .collect(),
        )
    }

    pub(super) fn is_in(&self, patterns: &[&str]) -> bool {
        patterns
            .iter()
            .any(|pattern| self.matches(pattern.as_bytes()))
    }

    /// Whether it is one of `patterns` below `folder`.
    pub(super) fn is_below(&self, folder: &str, patterns: &[&str]) -> bool {
        let last = folder
            .as_bytes()
            .rsplit(|byte| *byte == b'/')
            .next()
            .unwrap_or_default();
        self.0.iter().any(|name| name.eq_ignore_ascii_case(last))
            && patterns
                .iter()
                .any(|pattern| self.matches(format!("{folder}/{pattern}").as_bytes()))
    }

    fn matches(&self, pattern: &[u8]) -> bool {
        // Nearly every name is ruled out by its length alone.
        let may_start = |name: &[u8]| {
            pattern.get(name.len()).is_none_or(|next| *next == b'/')
                && pattern
                    .get(..name.len())
                    .is_some_and(|first| first.eq_ignore_ascii_case(name))
        };
        (0..self.0.len())
            .any(|start| may_start(self.0[start]) && is_start(pattern, &self.0[start..]))
    }
}

fn is_start(pattern: &[u8], names: &[&[u8]]) -> bool {
    let mut names = names.iter();
    for wanted in pattern.split(|byte| *byte == b'/') {
        if wanted.is_empty() {
            return true;
        }
        if !names
            .next()
            .is_some_and(|name| wanted == b"*" || name.eq_ignore_ascii_case(wanted))
        {
            return false;
        }
    }
    names.next().is_none()
}
