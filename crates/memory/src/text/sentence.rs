//! One sentence of a document: the unit that checks read and compare.

use std::cell::OnceCell;
use std::ops::Range;

use super::lexicon::{self, Term};
use super::phrase::Tokens;
use super::words::{Setting, words};
use super::{find_date, is_among, shorten};

const ABBREVIATIONS: &str = "e.g i.e vs cf approx incl z.b bzw ca sec fig mr ms dr";
const WHY_LABELS: &str =
    "why,reason,rationale,warum,pourquoi,por qué,por que,porque,为什么,原因,理由,なぜ,почему";
const HOW_LABELS: &str = "how to apply,when to apply,how,apply,anwendung,wie anwenden,comment l'appliquer,\
    comment appliquer,cómo aplicar,cómo aplicarlo,como aplicar,如何应用,怎么用,应用方式,適用方法,как применять";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Prose,
    /// Under a "Why" or "How to apply" label.
    Rationale,
    Heading(u8),
    TableRow,
    /// One line of a code block.
    Code,
    /// Text that does not show when the file is rendered.
    Comment,
    /// A frontmatter value.
    Metadata,
}

#[derive(Debug)]
pub struct Sentence {
    /// Without emphasis marks. Code keeps its backticks, and a link's destination follows it in `<>`.
    pub(crate) text: String,
    pub line: usize,
    pub(crate) role: Role,
    /// Positions among the document's sentences: its heading, what introduces its list, table or code block, and
    /// its paragraph.
    pub(crate) heading: Option<usize>,
    pub(crate) lead: Option<usize>,
    pub(crate) paragraph: Range<usize>,
    pub(crate) in_block_quote: bool,
    terms: OnceCell<Vec<Term>>,
    tokens: OnceCell<Box<Tokens>>,
    /// False if the other side of the write that is being judged has it too.
    pub(crate) is_new: bool,
}

impl Sentence {
    pub(crate) fn new(text: &str, line: usize, role: Role) -> Self {
        let (terms, tokens) = Default::default();
        Self {
            text: text.to_owned(),
            line,
            role,
            heading: None,
            lead: None,
            paragraph: 0..0,
            in_block_quote: false,
            terms,
            tokens,
            is_new: true,
        }
    }

    /// The words of a file name or a slug.
    pub(crate) fn of_name(name: &str) -> Self {
        Self::new(&name.replace(['_', '-', '/'], " "), 1, Role::Prose)
    }

    /// The stems of its meaningful words, sorted, each once.
    pub(crate) fn terms(&self) -> &[Term] {
        self.terms.get_or_init(|| {
            let mut terms = Vec::with_capacity(self.text.len() / 6);
            words(&self.text).for_each(|word| lexicon::push_terms(word.text, &mut terms));
            lexicon::sorted(terms)
        })
    }

    pub(crate) fn tokens(&self) -> &Tokens {
        self.tokens.get_or_init(|| Box::new(Tokens::of(&self.text)))
    }

    /// Whether it holds any of `phrases`, whose notation is that of [`Tokens::find`].
    pub(crate) fn says(&self, phrases: &'static str) -> bool {
        self.tokens().find(phrases).next().is_some()
    }

    /// The tokens of the first occurrence of `text`, by preference as a whole word.
    pub(crate) fn tokens_of(&self, text: &str) -> Range<usize> {
        let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let mut starts = self.text.match_indices(text).map(|(at, _)| at);
        let whole = starts.find(|at| {
            !self.text[..*at].ends_with(is_in_word)
                && !self.text[at + text.len()..].starts_with(is_in_word)
        });
        let (start, tokens) = (
            whole.or_else(|| self.text.find(text)).unwrap_or(0),
            self.tokens(),
        );
        tokens.partition_point(|token| token.span.end <= start)
            ..tokens.partition_point(|token| token.span.start < start + text.len())
    }

    /// Whether it asserts something, as a heading, a reason or a line of code does not.
    pub(crate) fn is_claim(&self) -> bool {
        matches!(self.role, Role::Prose | Role::TableRow)
    }

    pub(crate) fn has_negator(&self) -> bool {
        self.tokens()
            .iter()
            .any(|token| token.class == lexicon::Class::Negator)
    }

    /// A date further on says when the text was checked, and makes no log entry: "Layout (as of 2031-01-02)".
    pub(crate) fn opens_with_date(&self) -> bool {
        self.tokens()
            .iter()
            .take(2)
            .any(|token| find_date(&token.word).is_some())
    }

    /// Whether the token at `at` is written with a capital first letter.
    pub(crate) fn is_capitalised(&self, at: usize) -> bool {
        self.tokens()
            .get(at)
            .is_some_and(|token| self.text[token.span.start..].starts_with(char::is_uppercase))
    }

    /// Whether a run of tokens is written in capitals throughout.
    pub(crate) fn is_shouted(&self, tokens: Range<usize>) -> bool {
        !self.text_of(tokens).contains(char::is_lowercase)
    }

    /// The text of a run of tokens.
    pub(crate) fn text_of(&self, tokens: Range<usize>) -> &str {
        let tokens = self.tokens().get(tokens).unwrap_or_default();
        tokens
            .first()
            .zip(tokens.last())
            .map_or("", |(first, last)| {
                &self.text[first.span.start..last.span.end]
            })
    }

    /// Each code span, or the whole line of a code block.
    pub(crate) fn code(&self) -> Vec<&str> {
        match self.role {
            Role::Code => vec![&self.text],
            _ => self.text.split('`').skip(1).step_by(2).collect(),
        }
    }

    /// The runs of ASCII that could be a path, an address or a name, each with whether it is set as code.
    pub(crate) fn literals(&self) -> impl Iterator<Item = (&str, Setting)> {
        self.text.split('`').enumerate().flat_map(|(index, part)| {
            let setting = if index % 2 == 1 || self.role == Role::Code {
                Setting::Code
            } else {
                Setting::Plain
            };
            let ends_literal = |c: char| {
                c.is_whitespace() || "\"',;|“”‘’—–→".contains(c) || super::words::is_wide(c)
            };
            part.split(ends_literal)
                .map(move |literal| (unwrap(literal), setting))
                .filter(|(it, _)| !it.is_empty())
        })
    }

    /// Short enough to quote in a report.
    pub(crate) fn excerpt(&self) -> String {
        shorten(&self.text, 160)
    }
}

/// `literal` without the brackets and punctuation around it.
fn unwrap(literal: &str) -> &str {
    let mut inner = literal.trim_end_matches(['.', ':', '!', '?']);
    for (open, close) in [('(', ')'), ('<', '>'), ('[', ']')] {
        if inner.starts_with(open) && inner.find(close).is_none_or(|at| at + 1 == inner.len()) {
            inner = &inner[1..];
        }
        if inner.matches(close).count() > inner.matches(open).count() {
            inner = inner.strip_suffix(close).unwrap_or(inner);
        }
    }
    inner.trim_end_matches(['.', ':'])
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Label {
    Why,
    How,
}

impl Sentence {
    pub(crate) fn label(&self) -> Option<Label> {
        rationale_label(&self.text)
    }
}

/// The label that `text` opens with, as in "Why: ..." or "Why it matters: ...", or consists of.
pub(super) fn rationale_label(text: &str) -> Option<Label> {
    if text.len() >= 30
        && text.is_ascii()
        && !text.bytes().take(40).any(|byte| b":?(\n".contains(&byte))
    {
        return None;
    }
    let end = text
        .char_indices()
        .take(40)
        .find(|(_, c)| ":：?—–(\n".contains(*c))
        .map(|(at, _)| at);
    let label = text[..end.or((text.len() < 30).then_some(text.len()))?]
        .trim_end_matches([' ', '.'])
        .to_lowercase();
    let opens = |labels: &str| {
        labels.split(',').any(|known| {
            let may_go_on = matches!(known, "why" | "how to apply");
            label
                .strip_prefix(known)
                .is_some_and(|rest| rest.is_empty() || (may_go_on && rest.starts_with(' ')))
        })
    };
    opens(WHY_LABELS)
        .then_some(Label::Why)
        .or_else(|| opens(HOW_LABELS).then_some(Label::How))
}

/// The sentences of a paragraph, each with its offset. Code spans and quotations are never split.
pub(super) fn split(paragraph: &str) -> Vec<(usize, &str)> {
    let (mut pieces, mut start, mut closer) = (Vec::new(), 0, None);
    let mut cut = |end: usize| {
        let piece = &paragraph[start..end];
        pieces.push((end - piece.trim_start().len(), piece.trim()));
        start = end;
    };
    for (offset, character) in paragraph
        .char_indices()
        .filter(|(_, c)| !matches!(c, ' ' | 'a'..='z'))
    {
        let end = offset + character.len_utf8();
        match character {
            _ if closer == Some(character) => closer = None,
            _ if closer.is_some() => {}
            '`' | '"' => closer = paragraph[end..].contains(character).then_some(character),
            '\n' | '。' | '！' | '？' => cut(end),
            '.' | '!' | '?' if paragraph[end..].starts_with(' ') => {
                let word = paragraph[..offset]
                    .rsplit([' ', '('])
                    .next()
                    .unwrap_or_default();
                if word.len() > 6 || !is_among(word, ABBREVIATIONS) {
                    cut(end);
                }
            }
            _ => {}
        }
    }
    cut(paragraph.len());
    pieces
}

/// A piece of text cut, at spaces where it has them, so that no check's work on one sentence can grow large.
pub(super) fn within_limit(
    (mut offset, mut rest): (usize, &str),
) -> impl Iterator<Item = (usize, &str)> {
    const MAX_BYTES: usize = 2000;
    std::iter::from_fn(move || {
        let most = rest.floor_char_boundary(MAX_BYTES);
        let end = if most == rest.len() {
            most
        } else {
            rest[..most].rfind(' ').map_or(most, |space| space + 1)
        };
        let piece = (offset, rest[..end].trim_end());
        (offset, rest) = (offset + end, &rest[end..]);
        (end > 0).then_some(piece)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_sentence_is_cut_and_nothing_is_lost() {
        for text in ["word ".repeat(1000), "é".repeat(3001)] {
            let pieces: Vec<_> = within_limit((0, &text)).collect();
            assert!(
                pieces.len() > 2
                    && pieces
                        .iter()
                        .all(|(at, piece)| text[*at..].starts_with(piece))
            );
            let letters: String = pieces
                .iter()
                .flat_map(|(_, piece)| piece.split(' '))
                .collect();
            assert_eq!(letters, text.replace(' ', ""));
        }
    }

    #[test]
    fn literals_lose_the_punctuation_around_them() {
        let sentence = Sentence::new(
            "见src/a.py，(`b/[id].ts:3`) and (c/d.rs). run()",
            1,
            Role::Prose,
        );
        let literals: Vec<_> = sentence.literals().map(|(text, _)| text).collect();
        assert_eq!(
            literals,
            ["src/a.py", "b/[id].ts:3", "and", "c/d.rs", "run()"]
        );
    }
}
