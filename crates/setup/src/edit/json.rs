//! Adding to and removing from a JSON file by splicing its text, in the layout that it already has.

use std::ops::Range;

use hookward_agents::Syntax;
use hookward_agents::places::settings::json_with_comments;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, ast, parse_to_ast};
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Value, json};

use crate::error::Malformed;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A JSON object. Paths into it are lists of keys and, in arrays, decimal indexes.
pub(crate) struct Document {
    mark: &'static str,
    syntax: Syntax,
    text: String,
    value: Value,
}

/// A property of an object or an element of an array.
struct Member<'a, 'text> {
    key: String,
    range: Range<usize>,
    value: &'a ast::Value<'text>,
}

impl Document {
    /// A blank file reads as an empty object.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Self, Malformed> {
        Self::parse_as(bytes, Syntax::Json)
    }

    /// `syntax` is that of the settings of the agent that reads the file.
    pub(crate) fn parse_as(bytes: &[u8], syntax: Syntax) -> Result<Self, Malformed> {
        let text =
            str::from_utf8(bytes).map_err(|_| Malformed("it is not UTF-8 text".to_owned()))?;
        let mark = if text.starts_with(BYTE_ORDER_MARK) {
            BYTE_ORDER_MARK
        } else {
            ""
        };
        let text = Some(&text[mark.len()..])
            .filter(|text| !text.trim().is_empty())
            .unwrap_or("{}\n");
        let value = parse(text, syntax)?;
        if !value.is_object() {
            return Err(Malformed(
                "it should hold one JSON object, at line 1 column 1".to_owned(),
            ));
        }
        Ok(Self {
            mark,
            syntax,
            text: text.to_owned(),
            value,
        })
    }

    pub(crate) fn value(&self) -> &Value {
        &self.value
    }

    pub(crate) fn into_bytes(self) -> Vec<u8> {
        [self.mark, &self.text].concat().into_bytes()
    }

    /// Appends `item` to the array at `path`, creating whatever is missing on the way.
    pub(crate) fn append(&mut self, path: &[&str], item: Value) -> Result<(), Malformed> {
        let root = self.tree()?;
        let (container, depth) = self.descend(&root, path)?;
        let addition = match (&path[depth..], container) {
            ([], ast::Value::Array(_)) => (None, item),
            ([key, rest @ ..], ast::Value::Object(_)) => (
                Some(*key),
                rest.iter()
                    .rev()
                    .fold(json!([item]), |inner, key| json!({*key: inner})),
            ),
            (rest, _) => {
                let expected = if rest.is_empty() {
                    "an array"
                } else {
                    "an object"
                };
                let place = self.position(container.start());
                return Err(Malformed(format!(
                    "`{}` should be {expected} {place}",
                    path[..depth].join(".")
                )));
            }
        };
        let (range, text) = self.insertion(&root, container, addition);
        self.splice(range, &text)
    }

    /// Replaces the value at `path`, or adds it to the object above.
    pub(crate) fn set(&mut self, path: &[&str], value: Value) -> Result<(), Malformed> {
        let root = self.tree()?;
        let (found, depth) = self.descend(&root, path)?;
        let (range, text) = match path.get(depth) {
            Some(key) => self.insertion(&root, found, (Some(key), value)),
            None => (
                found.start()..found.end(),
                self.laid_out(&root, &value, self.indent_at(found.start())),
            ),
        };
        self.splice(range, &text)
    }

    /// Removes the member at `path`, and with it each container that would be left empty.
    pub(crate) fn remove(&mut self, path: &[&str]) -> Result<(), Malformed> {
        let Some((key, above)) = path.split_last() else {
            return Ok(());
        };
        let root = self.tree()?;
        let (container, _) = self.descend(&root, above)?;
        let members = members(container);
        let range = match members.iter().position(|member| member.key == *key) {
            None => return Ok(()),
            Some(_) if members.len() == 1 && !above.is_empty() => return self.remove(above),
            Some(_) if members.len() == 1 => inside(container),
            Some(0) => members[0].range.start..members[1].range.start,
            Some(index) => members[index - 1].range.end..members[index].range.end,
        };
        self.splice(range, "")
    }

    fn tree(&self) -> Result<ast::Value<'_>, Malformed> {
        let parsed = parse_to_ast(
            &self.text,
            &CollectOptions::default(),
            &ParseOptions::default(),
        );
        parsed
            .ok()
            .and_then(|parsed| parsed.value)
            .ok_or_else(|| Malformed("it is not JSON".to_owned()))
    }

    /// The deepest value that exists along `path`, and how many steps lead to it.
    fn descend<'a, 'text>(
        &self,
        root: &'a ast::Value<'text>,
        path: &[&str],
    ) -> Result<(&'a ast::Value<'text>, usize), Malformed> {
        let mut current = root;
        for (depth, key) in path.iter().enumerate() {
            let mut found = members(current)
                .into_iter()
                .filter(|member| member.key == *key);
            current = match (found.next(), found.next()) {
                (None, _) => return Ok((current, depth)),
                (Some(only), None) => only.value,
                // Readers keep only the last, so an edit to either could be lost or hide the other.
                (Some(_), Some(again)) => {
                    return Err(Malformed(format!(
                        "duplicate key `{key}` {}",
                        self.position(again.range.start)
                    )));
                }
            };
        }
        Ok((current, path.len()))
    }

    /// What to replace, and with what, to make `key` and `value` the last member of `container`.
    fn insertion(
        &self,
        root: &ast::Value,
        container: &ast::Value,
        (key, value): (Option<&str>, Value),
    ) -> (Range<usize>, String) {
        let label = key
            .map(|key| format!("{}: ", json!(key)))
            .unwrap_or_default();
        let newline = self.newline();
        let on_its_own_line = |indent: &str| {
            format!(
                "{newline}{indent}{label}{}",
                self.laid_out(root, &value, indent)
            )
        };
        let Some(Member { range: last, .. }) = members(container).pop() else {
            let indent = self.indent_at(container.start());
            let member = on_its_own_line(&format!("{indent}{}", self.unit(root)));
            // There may be a comment inside.
            let Range { start, end } = inside(container);
            let blank = start + self.text[start..end].trim_end().len()..end;
            return (blank, format!("{member}{newline}{indent}"));
        };
        let member = if self.text[container.start()..last.start].contains('\n') {
            on_its_own_line(self.indent_at(last.start))
        } else {
            format!(" {label}{value}")
        };
        (last.end..last.end, format!(",{member}"))
    }

    /// `value` in the file's layout, for a line that starts with `indent`.
    fn laid_out(&self, root: &ast::Value, value: &Value, indent: &str) -> String {
        pretty(value, self.unit(root)).replace('\n', &format!("{}{indent}", self.newline()))
    }

    /// One level of the file's indentation.
    fn unit(&self, root: &ast::Value) -> &str {
        let first = members(root)
            .first()
            .map(|first| self.indent_at(first.range.start));
        first.filter(|unit| !unit.is_empty()).unwrap_or("  ")
    }

    fn newline(&self) -> &'static str {
        if self.text.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        }
    }

    /// The user's comments within `range` stay.
    fn splice(&mut self, range: Range<usize>, replacement: &str) -> Result<(), Malformed> {
        let replacement = self.comments_in(&range) + replacement;
        self.text.replace_range(range, &replacement);
        self.value = parse(&self.text, self.syntax)?;
        Ok(())
    }

    /// Each ends its line.
    fn comments_in(&self, range: &Range<usize>) -> String {
        let collect = CollectOptions {
            comments: CommentCollectionStrategy::AsTokens,
            tokens: true,
        };
        let parsed = parse_to_ast(&self.text, &collect, &ParseOptions::default());
        let mut tokens = parsed
            .ok()
            .and_then(|parsed| parsed.tokens)
            .unwrap_or_default();
        tokens.retain(|each| matches!(each.token, Token::CommentLine(_) | Token::CommentBlock(_)));
        let inside = tokens
            .iter()
            .filter(|each| range.contains(&each.range.start));
        inside
            .flat_map(|each| {
                [
                    " ",
                    self.text[each.range.start..each.range.end].trim_end(),
                    self.newline(),
                ]
            })
            .collect()
    }

    /// The indentation of the line that holds `offset`.
    fn indent_at(&self, offset: usize) -> &str {
        let line = self.text[..offset].rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn position(&self, offset: usize) -> String {
        let lines: Vec<_> = self.text[..offset].split('\n').collect();
        format!(
            "at line {} column {}",
            lines.len(),
            lines.last().map_or(0, |line| line.len()) + 1
        )
    }
}

/// An agent may drop a file that takes liberties, so none is accepted here that its syntax lacks.
fn parse(text: &str, syntax: Syntax) -> Result<Value, Malformed> {
    let parsed = match syntax {
        Syntax::JsonWithComments => json_with_comments(text).map_err(|error| error.to_string()),
        _ => serde_json::from_str(text).map_err(|error| error.to_string()),
    };
    parsed.map_err(|error| Malformed(format!("not valid JSON: {error}")))
}

fn members<'a, 'text>(container: &'a ast::Value<'text>) -> Vec<Member<'a, 'text>> {
    let member = |key, start, value: &'a ast::Value<'text>| Member {
        key,
        range: start..value.end(),
        value,
    };
    match container {
        ast::Value::Object(object) => {
            let properties = object.properties.iter();
            properties
                .map(|each| member(each.name.as_str().to_owned(), each.start(), &each.value))
                .collect()
        }
        ast::Value::Array(array) => {
            let elements = array.elements.iter().enumerate();
            elements
                .map(|(index, value)| member(index.to_string(), value.start(), value))
                .collect()
        }
        _ => Vec::new(),
    }
}

/// What lies between a container's brackets.
fn inside(container: &ast::Value) -> Range<usize> {
    container.start() + 1..container.end() - 1
}

fn pretty(value: &Value, unit: &str) -> String {
    let mut text = Vec::new();
    let mut serializer =
        Serializer::with_formatter(&mut text, PrettyFormatter::with_indent(unit.as_bytes()));
    match value.serialize(&mut serializer) {
        Ok(()) => String::from_utf8_lossy(&text).into_owned(),
        Err(_) => value.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removing_what_was_appended_gives_the_same_bytes_in_any_layout() {
        for text in [
            "{}",
            "\u{feff}{\r\n\t\"é\": 1.50\r\n}\r\n",
            r#"{"a":{"b":["caf\u00e9"]},"z":[]}"#,
            "{\n    \"a\": { \"c\": 1 },\n    \"z\": [1,\n 2]\n}",
        ] {
            let mut document = Document::parse(text.as_bytes()).unwrap();
            document.append(&["a", "b"], json!({"new": true})).unwrap();
            let last = document.value()["a"]["b"].as_array().unwrap().len() - 1;
            assert_eq!(document.value()["a"]["b"][last], json!({"new": true}));

            document.remove(&["a", "b", &last.to_string()]).unwrap();
            assert_eq!(String::from_utf8(document.into_bytes()).unwrap(), text);
        }
    }

    #[test]
    fn a_removal_keeps_the_comments_in_what_it_removes() {
        let text = b"{\"a\": 1, // one\n\"b\": [/* two */ 2]}";
        let mut document = Document::parse_as(text, Syntax::JsonWithComments).unwrap();
        document.remove(&["b", "0"]).unwrap();
        assert_eq!(document.into_bytes(), b"{\"a\": 1 // one\n /* two */\n}");
    }

    #[test]
    fn an_addition_follows_the_files_indentation() {
        let mut document = Document::parse(b"{\r\n\t\"z\": 1\r\n}").unwrap();
        document.append(&["a"], json!(2)).unwrap();
        assert_eq!(
            document.into_bytes(),
            b"{\r\n\t\"z\": 1,\r\n\t\"a\": [\r\n\t\t2\r\n\t]\r\n}"
        );
    }
}
