//! Reading other people's text, and keeping it inert when it is shown on a terminal or pasted into a shell.

use std::borrow::Cow;
use std::path::Path;

/// Before a `[` anywhere in a line, these start a command to GitHub Actions, Azure Pipelines or TeamCity.
const RUNNER_PREFIXES: [&str; 3] = ["##", "##vso", "##teamcity"];

/// A file's bytes as text: UTF-8, or what its byte order mark says. Invalid bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Whether a terminal obeys `character`, or it hides text or changes its direction.
fn is_active(character: char) -> bool {
    let changes_direction = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_invisible =
        matches!(character, '\u{200b}' | '\u{2060}'..='\u{2064}' | '\u{e0000}'..='\u{e007f}');
    character.is_control() || changes_direction || is_invisible
}

/// Finished lines of output, in which nothing acts on a terminal or a CI runner. JSON keeps its meaning.
///
/// The ASCII controls are left to [`printable`], since line breaks and colours are made of them.
pub fn inert(lines: &str) -> String {
    let mut shown = String::with_capacity(lines.len());
    for line in lines.split_inclusive('\n') {
        // GitHub Actions obeys a line that starts with `::`. With `./` a file's name still leads to the file.
        let content = line.trim_start();
        shown += &line[..line.len() - content.len()]
            .replace(|space: char| space > '~' && is_active(space), " ");
        if content.starts_with("::") {
            shown += "./";
        }
        for (index, character) in content.char_indices() {
            let is_runner_command = character == '['
                && RUNNER_PREFIXES
                    .iter()
                    .any(|prefix| content[..index].ends_with(prefix));
            if is_runner_command || (character > '~' && is_active(character)) {
                shown.extend(
                    character
                        .encode_utf16(&mut [0; 2])
                        .iter()
                        .map(|unit| format!("\\u{unit:04x}")),
                );
            } else {
                shown.push(character);
            }
        }
    }
    shown
}

/// `text` with control and direction-changing characters escaped, so that it stays on one line and reads as it is.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_active) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_active(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    Cow::Owned(shown)
}

pub fn printable_path(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

/// `text` as one word for a POSIX shell.
pub fn shell_quote(text: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./:@%+,".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        return Cow::Borrowed(text);
    }
    Cow::Owned(format!("'{}'", text.replace('\'', r"'\''")))
}

/// "1 file", "2 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_escapes_and_line_breaks_are_shown_not_obeyed() {
        assert_eq!(printable("é\u{1b}[2J\n\u{202e}"), r"é\u{1b}[2J\n\u{202e}");
    }

    #[test]
    fn output_commands_nobody_and_json_keeps_its_meaning() {
        assert_eq!(
            inert("::error::x\n  ::add-mask::y a::b"),
            "./::error::x\n  ./::add-mask::y a::b"
        );
        let text = "é\u{7f}\u{9b}\u{202e}\u{200f}\u{e0041} ##[error] ##vso[x]";
        let json = inert(&serde_json::to_string(text).unwrap());
        assert!(
            json[3..].is_ascii() && !json.contains(['[', '\u{7f}']),
            "{json}"
        );
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), text);
    }

    #[test]
    fn shell_words_are_quoted_only_when_needed() {
        assert_eq!(shell_quote("src/a.rs"), "src/a.rs");
        assert_eq!(shell_quote("it's $x"), r"'it'\''s $x'");
        assert_eq!(shell_quote(""), "''");
    }
}
