//! The values inside a value: before a shell's `;` or `&&`, in a default, a JSON object or a list.

use serde_json::Value;

use super::assignments::next_statement;
use crate::bytes::{Bytes, last_word};
use crate::decode::base64;
use crate::named::variable::mentions_secret;

/// In an object of secrets, a field whose name ends so only describes one.
const DESCRIBING_WORDS: &str =
    "account database db domain email host id kid name region type uri url user username";

/// Each with the name that it is judged by.
pub(super) fn pieces(name: &str, assigned: &str) -> Vec<(String, String)> {
    let mut pieces = Vec::new();
    if name.ends_with("auth") {
        pieces.extend(decoded_password(assigned).map(|password| ("password".to_owned(), password)));
    }
    if let Some(json) = as_json(assigned) {
        add_strings(name, &json, &mut pieces);
        return pieces;
    }
    if !mentions_secret(name) && !assigned.contains('@') {
        return pieces;
    }
    let mut add =
        |name: &str, value: &str| pieces.push((name.to_owned(), unquoted(value).to_owned()));
    let first_statement =
        assigned[..statement_end(assigned)].trim_end_matches([' ', '\t', ';', '&', '"']);
    if first_statement.len() < assigned.len() {
        add(name, first_statement);
    } else if let Some(default) = shell_default(assigned) {
        add(name, default);
    } else if let Some(string) = assigned.strip_prefix("$'") {
        add(name, string);
    } else {
        for item in list_items(name, assigned) {
            add(singular(name), item);
            // `user:password`, or a key after its id.
            if let Some((_, secret)) = item
                .split_once([':', '='])
                .filter(|_| !item.contains("://"))
            {
                add(singular(name), secret);
            }
        }
    }
    pieces
}

/// Where a shell would stop reading the value. A `;` alone may also part the items of a list.
fn statement_end(assigned: &str) -> usize {
    let is_operator = |pair: &[u8; 2]| matches!(pair, b"&&" | b"||" | [b' ', b'&' | b'|' | b'>']);
    let operator = assigned.as_bytes().array_windows().position(is_operator);
    operator
        .into_iter()
        .chain(next_statement(assigned))
        .min()
        .unwrap_or(assigned.len())
}

/// The password in the base64 `user:password` that Docker and npm store.
fn decoded_password(assigned: &str) -> Option<String> {
    let decoded = String::from_utf8(base64::decode(assigned.as_bytes())).ok()?;
    Some(decoded.split_once(':')?.1.to_owned())
}

fn as_json(assigned: &str) -> Option<Value> {
    // What follows the JSON, such as a `;`, does not matter.
    let parse = |text: &str| {
        serde_json::Deserializer::from_str(text)
            .into_iter()
            .next()?
            .ok()
    };
    assigned.starts_with(['{', '[']).then(|| {
        parse(assigned)
            .or_else(|| parse(&assigned.replace("\\\"", "\"")))
            .or_else(|| parse(&assigned.replace('\'', "\"")))
    })?
}

fn add_strings(name: &str, json: &Value, pieces: &mut Vec<(String, String)>) {
    match json {
        Value::String(text) => pieces.push((name.to_owned(), text.clone())),
        Value::Array(items) => items
            .iter()
            .for_each(|item| add_strings(singular(name), item, pieces)),
        Value::Object(fields) => {
            // In `{"live": ..., "test": ...}` only the outer name says that the values are secret.
            let has_own_names = fields.keys().any(|field| mentions_secret(field));
            for (field, value) in fields {
                let is_description = last_word(field.as_bytes()).is_one_of(DESCRIBING_WORDS);
                add_strings(
                    if has_own_names || is_description {
                        field
                    } else {
                        singular(name)
                    },
                    value,
                    pieces,
                );
            }
        }
        _ => {}
    }
}

/// The `v` of `${X:-v}`, `${X-v}`, `${X:=v}` and `${X=v}`.
fn shell_default(assigned: &str) -> Option<&str> {
    let inside = assigned.strip_prefix("${")?.strip_suffix('}')?;
    let operator =
        inside.trim_start_matches(|part: char| part.is_ascii_alphanumeric() || part == '_');
    operator.trim_start_matches(':').strip_prefix(['-', '='])
}

/// Nothing for a value that is no list.
fn list_items<'a>(name: &str, assigned: &'a str) -> Vec<&'a str> {
    let in_brackets = assigned
        .strip_prefix(['(', '['])
        .and_then(|rest| rest.strip_suffix([')', ']']));
    match in_brackets {
        Some(array) => array.split([',', ' ']).collect(),
        None if assigned.contains(',') => assigned.split(',').collect(),
        None if assigned.contains(';') => between_semicolons(assigned),
        None if singular(name) != name && assigned.contains([' ', '|', '\n']) => {
            assigned.split([' ', '|', '\n']).collect()
        }
        None => Vec::new(),
    }
}

/// The single words. More words are a shell's next command, and fields are a connection string's settings.
fn between_semicolons(assigned: &str) -> Vec<&str> {
    let is_field = |item: &&str| item.trim_end_matches('=').contains('=');
    let (fields, mut items): (Vec<_>, Vec<_>) =
        assigned.split(';').map(str::trim).partition(is_field);
    let is_connection_string = fields.len() > 1;
    items.retain(|item| !is_connection_string && !item.contains(' '));
    items
}

fn unquoted(value: &str) -> &str {
    value.trim().trim_matches(['"', '\''])
}

/// One of `API_KEYS` is an `API_KEY`.
fn singular(name: &str) -> &str {
    name.strip_suffix(['s', 'S'])
        .filter(|rest| !rest.ends_with(['s', 'S']) && mentions_secret(rest))
        .unwrap_or(name)
}
