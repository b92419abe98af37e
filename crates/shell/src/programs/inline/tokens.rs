//! Splitting code into names, strings, operators and bracketed groups, and finding things among those.

use crate::args::listed;
use crate::syntax::unescape;

/// Deeper brackets are read as if they were not there.
const MAX_DEPTH: usize = 24;
/// Code past this many tokens is not read.
const MAX_TOKENS: usize = 500_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Language {
    Python,
    JavaScript,
    Ruby,
    Perl,
    Php,
}

#[derive(Debug, PartialEq)]
pub(super) enum Token<'a> {
    Name(&'a str),
    Text(String),
    Operator(&'a str),
    Group(char, Vec<Token<'a>>),
}

pub(super) fn tokens(code: &str, language: Language) -> Vec<Token<'_>> {
    Lexer {
        rest: code,
        language,
        tokens_left: MAX_TOKENS,
    }
    .group(0)
}

/// Where the first of `words` is.
pub(super) fn position(tokens: &[Token], words: &str) -> Option<usize> {
    tokens.iter().position(
        |token| matches!(token, Token::Name(word) | Token::Operator(word) if listed(words, word)),
    )
}

/// The tokens before and after the first of `words`.
pub(super) fn around<'t, 'a>(
    tokens: &'t [Token<'a>],
    words: &str,
) -> Option<(&'t [Token<'a>], &'t [Token<'a>])> {
    position(tokens, words).map(|at| (&tokens[..at], &tokens[at + 1..]))
}

/// The names in a pattern that binds them.
pub(super) fn names<'a>(tokens: &[Token<'a>]) -> Vec<&'a str> {
    let in_token = |token: &Token<'a>| match token {
        Token::Name(name) if !listed("const let var my our local async", name) => vec![*name],
        Token::Group(_, inner) => names(inner),
        _ => Vec::new(),
    };
    tokens.iter().flat_map(in_token).collect()
}

/// Each `NAME: "text"` and `NAME="text"`, at any depth.
pub(super) fn settings<'t>(tokens: &'t [Token]) -> Vec<(&'t str, &'t str)> {
    let starting_at = |at: usize| match &tokens[at..] {
        [
            Token::Name(name),
            Token::Operator(":" | "="),
            Token::Text(text),
            ..,
        ] => {
            vec![(*name, text.as_str())]
        }
        [
            Token::Text(name),
            Token::Operator(":"),
            Token::Text(text),
            ..,
        ] => {
            vec![(name.as_str(), text.as_str())]
        }
        [Token::Group(_, inner), ..] => settings(inner),
        _ => Vec::new(),
    };
    (0..tokens.len()).flat_map(starting_at).collect()
}

struct Lexer<'a> {
    rest: &'a str,
    language: Language,
    tokens_left: usize,
}

impl<'a> Lexer<'a> {
    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.ceil_char_boundary(length));
        self.rest = rest;
        taken
    }

    fn take_name(&mut self) -> &'a str {
        self.take(
            self.rest
                .find(|c: char| !c.is_alphanumeric() && c != '_')
                .unwrap_or(self.rest.len()),
        )
    }

    /// Reads up to and including a closing bracket.
    fn group(&mut self, depth: usize) -> Vec<Token<'a>> {
        let mut tokens = Vec::new();
        let comment = if matches!(self.language, Language::JavaScript | Language::Php) {
            "//"
        } else {
            "#"
        };
        while let Some(next) = self.rest.chars().next().filter(|_| self.tokens_left > 0) {
            self.tokens_left -= 1;
            match next {
                _ if self.rest.starts_with(comment) => {
                    self.rest = &self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..]
                }
                ' ' | '\t' | '\r' | '$' | '@' | '\\' => self.rest = &self.rest[1..],
                '(' | '[' | '{' if depth < MAX_DEPTH => {
                    self.take(1);
                    tokens.push(Token::Group(next, self.group(depth + 1)));
                }
                ')' | ']' | '}' if depth > 0 => {
                    self.take(1);
                    break;
                }
                '"' | '\'' | '`' => {
                    let prefix = tokens.pop_if(|last| {
                        matches!(last, Token::Name("f" | "r" | "b" | "rf" | "fr" | "rb"))
                    });
                    let is_format =
                        matches!(prefix, Some(Token::Name(letters)) if letters.contains('f'));
                    let text = self.string(next, is_format, depth);
                    if next == '`' && self.language != Language::JavaScript {
                        tokens.extend([Token::Name("shell_exec"), Token::Group('(', vec![text])]);
                    } else {
                        tokens.push(text);
                    }
                }
                _ if next.is_alphanumeric() || next == '_' => {
                    tokens.push(Token::Name(self.take_name()))
                }
                _ => {
                    let operators = [
                        "===", "!==", "==", "!=", "=>", "->", "::", "?.", "&&", "||", "??", "+=",
                        "=~", "<=", ">=",
                    ];
                    let length = operators
                        .iter()
                        .find(|operator| self.rest.starts_with(**operator))
                        .map_or(1, |operator| operator.len());
                    tokens.push(Token::Operator(self.take(length)));
                }
            }
        }
        tokens
    }

    /// A string, or a group of the pieces that it is put together from.
    fn string(&mut self, quote: char, is_format: bool, depth: usize) -> Token<'a> {
        let is_triple =
            self.language == Language::Python && self.rest.chars().take(3).eq([quote; 3]);
        let closer = self.take(if is_triple { 3 } else { 1 });
        let is_one_line = !is_triple
            && quote != '`'
            && matches!(self.language, Language::Python | Language::JavaScript);
        let opener = match (self.language, quote) {
            (Language::Python, _) if is_format => Some("{"),
            (Language::JavaScript, '`') => Some("${"),
            (Language::Ruby, '"' | '`') => Some("#{"),
            (Language::Perl | Language::Php, '"' | '`') => Some("$"),
            _ => None,
        };
        let (mut pieces, mut text) = (Vec::new(), String::new());
        let is_end = |rest: &str| {
            rest.is_empty() || rest.starts_with(closer) || (is_one_line && rest.starts_with('\n'))
        };
        while !is_end(self.rest) {
            let Some(opener) =
                opener.filter(|opener| depth < MAX_DEPTH && self.rest.starts_with(opener))
            else {
                text += self.take(if self.rest.starts_with('\\') { 2 } else { 1 });
                continue;
            };
            self.take(opener.len());
            pieces.push(Token::Text(unescape(&std::mem::take(&mut text))));
            let inner = if opener == "$" {
                self.sigil_variable(depth)
            } else {
                self.group(depth + 1)
            };
            pieces.extend([
                Token::Operator("+"),
                Token::Group('(', inner),
                Token::Operator("+"),
            ]);
        }
        self.rest = self.rest.strip_prefix(closer).unwrap_or(self.rest);
        let last = Token::Text(unescape(&text));
        if pieces.is_empty() {
            return last;
        }
        pieces.push(last);
        Token::Group('"', pieces)
    }

    /// `name` or `name{key}`, after a `$` inside a string.
    fn sigil_variable(&mut self, depth: usize) -> Vec<Token<'a>> {
        let mut tokens = vec![Token::Name(self.take_name())];
        if self.rest.starts_with('{') {
            self.take(1);
            tokens.push(Token::Group('{', self.group(depth + 1)));
        }
        tokens
    }
}
