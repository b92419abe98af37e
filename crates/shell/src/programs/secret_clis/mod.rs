//! Telling from the table whether a call prints a secret.

mod table;

use super::json::{avoids_variables, selects_no_secret};
use crate::args::{Args, after_subcommand, listed};
use crate::model::secret::{Prints, Source, may_hold_secret};
use crate::model::{Call, Shell};

/// `None` if the call prints no secret.
pub(super) fn run(shell: &mut Shell, call: &Call) -> Option<String> {
    let (name, prints) = printed_secret(&call.program, &call.args)?;
    Some(shell.secret(Source::Command(name, prints)) + "\n")
}

pub(super) fn has_rows(program: &str) -> bool {
    table::rows(program).is_some()
}

/// The command's name for a message, and what it prints.
pub fn printed_secret(program: &str, words: &[String]) -> Option<(String, Prints)> {
    let row = table::rows(program)?
        .split(';')
        .map(str::trim)
        .find(|row| applies(row, words))?;
    let prints = match row.rsplit(' ').next() {
        Some("=vault") => Prints::VaultItem,
        Some("=variables") => Prints::Variables,
        Some("=plan") => Prints::Plan,
        _ => Prints::Value,
    };
    if has_any(words, "--help|help") || picks_harmless_fields(program, words, prints) {
        return None;
    }
    let is_step = |word: &&String| {
        row.split([' ', '|'])
            .any(|step| fits(step.trim_start_matches('+'), word) && !step.starts_with('*'))
    };
    let name =
        std::iter::once(program).chain(words.iter().filter(is_step).take(3).map(String::as_str));
    Some((name.collect::<Vec<_>>().join(" "), prints))
}

fn applies(row: &str, words: &[String]) -> bool {
    let (path, conditions) = row.split_at(row.find(['+', '!', '?', '$', '=']).unwrap_or(row.len()));
    let Some(rest) = after_subcommand(words, path) else {
        return false;
    };
    let args = Args::parse(
        rest,
        "-a -p -c -e -s --app --project --config --env --service",
    );
    // The flag that a row asks for may be what takes the secret's name: `dotenv -p KEY`.
    let asked_for = conditions
        .split(' ')
        .filter_map(|condition| condition.strip_prefix('+'));
    let names = || {
        asked_for
            .clone()
            .flat_map(|flag| args.values(flag))
            .chain(args.operands.iter().copied())
    };
    conditions
        .split_whitespace()
        .all(|condition| match condition.split_at(1) {
            ("+", any) => has_any(words, any),
            ("!", any) => !has_any(words, any),
            ("?", _) => names().any(names_secret),
            ("$", most) => args.operands.len() <= most.parse().unwrap_or(0),
            _ => true,
        })
}

fn has_any(words: &[String], choices: &str) -> bool {
    words
        .iter()
        .any(|word| choices.split('|').any(|choice| fits(choice, word)))
}

/// A flag also fits with its value attached, and a one-letter flag inside a short cluster.
fn fits(choice: &str, word: &str) -> bool {
    if let Some(start) = choice.strip_suffix('*') {
        return word.starts_with(start);
    }
    let is_letter = choice.len() == 2 && choice.starts_with('-');
    let in_cluster = is_letter
        && word.len() <= 4
        && !word.starts_with("--")
        && word.starts_with('-')
        && word.contains(&choice[1..]);
    let has_value = |rest: &str| is_letter || (choice.starts_with('-') && rest.starts_with('='));
    in_cluster
        || word
            .strip_prefix(choice)
            .is_some_and(|rest| rest.is_empty() || has_value(rest))
}

fn names_secret(operand: &str) -> bool {
    operand.split([':', '/', '.']).any(may_hold_secret) || operand == "aws_access_key_id"
}

fn picks_harmless_fields(program: &str, words: &[String], prints: Prints) -> bool {
    let flags = match program {
        "kubectl" | "oc" | "k" => "-o --output --template",
        "docker" | "podman" | "nerdctl" => "-f --format",
        "aws" | "az" => "--query",
        "op" => "--fields --field",
        _ => return false,
    };
    Args::parse(words, flags).values(flags).any(|query| {
        let is_table = listed("name wide", query);
        let query = query
            .split_once('=')
            .filter(|(format, _)| !format.contains(['{', '.', '[']))
            .map_or(query, |(_, query)| query);
        // A template that ranges over names and values, and prints only the names.
        let prints_names = query.matches("$v").count() == 1 && query.contains("{{$k}}");
        let is_elsewhere =
            prints == Prints::Variables && program != "az" && avoids_variables(query);
        is_table || prints_names || is_elsewhere || selects_no_secret(query)
    })
}
