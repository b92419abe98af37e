//! Tells a redaction marker that stands where a secret's value stood from one that is only spoken of.
//!
//! An agent that copies redacted text puts the marker where the value was, and the value is then lost.

use std::ops::Range;

use crate::bytes::{Bytes, is_name_byte, is_quote, words};
use crate::{Confidence, Finding, KNOWN_SECRET, REDACTION_MARKER, Rule, Scanner, is_secret_name};

const LONGEST_ID: usize = 96;
/// How far from a marker its statement, or the text that explains its example, may be.
const CONTEXT: usize = 600;
/// In the names of a statement, these show a test's check or code that handles markers.
const CHECKING_WORDS: &str = "assert expect expected expects want should contain contains includes equal equals \
    eq grep marker markers redact redacts redacted redaction mask masked";
/// Sentences have these words, and commands and settings seldom do.
const SENTENCE_WORDS: &str = "a an and appears are as be because becomes by for from in instead into is it its like \
    means never not of or place replaced replaces says see sees shown shows such that the then this to was when \
    where which will with you your";
/// So many plain words make a sentence in any language.
const LONG_SENTENCE: usize = 8;
const CELL_SEPARATORS: &[u8] = b",;|\t";
const COMMENT_STARTS: [&str; 5] = ["#", "//", "/*", "* ", "<!--"];

pub fn redacted_value_rule() -> Rule {
    Rule::custom(
        "redacted-value",
        "Redaction marker in the place of a value",
        "",
    )
}

impl Scanner {
    pub(super) fn redacted_values(&self, text: &[u8]) -> impl Iterator<Item = Finding> {
        self.markers_as_values(text).into_iter().map(|marker| {
            Finding::new(
                redacted_value_rule(),
                Confidence::Certain,
                marker.clone(),
                &text[marker],
            )
        })
    }

    /// Where `text` gives the marker of a rule in force as a value.
    pub fn markers_as_values(&self, text: &[u8]) -> Vec<Range<usize>> {
        let mut markers: Vec<_> = memchr::memmem::find_iter(text, REDACTION_MARKER)
            .filter_map(|start| self.marker_at(text, start))
            .collect();
        if !markers.is_empty() {
            let fences: Vec<usize> = memchr::memmem::find_iter(text, "```").collect();
            markers.retain(|marker| {
                let is_fenced = fences.partition_point(|fence| *fence < marker.start) % 2 == 1;
                let is_example = is_fenced && is_explained_nearby(text, marker);
                !is_example && is_value(text, marker)
            });
        }
        markers
    }

    fn marker_at(&self, text: &[u8], start: usize) -> Option<Range<usize>> {
        let id_start = start + REDACTION_MARKER.len();
        let id_end = text.skip(id_start, LONGEST_ID, |byte| byte != b']');
        let id = &text[id_start..id_end];
        let is_in_force =
            id == KNOWN_SECRET.as_bytes() || self.rules().any(|rule| rule.id().as_bytes() == id);
        (text.at(id_end) == b']' && is_in_force).then_some(start..id_end + 1)
    }
}

fn is_value(text: &[u8], marker: &Range<usize>) -> bool {
    let line = text.line_around(marker.start);
    let before = &text[line.start..marker.start];
    let after = &text[marker.end..line.end.max(marker.end)];
    if is_in_code_span(before, after) || is_checked(text, marker.start) {
        return false;
    }
    let clause = before
        .rsplit(|byte| b";|&{".contains(byte))
        .next()
        .unwrap_or_default();
    let lead = without_opening_quote(before);
    if [b"==", b"!=", b"=~"]
        .iter()
        .any(|operator| lead.ends_with(*operator))
    {
        return false;
    }
    if introduces_value(lead) {
        // "You will see TOKEN=[...]" has such words before it. A comment after a value does not count.
        return sentence_words(clause) < 2;
    }
    let rest = after
        .split(|byte| b"#;|&<>".contains(byte))
        .next()
        .unwrap_or_default();
    let is_comment = COMMENT_STARTS
        .iter()
        .any(|start| before.trim_ascii_start().starts_with(start.as_bytes()));
    let is_sentence = sentence_words(clause) + sentence_words(rest) > 0
        || plain_words(clause).chain(plain_words(rest)).count() >= LONG_SENTENCE
        || rest.trim_ascii_end().ends_with(b".");
    !is_comment && (is_cell(before, after) || !is_sentence)
}

/// Whether the marker fills a cell of a row, whatever words the others hold. Prose has a space after a comma.
fn is_cell(before: &[u8], after: &[u8]) -> bool {
    let before = before.strip_suffix(b"\"").unwrap_or(before);
    let after = after.strip_prefix(b"\"").unwrap_or(after);
    let is_separator = |byte: &u8| CELL_SEPARATORS.contains(byte);
    let has_next = after.first().is_some_and(is_separator);
    if before.trim_ascii().is_empty() {
        return has_next && after.at(1) != b' ';
    }
    before.last().is_some_and(is_separator) && (has_next || after.trim_ascii().is_empty())
}

fn without_opening_quote(before: &[u8]) -> &[u8] {
    before[..before.skip_back(before.len(), 3, |byte| is_quote(byte) || byte == b'\\')]
        .trim_ascii_end()
}

/// Whether a value follows `lead`: it ends in an operator, a bracket, a flag or a header's scheme.
fn introduces_value(lead: &[u8]) -> bool {
    let last_word = lead
        .rsplit(|byte| !is_name_byte(*byte))
        .next()
        .unwrap_or_default();
    let is_flag = last_word.len() > 1 && last_word.starts_with(b"-");
    let is_call = lead.ends_with(b"(") && is_name_byte(lead.before(lead.len() - 1));
    let is_operator = lead.last().is_some_and(|last| b"=:>".contains(last));
    is_operator || is_call || is_flag || last_word.is_one_of("bearer basic")
}

/// Backticks also quote a string in JavaScript and Go, and the value of a field in a note.
fn is_in_code_span(before: &[u8], after: &[u8]) -> bool {
    let is_open = memchr::memchr_iter(b'`', before).count() % 2 == 1 && after.contains(&b'`');
    let Some(opening) = memchr::memrchr(b'`', before).filter(|_| is_open) else {
        return false;
    };
    let lead = before[..opening].trim_ascii_end();
    let is_quoted_value = match lead.split_last() {
        Some((b':', label)) => {
            let name = label
                .rsplit(|byte| !is_name_byte(*byte))
                .find(|word| !word.is_empty());
            let name = String::from_utf8_lossy(name.unwrap_or_default());
            is_secret_name(&name) || name.eq_ignore_ascii_case("authorization")
        }
        Some((b'=' | b'(', _)) => introduces_value(lead),
        _ => false,
    };
    !is_quoted_value
}

/// Whether the marker's line, or a line that opens a call around it, checks or handles markers.
fn is_checked(text: &[u8], position: usize) -> bool {
    let has_checking_word = |end: usize| {
        let code = without_markers(&text[text.line_around(end).start..end]);
        words(&code).any(|word| word.is_one_of(CHECKING_WORDS))
    };
    let mut closed = 0;
    let mut enclosing_calls = (position.saturating_sub(CONTEXT)..position)
        .rev()
        .filter(|index| {
            match text[*index] {
                b')' => closed += 1,
                b'(' if closed == 0 => return true,
                b'(' => closed -= 1,
                _ => {}
            }
            false
        });
    has_checking_word(position) || enclosing_calls.any(has_checking_word)
}

fn is_explained_nearby(text: &[u8], marker: &Range<usize>) -> bool {
    let nearby = &text[marker.start.saturating_sub(CONTEXT)..text.len().min(marker.end + CONTEXT)];
    let nearby = without_markers(nearby);
    ["redact", "marker", "hookward"]
        .iter()
        .any(|word| nearby.holds_folded(word))
}

fn without_markers(text: &[u8]) -> Vec<u8> {
    String::from_utf8_lossy(text)
        .replace(REDACTION_MARKER, "")
        .into_bytes()
}

fn plain_words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    text.split(u8::is_ascii_whitespace)
        .map(|word| {
            word.strip_suffix(b",")
                .or(word.strip_suffix(b":"))
                .unwrap_or(word)
        })
        .filter(move |word| !word.is_empty() && word.iter().all(is_letter))
}

fn sentence_words(text: &[u8]) -> usize {
    plain_words(text)
        .filter(|word| word.is_one_of(SENTENCE_WORDS))
        .count()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `@@` stands for the marker.
    fn count(text: &str) -> usize {
        let text = text.replace("@@", &format!("{REDACTION_MARKER}github-pat]"));
        Scanner::builtin().markers_as_values(text.as_bytes()).len()
    }

    #[test]
    fn a_marker_in_the_place_of_a_value_is_found() {
        for text in [
            "TOKEN=@@ # this is the one for the build",
            "db:\r\n  pass: '@@'\r\n",
            r#"{"a":1,"client_assertion":"@@"}"#,
            r#"echo "{\"key\": \"@@\"}" > a.json"#,
            "const key = `@@`;",
            "- API token: `@@`",
            "headers: { Authorization: `Bearer @@` }",
            "client = connect(host,\n    \"@@\",\n)",
            "<password>@@</password>",
            "postgres://app:@@@db/app",
            "for a in b; do curl -H 'Authorization: Bearer @@' $a; done",
            "mysql -u root -p@@",
            "vault login @@",
            "machine example.org login ann password @@",
            "ann,@@,admin",
            "a,@@,b",
            "a\t@@\tfor the build\r\n",
            "the bot of the team,\"@@\"",
            "@@,this is the one.",
            "a;@@,b",
            "key: |\n  @@\n\n\n",
            "@@",
            "Deploy:\n```sh\nexport TOKEN=@@\n```\n",
        ] {
            assert_eq!(count(text), 1, "{text}");
        }
        assert_eq!(count("A=@@ B=@@"), 2);
    }

    #[test]
    fn a_marker_that_is_spoken_of_is_not() {
        for text in [
            "Each secret is replaced by @@ before anyone reads it.",
            "@@ means that a token was there",
            "You will see TOKEN=@@ in the output",
            "The result looks like this: @@",
            "Output: `TOKEN=@@`",
            "| `@@` | GitHub |",
            "// emits @@",
            "@@, which is what you see",
            "Statt des Werts erscheint dann @@.",
            "assert \"token=@@\" in output",
            "assert_eq!(\n    clean(text),\n    \"token=@@\"\n);",
            "expect(out).toBe('@@')",
            "want := \"key: @@\"",
            "if value == \"@@\":",
            "grep -rF '@@' logs",
            "Redacted output:\n\n```\nTOKEN=@@\n```\n",
            "TOKEN=[REDACTED:no-such-rule] KEY=[REDACTED:<id>] B=[REDACTED] C=[REDACTED:",
        ] {
            assert_eq!(count(text), 0, "{text}");
        }
    }
}
