//! The format of `vocabulary/*.toml`. The build and the vocabulary's test both read it from here.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::vocabulary::List;

pub(crate) type Tables = BTreeMap<List, Entries>;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Entries {
    pub(crate) words: String,
    pub(crate) phrases: Vec<String>,
    /// The prefilter must find each entry.
    pub(crate) anchored: bool,
    pub(crate) secret: Vec<String>,
    pub(crate) harmless: Vec<String>,
}

impl Entries {
    pub(crate) fn all(&self) -> impl Iterator<Item = &str> {
        self.words
            .split_whitespace()
            .chain(self.phrases.iter().map(String::as_str))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stems {
    pub(crate) ascii: Vec<String>,
    pub(crate) other: Vec<String>,
}

pub(crate) fn read<T: DeserializeOwned>(path: &Path) -> Result<T, String> {
    let text =
        std::fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))?;
    toml::from_str(&text).map_err(|error| format!("{}: {error}", path.display()))
}
