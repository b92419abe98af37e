//! What a file tool would do to a file, so that a hook can judge the result and not the fragment.

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};

use hookward_base::Environment;
use serde_json::Value;

use crate::{Payload, PayloadError};

/// How much text the steps of one call may produce in all. `replace_all` multiplies its input, and each
/// step of a MultiEdit copies the file.
const MAX_PRODUCED_BYTES: usize = 128 << 20;

struct Replacement<'a> {
    old: &'a str,
    new: &'a str,
    everywhere: bool,
}

enum Operation<'a> {
    Write(&'a str),
    Replace(Vec<Replacement<'a>>),
}

/// A Write, Edit or MultiEdit call.
pub struct FileChange<'a> {
    /// Absolute, with symlinks unresolved.
    pub path: PathBuf,
    operation: Operation<'a>,
}

impl<'a> FileChange<'a> {
    /// `None` for any other tool.
    pub fn of(payload: &'a Payload, env: &Environment) -> Result<Option<Self>, PayloadError> {
        let operation = match payload.tool() {
            "Write" => Operation::Write(payload.required_input("content")?),
            "Edit" => Operation::Replace(vec![Replacement::of(
                payload.field("tool_input"),
                "tool_input",
            )?]),
            "MultiEdit" => {
                let edits = payload.input("edits").and_then(Value::as_array);
                let edits =
                    edits.ok_or_else(|| PayloadError::Missing("tool_input.edits".into()))?;
                let read = |edit| Replacement::of(Some(edit), "tool_input.edits[]");
                Operation::Replace(edits.iter().map(read).collect::<Result<_, _>>()?)
            }
            _ => return Ok(None),
        };
        let path = env.resolve(
            Path::new(payload.required_input("file_path")?),
            &payload.cwd(env),
        );
        Ok(Some(Self { path, operation }))
    }

    /// The whole new content, if the call gives it.
    pub fn whole_content(&self) -> Option<&'a str> {
        match self.operation {
            Operation::Write(content) => Some(content),
            Operation::Replace(_) => None,
        }
    }

    /// The file after the call, given its content `before` ("" for a new file). `None` when the text to
    /// replace cannot be found, or the result is too large to work out: judge [`Self::fragments`] then.
    pub fn apply(&self, before: &str) -> Option<Cow<'a, str>> {
        match &self.operation {
            Operation::Write(content) => Some(Cow::Borrowed(content)),
            Operation::Replace(replacements) => {
                let (mut text, mut room) = (before.to_owned(), MAX_PRODUCED_BYTES);
                for step in replacements {
                    text = step.apply(&text, room)?;
                    room = room.checked_sub(text.len())?;
                }
                Some(Cow::Owned(text))
            }
        }
    }

    /// The text that the call removes and the text that it puts in, without their surroundings.
    pub fn fragments(&self) -> Vec<(&'a str, &'a str)> {
        match &self.operation {
            Operation::Write(content) => vec![("", content)],
            Operation::Replace(replacements) => replacements
                .iter()
                .map(|step| (step.old, step.new))
                .collect(),
        }
    }
}

impl<'a> Replacement<'a> {
    fn of(edit: Option<&'a Value>, place: &str) -> Result<Self, PayloadError> {
        let field = |name: &str| edit.and_then(|edit| edit.get(name));
        let text = |name: &str| {
            field(name)
                .and_then(Value::as_str)
                .ok_or_else(|| PayloadError::Missing(format!("{place}.{name}")))
        };
        let everywhere = field("replace_all").is_some_and(|flag| flag == true || flag == "true");
        Ok(Self {
            old: text("old_string")?,
            new: text("new_string")?,
            everywhere,
        })
    }

    /// Gives up once the result is longer than `room`.
    fn apply(&self, text: &str, room: usize) -> Option<String> {
        if self.old.is_empty() {
            return text.trim().is_empty().then(|| self.new.to_owned());
        }
        if text.contains(self.old) {
            return self.splice(text, text.match_indices(self.old).map(range_of), room);
        }
        // The client also matches across CRLF and curly quotes.
        let ((plain, origins), (old, _)) = (plain_form(text), plain_form(self.old));
        let matches = plain.match_indices(&old).map(range_of);
        self.splice(
            text,
            matches.map(|found| origins.of(found.start)..origins.of(found.end)),
            room,
        )
    }

    fn splice(
        &self,
        text: &str,
        matches: impl Iterator<Item = Range<usize>>,
        room: usize,
    ) -> Option<String> {
        let (mut result, mut copied) = (String::with_capacity(text.len() + self.new.len()), 0);
        for found in matches.take(if self.everywhere { usize::MAX } else { 1 }) {
            result.push_str(&text[copied..found.start]);
            result.push_str(self.new);
            copied = found.end;
            if result.len() > room {
                return None;
            }
        }
        (copied > 0).then(|| result + &text[copied..])
    }
}

fn range_of((start, found): (usize, &str)) -> Range<usize> {
    start..start + found.len()
}

/// Pairs of offsets, in the plain form and in the original, just after each character that was changed.
struct Origins(Vec<(usize, usize)>);

impl Origins {
    fn of(&self, offset: usize) -> usize {
        let passed = self.0.partition_point(|(plain, _)| *plain <= offset);
        self.0[..passed]
            .last()
            .map_or(offset, |(plain, original)| original + (offset - plain))
    }
}

fn plain_form(text: &str) -> (String, Origins) {
    let (mut plain, mut origins) = (String::with_capacity(text.len()), Vec::new());
    for (offset, character) in text.char_indices() {
        let replacement = match character {
            '\r' if text[offset..].starts_with("\r\n") => continue,
            '\n' if text[..offset].ends_with('\r') => '\n',
            '\u{2018}' | '\u{2019}' => '\'',
            '\u{201c}' | '\u{201d}' => '"',
            other => {
                plain.push(other);
                continue;
            }
        };
        plain.push(replacement);
        origins.push((plain.len(), offset + character.len_utf8()));
    }
    (plain, Origins(origins))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn replace(text: &str, old: &str, new: &str, everywhere: bool) -> Option<String> {
        Replacement {
            old,
            new,
            everywhere,
        }
        .apply(text, MAX_PRODUCED_BYTES)
    }

    #[test]
    fn replaces_the_first_match_or_all() {
        assert_eq!(replace("a a", "a", "b", false).unwrap(), "b a");
        assert_eq!(replace("a a", "a", "b", true).unwrap(), "b b");
        assert_eq!(replace("a a", "c", "b", true), None);
    }

    #[test]
    fn matches_across_crlf_and_curly_quotes_and_keeps_the_rest() {
        let text = "\u{201c}x\u{201d}\r\none\r\n\u{2018}two\u{2019}\r\nend\r\n";
        assert_eq!(
            replace(text, "one\n'two'", "new", false).unwrap(),
            "\u{201c}x\u{201d}\r\nnew\r\nend\r\n"
        );
    }

    #[test]
    fn a_result_that_multiplies_is_not_worked_out() {
        let step = || Replacement {
            old: "a",
            new: "aaaaaaaaaaaaaaaa",
            everywhere: true,
        };
        assert_eq!(step().apply("aa", 32).unwrap().len(), 32);
        assert_eq!(step().apply("aaa", 32), None);

        let copies = (0..200)
            .map(|_| Replacement {
                old: "a",
                new: "a",
                everywhere: false,
            })
            .collect();
        let change = FileChange {
            path: PathBuf::new(),
            operation: Operation::Replace(copies),
        };
        assert!(change.apply("a").is_some());
        assert!(change.apply(&"a".repeat(1 << 20)).is_none());
    }

    #[test]
    fn an_empty_old_string_only_creates() {
        assert_eq!(replace("", "", "new", false).unwrap(), "new");
        assert_eq!(replace("old", "", "new", false), None);
    }
}
