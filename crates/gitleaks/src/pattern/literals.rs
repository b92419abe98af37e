//! Finds texts of which every match of a pattern holds one. They stand in for keywords that were not given.

use std::iter::Peekable;
use std::slice::Iter;

use super::syntax::Token;

/// As deep as `regex` lets groups nest.
const MAX_DEPTH: usize = 250;

type Tokens<'a, 'b> = Peekable<Iter<'a, Token<'b>>>;

/// In lower case. Empty if nothing is known of a match.
pub(super) fn required(tokens: &[Token]) -> Vec<String> {
    let mut texts = alternatives(&mut tokens.iter().peekable(), 0);
    let ignores_case = |token: &Token| matches!(token, Token::Flags(flags) | Token::Open { flags: Some(flags) } if flags.contains('i'));
    if !texts.is_empty() && tokens.iter().any(ignores_case) {
        // The Kelvin sign and the long s then match `k` and `s`.
        texts.extend(["\u{212a}", "\u{17f}"].map(str::to_owned));
    }
    texts
}

fn alternatives(tokens: &mut Tokens, depth: usize) -> Vec<String> {
    let mut branches = vec![sequence(tokens, depth)];
    while let Some(Token::Or) = tokens.next() {
        branches.push(sequence(tokens, depth));
    }
    if branches.iter().any(Vec::is_empty) {
        Vec::new()
    } else {
        branches.concat()
    }
}

fn sequence(tokens: &mut Tokens, depth: usize) -> Vec<String> {
    let (mut best, mut run) = (Vec::new(), String::new());
    let mut offer = |texts: Vec<String>| {
        let shortest = |texts: &[String]| texts.iter().map(String::len).min().unwrap_or(0);
        if shortest(&texts) > shortest(&best) {
            best = texts;
        }
    };
    while let Some(token) = tokens.next_if(|token| !matches!(token, Token::Or | Token::Close)) {
        let is_group = matches!(token, Token::Open { .. }) && depth < MAX_DEPTH;
        let inner = if is_group {
            alternatives(tokens, depth + 1)
        } else {
            Vec::new()
        };
        let is_optional = matches!(
            tokens.peek(),
            Some(Token::Repeat {
                is_optional: true,
                ..
            })
        );
        match token {
            Token::Literal(literal) if literal.is_ascii() && !is_optional => {
                run.push(literal.to_ascii_lowercase())
            }
            _ if run.is_empty() => {}
            _ => offer(vec![std::mem::take(&mut run)]),
        }
        if !is_optional {
            offer(inner);
        }
    }
    offer(vec![run]);
    best
}
