//! Reads `vocabulary/*.toml`, runs its examples and writes its tables.
//!
//! The examples run on the engine's own code for names and placeholders, which the build compiles too. That code
//! looks words up here, in the files just read, where the finished engine looks in the tables.

mod emit;
mod files;
#[path = "../../src/vocabulary/list.rs"]
mod list;
#[path = "../../src/vocabulary/stem.rs"]
mod stem;

use std::error::Error;
use std::path::Path;
use std::sync::OnceLock;

use self::files::{Entries, Tables};
pub(crate) use self::list::{List, Lists};
use crate::name::Name;
use crate::placeholder::excuse;

static TABLES: OnceLock<Tables> = OnceLock::new();

pub(crate) fn compile(folder: &Path) -> Result<String, Box<dyn Error>> {
    let names: Tables = files::read(&folder.join("names.toml"))?;
    let values: Tables = files::read(&folder.join("values.toml"))?;
    let settings: Tables = files::read(&folder.join("settings.toml"))?;
    let all = [names.clone(), values.clone(), settings];
    let tables = TABLES.get_or_init(|| all.into_iter().flatten().collect());
    for (index, (list, entries)) in tables.iter().enumerate() {
        if *list as usize != index {
            return Err(format!("the list before {list:?} has no table").into());
        }
        if entries.secret.is_empty() && entries.harmless.is_empty() {
            return Err(format!("{list:?} needs an example").into());
        }
    }
    run_examples(&names, |name| Name::new(b"", name).kind().is_ok())?;
    run_examples(&values, |value| excuse(value).is_none())?;
    Ok(emit::source(
        tables,
        &files::read(&folder.join("stems.toml"))?,
    )?)
}

fn run_examples(tables: &Tables, is_secret: fn(&[u8]) -> bool) -> Result<(), String> {
    for (list, entries) in tables {
        for (examples, expected) in [(&entries.secret, true), (&entries.harmless, false)] {
            let is_wrong =
                |example: &&String| is_secret(example.replace("{}", "").as_bytes()) != expected;
            if let Some(example) = examples.iter().find(is_wrong) {
                return Err(format!("{list:?}: the example {example:?} does not hold"));
            }
        }
    }
    Ok(())
}

fn lists_of(word: &[u8]) -> u64 {
    let has_word = |entries: &Entries| {
        entries
            .all()
            .any(|known| known.as_bytes().eq_ignore_ascii_case(word))
    };
    let tables = TABLES.get().into_iter().flatten();
    tables
        .map(|(list, entries)| u64::from(has_word(entries)) << *list as u32)
        .sum()
}

fn entries_of(list: List) -> impl Iterator<Item = &'static str> {
    TABLES
        .get()
        .into_iter()
        .flat_map(move |tables| tables[&list].all())
}

fn ending_in(list: List, tail: u16) -> impl Iterator<Item = &'static str> {
    entries_of(list).filter(move |entry| list::tail(entry.as_bytes()) == tail)
}
