//! Turning a word of the syntax tree into the arguments that a program receives.

use std::path::PathBuf;

use super::Shell;
use super::line::is_few;
use super::secret::is_connection_name;
use super::value::{self, ITEM_GAP};
use crate::syntax::{Parameter, Part, Piece, Word};
use crate::wildcard;

/// Braces and patterns are left alone in a word longer than any path.
const MAX_PATTERN_BYTES: usize = 1024;

#[derive(Default)]
struct Field {
    text: String,
    is_pattern: bool,
    has_braces: bool,
}

impl Shell<'_> {
    pub(super) fn fields(&mut self, words: &[Word]) -> Vec<String> {
        let mut arguments = Vec::with_capacity(words.len());
        for word in words {
            for field in self.split(word) {
                let is_short = field.text.len() <= MAX_PATTERN_BYTES;
                let spellings =
                    match field.has_braces && is_short && self.spend(field.text.len() * 256) {
                        true => wildcard::expand_braces(&field.text),
                        false => vec![field.text],
                    };
                for text in spellings {
                    let matches = if field.is_pattern && is_short {
                        self.glob(&text)
                    } else {
                        Vec::new()
                    };
                    arguments.extend(
                        matches
                            .is_empty()
                            .then_some(text)
                            .into_iter()
                            .chain(matches),
                    );
                }
            }
        }
        arguments
    }

    /// The word as one string, as in an assignment or a heredoc.
    pub(super) fn text(&mut self, word: &[Part]) -> String {
        word.iter().map(|part| self.piece(&part.piece)).collect()
    }

    fn split(&mut self, word: &Word) -> Vec<Field> {
        if is_declaration(word) {
            return vec![Field {
                text: self.text(word),
                ..Field::default()
            }];
        }
        let (mut fields, mut open) = (Vec::new(), None::<Field>);
        for part in word {
            let is_literal = matches!(part.piece, Piece::Text(_));
            let splits = !part.quoted && !is_literal;
            let text = self.piece(&part.piece);
            let is_gap =
                |c: char| !is_literal && (c == ITEM_GAP || (splits && c.is_ascii_whitespace()));
            let is_list = !is_literal && text.contains(ITEM_GAP);
            for (index, chunk) in text.split(is_gap).enumerate() {
                if index > 0 {
                    fields.extend(open.take().filter(|field| !field.text.is_empty()));
                }
                if !chunk.is_empty() || (part.quoted && !is_list) {
                    let field = open.get_or_insert_default();
                    field.text.push_str(chunk);
                    field.is_pattern |= !part.quoted && wildcard::is_pattern(chunk);
                    field.has_braces |= !part.quoted && is_literal && chunk.contains('{');
                }
            }
        }
        fields.extend(open);
        fields
    }

    pub(crate) fn glob(&mut self, pattern: &str) -> Vec<String> {
        // A zsh qualifier only narrows the matches.
        let qualified = pattern
            .strip_suffix(')')
            .and_then(|rest| rest.rsplit_once('('));
        let (pattern, qualifier) = qualified.unwrap_or((pattern, ""));
        let pattern = if pattern.starts_with("~/") {
            self.path(pattern)
        } else {
            PathBuf::from(pattern)
        };
        let with_hidden = self.scope.globs_hidden || qualifier.contains('D');
        self.disk
            .glob(&pattern.to_string_lossy(), &self.scope.cwd, with_hidden)
    }

    fn piece(&mut self, piece: &Piece) -> String {
        match piece {
            Piece::Text(text) if self.repeating && !self.spend(text.len()) => value::unknown(),
            Piece::Text(text) => text.clone(),
            Piece::Parameter(parameter) => self.parameter(parameter),
            Piece::Substitution(script) => {
                let mut output = self.captured(|shell| shell.nested(|shell| shell.script(script)));
                output.truncate(output.trim_end_matches('\n').len());
                output
            }
            Piece::Arithmetic(expression) => {
                self.text(expression);
                value::unknown()
            }
            Piece::Process(script) => {
                let output = self.captured(|shell| shell.nested(|shell| shell.script(script)));
                let path = format!("/dev/fd/{}", 63 + self.files.len());
                self.files.insert(PathBuf::from(&path), output);
                path
            }
            Piece::Array(items) => self
                .fields(items)
                .iter()
                .map(|item| format!("{ITEM_GAP}{item}"))
                .collect(),
        }
    }

    fn parameter(&mut self, parameter: &Parameter) -> String {
        let (subscript, operand) = (
            self.text(&parameter.subscript),
            self.text(&parameter.operand),
        );
        let mut value = if parameter.name.is_empty() {
            operand.clone()
        } else {
            self.variable(&parameter.name)
        };
        if parameter.length || (parameter.indirect && matches!(operand.as_str(), "*" | "@")) {
            return value::unknown();
        }
        if parameter.indirect {
            value = self.variable_named_by(&value);
        }
        if let Ok(index) = subscript.parse() {
            let item = value
                .split(ITEM_GAP)
                .filter(|item| !item.is_empty())
                .nth(index);
            value = item.unwrap_or_default().to_owned();
        }
        let is_secret = value::has_secret(&value);
        match parameter.operator {
            "" | "?" | ":?" => value,
            "+" | ":+" => operand,
            "-" | ":-" | "=" | ":=" if value.is_empty() || value == value::unknown() => {
                if parameter.operator.ends_with('=') {
                    self.set(&parameter.name, &operand, false);
                }
                if operand.is_empty() { value } else { operand }
            }
            "-" | ":-" | "=" | ":=" => value,
            operator if is_secret && hides_value(operator, &operand) => value::unknown(),
            // The database's name.
            "##" if is_secret && operand == "*/" && is_connection_name(&parameter.name) => {
                value::unknown()
            }
            _ if is_secret || value.len().max(operand.len()) > MAX_PATTERN_BYTES => {
                value::scrambled(&value)
            }
            operator => edited(&value, operator, &operand).unwrap_or_else(value::unknown),
        }
    }
}

/// `NAME=$value` as an argument of `export` is not split. Elsewhere, keeping it whole does no harm.
fn is_declaration(word: &Word) -> bool {
    let Some(Part {
        piece: Piece::Text(text),
        quoted: false,
    }) = word.first()
    else {
        return false;
    };
    text.split_once('=')
        .is_some_and(|(name, _)| crate::syntax::is_name(name))
}

/// A few characters (`${KEY:0:4}`), a name (`${line%%=*}`), a host (`${URL##*@}`, `${URL/:*@/@}`)
/// or stars (`${KEY//?/*}`).
fn hides_value(operator: &str, operand: &str) -> bool {
    match operator {
        ":" => match operand.split_once(':') {
            Some((_, length)) => is_few(length),
            None => operand
                .trim_matches([' ', '(', ')'])
                .strip_prefix('-')
                .is_some_and(is_few),
        },
        "%" | "%%" => matches!(operand, "=*" | ":*" | "://*"),
        "#" | "##" => operand == "*@",
        "/" | "//"
            if [":*@/", "://*@/"]
                .iter()
                .any(|login| operand.starts_with(login)) =>
        {
            true
        }
        "//" => operand.starts_with("?/") || operand.starts_with("*/"),
        _ => false,
    }
}

/// Trims or replaces within a known value.
fn edited(value: &str, operator: &str, operand: &str) -> Option<String> {
    let mut cuts: Vec<usize> = value
        .char_indices()
        .map(|(at, _)| at)
        .chain([value.len()])
        .collect();
    if matches!(operator, "##" | "%") {
        cuts.reverse();
    }
    let mut halves = cuts.into_iter().map(|at| value.split_at(at));
    let (from, to) = operand.split_once('/').unwrap_or((operand, ""));
    let kept = match operator {
        "#" | "##" => halves
            .find(|(start, _)| wildcard::matches(operand, start))
            .map(|(_, end)| end),
        "%" | "%%" => halves
            .find(|(_, end)| wildcard::matches(operand, end))
            .map(|(start, _)| start),
        "/" => return Some(value.replacen(from, to, 1)),
        "//" if !from.is_empty() => return Some(value.replace(from, to)),
        _ => return None,
    };
    Some(kept.unwrap_or(value).to_owned())
}
