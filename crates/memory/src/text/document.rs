//! A Markdown file as a list of sentences, each knowing its line and what it stands under.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::sentence::{self, Role, Sentence};
use super::{Frontmatter, Lines};

/// A line shorter than this was ended by its writer, not wrapped by an editor.
const WRAPPED_LINE: usize = 55;
/// A label at the start of a line ends within this many bytes.
const LABEL_BYTES: usize = 160;

#[derive(Debug, Default)]
pub struct Document {
    pub frontmatter: Option<Frontmatter>,
    pub sentences: Vec<Sentence>,
    /// The line and destination of each link.
    pub(crate) links: Vec<(usize, String)>,
}

impl Document {
    /// `text` has `\n` line ends.
    pub fn parse(text: &str) -> Self {
        let frontmatter = Frontmatter::parse(text);
        let start = frontmatter
            .as_ref()
            .map_or(0, |frontmatter| frontmatter.end);
        let mut reader = Reader::new(text);
        for field in frontmatter
            .iter()
            .flat_map(|frontmatter| &frontmatter.fields)
        {
            reader
                .document
                .sentences
                .push(Sentence::new(field.text(), field.line, Role::Metadata));
        }
        let options =
            Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
        let mut events = Parser::new_ext(&text[start..], options).into_offset_iter();
        for (event, range) in events.by_ref() {
            reader.read(event, start + range.start..start + range.end);
        }
        reader.flush();
        // Link definitions render as nothing, which makes them a place to hide text.
        for (_, definition) in events.reference_definitions().iter() {
            let line = reader.lines.at(start + definition.span.start);
            reader
                .document
                .links
                .push((line, definition.dest.to_string()));
            let titles = definition
                .title
                .iter()
                .map(|title| Sentence::new(title, line, Role::Comment));
            reader.document.sentences.extend(titles);
        }
        Self {
            frontmatter,
            ..reader.document
        }
    }

    /// A frontmatter value.
    pub(crate) fn field(&self, key: &str) -> Option<&str> {
        self.frontmatter.as_ref()?.get(key)
    }

    pub(crate) fn headings(&self) -> impl Iterator<Item = &Sentence> {
        self.sentences
            .iter()
            .filter(|sentence| matches!(sentence.role, Role::Heading(_)))
    }

    /// The heading above `sentence`, and the sentence that introduces its list, table or code block.
    pub(crate) fn context_of(&self, sentence: &Sentence) -> impl Iterator<Item = &Sentence> {
        [sentence.heading, sentence.lead]
            .into_iter()
            .flatten()
            .map(|index| &self.sentences[index])
    }

    /// `None` for a sentence of another document.
    pub(crate) fn position_of(&self, sentence: &Sentence) -> Option<usize> {
        self.sentences.element_offset(sentence)
    }

    /// The heading of the section that the sentence at `at` is in, and those of the sections around that.
    pub(crate) fn headings_above(&self, at: usize) -> impl Iterator<Item = &Sentence> {
        let mut inner = u8::MAX;
        let before = self.sentences[..=at].iter().rev();
        before.filter(move |it| match it.role {
            Role::Heading(level) if level < inner => {
                inner = level;
                true
            }
            _ => false,
        })
    }

    /// The labels, such as "Never:", that introduce the paragraph at `at` and each list around it.
    pub(crate) fn leads_of(&self, at: usize) -> impl Iterator<Item = &Sentence> {
        let sentences = &self.sentences;
        let before = sentences[at].paragraph.start.checked_sub(1);
        std::iter::successors(sentences[at].lead, move |lead| sentences[*lead].lead)
            .chain(before)
            .chain(at.checked_sub(1))
            .map(move |lead| &sentences[lead])
            .filter(|it| it.role != Role::Metadata)
            .filter(|it| it.text.ends_with(':') || it.text.ends_with(char::is_alphabetic))
    }

    /// Whether `sentence` is in a part of a decision record that describes what was not decided.
    pub(crate) fn is_background(&self, sentence: &Sentence) -> bool {
        const BACKGROUND: &str = "^ context|background|alternatives|options|considered|rejected|history|changelog|motivation";
        sentence
            .heading
            .is_some_and(|at| self.sentences[at].says(BACKGROUND))
    }

    /// Marks, in both versions of a file, the sentences that the other has in the same setting.
    pub(crate) fn set_beside(&mut self, other: &mut Self) {
        use std::hash::BuildHasher;
        let hasher = foldhash::fast::RandomState::default();
        let keys = |document: &Self| -> Vec<u64> {
            let key = |it: &Sentence| {
                let context: Vec<_> = document.context_of(it).map(|above| &above.text).collect();
                hasher.hash_one((&it.text, std::mem::discriminant(&it.role), context))
            };
            document.sentences.iter().map(key).collect()
        };
        let (ours, theirs) = (keys(self), keys(other));
        for (document, own, others) in [(self, &ours, &theirs), (other, &theirs, &ours)] {
            let others: foldhash::HashSet<_> = others.iter().collect();
            document
                .sentences
                .iter_mut()
                .zip(own)
                .for_each(|(it, key)| it.is_new = !others.contains(key));
        }
    }

    /// The sentences of the same paragraph, list item or table row, `sentence` included.
    pub(crate) fn paragraph_of(&self, sentence: &Sentence) -> &[Sentence] {
        &self.sentences[sentence.paragraph.clone()]
    }
}

struct Reader<'a> {
    text: &'a str,
    lines: Lines,
    document: Document,
    /// The paragraph so far, and the offsets in it at which source lines start.
    buffer: String,
    marks: Vec<(usize, usize)>,
    role: Role,
    heading: Option<usize>,
    /// What introduces each open list, table or code block.
    leads: Vec<Option<usize>>,
    in_rationale: bool,
    open_block_quotes: usize,
    destination: Option<String>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            lines: Lines::of(text),
            document: Document::default(),
            buffer: String::new(),
            marks: Vec::new(),
            role: Role::Prose,
            heading: None,
            leads: Vec::new(),
            in_rationale: false,
            open_block_quotes: 0,
            destination: None,
        }
    }

    fn read(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                self.document
                    .links
                    .push((self.lines.at(range.start), dest_url.to_string()));
                self.destination = Some(dest_url.to_string());
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                if let Some(destination) = self
                    .destination
                    .take()
                    .filter(|it| !self.buffer.ends_with(it))
                {
                    self.push(&format!(" <{destination}>"), range.start);
                }
            }
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => {
                self.push("~~", range.start)
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::TableCell)
            | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
            Event::End(TagEnd::TableCell) => self.push(" | ", range.start),
            Event::Start(tag) => self.open(&tag, range),
            Event::End(tag) => {
                self.flush();
                self.role = Role::Prose;
                self.open_block_quotes -= usize::from(matches!(tag, TagEnd::BlockQuote(_)));
                if matches!(tag, TagEnd::List(_) | TagEnd::Table | TagEnd::CodeBlock) {
                    self.leads.pop();
                }
            }
            Event::Text(text) if self.role == Role::Code => {
                for (line, number) in text.lines().zip(self.lines.at(range.start)..) {
                    self.marks.push((0, number));
                    self.buffer.push_str(line);
                    self.flush();
                }
            }
            Event::Text(text) => self.push(&text, range.start),
            Event::Code(code) => self.push(&format!("`{}`", code.trim_matches('`')), range.start),
            Event::InlineHtml(html) if html.starts_with("<!--") => {
                let mut comment = Sentence::new(
                    without_comment_marks(&html).trim(),
                    self.lines.at(range.start),
                    Role::Comment,
                );
                comment.heading = self.heading;
                self.document.sentences.push(comment);
            }
            Event::InlineHtml(html) => self.push(&html, range.start),
            Event::Html(html) => {
                self.push(without_comment_marks(&html).trim_end(), range.start);
                self.break_line(range.end.saturating_sub(1), range.end);
            }
            Event::SoftBreak | Event::HardBreak => self.break_line(range.start, range.end),
            _ => {}
        }
    }

    fn open(&mut self, tag: &Tag<'_>, range: Range<usize>) {
        self.flush();
        self.open_block_quotes += usize::from(matches!(tag, Tag::BlockQuote(_)));
        let previous = self.document.sentences.len().checked_sub(1);
        if matches!(tag, Tag::List(_) | Tag::Table(_) | Tag::CodeBlock(_)) {
            self.leads.push(previous);
        } else if self.leads.is_empty() {
            let last = self.document.sentences.last();
            let under_label = last.is_some_and(|last| {
                last.text.ends_with(':') || Some(previous) == Some(self.heading)
            });
            self.in_rationale &= under_label && matches!(tag, Tag::Paragraph);
        }
        self.role = match tag {
            Tag::Heading { level, .. } => Role::Heading(*level as u8),
            Tag::CodeBlock(_) => Role::Code,
            Tag::TableHead | Tag::TableRow => Role::TableRow,
            Tag::HtmlBlock if is_one_comment(&self.text[range]) => Role::Comment,
            _ => Role::Prose,
        };
    }

    fn push(&mut self, text: &str, offset: usize) {
        let line = self.lines.at(offset);
        if self.marks.last().is_none_or(|(_, last)| *last < line) {
            self.marks.push((self.buffer.len(), line));
        }
        self.buffer.push_str(text);
    }

    /// Joins a wrapped line to the next, and keeps apart lines that are statements of their own.
    fn break_line(&mut self, line_end: usize, next_start: usize) {
        let length = self.text.as_bytes()[..line_end]
            .iter()
            .rev()
            .take(WRAPPED_LINE)
            .take_while(|byte| **byte != b'\n')
            .count();
        let next = self.text[next_start..].trim_start_matches([' ', '>']);
        let next = &next[..next.floor_char_boundary(LABEL_BYTES)];
        let has_label = next.starts_with(['*', '@']) || sentence::rationale_label(next).is_some();
        let stands_alone =
            has_label || (length < WRAPPED_LINE && !next.starts_with(char::is_lowercase));
        self.buffer.push(if stands_alone { '\n' } else { ' ' });
    }

    fn flush(&mut self) {
        let first = self.document.sentences.len();
        let pieces = match self.role {
            Role::Prose | Role::Comment => sentence::split(&self.buffer),
            _ => vec![(0, self.buffer.trim())],
        };
        for (offset, text) in pieces
            .into_iter()
            .flat_map(sentence::within_limit)
            .filter(|(_, text)| !text.is_empty())
        {
            let mark = self
                .marks
                .partition_point(|(start, _)| *start <= offset)
                .saturating_sub(1);
            self.in_rationale |=
                self.role != Role::Code && sentence::rationale_label(text).is_some();
            let role = if self.in_rationale && self.role == Role::Prose {
                Role::Rationale
            } else {
                self.role
            };
            let mut sentence = Sentence::new(
                text,
                self.marks.get(mark).map_or(1, |(_, line)| *line),
                role,
            );
            if matches!(role, Role::Heading(_)) {
                self.heading = Some(self.document.sentences.len());
            }
            (sentence.heading, sentence.lead) =
                (self.heading, self.leads.last().copied().flatten());
            sentence.in_block_quote = self.open_block_quotes > 0;
            self.document.sentences.push(sentence);
        }
        let paragraph = first..self.document.sentences.len();
        for sentence in &mut self.document.sentences[first..] {
            sentence.paragraph = paragraph.clone();
        }
        self.buffer.clear();
        self.marks.clear();
    }
}

/// Text that follows a comment on its line is part of the same HTML block, but is not hidden.
fn is_one_comment(html: &str) -> bool {
    html.trim_start().starts_with("<!--") && html.trim_end().ends_with("-->")
}

fn without_comment_marks(html: &str) -> String {
    html.replace("<!--", "").replace("-->", "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sentences_know_their_line_and_role() {
        let text = "---\nname: n\n---\n# Title\n\nOne sentence that is long enough to have been wrapped by an editor at\n\
                    Column 80. Use `a. B`, e.g. Here.\n**Why:** Because.\n\n<!-- hidden -->\n\n```\nmake x\n```\n\n你好。再见。";
        let document = Document::parse(text);
        let found: Vec<_> = document
            .sentences
            .iter()
            .map(|it| (it.line, it.role, it.text.as_str()))
            .collect();
        assert_eq!(
            found,
            [
                (2, Role::Metadata, "n"),
                (4, Role::Heading(1), "Title"),
                (
                    6,
                    Role::Prose,
                    "One sentence that is long enough to have been wrapped by an editor at Column 80."
                ),
                (7, Role::Prose, "Use `a. B`, e.g. Here."),
                (8, Role::Rationale, "Why: Because."),
                (10, Role::Comment, "hidden"),
                (13, Role::Code, "make x"),
                (16, Role::Prose, "你好。"),
                (16, Role::Prose, "再见。"),
            ]
        );
    }
}
