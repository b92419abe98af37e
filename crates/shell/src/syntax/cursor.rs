//! The parser's position in the text, and its limits.

use super::redirect::PendingHeredoc;
use super::{Error, Limit, MAX_NESTING, MAX_WORDS};

/// Looking ahead and parsing a part again could take time, or memory, out of all proportion to the text.
const MAX_REREAD_BYTES: usize = 128 << 20;

pub(super) type Result<T> = std::result::Result<T, Error>;

pub(super) struct Parser<'a> {
    rest: &'a str,
    pub depth: usize,
    pub open_braces: usize,
    words: usize,
    reread_bytes: usize,
    pub heredocs: Vec<PendingHeredoc>,
}

pub(super) fn ends_word(byte: u8) -> bool {
    matches!(
        byte,
        b' ' | b'\t' | b'\r' | b'\n' | b';' | b'&' | b'|' | b'<' | b'>' | b'(' | b')'
    )
}

impl<'a> Parser<'a> {
    pub(super) fn new(text: &'a str, depth: usize) -> Self {
        Self {
            rest: text,
            depth,
            open_braces: 0,
            words: 0,
            reread_bytes: 0,
            heredocs: Vec::new(),
        }
    }

    pub(super) fn rest(&self) -> &'a str {
        self.rest
    }

    pub(super) fn peek(&self) -> Option<u8> {
        self.rest.bytes().next()
    }

    pub(super) fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self
            .rest
            .split_at_checked(length)
            .unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    pub(super) fn take_char(&mut self) -> &'a str {
        self.take(self.rest.chars().next().map_or(0, char::len_utf8))
    }

    /// Takes text up to the first byte that `stop` accepts, which must be an ASCII one.
    pub(super) fn take_until(&mut self, stop: impl Fn(u8) -> bool) -> &'a str {
        self.take(self.rest.bytes().position(stop).unwrap_or(self.rest.len()))
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        self.rest
            .strip_prefix(text)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) {
            Ok(())
        } else {
            Err(Error::Syntax)
        }
    }

    /// The next word if it is short enough to be a reserved one.
    pub(super) fn keyword(&self) -> &'a str {
        let length = self
            .rest
            .bytes()
            .take(10)
            .take_while(|byte| !ends_word(*byte))
            .count();
        self.rest.get(..length).unwrap_or_default()
    }

    pub(super) fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_blanks();
        self.keyword() == keyword && self.eat(keyword)
    }

    pub(super) fn expect_keyword(&mut self, keyword: &str) -> Result<()> {
        if self.eat_keyword(keyword) {
            Ok(())
        } else {
            Err(Error::Syntax)
        }
    }

    /// Skips spaces, continued lines and a comment.
    pub(super) fn skip_blanks(&mut self) {
        loop {
            match self.peek() {
                Some(b' ' | b'\t' | b'\r') => self.take(1),
                Some(b'\\') if self.rest.starts_with("\\\n") => self.take(2),
                Some(b'#') => self.take_until(|byte| byte == b'\n'),
                _ => return,
            };
        }
    }

    /// Skips blanks and line breaks, reading any heredocs that follow a break.
    pub(super) fn skip_lines(&mut self) -> Result<()> {
        self.skip_blanks();
        while self.eat("\n") {
            self.read_heredocs()?;
            self.skip_blanks();
        }
        Ok(())
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= MAX_NESTING {
            return Err(Error::Limit(Limit::Nesting));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Parses text cut out of ours, such as a heredoc's body, under the same limits.
    pub(super) fn within<T>(
        &mut self,
        text: &str,
        parse: fn(&mut Parser) -> Result<T>,
    ) -> Result<T> {
        self.count_reread(text.len())?;
        let mut inner = Parser {
            words: self.words,
            reread_bytes: self.reread_bytes,
            ..Parser::new(text, self.depth)
        };
        let parsed = parse(&mut inner)?;
        (self.words, self.reread_bytes) = (inner.words, inner.reread_bytes);
        if inner.rest.is_empty() {
            Ok(parsed)
        } else {
            Err(Error::Syntax)
        }
    }

    /// Past the limit, the rest of the command counts as not understood.
    pub(super) fn count_reread(&mut self, bytes: usize) -> Result<()> {
        self.reread_bytes += bytes;
        if self.reread_bytes > MAX_REREAD_BYTES {
            Err(Error::Syntax)
        } else {
            Ok(())
        }
    }

    pub(super) fn count_word(&mut self) -> Result<()> {
        self.words += 1;
        if self.words > MAX_WORDS {
            Err(Error::Limit(Limit::Words))
        } else {
            Ok(())
        }
    }
}
