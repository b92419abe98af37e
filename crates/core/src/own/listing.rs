//! The user's own values as a list, for a search that spans many projects.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::OnceLock;

use super::{BuiltinScan, Candidate, KNOWN_SECRET, Needles, OwnValues};
use crate::Rule;

/// It has no `Debug`, so that a value cannot be printed by accident.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct OwnSecret {
    /// `None` for the environment.
    pub file: Option<PathBuf>,
    pub name: String,
    /// All that was assigned, as written.
    pub assigned: String,
    /// That, or a secret inside it.
    pub value: String,
}

impl OwnValues {
    pub fn secrets(&self, scan: BuiltinScan) -> impl Iterator<Item = OwnSecret> {
        let secret = self
            .candidates
            .iter()
            .filter(move |it| self.is_secret(it, scan));
        secret.map(|it| OwnSecret {
            file: it.file.clone(),
            name: it.name.clone(),
            assigned: it.assigned.clone(),
            value: it.value.clone(),
        })
    }

    /// Finds `values`, which are known to be secret. Those of fewer than 11 bytes are passed over.
    pub fn exactly<'a>(values: impl Iterator<Item = &'a str>) -> Self {
        let rule = Rule::custom(KNOWN_SECRET, "one of your own values", "");
        let (mut plain, mut candidates) = (Needles::default(), Vec::new());
        for value in BTreeSet::from_iter(values) {
            plain.add(value.as_bytes(), candidates.len());
            candidates.push(Candidate {
                name: String::new(),
                assigned: String::new(),
                value: value.to_owned(),
                is_part: false,
                file: None,
                rule: OnceLock::from(Some(rule.clone())),
            });
        }
        Self {
            home: None,
            root: PathBuf::new(),
            committed: Box::new(|_| None),
            ignored_names: Vec::new(),
            any_name: false,
            candidates,
            plain,
            base64: OnceLock::new(),
        }
    }
}
