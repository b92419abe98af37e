//! Redirections and heredocs.

use std::cell::OnceCell;
use std::rc::Rc;

use super::cursor::{Parser, Result};
use super::{Mode, Part, Piece, Redirect, Word, name_length};

/// Where bash starts to number the descriptors that `{name}>file` opens.
const FIRST_NAMED_DESCRIPTOR: u32 = 10;

pub(super) struct PendingHeredoc {
    delimiter: String,
    expands: bool,
    strips_tabs: bool,
    body: Rc<OnceCell<Word>>,
}

impl Parser<'_> {
    /// Adds the redirection that comes next, if one does.
    pub(super) fn redirect(&mut self, redirects: &mut Vec<Redirect>) -> Result<bool> {
        self.skip_blanks();
        let (prefix, descriptor) = descriptor(self.rest());
        let (length, mode) = match &self.rest().as_bytes()[prefix..] {
            [b'<' | b'>', b'(', ..] => return Ok(false),
            [b'<', b'<', b'<' | b'-', ..] => (3, Mode::Text),
            [b'<', b'<', ..] => (2, Mode::Text),
            [b'>', b'>', b'&', ..] => (3, Mode::Append),
            [b'>', b'&', b'!' | b'|', ..] => (2, Mode::Write),
            [b'<' | b'>', b'&', ..] => (2, Mode::Duplicate),
            [b'<', b'>', ..] if descriptor == Some(1) => (2, Mode::Write),
            [b'<', b'>', ..] => (2, Mode::Read),
            [b'<', ..] => (1, Mode::Read),
            [b'&', b'>', b'>', ..] if prefix == 0 => (3, Mode::Append),
            [b'&', b'>', ..] if prefix == 0 => (2, Mode::Write),
            [b'>', b'>', ..] => (2, Mode::Append),
            [b'>', ..] => (1, Mode::Write),
            _ => return Ok(false),
        };
        self.take(prefix);
        let operator = self.take(length);
        // zsh overrides its `noclobber` with either sign, after any operator that writes.
        if matches!(mode, Mode::Write | Mode::Append) && self.rest().starts_with(['!', '|']) {
            self.take(1);
        }
        self.skip_blanks();
        let before = self.rest();
        let word = self.word()?;
        let target = Rc::new(OnceCell::new());
        if matches!(operator, "<<" | "<<-") {
            let spelling = &before[..before.len() - self.rest().len()];
            let delimiter = spelling.replace(['\'', '"', '\\'], "");
            let (expands, strips_tabs) = (delimiter == spelling, operator == "<<-");
            self.heredocs.push(PendingHeredoc {
                delimiter,
                expands,
                strips_tabs,
                body: Rc::clone(&target),
            });
        } else {
            target.get_or_init(|| word);
        }
        let descriptor = descriptor.unwrap_or(u32::from(!operator.starts_with('<')));
        redirects.push(Redirect {
            descriptor,
            mode,
            target,
        });
        if operator.starts_with('&') {
            let target = Rc::new(OnceCell::from(literal("1".to_owned())));
            redirects.push(Redirect {
                descriptor: 2,
                mode: Mode::Duplicate,
                target,
            });
        }
        Ok(true)
    }

    pub(super) fn read_heredocs(&mut self) -> Result<()> {
        for heredoc in std::mem::take(&mut self.heredocs) {
            let text = self.heredoc_text(&heredoc);
            let body = if heredoc.expands {
                self.within(&text, |body| body.expanding_text())?
            } else {
                literal(text)
            };
            heredoc.body.get_or_init(|| body);
        }
        Ok(())
    }

    fn heredoc_text(&mut self, heredoc: &PendingHeredoc) -> String {
        let mut text = String::new();
        while self.peek().is_some() {
            if heredoc.strips_tabs {
                self.take(
                    self.rest()
                        .bytes()
                        .take_while(|byte| *byte == b'\t')
                        .count(),
                );
            }
            // Inside a substitution, bash also accepts `EOF)`.
            let after = self.rest().strip_prefix(&heredoc.delimiter);
            if self.depth > 0 && after.is_some_and(|after| after.starts_with(')')) {
                self.take(heredoc.delimiter.len());
                break;
            }
            let line = self.take(
                self.rest()
                    .find('\n')
                    .map_or(self.rest().len(), |end| end + 1),
            );
            if line.trim_end_matches(['\n', '\r']) == heredoc.delimiter {
                break;
            }
            text.push_str(line);
        }
        text
    }
}

fn literal(text: String) -> Word {
    vec![Part {
        piece: Piece::Text(text),
        quoted: true,
    }]
}

/// The length and number of the `2` or `{name}` that `text` starts with.
fn descriptor(text: &str) -> (usize, Option<u32>) {
    if let Some(rest) = text.strip_prefix('{')
        && let length @ 1.. = name_length(rest)
        && rest[length..].starts_with('}')
    {
        return (length + 2, Some(FIRST_NAMED_DESCRIPTOR));
    }
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    (digits, text[..digits].parse().ok())
}
