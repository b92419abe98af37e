//! Words: quoting, parameters and substitutions.

use super::cursor::{Parser, Result, ends_word};
use super::{Error, Parameter, Part, Piece, Word, name_length};

/// Longer ones first.
const OPERATORS: &str = ":- := :+ :? ## %% // - = + ? # % / :";

#[derive(Clone, Copy, PartialEq)]
enum Context {
    Bare,
    DoubleQuotes,
    /// A heredoc's body or an arithmetic expression: quotes are ordinary characters.
    Body,
    /// Inside `${...}`, up to this byte.
    Braces(u8),
}

impl Parser<'_> {
    pub(super) fn at_word(&self) -> bool {
        match self.rest().as_bytes() {
            [b'<' | b'>', b'(', ..] => true,
            [first, ..] => !ends_word(*first),
            [] => false,
        }
    }

    pub(super) fn word(&mut self) -> Result<Word> {
        if !self.at_word() {
            return Err(Error::Syntax);
        }
        let mut word = Word::with_capacity(1);
        if self.eat("<(") || self.eat(">(") || self.eat("=(") {
            word.push(Part {
                piece: Piece::Process(self.parenthesized()?),
                quoted: true,
            });
        }
        let mut open_patterns = 0_usize;
        loop {
            self.parts(&mut word, Context::Bare)?;
            let follows = |suffix| matches!(word.last(), Some(Part { piece: Piece::Text(text), .. }) if text.ends_with(suffix));
            match self.rest().as_bytes() {
                [b'(', ..] if follows('=') && open_patterns == 0 => {
                    self.take(1);
                    word.push(Part {
                        piece: Piece::Array(self.words_in_parentheses()?),
                        quoted: true,
                    });
                    continue;
                }
                [b'<' | b'>', b'(', ..] if follows('=') => {
                    self.take(2);
                    word.push(Part {
                        piece: Piece::Process(self.parenthesized()?),
                        quoted: true,
                    });
                    continue;
                }
                [b'(', b')', ..] if open_patterns == 0 => return Ok(word),
                // An extended glob, a zsh qualifier, or a group in a `[[ =~ ]]` pattern.
                [b'(', ..] => open_patterns += 1,
                [b')', ..] if open_patterns > 0 => open_patterns -= 1,
                [] | [b'\n' | b';', ..] if open_patterns > 0 => return Err(Error::Syntax),
                _ if open_patterns > 0 => {}
                _ => return Ok(word),
            }
            push_text(&mut word, self.take(1), false);
        }
    }

    pub(super) fn expanding_text(&mut self) -> Result<Word> {
        let mut word = Word::new();
        self.parts(&mut word, Context::Body)?;
        Ok(word)
    }

    /// Reads up to the end of `context`, which is left unread.
    fn parts(&mut self, word: &mut Word, context: Context) -> Result<()> {
        let quoted = matches!(context, Context::DoubleQuotes | Context::Body);
        let ends = |byte| match context {
            Context::Bare => ends_word(byte),
            Context::DoubleQuotes => byte == b'"',
            Context::Body => false,
            Context::Braces(closer) => byte == closer,
        };
        let is_active =
            |byte| matches!(byte, b'\\' | b'$' | b'`') || (!quoted && matches!(byte, b'\'' | b'"'));
        self.count_word()?;
        loop {
            let text = self.take_until(|byte| ends(byte) || is_active(byte));
            if !text.is_empty() {
                push_text(word, text, quoted);
            }
            if self.peek().is_none_or(ends) {
                return Ok(());
            }
            match self.take(1) {
                "\\" => self.escape(word, context),
                "$" => self.dollar(word, quoted)?,
                "`" => word.push(Part {
                    piece: self.backticks()?,
                    quoted,
                }),
                "'" => {
                    push_text(word, self.take_until(|byte| byte == b'\''), true);
                    self.expect("'")?;
                }
                _ => {
                    push_text(word, "", true);
                    self.parts(word, Context::DoubleQuotes)?;
                    self.expect("\"")?;
                }
            }
        }
    }

    fn escape(&mut self, word: &mut Word, context: Context) {
        match (self.take_char(), context) {
            ("\n", _) => {}
            (escaped @ ("$" | "`" | "\\"), _)
            | (escaped @ "\"", Context::DoubleQuotes)
            | (escaped, Context::Bare | Context::Braces(_)) => push_text(word, escaped, true),
            (other, _) => push_text(word, &format!("\\{other}"), true),
        }
    }

    fn dollar(&mut self, word: &mut Word, quoted: bool) -> Result<()> {
        let piece = if let Some(expression) = self.arithmetic()? {
            Piece::Arithmetic(expression)
        } else if self.eat("(") {
            Piece::Substitution(self.parenthesized()?)
        } else if self.eat("{ ") || self.eat("{|") {
            let script = self.script()?;
            self.expect("}")?;
            Piece::Substitution(script)
        } else if self.eat("{") {
            Piece::Parameter(Box::new(self.nested(Self::braced_parameter)?))
        } else if !quoted && self.eat("'") {
            push_text(word, &unescape(self.until_unescaped(b'\'')?), true);
            return Ok(());
        } else if let name = self.parameter_name(1).to_owned()
            && !name.is_empty()
        {
            Piece::Parameter(Box::new(Parameter {
                name,
                ..Parameter::default()
            }))
        } else {
            if quoted || self.peek() != Some(b'"') {
                push_text(word, "$", true);
            }
            return Ok(());
        };
        word.push(Part { piece, quoted });
        self.count_word()
    }

    fn parameter_name(&mut self, max_digits: usize) -> &str {
        self.take(match self.peek() {
            Some(b'0'..=b'9') => self
                .rest()
                .bytes()
                .take(max_digits)
                .take_while(u8::is_ascii_digit)
                .count(),
            Some(b'@' | b'*' | b'#' | b'?' | b'$' | b'!' | b'-') => 1,
            _ => name_length(self.rest()),
        })
    }

    fn braced_parameter(&mut self) -> Result<Parameter> {
        let mut parameter = Parameter::default();
        if self.eat("(") {
            let zsh_flags = self.take_until(|byte| byte == b')');
            parameter.indirect = zsh_flags.contains('P');
            self.expect(")")?;
        }
        if !matches!(self.rest().as_bytes(), [_, b'}', ..]) {
            // zsh's `${+NAME}` tells as little as a length does.
            parameter.length = self.eat("#") || self.eat("+");
            parameter.indirect |= self.eat("!");
            let _ = self.eat("=") || self.eat("~") || self.eat("^");
        }
        if !matches!(self.rest().as_bytes(), [b'$', b'{' | b'(', ..]) {
            parameter.name = self.parameter_name(usize::MAX).to_owned();
        }
        if self.eat("[") {
            self.parts(&mut parameter.subscript, Context::Braces(b']'))?;
            self.expect("]")?;
        }
        parameter.operator = OPERATORS
            .split(' ')
            .find(|operator| self.eat(operator))
            .unwrap_or_default();
        self.parts(&mut parameter.operand, Context::Braces(b'}'))?;
        self.expect("}")?;
        Ok(parameter)
    }

    /// Reads `((...))`, unless the brackets close apart and so are two subshells.
    pub(super) fn arithmetic(&mut self) -> Result<Option<Word>> {
        let Some(inside) = self.rest().strip_prefix("((") else {
            return Ok(None);
        };
        let mut open = 1_usize;
        let close = inside.bytes().position(|byte| {
            open = open + usize::from(byte == b'(') - usize::from(byte == b')');
            open == 0
        });
        self.count_reread(close.unwrap_or(inside.len()))?;
        let Some(close) = close.filter(|close| inside[*close..].starts_with("))")) else {
            return Ok(None);
        };
        self.take(close + 4);
        let expression =
            self.nested(|parser| parser.within(&inside[..close], |inner| inner.expanding_text()))?;
        Ok(Some(vec![Part {
            piece: Piece::Arithmetic(expression),
            quoted: true,
        }]))
    }

    fn backticks(&mut self) -> Result<Piece> {
        let mut source = String::new();
        let mut characters = self.until_unescaped(b'`')?.chars().peekable();
        while let Some(character) = characters.next() {
            let escaped =
                characters.next_if(|next| character == '\\' && matches!(next, '$' | '`' | '\\'));
            source.push(escaped.unwrap_or(character));
        }
        self.within(&source, |inner| inner.script())
            .map(Piece::Substitution)
    }

    fn until_unescaped(&mut self, closer: u8) -> Result<&str> {
        let mut escaped = false;
        let end = self.rest().bytes().position(|byte| {
            let closes = byte == closer && !escaped;
            escaped = byte == b'\\' && !escaped;
            closes
        });
        let text = self.take(end.ok_or(Error::Syntax)?);
        self.take(1);
        Ok(text)
    }
}

fn push_text(word: &mut Word, text: &str, quoted: bool) {
    match word.last_mut() {
        Some(Part {
            piece: Piece::Text(last),
            quoted: same,
        }) if *same == quoted => last.push_str(text),
        _ => word.push(Part {
            piece: Piece::Text(text.to_owned()),
            quoted,
        }),
    }
}

/// Decodes the backslash escapes of `$'...'`, `printf` and `echo -e`.
pub(crate) fn unescape(text: &str) -> String {
    let mut decoded = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        decoded.push_str(before);
        let number = |skip: usize, most: usize, radix: u32| {
            let digits = after[skip..]
                .chars()
                .take(most)
                .take_while(|digit| digit.is_digit(radix))
                .count();
            let code = u32::from_str_radix(&after[skip..skip + digits], radix).ok();
            (code.and_then(char::from_u32), skip + digits)
        };
        let (character, length) = match after.chars().next() {
            Some('n') => (Some('\n'), 1),
            Some('t') => (Some('\t'), 1),
            Some('r') => (Some('\r'), 1),
            Some('x') => number(1, 2, 16),
            Some('u') => number(1, 4, 16),
            Some('0'..='7') => number(0, 3, 8),
            Some(same @ ('\\' | '\'' | '"')) => (Some(same), 1),
            _ => (Some('\\'), 0),
        };
        decoded.extend(character);
        rest = &after[length..];
    }
    decoded + rest
}
