//! `hookward rules`.

use hookward_base::text::printable;
use hookward_base::{Config, Environment};
use hookward_policy::registry::{self, Entry, Family};
use hookward_scan::Policy;
use serde_json::{Value, json};

use crate::outcome::{CommandResult, Outcome};
use crate::output::{Format, Output, Style, warn_of_config};

const MAX_SUGGESTED: usize = 12;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Describe only this id: a secret's rule, a guard or a memory check
    id: Option<String>,
    /// List the guards and memory checks too
    #[arg(long, conflicts_with = "id")]
    all: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(args: &Args, env: &Environment, out: &mut Output) -> CommandResult {
    let config = Config::for_folder(env, env.cwd());
    let policy = Policy::new(&config);
    warn_of_config("hookward", policy.all_problems());
    let mut entries = registry::entries(policy.scanner(), &config);
    match &args.id {
        Some(id) => entries = vec![find(&entries, id.trim_matches(['[', ']']))?],
        None => entries.retain(|entry| args.all || entry.family == Family::Secret),
    }
    if args.format == Format::Json {
        out.json(&json!({"rules": entries.iter().map(as_json).collect::<Vec<_>>()}));
    } else if args.id.is_some() {
        entries.iter().for_each(|entry| describe(entry, out));
    } else {
        let width = entries
            .iter()
            .map(|entry| entry.id.len())
            .max()
            .unwrap_or(0);
        for Entry {
            id, description, ..
        } in &entries
        {
            out.line(format_args!(
                "{:width$}  {}",
                printable(id),
                printable(description)
            ));
        }
    }
    Ok(Outcome::Clean)
}

fn as_json(entry: &Entry) -> Value {
    let Entry {
        id,
        family,
        description,
        why,
        instead,
        revoke,
        switch,
        tool_switch,
    } = entry;
    let switches: Vec<&String> = switch.iter().chain(tool_switch).collect();
    json!({"id": id, "description": description, "revoke": revoke, "family": family, "why": why, "instead": instead, "switches": switches})
}

fn describe(entry: &Entry, out: &mut Output) {
    out.line(format_args!(
        "{}: {}",
        out.paint(Style::Bold, printable(&entry.id)),
        printable(&entry.description)
    ));
    let lines = [
        ("Why", Some(entry.why)),
        ("Instead", Some(entry.instead)),
        (
            "Revoke it at",
            Some(entry.revoke.as_str()).filter(|place| !place.is_empty()),
        ),
        (
            "To switch it off, in your own config",
            entry.switch.as_deref(),
        ),
        (
            "For tools other than the shell",
            entry.tool_switch.as_deref(),
        ),
    ];
    for (label, text) in lines {
        if let Some(text) = text {
            out.line(format_args!("{label}: {}", printable(text)));
        }
    }
}

fn find(entries: &[Entry], id: &str) -> Result<Entry, String> {
    entries
        .iter()
        .find(|entry| entry.id == id)
        .cloned()
        .ok_or_else(|| {
            let first_word = id.split('-').next().unwrap_or(id).to_lowercase();
            let ids = entries.iter().map(|entry| entry.id.as_str());
            let similar: Vec<&str> = ids
                .filter(|known| known.contains(&first_word))
                .take(MAX_SUGGESTED)
                .collect();
            let hint = if similar.is_empty() {
                "`hookward rules --all` lists them".to_owned()
            } else {
                format!("similar: {}", similar.join(", "))
            };
            format!(
                "no rule is called `{}`; {}",
                printable(id),
                printable(&hint)
            )
        })
}
