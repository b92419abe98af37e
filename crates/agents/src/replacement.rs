//! Replacing text in a file as an agent's edit tool does.

use std::ops::Range;

/// How large a result may be. Replacing every match multiplies the new text.
const MAX_RESULT_BYTES: usize = 128 << 20;

#[derive(Debug, Clone)]
pub struct Replacement {
    /// Empty to create the file.
    pub old: String,
    pub new: String,
    pub everywhere: bool,
}

impl Replacement {
    /// `None` when the old text cannot be found, or the result is too large to work out.
    pub(crate) fn apply(&self, text: &str) -> Option<String> {
        self.apply_within(text, MAX_RESULT_BYTES)
    }

    /// Gives up once the result is longer than `room`.
    fn apply_within(&self, text: &str, room: usize) -> Option<String> {
        if self.old.is_empty() {
            return text.trim().is_empty().then(|| self.new.clone());
        }
        if text.contains(&self.old) {
            return self.splice(text, text.match_indices(&self.old).map(range_of), room);
        }
        // The client also matches across CRLF and curly quotes.
        let ((plain, origins), (old, _)) = (plain_form(text), plain_form(&self.old));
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
            result.push_str(&self.new);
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
            old: old.into(),
            new: new.into(),
            everywhere,
        }
        .apply(text)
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
        let step = Replacement {
            old: "a".into(),
            new: "a".repeat(16),
            everywhere: true,
        };
        assert_eq!(step.apply_within("aa", 32).unwrap().len(), 32);
        assert_eq!(step.apply_within("aaa", 32), None);
    }

    #[test]
    fn an_empty_old_string_only_creates() {
        assert_eq!(replace("", "", "new", false).unwrap(), "new");
        assert_eq!(replace("old", "", "new", false), None);
    }
}
