//! Reads `NAME=value` out of `.env` files and credential files: dotenv, INI, YAML, JSON, netrc, pgpass.

use std::path::Path;

use crate::bytes::Bytes;

/// The name of a value that stands alone, as in `.pgpass` or `.vault-token`.
const UNNAMED: &str = "password";

/// What shells and Dockerfiles put before a name. A `-` starts an item of a compose file's list.
const DECLARING_WORDS: &str = "- declare env export local readonly set setenv typeset";
/// More statements on one line are not looked for, so that a long line costs linear time.
const MAX_STATEMENTS: usize = 16;

#[derive(Debug, PartialEq)]
pub(super) struct Assignment<'a> {
    pub(super) name: &'a str,
    /// Without its quotes or comment. Never print it.
    pub(super) value: &'a str,
}

/// The assignments in `text`. The lines inside a quoted value are never taken for more of them.
pub(super) fn assignments(text: &str) -> impl Iterator<Item = Assignment<'_>> {
    let mut rest = text.trim_start_matches('\u{feff}');
    std::iter::from_fn(move || {
        while !rest.is_empty() {
            let start = rest.trim_start();
            let line = start.lines().next().unwrap_or_default();
            rest = &start[line.len()..];
            let Some((name, after_operator)) = split_name(line) else {
                continue;
            };
            let written = &start[line.len() - after_operator.trim_start().len()..];
            let Some((value, after)) = quoted(written) else {
                return Some(Assignment {
                    name,
                    value: without_comment(after_operator),
                });
            };
            rest = after
                .split_once('\n')
                .map_or("", |(_, next_line)| next_line);
            return Some(Assignment { name, value });
        }
        None
    })
}

/// As [`assignments`], and also those that are commented out and the passwords in files that name none.
pub(super) fn credentials<'a>(
    text: &'a str,
    file: &Path,
) -> impl Iterator<Item = Assignment<'a>> + use<'a> {
    let (words, lines) = (
        || text.split_ascii_whitespace(),
        text.lines().map(str::trim),
    );
    let unnamed: Vec<&str> = match file.file_name().and_then(|name| name.to_str()) {
        Some(".netrc") => words()
            .zip(words().skip(1))
            .filter(|(word, _)| *word == UNNAMED)
            .map(|(_, value)| value)
            .collect(),
        Some(".pgpass") => lines
            .filter_map(|line| line.splitn(5, ':').nth(4))
            .collect(),
        Some(".vault-token" | ".git-credentials") => lines.collect(),
        _ => Vec::new(),
    };
    assignments(text)
        .chain(commented_out(text))
        .chain(text.lines().flat_map(later_on_line))
        .chain(unnamed.into_iter().map(|value| Assignment {
            name: UNNAMED,
            value,
        }))
}

/// An old password behind a `#` may still open something.
pub(super) fn commented_out(text: &str) -> impl Iterator<Item = Assignment<'_>> {
    let comments = text
        .lines()
        .filter_map(|line| line.trim_start().strip_prefix('#'));
    comments
        .filter(|comment| comment.contains('='))
        .filter_map(|comment| assignments(comment).next())
}

/// The assignments after the first, in `A=1; B=2` or `export A=1 B=2`.
fn later_on_line(line: &str) -> impl Iterator<Item = Assignment<'_>> {
    let statements = std::iter::successors(Some(line), |rest| Some(&rest[next_statement(rest)?..]));
    statements
        .skip(1)
        .take(MAX_STATEMENTS)
        .filter_map(|statement| assignments(statement).next())
}

/// Where the next `NAME=` or `export` after a space or a `;` starts.
pub(super) fn next_statement(text: &str) -> Option<usize> {
    let starts_statement = |start: &usize| {
        let rest = &text.as_bytes()[*start..];
        let name_end = rest.skip(
            0,
            usize::MAX,
            |byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'),
        );
        (name_end > 0 && rest.at(name_end) == b'=') || rest.starts_with(b"export ")
    };
    memchr::memchr2_iter(b' ', b';', text.as_bytes())
        .map(|separator| separator + 1)
        .find(starts_statement)
}

/// `line` without a word such as `export` and its options, and whether it had one.
fn without_declaration(line: &str) -> (&str, bool) {
    let (mut rest, mut is_declared) = (line, false);
    while let Some((word, after)) = rest.split_once([' ', '\t']) {
        let is_option = is_declared && word.starts_with('-');
        let is_name = after.trim_start().starts_with('=');
        if is_name || !(is_option || word.as_bytes().is_one_of(DECLARING_WORDS)) {
            break;
        }
        (rest, is_declared) = (after.trim_start(), true);
    }
    (rest, is_declared)
}

pub(super) fn split_name(line: &str) -> Option<(&str, &str)> {
    // `: "${NAME:=value}"` sets a default, and the expansion is read as the value.
    if let Some(expansion) = line.strip_prefix(": ") {
        return Some((
            expansion.split_once("${")?.1.split_once([':', '='])?.0,
            expansion,
        ));
    }
    let (line, is_declared) = without_declaration(line);
    let line = line.strip_prefix("$env:").unwrap_or(line);
    // `.npmrc` puts the registry first: //host/:_authToken=...
    let line = line
        .strip_prefix("//")
        .and_then(|rest| rest.rsplit_once(":_"))
        .map_or(line, |(_, setting)| setting);
    let line = line.strip_prefix('"').unwrap_or(line);
    let (name, rest) = line.split_at(
        line.bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(byte))
            .count(),
    );
    let operator = rest.strip_prefix('"').unwrap_or(rest).trim_start();
    let by_equals = ["=", ":=", "?="]
        .iter()
        .find_map(|sign| operator.strip_prefix(sign));
    let by_colon = || {
        operator
            .strip_prefix(':')
            .filter(|value| value.starts_with([' ', '"']))
    };
    // fish and csh write `set -x NAME value` and `setenv NAME value`.
    let by_space = || {
        rest.strip_prefix(' ')
            .filter(|_| is_declared && !name.bytes().any(|byte| byte.is_ascii_lowercase()))
    };
    let value = by_equals.or_else(by_colon).or_else(by_space)?;
    (!name.is_empty()).then_some((name, value))
}

/// The content of the string that `text` starts with, which may span lines, and what follows it.
pub(super) fn quoted(text: &str) -> Option<(&str, &str)> {
    let quote = *text
        .as_bytes()
        .first()
        .filter(|first| b"\"'`".contains(first))?;
    let is_end = |index: &usize| {
        quote != b'"' || !text[..*index].ends_with('\\') || text[..*index].ends_with("\\\\")
    };
    let end = memchr::memchr_iter(quote, text.as_bytes())
        .skip(1)
        .find(is_end)?;
    // A quote that was never closed must not swallow the lines up to the next one.
    let is_closed = !text[..end].contains('\n')
        || text[end + 1..].starts_with(['\r', '\n', ' ', ','])
        || end + 1 == text.len();
    is_closed.then(|| (&text[1..end], &text[end + 1..]))
}

pub(super) fn without_comment(value: &str) -> &str {
    let comment = value
        .match_indices('#')
        .find(|(index, _)| value[..*index].ends_with([' ', '\t']));
    comment.map_or(value, |(index, _)| &value[..index]).trim()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pairs<'a>(found: impl Iterator<Item = Assignment<'a>>) -> Vec<(&'a str, &'a str)> {
        found
            .map(|Assignment { name, value }| (name, value))
            .collect()
    }

    #[test]
    fn dotenv_is_read_as_people_write_it() {
        let text = "\u{feff}A=1\r\n# B=2\n export C = a#b # why\nD=\nE='x y' # why\nF=\"one\nG=\\\"two\"\nH: 3";
        let expected = [
            ("A", "1"),
            ("C", "a#b"),
            ("D", ""),
            ("E", "x y"),
            ("F", "one\nG=\\\"two"),
            ("H", "3"),
        ];
        assert_eq!(pairs(assignments(text)), expected);
    }

    #[test]
    fn credential_files_give_their_passwords() {
        for (file, text, name) in [
            (".netrc", "machine h login u password v", "password"),
            (".pgpass", "h:5432:db:u:v", "password"),
            (".vault-token", "v\n", "password"),
            (".npmrc", "//r.io/:_authToken=v", "authToken"),
            ("config.json", "{\n  \"auth\": \"v\",\n  }", "auth"),
            (".env", "# OLD=v", "OLD"),
            (".env", "A=\"unclosed\nB=v\nC=\"x\"", "B"),
        ] {
            assert!(
                pairs(credentials(text, Path::new(file))).contains(&(name, "v")),
                "{text}"
            );
        }
        assert_eq!(
            pairs(credentials(
                "[client]\nno-auto-rehash\n",
                Path::new(".my.cnf")
            )),
            []
        );
    }
}
