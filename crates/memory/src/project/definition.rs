//! Tells a line that defines a name from one that uses it, in any common language.

use crate::text::is_among;

const DEFINERS: &str = "fn def defp defmodule func fun function class struct enum interface trait type module \
    record object protocol typealias const static macro_rules";
const MODIFIERS: &str = "public private protected internal static async override virtual";
/// A longer line is minified.
const MAX_LINE: usize = 400;

pub(super) fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn identifiers(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c| !is_in_name(c))
        .filter(|word| !word.is_empty())
}

/// The line of `text`, the content of `path`, that defines `name`, and the offset of that line.
pub(super) fn defining_line<'a>(path: &str, text: &'a str, name: &str) -> Option<(usize, &'a str)> {
    text.match_indices(name).find_map(|(at, _)| {
        let near = text.ceil_char_boundary(at.saturating_sub(MAX_LINE));
        let start = text[near..at]
            .rfind('\n')
            .map(|it| near + it + 1)
            .or((near == 0).then_some(0))?;
        let line = text[start..]
            .lines()
            .next()
            .filter(|line| line.len() < MAX_LINE)?;
        let (before, after) = (&text[start..at], line.get(at - start + name.len()..)?);
        let is_whole = !before.ends_with(is_in_name) && !after.starts_with(is_in_name);
        let defines = if super::is_source(path) {
            defines_symbol(before, name, after)
        } else {
            defines_key(before, after)
        };
        (is_whole && defines).then_some((start, line))
    })
}

fn defines_key(before: &str, after: &str) -> bool {
    before.trim_matches([' ', '\t', '"', '-']).is_empty()
        && after.trim_start_matches(['"', ' ']).starts_with([':', '='])
}

fn defines_symbol(before: &str, name: &str, after: &str) -> bool {
    let (words, next) = (identifiers(before).collect::<Vec<_>>(), after.trim_start());
    let opening = words.first().copied().unwrap_or_default();
    let is_comment = before.trim_start().starts_with(['/', '#', '*']);
    if is_comment
        || before.contains(['"', '\'', '='])
        || is_among(opening, "import from use return")
    {
        return false;
    }
    // A local variable is of no interest to a note.
    let is_shared = !before.starts_with([' ', '\t']) || !name.contains(char::is_lowercase);
    let by_keyword = match words.last().copied() {
        Some("const" | "let" | "var" | "val") => {
            (is_shared || words.len() > 1) && !after.contains("require(") && !before.contains('{')
        }
        Some("self") => opening == "def",
        Some(keyword) => is_among(keyword, DEFINERS),
        None => is_shared && before.trim().is_empty() && next.starts_with(['=', ':']),
    };
    let is_go_method = opening == "func" && before.trim_end().ends_with(')');
    let is_call = before.contains(['.', '(', '!'])
        || words
            .iter()
            .any(|word| is_among(word, "new await if else while for match switch"));
    let opens_body = next.trim_end().ends_with('{') && !next.contains("=>") && next.contains(')');
    let is_method =
        next.starts_with('(') && !is_call && (is_among(opening, MODIFIERS) || opens_body);
    by_keyword || is_go_method || is_method
}

/// The new name, if `after` has the definition with only the name changed, and the same lines under it.
pub(super) fn successor(path: &str, before: &str, after: &str, name: &str) -> Option<String> {
    const LINES_UNDER: usize = 3;
    let (start, line) = defining_line(path, before, name)?;
    let (opening, closing) = line.split_once(name)?;
    let under = |text: &str| -> Vec<String> {
        text.lines()
            .skip(1)
            .take(LINES_UNDER)
            .map(str::to_owned)
            .collect()
    };
    let is_renamed = |new: &&str| {
        let same_body = |(at, _)| under(&after[at..]) == under(&before[start..].replace(name, new));
        new.chars().all(is_in_name)
            && !identifiers(before).any(|old| old == *new)
            && defining_line(path, after, new).is_some_and(same_body)
    };
    let mut renamed = after
        .lines()
        .filter_map(|it| it.strip_prefix(opening)?.strip_suffix(closing))
        .filter(is_renamed);
    renamed
        .next()
        .filter(|_| renamed.next().is_none())
        .map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_are_told_from_uses() {
        for (line, expected) in [
            ("pub(crate) async fn old_name() {", true),
            ("    def self.old_name", true),
            ("func (s *Server) old_name(w Writer) {", true),
            ("    public List<Row> old_name(int id)", true),
            ("export const old_name = () => 1;", true),
            ("old_name = 5", true),
            ("from lib import old_name", false),
            ("import type old_name from 'x'", false),
            ("  const old_name = 1;", false),
            ("  if old_name(x) {", false),
            ("// fn old_name", false),
            ("fn bold_name()", false),
        ] {
            assert_eq!(
                defining_line("a.rs", line, "old_name").is_some(),
                expected,
                "{line}"
            );
        }
    }

    #[test]
    fn another_function_in_the_same_place_is_no_successor() {
        let successor = |after| successor("a.py", "def waive():\n    fee = 0\n", after, "waive");
        assert_eq!(
            successor("def forgive():\n    fee = 0\n").as_deref(),
            Some("forgive")
        );
        assert_eq!(successor("def charge():\n    fee = 5\n"), None);
    }
}
