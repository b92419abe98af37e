//! Whether a sentence is the writer's own, or is shown in order to be discussed.

use super::words::{Setting, closing_quote};
use super::{Document, Role, Sentence};

const STRIKES: [&str; 4] = ["~~", "<del>", "<s>", "<strike>"];

impl Document {
    /// Whether all of `sentence` is in quotation marks or set as code, or a quotation runs into it or out of it.
    pub(crate) fn is_quoted(&self, sentence: &Sentence) -> bool {
        // Quotation marks around a frontmatter value are YAML's.
        if sentence.role == Role::Metadata {
            return false;
        }
        let before = &self.sentences[..self.position_of(sentence).unwrap_or(0)];
        let open = before
            .iter()
            .filter(|it| it.heading == sentence.heading)
            .filter(|it| !matches!(it.role, Role::Code | Role::Metadata))
            .fold(None, |open, it| open_after(open, &it.text));
        let mut words = sentence.tokens().iter();
        sentence.role == Role::Code
            || words.all(|it| it.setting != Setting::Plain)
            || open.is_some()
            || open_after(None, &sentence.text).is_some()
    }
}

impl Sentence {
    pub(crate) fn has_strike(&self) -> bool {
        STRIKES.iter().any(|mark| self.text.contains(mark))
    }
}

/// The closing mark that is still awaited after `text`, given the one that was awaited before it.
fn open_after(mut awaited: Option<char>, text: &str) -> Option<char> {
    let mut in_code = false;
    for (at, mark) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + mark.len_utf8()..]);
        in_code ^= mark == '`';
        if in_code {
            continue;
        }
        if awaited == Some(mark) {
            let is_apostrophe = "'’".contains(mark) && after.starts_with(char::is_alphanumeric);
            awaited = awaited.filter(|_| is_apostrophe);
        } else if awaited.is_none() {
            // A straight mark after a word is an apostrophe, or inches.
            let starts_word = before.is_empty() || before.ends_with([' ', '(', '[', ':', '—']);
            awaited = closing_quote(mark).filter(|_| starts_word || !mark.is_ascii());
        }
    }
    awaited
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quotation_may_span_sentences_and_paragraphs() {
        for (text, expected) in [
            ("\"Fees are flat.\"", true),
            ("`Fees are flat.`", true),
            ("```\nFees are flat.\n```", true),
            ("“Loans are short. Fees are flat. Fines are low.”", true),
            ("'It's short. Fees are flat. Fines are low.'", true),
            (
                "\"Loans are short.\n\nFees are flat.\n\nFines are low.\"",
                true,
            ),
            ("Mia wrote « Fees are flat. Fines are low. »", true),
            ("“Loans are short.” Fees are flat.", false),
            (
                "The readers' 5\" cards and `id`'s `\"` stay. Fees are flat.",
                false,
            ),
            ("“Loans are short.\n\n# Prices\n\nFees are flat.", false),
        ] {
            let document = Document::parse(text);
            let fees = document
                .sentences
                .iter()
                .find(|it| it.text.contains("Fees"));
            assert_eq!(document.is_quoted(fees.unwrap()), expected, "{text}");
        }
    }
}
