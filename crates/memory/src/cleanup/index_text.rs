//! Edits the text of a `MEMORY.md`, leaving every other byte as it was.

use std::collections::BTreeMap;

use crate::locate::file_stem;
use crate::model::Note;
use crate::text::words::is_wide;
use crate::text::{link_destination, shorten};

const MAX_TITLE: usize = 50;
const MAX_HOOK: usize = 90;
const MAX_LABEL_WORDS: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct IndexEdit {
    /// By line number.
    pub(crate) lines: BTreeMap<usize, LineEdit>,
    pub(crate) appended: Vec<String>,
}

#[derive(Debug)]
pub(crate) enum LineEdit {
    Remove,
    Replace(String),
    /// The line says more than where these targets are, so only its links to them become plain text.
    Unlink(Vec<String>),
}

impl IndexEdit {
    pub(crate) fn apply(&self, text: &str) -> String {
        let (mark, text) = text.split_at(if text.starts_with('\u{feff}') { 3 } else { 0 });
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let mut edited = mark.to_owned();
        for (line, number) in lines_with_ends(text).zip(1..) {
            match self.lines.get(&number) {
                None => edited += line,
                Some(LineEdit::Remove) => {}
                Some(LineEdit::Replace(new)) => edited.extend([
                    new.as_str(),
                    &line[line.trim_end_matches(['\r', '\n']).len()..],
                ]),
                Some(LineEdit::Unlink(targets)) => {
                    edited += &targets
                        .iter()
                        .map(String::as_str)
                        .fold(line.to_owned(), unlinked)
                }
            }
        }
        for line in &self.appended {
            if edited.len() > mark.len() && !edited.ends_with(['\r', '\n']) {
                edited += newline;
            }
            edited.extend([line.as_str(), newline]);
        }
        edited
    }
}

/// Numbered as the checks number them: a lone CR ends a line too.
fn lines_with_ends(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = text.find(['\r', '\n']).map_or(text.len(), |at| {
            at + 1 + usize::from(text[at..].starts_with("\r\n"))
        });
        let line;
        (line, text) = text.split_at(end);
        (!line.is_empty()).then_some(line)
    })
}

fn unlinked(line: String, target: &str) -> String {
    let line = line.replace(&format!("[[{target}]]"), target);
    let without_link = |destination: String| {
        let (before, rest) = line.split_once(&format!("]({destination}"))?;
        let (before, title) = before.rsplit_once('[')?;
        let (inside, after) = rest.split_once(')')?;
        let tooltip = inside.find(" \"").map_or("", |at| &inside[at..]);
        Some(format!("{before}{title}{tooltip}{after}"))
    };
    [
        target.to_owned(),
        link_destination(target),
        format!("<{target}"),
    ]
    .into_iter()
    .find_map(without_link)
    .unwrap_or(line)
}

/// Whether the line exists for the sake of its link: an item of a list or a table, with at most a short
/// label before the link. An item that says something and then cites a note is the user's own text.
pub(crate) fn is_entry(line: &str) -> bool {
    let line = line.trim_start();
    let is_item = line.starts_with(['-', '*', '+', '|', '['])
        || line
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .starts_with(". ");
    let lead = line
        .split('[')
        .next()
        .unwrap_or_default()
        .trim_end_matches([' ', '*', '_', '`']);
    let words = lead
        .split_whitespace()
        .filter(|word| word.contains(char::is_alphabetic))
        .count();
    is_item
        && (words == 0
            || (words <= MAX_LABEL_WORDS && lead.ends_with([':', '|', '-', '–', '—', '→'])))
}

/// What an entry says after its link.
pub(crate) fn hook_of(line: &str) -> &str {
    let after_link = line
        .split_once("](")
        .and_then(|(_, rest)| rest.split_once(')'));
    after_link
        .or_else(|| line.split_once("]]"))
        .map_or(line, |(_, hook)| hook)
}

/// What an entry says up to the end of its link's text, without marks.
pub(crate) fn label_of(line: &str) -> String {
    let label = line.split("](").next().unwrap_or(line);
    let label = label.split("]]").next().unwrap_or(label).trim_start();
    let unnumbered = label.trim_start_matches(|c: char| c.is_ascii_digit());
    let label = unnumbered.strip_prefix(". ").unwrap_or(label);
    let plain = label.replace(['[', '*', '`'], "");
    plain.trim_matches([' ', '-', '+', '|']).to_owned()
}

/// Whether the line is a link whose text is one word. Two, as in "Prefers tabs", may be the last record of a
/// fact, once the note is gone.
pub(crate) fn is_bare_entry(line: &str) -> bool {
    let label = label_of(line);
    let mut letters = label.trim_end_matches(".md").chars();
    let is_one_word = letters.all(|c| c.is_alphabetic() && !is_wide(c));
    let says_more = line.contains('"') || hook_of(line).contains(char::is_alphanumeric);
    is_entry(line) && is_one_word && !says_more
}

/// Whether `next` belongs to the item on `line`.
pub(crate) fn is_continued(line: &str, next: Option<&str>) -> bool {
    let indent = |text: &str| text.len() - text.trim_start().len();
    next.is_some_and(|next| !next.trim().is_empty() && indent(next) > indent(line))
}

/// The line that lists `note`.
pub(crate) fn line_for(note: &Note) -> String {
    let inside = note.path_in_folder().unwrap_or(&note.path);
    let first = || note.claims().next().map(|claim| claim.text.as_str());
    let hook = note
        .document
        .field("description")
        .or_else(first)
        .map(|hook| format!(" — {}", inert(hook, MAX_HOOK)));
    format!(
        "- [{}]({}){}",
        title_of(note),
        link_destination(&inside.to_string_lossy()),
        hook.unwrap_or_default()
    )
}

/// The line that stands for `note` once `section` has taken its place.
pub(crate) fn pointer_for(note: &Note, section: &str) -> String {
    format!("- {} — see {}", title_of(note), inert(section, 140))
}

fn title_of(note: &Note) -> String {
    inert(
        note.document.field("name").unwrap_or(file_stem(&note.path)),
        MAX_TITLE,
    )
}

/// One line that can open no link and no comment.
fn inert(text: &str, limit: usize) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    shorten(
        &words
            .join(" ")
            .replace('[', "(")
            .replace(']', ")")
            .replace("<!--", ""),
        limit,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_item_that_only_cites_a_note_is_no_entry() {
        for line in [
            "- [A](a.md) — why",
            "2. **[A](a.md)**",
            "* **Deploys:** [[a]]",
            "| Deploys | [A](a.md) |",
        ] {
            assert!(is_entry(line), "{line}");
        }
        for line in [
            "- Always deploy from main (background in [A](a.md)); Ann signs tags",
            "- Never force-push, see [[a]]",
            "- Tags are signed by Ann and never moved: [A](a.md)",
            "See [A](a.md).",
        ] {
            assert!(!is_entry(line), "{line}");
        }
    }

    #[test]
    fn only_the_lines_concerned_change() {
        let edit = IndexEdit {
            lines: [
                (1, LineEdit::Remove),
                (2, LineEdit::Replace("- new".into())),
                (4, LineEdit::Unlink(vec!["b c.md".into()])),
            ]
            .into(),
            appended: vec!["- last".into()],
        };
        assert_eq!(
            edit.apply("\u{feff}- one\r\n- two\r\nkept \rSee [A](a.md) and [B](b%20c.md#top)."),
            "\u{feff}- new\r\nkept \rSee [A](a.md) and B.\r\n- last\r\n"
        );
    }
}
