//! The format of `rules/*.toml`. The build and the catalogue's tests both read it from here.

use std::error::Error;
use std::fs;
use std::path::Path;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    pub(crate) id: String,
    pub(crate) description: String,
    pub(crate) revoke: String,
    /// Absent for the few rules that have a detector of their own.
    pub(crate) pattern: Option<String>,
    /// Words of which one must be in the value's name, for a vendor whose keys have no shape.
    #[serde(default)]
    pub(crate) names: Vec<String>,
    pub(crate) checksum: Option<Checksum>,
    pub(crate) examples: Vec<String>,
    pub(crate) counter_examples: Vec<String>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Checksum {
    Crc32Base62,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleFile {
    rule: Vec<Entry>,
}

/// Every rule, sorted by id.
pub(crate) fn read(folder: &Path) -> Result<Vec<Entry>, Box<dyn Error>> {
    let mut entries = Vec::new();
    for file in fs::read_dir(folder)? {
        let path = file?.path();
        if path
            .extension()
            .is_some_and(|extension| extension == "toml")
        {
            let parsed = toml::from_str::<RuleFile>(&fs::read_to_string(&path)?);
            entries.extend(
                parsed
                    .map_err(|error| format!("{}: {error}", path.display()))?
                    .rule,
            );
        }
    }
    entries.sort_by(|left, right| left.id.cmp(&right.id));
    if let Some(pair) = entries.windows(2).find(|pair| pair[0].id == pair[1].id) {
        return Err(format!("two rules have the id {}", pair[0].id).into());
    }
    if let Some(bare) = entries
        .iter()
        .find(|entry| entry.examples.is_empty() || entry.counter_examples.is_empty())
    {
        return Err(format!("rule {} needs an example and a counter-example", bare.id).into());
    }
    Ok(entries)
}
