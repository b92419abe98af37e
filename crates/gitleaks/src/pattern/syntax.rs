//! Splits a pattern in Go's syntax into tokens. The same text can mean something else to Rust's `regex`.

use std::borrow::Cow;

const MAX_REPEAT: usize = 1000;
const POSIX_CLASSES: &str =
    "alnum alpha ascii blank cntrl digit graph lower print punct space upper word xdigit";

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum SyntaxError {
    #[error("`{0}` is not valid in Go's syntax")]
    Invalid(String),
    #[error("a `{0}` is never closed")]
    Unclosed(char),
}

pub(super) enum Token<'a> {
    Literal(char),
    /// A class, `.` or an assertion, as `regex` spells it.
    Translated(Cow<'static, str>),
    /// `flags` is `None` for a group that captures.
    Open {
        flags: Option<&'a str>,
    },
    Flags(&'a str),
    Close,
    Or,
    Repeat {
        text: &'a str,
        is_optional: bool,
    },
}

pub(super) fn tokens(pattern: &str) -> Result<Vec<Token<'_>>, SyntaxError> {
    let (mut reader, mut tokens) = (Reader { rest: pattern }, Vec::with_capacity(pattern.len()));
    while !reader.rest.is_empty() {
        if reader.eat(r"\Q") {
            let (quoted, rest) = reader.rest.split_once(r"\E").unwrap_or((reader.rest, ""));
            tokens.extend(quoted.chars().map(Token::Literal));
            reader.rest = rest;
            continue;
        }
        let token = reader.token()?;
        if let (Some(Token::Repeat { text: first, .. }), Token::Repeat { text, .. }) =
            (tokens.last(), &token)
        {
            return Err(SyntaxError::Invalid(format!("{first}{text}")));
        }
        tokens.push(token);
    }
    Ok(tokens)
}

pub(super) fn escaped(character: char) -> String {
    regex::escape(character.encode_utf8(&mut [0; 4]))
}

struct Reader<'a> {
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest
            .strip_prefix(prefix)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at_checked(bytes).unwrap_or((self.rest, ""));
        self.rest = rest;
        taken
    }

    fn next(&mut self) -> Option<char> {
        self.rest
            .chars()
            .next()
            .inspect(|next| self.rest = &self.rest[next.len_utf8()..])
    }

    /// What stands between `open`, which has been read, and `close`.
    fn enclosed(&mut self, open: char, close: char) -> Result<&'a str, SyntaxError> {
        let (inside, rest) = self
            .rest
            .split_once(close)
            .ok_or(SyntaxError::Unclosed(open))?;
        self.rest = rest;
        Ok(inside)
    }

    fn token(&mut self) -> Result<Token<'a>, SyntaxError> {
        if let Some(repeat) = self.repeat()? {
            return Ok(repeat);
        }
        Ok(match self.next().unwrap_or_default() {
            '(' => self.group()?,
            ')' => Token::Close,
            '|' => Token::Or,
            '.' => Token::Translated(".".into()),
            '^' => Token::Translated("^".into()),
            '$' => Token::Translated("$".into()),
            '[' => Token::Translated(self.class()?.into()),
            '\\' if self.eat("A") => Token::Translated(r"\A".into()),
            '\\' if self.eat("z") => Token::Translated(r"\z".into()),
            '\\' if self.eat("b") => Token::Translated(r"(?-u:\b)".into()),
            '\\' if self.eat("B") => Token::Translated(r"(?-u:\B)".into()),
            '\\' => match self.named_class()? {
                Some(class) => Token::Translated(class.into()),
                None => Token::Literal(self.escape()?),
            },
            literal => Token::Literal(literal),
        })
    }

    /// A brace that opens no count is an ordinary character.
    fn repeat(&mut self) -> Result<Option<Token<'a>>, SyntaxError> {
        let (length, least) = match self.rest.as_bytes() {
            [b'*' | b'?', ..] => (1, 0),
            [b'+', ..] => (1, 1),
            [b'{', b'0'..=b'9', ..] => {
                let Some((count, _)) = self.rest[1..].split_once('}') else {
                    return Ok(None);
                };
                let (least, most) = count.split_once(',').unwrap_or((count, ""));
                if !least
                    .bytes()
                    .chain(most.bytes())
                    .all(|byte| byte.is_ascii_digit())
                {
                    return Ok(None);
                }
                let within_limit =
                    |digits: &str| digits.parse().ok().filter(|count| *count <= MAX_REPEAT);
                match within_limit(least)
                    .filter(|_| most.is_empty() || within_limit(most).is_some())
                {
                    Some(least) => (count.len() + 2, least),
                    None => return Err(SyntaxError::Invalid(format!("{{{count}}}"))),
                }
            }
            _ => return Ok(None),
        };
        let is_lazy = self.rest[length..].starts_with('?');
        Ok(Some(Token::Repeat {
            text: self.take(length + usize::from(is_lazy)),
            is_optional: least == 0,
        }))
    }

    fn group(&mut self) -> Result<Token<'a>, SyntaxError> {
        if !self.eat("?") {
            return Ok(Token::Open { flags: None });
        }
        let is_look_behind = self.rest.starts_with("<=") || self.rest.starts_with("<!");
        if !is_look_behind && (self.eat("P<") || self.eat("<")) {
            return self.enclosed('<', '>').map(|_| Token::Open { flags: None });
        }
        let flags = self.take(
            self.rest
                .bytes()
                .take_while(|byte| b"imsU-".contains(byte))
                .count(),
        );
        match self.next().ok_or(SyntaxError::Unclosed('('))? {
            ':' => Ok(Token::Open { flags: Some(flags) }),
            ')' => Ok(Token::Flags(flags)),
            other => Err(SyntaxError::Invalid(format!("(?{flags}{other}"))),
        }
    }

    fn class(&mut self) -> Result<String, SyntaxError> {
        let negation = if self.eat("^") { "^" } else { "" };
        let mut members = String::new();
        while members.is_empty() || !self.eat("]") {
            members += &self.member()?;
        }
        Ok(format!("[{negation}{members}]"))
    }

    fn member(&mut self) -> Result<String, SyntaxError> {
        if let Some((name, rest)) = self
            .rest
            .strip_prefix("[:")
            .and_then(|rest| rest.split_once(":]"))
        {
            self.rest = rest;
            let is_known = POSIX_CLASSES
                .split(' ')
                .any(|known| known == name.trim_start_matches('^'));
            let class = format!("[:{name}:]");
            return if is_known {
                Ok(class)
            } else {
                Err(SyntaxError::Invalid(class))
            };
        }
        let is_escaped = self.eat("\\");
        if is_escaped && let Some(class) = self.named_class()? {
            return Ok(class);
        }
        let first = self.character(is_escaped)?;
        if self.rest.starts_with("-]") || !self.eat("-") {
            return Ok(escaped(first));
        }
        let is_escaped = self.eat("\\");
        Ok(format!(
            "{}-{}",
            escaped(first),
            escaped(self.character(is_escaped)?)
        ))
    }

    fn character(&mut self, is_escaped: bool) -> Result<char, SyntaxError> {
        if is_escaped {
            self.escape()
        } else {
            self.next().ok_or(SyntaxError::Unclosed('['))
        }
    }

    /// `\d`, `\W`, `\pL` and the like, after the backslash. In Go only `\p` goes beyond ASCII.
    fn named_class(&mut self) -> Result<Option<String>, SyntaxError> {
        let Some(letter) = self
            .rest
            .chars()
            .next()
            .filter(|letter| "dDsSwWpP".contains(*letter))
        else {
            return Ok(None);
        };
        self.take(1);
        let mut is_negated = letter.is_ascii_uppercase();
        let members = match letter.to_ascii_lowercase() {
            'd' => "0-9".to_owned(),
            's' => r"\t\n\f\r ".to_owned(),
            'w' => "0-9A-Za-z_".to_owned(),
            _ => {
                let name = if self.eat("{") {
                    self.enclosed('{', '}')?
                } else {
                    self.take(1)
                };
                is_negated ^= name.starts_with('^');
                format!(r"\p{{{}}}", name.trim_start_matches('^'))
            }
        };
        Ok(Some(format!(
            "[{}{members}]",
            if is_negated { "^" } else { "" }
        )))
    }

    /// The character that an escape stands for, after the backslash.
    fn escape(&mut self) -> Result<char, SyntaxError> {
        let number = |digits: &str, radix| {
            u32::from_str_radix(digits, radix)
                .ok()
                .and_then(char::from_u32)
        };
        let octal_digits = self
            .rest
            .bytes()
            .take(3)
            .take_while(|byte| (b'0'..=b'7').contains(byte))
            .count();
        let invalid = SyntaxError::Invalid;
        if octal_digits > 1 || self.rest.starts_with('0') {
            return Ok(number(self.take(octal_digits), 8).unwrap_or_default());
        }
        match self.next().ok_or_else(|| invalid("\\".into()))? {
            'a' => Ok('\x07'),
            'f' => Ok('\x0c'),
            'n' => Ok('\n'),
            'r' => Ok('\r'),
            't' => Ok('\t'),
            'v' => Ok('\x0b'),
            'x' => {
                let digits = if self.eat("{") {
                    self.enclosed('{', '}')?
                } else {
                    self.take(2)
                };
                number(digits, 16).ok_or_else(|| invalid("\\x".into()))
            }
            other if other.is_ascii() && !other.is_ascii_alphanumeric() => Ok(other),
            other => Err(invalid(format!("\\{other}"))),
        }
    }
}
