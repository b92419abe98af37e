//! `docs/config.md`, and the tests that hold it and the version 1 fixtures true to the config's types.
//!
//! Names, types and meanings are read from the source. A default is whatever the real reader makes of a fixture
//! that lacks the key.

mod source;

use std::collections::BTreeSet;
use std::fs;

use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{
    Config, ConfigFile, FORMAT_VERSION, PROJECT_FILE, ProjectConfig, USER_FILE, UserConfig, Version,
};
use crate::Environment;
use source::{Key, Table, tables};

const USER_FIXTURE: &str = include_str!("../fixtures/user-v1.toml");
const PROJECT_FIXTURE: &str = include_str!("../fixtures/project-v1.toml");

impl Serialize for Version {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u32(FORMAT_VERSION)
    }
}

/// Every value that the real reader takes from `text`, defaults included. `None` if it refuses the text.
fn read<T: DeserializeOwned + Serialize + Default>(text: &str) -> Option<Value> {
    let config: T = ConfigFile {
        text: text.to_owned(),
        ..ConfigFile::default()
    }
    .parse()
    .ok()?;
    Some(serde_json::to_value(config).unwrap())
}

/// The table's paragraph of the user's fixture.
fn example(table: &Table) -> &'static str {
    let mut paragraphs = USER_FIXTURE.split("\n\n");
    let paragraph = paragraphs.find(|text| text.starts_with(&table.header()));
    paragraph
        .unwrap_or_else(|| panic!("add {} to the fixture", table.header()))
        .trim_end()
}

fn default(table: &Table, key: &Key) -> String {
    let others: Vec<_> = example(table)
        .lines()
        .filter(|line| !line.starts_with(&format!("{} =", key.name)))
        .collect();
    match read::<UserConfig>(&others.join("\n"))
        .map(|config| config.pointer(&table.pointer(key)).cloned())
    {
        None => "required".to_owned(),
        Some(None | Some(Value::Null)) => "unset".to_owned(),
        Some(Some(value)) => format!("`{value}`"),
    }
}

fn pointers(tables: &[Table]) -> BTreeSet<String> {
    tables
        .iter()
        .flat_map(|table| table.keys.iter().map(|key| table.pointer(key)))
        .collect()
}

/// The pointers of the values in `config` that are not tables.
fn leaves(config: &Value, at: &str) -> BTreeSet<String> {
    match config {
        Value::Object(table) => table
            .iter()
            .flat_map(|(key, value)| leaves(value, &format!("{at}/{key}")))
            .collect(),
        Value::Array(_) if config[0].is_object() => leaves(&config[0], &format!("{at}/0")),
        _ => BTreeSet::from([at.to_owned()]),
    }
}

fn section(table: &Table, in_projects: &BTreeSet<String>) -> String {
    let mut text = match table.header() {
        top if top.is_empty() => "## Before any section\n\n".to_owned(),
        header => format!("## `{header}`\n\n{}\n\n", table.meaning),
    };
    text += "| Key | Type | Default | Project | Meaning |\n|---|---|---|---|---|\n";
    for key in &table.keys {
        let project = if in_projects.contains(&table.pointer(key)) {
            "yes"
        } else {
            "no"
        };
        let Key {
            name,
            kind,
            meaning,
        } = key;
        text += &format!(
            "| `{name}` | {kind} | {} | {project} | {meaning} |\n",
            default(table, key)
        );
    }
    text + &format!("\n```toml\n{}\n```\n\n", example(table))
}

#[test]
fn the_reference_page_is_current() {
    let in_projects = pointers(&tables("ProjectConfig"));
    let sections: String = tables("UserConfig")
        .iter()
        .map(|table| section(table, &in_projects))
        .collect();
    let page = include_str!("page.md").replace("{tables}", &sections);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/config.md");
    if Environment::current().var("UPDATE_DOCS").is_some() {
        fs::write(path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == page,
        "run the tests with UPDATE_DOCS=1"
    );
}

#[test]
fn every_key_is_documented() {
    let user = tables("UserConfig");
    for table in &user {
        assert!(
            table.path.is_empty() || !table.meaning.is_empty(),
            "{} has no comment",
            table.header()
        );
        for key in &table.keys {
            assert!(
                !key.meaning.is_empty(),
                "{} has no comment",
                table.pointer(key)
            );
        }
    }
    let (user, project) = (pointers(&user), pointers(&tables("ProjectConfig")));
    assert_eq!(user, leaves(&read::<UserConfig>(USER_FIXTURE).unwrap(), ""));
    assert_eq!(
        project,
        leaves(&read::<ProjectConfig>(PROJECT_FIXTURE).unwrap(), "")
    );
    assert!(
        project.is_subset(&user),
        "the page lists only the keys that the user's file has"
    );
}

/// A key that a fixture leaves out would show on the left, with its default.
#[test]
fn the_version_1_fixtures_set_every_key_and_each_value_is_read_as_written() {
    let (home, project) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let env = Environment::empty("/").with_var("HOME", home.path());
    fs::create_dir_all(env.config_dir().unwrap()).unwrap();
    fs::write(env.config_dir().unwrap().join(USER_FILE), USER_FIXTURE).unwrap();
    fs::write(project.path().join(PROJECT_FILE), PROJECT_FIXTURE).unwrap();

    let config = Config::for_root(&env, project.path());

    assert_eq!(config.problems, []);
    let written = |text| toml::from_str::<Value>(text).unwrap();
    assert_eq!(
        serde_json::to_value(&config.user).unwrap(),
        written(USER_FIXTURE)
    );
    assert_eq!(
        serde_json::to_value(&config.project).unwrap(),
        written(PROJECT_FIXTURE)
    );
}
