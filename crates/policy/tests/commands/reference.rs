//! The registry, and docs/guards.md, which is written from it.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use hookward_base::{Config, Environment};
use hookward_policy::GUARDS;
use hookward_policy::registry::{self, Family};
use hookward_scan::Policy;

use crate::fixture::Fixture;

fn reference_page() -> String {
    let mut page = String::from(
        "# Guards\n\n\
         <!-- Generated from crates/policy/src/registry.rs. To update: UPDATE_DOCS=1 cargo test --workspace -->\n\n\
         What [bash-guard](bash-guard.md) and [secret-scan](secrets.md#in-the-agents-calls-secret-scan) stop. Each heading is an id that starts a \
         reason, and each switch is a line of your own [config](config.md). `hookward rules ID` prints the same.\n",
    );
    for entry in registry::fixed_entries()
        .iter()
        .filter(|entry| entry.family != Family::Memory)
    {
        page += &format!(
            "\n## {}\n\n{}\n\n**Why:** {}\n\n**Instead:** {}\n",
            entry.id, entry.description, entry.why, entry.instead
        );
        page += &match (&entry.switch, &entry.tool_switch) {
            (Some(shell), Some(tools)) => {
                format!("\n**Switch:** `{shell}`, and for other tools `{tools}`\n")
            }
            (Some(switch), None) => format!("\n**Switch:** `{switch}`\n"),
            (None, _) => String::new(),
        };
        let (stopped, passing) = GUARDS
            .iter()
            .find(|guard| guard.id == entry.id)
            .map(|guard| guard.examples)
            .unwrap_or_default();
        for (title, commands) in [("Stopped", stopped), ("Passes", passing)] {
            if !commands.is_empty() {
                page += &format!("\n{title}:\n\n```sh\n{}\n```\n", commands.join("\n"));
            }
        }
    }
    page
}

#[test]
fn the_reference_page_is_current() {
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/guards.md");
    if Environment::current().var("UPDATE_DOCS").is_some() {
        fs::write(&page, reference_page()).unwrap();
    }
    assert!(
        fs::read_to_string(page).unwrap() == reference_page(),
        "run this test with UPDATE_DOCS=1"
    );
}

#[test]
fn every_id_is_listed_once_and_described() {
    let fixture = Fixture::new();
    let config = Config::for_root(&fixture.env, &fixture.project);
    let mut ids = BTreeSet::new();
    for entry in registry::entries(Policy::new(&config).scanner(), &config) {
        assert!(ids.insert(entry.id.clone()), "{} is listed twice", entry.id);
        assert!(
            ![&entry.description, entry.why, entry.instead].contains(&""),
            "{entry:?}"
        );
        assert_eq!(
            entry.switch.is_none(),
            entry.family == Family::Failure,
            "{entry:?}"
        );
    }
}

#[test]
fn every_switch_is_valid_config_and_stops_its_guards_examples() {
    let fixture = Fixture::new();
    for entry in registry::fixed_entries() {
        for line in entry.switch.iter().chain(&entry.tool_switch) {
            fixture.write("~/.config/hookward/config.toml", line);
            assert_eq!(fixture.judge("ls").problems, [], "{line}");
            let is_for_shell = entry.switch.as_ref() == Some(line);
            for guard in GUARDS
                .iter()
                .filter(|guard| guard.id == entry.id && is_for_shell)
            {
                for command in guard.examples.0 {
                    assert!(
                        !fixture.answer(command).contains(&format!("[{}]", guard.id)),
                        "{line}: {command}"
                    );
                }
            }
        }
    }
}
